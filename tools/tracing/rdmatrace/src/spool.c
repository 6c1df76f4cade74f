// SPDX-License-Identifier: GPL-2.0
/*
 * Keep a live trace's raw pages and formats, and have "trace-cmd restore" make
 * a trace.dat of them; libtracecmd cannot write one.  Unlike "trace-cmd record"
 * this follows modules that load later, and leaves out the kernel's symbols.
 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tracefs.h>
#include <unistd.h>

#include "process.h"
#include "spool.h"
#include "util.h"

struct spool {
	const char	*path;
	char		*draft;		/* becomes @path when it is whole */
	char		*dir;
	int		nr_cpus;
	bool		has_pages;
};

static struct spool the_spool;

static int remove_entry(const char *path, const struct stat *st, int kind, struct FTW *ftw)
{
	return remove(path);
}

/* Unless the directory holds the only copy of a trace. */
static void clean_up(void)
{
	struct spool *spool = &the_spool;

	if (spool->draft)
		unlink(spool->draft);
	if (spool->has_pages)
		note("what was recorded is kept in %s; see rdmatrace-record(1)", spool->dir);
	else
		nftw(spool->dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

struct spool *spool_open(const char *path)
{
	char *probe[] = { "trace-cmd", "--version", NULL };
	struct spool *spool = &the_spool;
	struct stat st;
	char *draft;
	int fd;

	if (!lstat(path, &st))
		die("%s exists, and is never overwritten.  Remove it, or name another file with -o.",
		    path);
	if (!*path)
		die("-o needs a file name");
	if (process_run(probe) < 0)
		die("recording needs trace-cmd, which is not on PATH");

	spool->path = path;
	spool->nr_cpus = sysconf(_SC_NPROCESSORS_CONF);

	/* Not beside @path, which may be on the very mount that is failing. */
	spool->dir = format("%s/rdmatrace.XXXXXX", getenv("TMPDIR") ?: "/var/tmp");
	if (!mkdtemp(spool->dir))
		die("cannot create %s: %s.  Set TMPDIR.", spool->dir, strerror(errno));
	atexit(clean_up);

	draft = format("%s.XXXXXX", path);
	fd = mkstemp(draft);
	if (fd < 0)
		die("cannot write %s: %s", path, strerror(errno));
	close(fd);
	spool->draft = draft;
	return spool;
}

static void append(struct spool *spool, const char *name, const void *data, size_t size)
{
	char *path = format("%s/%s", spool->dir, name);
	FILE *file = fopen(path, "ae");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		die("cannot write %s: %s", path, strerror(errno));
	free(path);
}

/* @name is relative to tracefs, which the directory stands in for. */
void spool_add_file(struct spool *spool, const char *name, const char *text, size_t size)
{
	for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
		char *dir = format("%s/%.*s", spool->dir, (int)(slash - name), name);

		mkdir(dir, 0700);
		free(dir);
	}
	append(spool, name, text, size);
}

void spool_add_page(struct spool *spool, int cpu, const void *page, size_t size)
{
	char name[32];

	sprintf(name, "cpu%d", cpu);
	append(spool, name, page, size);
	spool->has_pages = true;
}

static void add_context(struct spool *spool)
{
	int size;
	char *names = tracefs_instance_file_read(NULL, "saved_cmdlines", &size);

	if (names)
		spool_add_file(spool, "saved_cmdlines", names, size);
	free(names);
	spool_add_file(spool, "trace_clock", "[mono]\n", strlen("[mono]\n"));
}

void spool_save(struct spool *spool)
{
	char *head = format("%s/head.dat", spool->dir);
	char *make_head[] = {
		"trace-cmd", "restore", "-c", "-t", spool->dir, "-k", "/dev/null", "-o", head, NULL
	};
	char *add_pages[] = { "trace-cmd", "restore", "-i", head, "-o", spool->draft };
	size_t fixed = ARRAY_SIZE(add_pages);
	char **argv = zalloc((fixed + spool->nr_cpus + 1) * sizeof(*argv));

	add_context(spool);
	memcpy(argv, add_pages, sizeof(add_pages));
	for (int cpu = 0; cpu < spool->nr_cpus; cpu++) {
		spool_add_page(spool, cpu, "", 0);
		argv[fixed + cpu] = format("%s/cpu%d", spool->dir, cpu);
	}
	if (process_run(make_head) || process_run(argv))
		die("trace-cmd restore could not write %s; is the disk full?", spool->path);

	/* Claim the name first: not every file system has links or RENAME_NOREPLACE. */
	if (close(open(spool->path, O_WRONLY | O_CREAT | O_EXCL, 0600)) ||
	    rename(spool->draft, spool->path))
		die("cannot create %s", spool->path);
	spool->has_pages = false;

	for (int cpu = 0; cpu < spool->nr_cpus; cpu++)
		free(argv[fixed + cpu]);
	free(argv);
	free(head);
}
