/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_SOURCE_MERGE_H
#define RDMATRACE_SOURCE_MERGE_H

#include "source/record.h"

/* One CPU of one ring buffer. */
struct stream {
	/* The next record, valid until the next call; NULL if there is none now. */
	struct tep_record	*(*next)(struct stream *stream);
	int			buffer;
	struct tep_record	*head;
};

void merge_streams(struct host *host, struct stream **streams, size_t count, u64 until);

#endif
