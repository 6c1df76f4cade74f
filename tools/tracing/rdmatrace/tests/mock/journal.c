// SPDX-License-Identifier: GPL-2.0
/*
 * In place of the journal: an entry's fields go to standard error.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>

#define WRAP(type, name, ...)	type __wrap_##name(__VA_ARGS__)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

WRAP(int, sd_journal_sendv, const struct iovec *fields, int count)
{
	if (getenv("JOURNAL_FULL"))
		return -ENOBUFS;
	for (int i = 0; i < count; i++)
		fprintf(stderr, "journal: %.*s\n", (int)fields[i].iov_len,
			(char *)fields[i].iov_base);
	return 0;
}
