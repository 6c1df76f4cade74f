/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The memory of why RDMA connections failed.  A failure can be noted in any context.
 */
#ifndef _LINUX_RDMA_FAILURE_H
#define _LINUX_RDMA_FAILURE_H

#include <linux/types.h>

struct rdma_kept;
struct seq_file;

#define RDMA_RING_SIZE		64
#define RDMA_FAILURE_LEN	320
/* A new failure after this long with none begins a burst. */
#define RDMA_BURST_GAP_MS	10000

/* Times are of CLOCK_MONOTONIC. */
struct rdma_repeats {
	u64	first_ms;
	u64	last_ms;
	u32	count;
};

/* The same text again is a repeat, so it holds nothing that each attempt has anew. */
struct rdma_failure {
	struct rdma_repeats	repeats;
	char			text[RDMA_FAILURE_LEN];
};

/*
 * The failures of objects that have been freed.  Each subsystem has a ring, so
 * that its failures cannot evict another's.  A place gets its memory when a
 * failure first needs it.
 */
struct rdma_ring {
	const char		*name;
	struct rdma_kept	*first;		/* a list that only grows, at its end */
	unsigned int		nr_kept;
	u64			newest_ms;
	struct rdma_repeats	evicted;
};

u64 rdma_failure_now(void);
void rdma_failure_note(struct rdma_repeats *repeats, void *last, const void *cause, size_t size);
void rdma_failure_set(struct rdma_failure *failure, const char *text);
void rdma_failure_copy(void *to, const void *from, size_t size);
bool rdma_failure_show(struct seq_file *seq, const struct rdma_failure *failure);
void rdma_repeats_show(struct seq_file *seq, const char *text, const struct rdma_repeats *repeats);

void rdma_ring_keep(struct rdma_ring *ring, const char *text, struct rdma_repeats repeats);
void rdma_ring_show(struct seq_file *seq, const struct rdma_ring *ring);
void rdma_ring_free(struct rdma_ring *ring);

static inline struct rdma_repeats rdma_repeats_once(void)
{
	u64 now = rdma_failure_now();

	return (struct rdma_repeats) { now, now, 1 };
}

#endif /* _LINUX_RDMA_FAILURE_H */
