// SPDX-License-Identifier: GPL-2.0
/*
 * Read a trace.dat: its top buffer and every instance in it.
 */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "lib/map.h"
#include "source/merge.h"
#include "source/source.h"

#define MAX_CPUS	8192	/* the kernel's greatest NR_CPUS */
#define MAX_HEADERS	(512 << 20)	/* bytes of heap; real ones take under a tenth */

struct file_stream {
	struct stream		stream;
	struct tracecmd_input	*input;
	int			cpu;
	bool			begun;
	struct tep_record	*record;
};

static char *damaged;

static __noreturn void die_damaged(void)
{
	while (write(STDERR_FILENO, damaged, strlen(damaged)) < 0 && errno == EINTR)
		;
	_exit(STATUS_CANNOT_TELL);
}

/* The library trusts the sizes in a file, and maps what may not be there. */
static void on_crash(int number)
{
	die_damaged();
}

static void catch_crashes(void (*handler)(int))
{
	signal(SIGSEGV, handler);
	signal(SIGBUS, handler);
	signal(SIGFPE, handler);
	signal(SIGABRT, handler);
}

/* The library makes a parser for each CPU that a file claims, though it be billions. */
static void limit_heap(bool on)
{
#ifndef __SANITIZE_ADDRESS__	/* whose shadow memory is over any limit */
	struct mallinfo2 heap = mallinfo2();
	static struct rlimit usual;
	struct rlimit limit;

	if (on)
		getrlimit(RLIMIT_DATA, &usual);
	limit = usual;
	if (on)
		limit.rlim_cur = MIN(usual.rlim_cur, heap.arena + heap.hblkhd + MAX_HEADERS);
	setrlimit(RLIMIT_DATA, &limit);
#endif
}

/* The library's only word for every wrong file is NULL. */
static void check_kind(const char *path)
{
	static const char magic[] = "\027\010\104tracing";
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char head[sizeof(magic)] = "";
	struct stat st;

	if (fd < 0 || fstat(fd, &st))
		die("%s: %s%s", path, strerror(errno),
		    errno == ENOENT ? ".  Make a recording with 'rdmatrace record'." : "");
	if (!S_ISREG(st.st_mode))
		die("%s is not a regular file.  Name a trace.dat; it cannot be read from a pipe.",
		    path);
	if (!st.st_size)
		die("%s is empty.  Make a recording with 'rdmatrace record'.", path);
	if (read(fd, head, sizeof(head) - 1) < 0)
		die("%s: %s", path, strerror(errno));
	close(fd);

	if (!strncmp(head, "PERFILE2", 8))
		die("%s is a perf.data, not a trace.dat.  Record with 'rdmatrace record' or 'trace-cmd record'.",
		    path);
	if (strncmp(head, magic, strlen(head)) || !*head)
		die("%s is not a trace.dat.  Give the file that 'rdmatrace record' or 'trace-cmd record' wrote, not a report's text or an archive.",
		    path);
}

/*
 * The library lets a version 7 file end anywhere in its last section, and frees
 * memory twice if one ends in its header.  See trace-cmd.dat.v7(5).
 */
static bool is_cut_short(FILE *file)
{
	char head[18];	/* magic[10], version[2], is_big_endian, long_size, page_size[4] */
	struct stat st;

	if (fstat(fileno(file), &st) || !fread(head, sizeof(head), 1, file))
		return true;
	if (memcmp(head + 10, "7", 2))
		return false;

	/* The compression's name and version, and an offset. */
	for (int strings = 0, c; strings < 2; strings += !c) {
		c = getc(file);
		if (c == EOF)
			return true;
	}
	fseeko(file, sizeof(u64), SEEK_CUR);

	while (ftello(file) != st.st_size) {
		u64 section[2], size;	/* what it is, and its size */

		if (!fread(section, sizeof(section), 1, file))
			return true;
		size = head[12] ? be64toh(section[1]) : le64toh(section[1]);
		if (size > (u64)(st.st_size - ftello(file)))
			return true;
		fseeko(file, size, SEEK_CUR);
	}
	return false;
}

