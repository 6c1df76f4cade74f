/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latest records of all CPUs, in a fixed amount of memory.
 */
#ifndef RDMATRACE_SOURCE_RING_H
#define RDMATRACE_SOURCE_RING_H

#include "lib/util.h"

struct tep_record;

struct ring {
	char	*bytes;
	size_t	size;
	u64	head, tail;	/* bytes ever added, and ever dropped */
};

void ring_init(struct ring *ring, size_t size);
void ring_free(struct ring *ring);
void ring_add(struct ring *ring, const struct tep_record *record);
u64 ring_oldest(const struct ring *ring);
void ring_walk(const struct ring *ring, void (*visit)(const struct tep_record *record, void *data),
	       void *data);

#endif
