// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/map.h"

struct item {
	char	*key;
	void	*value;
};

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct item *)a)->key, ((const struct item *)b)->key);
}

static __printf(1, 0) char *key_of(const char *pattern, va_list args)
{
	char *key;

	return must(vasprintf(&key, pattern, args) < 0 ? NULL : key);
}

/* Takes @key. */
static struct item *enter(void **map, char *key)
{
	struct item wanted = { .key = key };
	struct item **found = must(tsearch(&wanted, map, compare));

	if (*found == &wanted)
		*found = memcpy(zalloc(sizeof(wanted)), &wanted, sizeof(wanted));
	else
		free(key);
	return *found;
}

/* Where the key's value is kept, which is NULL at first. */
void **map_slot(void **map, const char *pattern, ...)
{
	va_list args;
	char *key;

	va_start(args, pattern);
	key = key_of(pattern, args);
	va_end(args);
	return &enter(map, key)->value;
}

void *map_find(void *const *map, const char *pattern, ...)
{
	struct item wanted, **found;
	va_list args;

	va_start(args, pattern);
	wanted.key = key_of(pattern, args);
	va_end(args);
	found = tfind(&wanted, map, compare);
	free(wanted.key);
	return found ? (*found)->value : NULL;
}

/* A printable copy, at the same address for the same text. */
const char *intern(const char *text)
{
	static void *texts;

	return enter(&texts, printable(text, strlen(text)))->key;
}