static void check_length(const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file || is_cut_short(file))
		die_damaged();
	fclose(file);
}

static struct tep_record *next_record(struct stream *stream)
{
	struct file_stream *file = (struct file_stream *)stream;

	tracecmd_free_record(file->record);
	file->record = file->begun ? tracecmd_read_data(file->input, file->cpu) :
				     tracecmd_read_cpu_first(file->input, file->cpu);
	file->begun = true;
	return file->record;
}

/* Learn which events another recorder had on.  Ours says so in its first record. */
static void preview(struct host *host, struct file_stream *files, size_t count)
{
	struct tep_record *record;

	for (size_t i = 0; i < count; i++) {
		record = tracecmd_read_cpu_first(files[i].input, files[i].cpu);
		if (record) {
			record_preview(host, record);
			host->ours |= record_is_start(host, record);
		}
		tracecmd_free_record(record);
	}
	for (size_t i = 0; i < count && !host->ours; i++) {
		while ((record = tracecmd_read_data(files[i].input, files[i].cpu))) {
			record_preview(host, record);
			tracecmd_free_record(record);
		}
	}
	/* Every kernel has this event: "trace-cmd extract" saves it, and "record -e" does not. */
	host->selective = !host_find_type(host, "task", "task_newtask");
}

static void read_buffers(struct host *host, struct tracecmd_input *top)
{
	int nr_buffers = 1 + tracecmd_buffer_instances(top);
	int nr_cpus = tep_get_cpus(tracecmd_get_tep(top));
	struct tracecmd_input **inputs;
	struct file_stream *files;
	struct stream **streams;
	size_t count = 0;

	if (nr_cpus < 0 || nr_cpus > MAX_CPUS)
		die_damaged();
	inputs = zalloc(nr_buffers * sizeof(*inputs));
	files = zalloc((nr_buffers * nr_cpus + 1) * sizeof(*files));
	streams = zalloc((nr_buffers * nr_cpus + 1) * sizeof(*streams));

	for (int buffer = 0; buffer < nr_buffers; buffer++) {
		inputs[buffer] = buffer ? tracecmd_buffer_instance_handle(top, buffer - 1) : top;
		if (!inputs[buffer])
			die_damaged();
		for (int cpu = 0; cpu < nr_cpus; cpu++, count++) {
			files[count].stream.next = next_record;
			files[count].stream.buffer = buffer;
			files[count].input = inputs[buffer];
			files[count].cpu = cpu;
			streams[count] = &files[count].stream;
		}
	}
	limit_heap(false);
	preview(host, files, count);
	merge_streams(host, streams, count, UINT64_MAX);

	for (int buffer = 1; buffer < nr_buffers; buffer++)
		tracecmd_close(inputs[buffer]);
	free(streams);
	free(files);
	free(inputs);
}

static const char *task_name(struct host *host, const struct event *event)
{
	struct tep_handle *tep = records_tep(host);
	int pid = event_number(event, "common_pid");

	return pid && tep_is_pid_registered(tep, pid) ? intern(tep_data_comm_from_pid(tep, pid)) : NULL;
}

enum status read_file(const struct session *session, const char *path)
{
	struct tracecmd_input *input;
	enum status status;
	struct host *host;

	check_kind(path);
	damaged = format("rdmatrace: %s is truncated or damaged.  Copy it again, or make a new recording.\n",
			 path);
	check_length(path);
	catch_crashes(on_crash);
	tep_set_loglevel(TEP_LOG_NONE);
	tracecmd_set_loglevel(TEP_LOG_NONE);
	limit_heap(true);
	input = tracecmd_open(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!input)
		die_damaged();

	host = session_start(session, path);
	records_learn(host, tracecmd_get_tep(input));
	host->task_name = task_name;
	read_buffers(host, input);
	host_tick(host, host->now, true);
	status = session->finish(host);

	host_free(host);
	tracecmd_close(input);
	catch_crashes(SIG_DFL);
	free(damaged);
	return status;
}
