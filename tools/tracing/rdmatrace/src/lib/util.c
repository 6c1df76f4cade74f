// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/util.h"

static __printf(1, 0) void vnote(const char *format, va_list args)
{
	fputs("rdmatrace: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vnote(format, args);
	va_end(args);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vnote(format, args);
	va_end(args);
	exit(STATUS_CANNOT_TELL);
}

void *must(void *allocated)
{
	if (!allocated)
		die("out of memory");
	return allocated;
}

void *zalloc(size_t size)
{
	return must(calloc(1, size));
}

char *vformat(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = vformat(format, args);
	va_end(args);
	return text;
}

/* @text is for free(), or NULL. */
void append(char **text, const char *format, ...)
{
	size_t len = *text ? strlen(*text) : 0;
	scoped_char *more = NULL;
	va_list args;

	va_start(args, format);
	more = vformat(format, args);
	va_end(args);
	*text = must(realloc(*text, len + strlen(more) + 1));
	memcpy(*text + len, more, strlen(more) + 1);
}

/* Names in a trace are arbitrary bytes: keep them from steering a terminal. */
char *printable(const char *text, size_t len)
{
	char *result = zalloc(len * strlen("\\xff") + 1), *out = result;

	for (size_t i = 0; i < len; i++) {
		unsigned char c = text[i];

		if (c >= ' ' && c <= '~')
			*out++ = c;
		else
			out += sprintf(out, "\\x%02x", c);
	}
	return result;
}

struct short_text duration_text(u64 duration)
{
	struct short_text text;

	if (duration < MSEC)
		sprintf(text.str, "%.0f us", (double)duration / USEC);
	else if (duration < SEC)
		sprintf(text.str, "%.1f ms", (double)duration / MSEC);
	else
		sprintf(text.str, "%.1f s", (double)duration / SEC);
	return text;
}

/* Rounded as trace-cmd does, so that it can be searched for in a report. */
struct short_text timestamp_text(u64 time)
{
	u64 usecs = (time + USEC / 2) / USEC;
	struct short_text text;

	sprintf(text.str, "%" PRIu64 ".%06" PRIu64, usecs / 1000000, usecs % 1000000);
	return text;
}

/* @date counts from 1970.  For people it is in the reader's zone, and for programs in UTC. */
struct short_text date_text(u64 date, bool iso)
{
	time_t seconds = date / SEC;
	struct short_text text;
	struct tm parts;
	size_t len;

	(iso ? gmtime_r : localtime_r)(&seconds, &parts);
	len = strftime(text.str, sizeof(text.str), iso ? "%FT%T" : "%F %T %Z", &parts);
	if (iso)
		sprintf(text.str + len, ".%03uZ", (unsigned int)(date % SEC / MSEC));
	return text;
}

/* That this process has used. */
u64 cpu_time(void)
{
	struct timespec time;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
	return time.tv_sec * SEC + time.tv_nsec;
}

u64 monotonic_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SEC + now.tv_nsec;
}

/* For files whose reading makes the kernel trace something. */
void read_and_discard(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char discard[BUFSIZ];

	if (fd < 0)
		return;
	while (read(fd, discard, sizeof(discard)) > 0)
		;
	close(fd);
}
