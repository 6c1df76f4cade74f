// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "series.h"

#define MAX_DIGITS	18

static const char *base_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* The number goes before this, since KernelShark opens only what ends in ".dat". */
static const char *extension_of(const char *path)
{
	const char *base = base_of(path), *dot = strrchr(base, '.');

	return dot && dot != base && streq(dot, ".dat") ? dot : strchr(base, '\0');
}

/* The place of @name in the series, or -1. */
static int64_t number_of(const struct series *series, const char *name)
{
	const char *base = base_of(series->path), *extension = extension_of(base);
	size_t stem = extension - base, digits;

	if (streq(name, base))
		return 0;
	if (strncmp(name, base, stem) || name[stem] != '.')
		return -1;
	name += stem + 1;
	digits = strspn(name, "0123456789");
	return digits && digits <= MAX_DIGITS && streq(name + digits, extension) ? atoll(name) : -1;
}

/* With its last slash; for free(). */
char *series_directory(const struct series *series)
{
	int len = base_of(series->path) - series->path;

	return len ? format("%.*s", len, series->path) : format("./");
}

/* The next name, for free(), and how many there are.  NULL, with errno, if that is unknown. */
char *series_peek(const struct series *series, u64 *nr_files)
{
	const char *extension = extension_of(series->path);
	char *directory = series_directory(series);
	DIR *dir = opendir(directory);
	bool first_is_free = !series->next;
	u64 next = series->next;
	struct dirent *entry;

	free(directory);
	*nr_files = 0;
	if (!dir)
		return NULL;
	while ((entry = readdir(dir))) {
		int64_t number = number_of(series, entry->d_name);

		if (number < 0)
			continue;
		++*nr_files;
		first_is_free &= number != 0;
		next = MAX(next, (u64)number + 1);
	}
	closedir(dir);

	if (first_is_free)
		return format("%s", series->path);
	return format("%.*s.%" PRIu64 "%s", (int)(extension - series->path), series->path, next,
		      extension);
}

/* @path, from series_peek(), has been written. */
void series_advance(struct series *series, const char *path)
{
	series->next = number_of(series, base_of(path)) + 1;
}
