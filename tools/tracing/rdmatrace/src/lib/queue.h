/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work that has begun and not yet completed, the oldest first.
 */
#ifndef RDMATRACE_LIB_QUEUE_H
#define RDMATRACE_LIB_QUEUE_H

#include "lib/util.h"

/* Beyond this the oldest is forgotten, so that a trace without completions does no harm. */
#define QUEUE_LIMIT	(1 << 18)

struct work {
	u64		tag;		/* what its completion will name */
	u64		time;
	unsigned int	measures;	/* a bit for each latency that it counts in */
};

/* All zeroes is empty. */
struct queue {
	struct work	*ring;
	size_t		size, head, count;
};

static inline struct work *queue_at(const struct queue *queue, size_t index)
{
	return &queue->ring[(queue->head + index) & (queue->size - 1)];
}

void queue_push(struct queue *queue, struct work work);
bool queue_find(const struct queue *queue, u64 tag, size_t *index);
struct work queue_take(struct queue *queue, size_t index);
void queue_clear(struct queue *queue);

#endif
