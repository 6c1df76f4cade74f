// SPDX-License-Identifier: GPL-2.0
/*
 * The last failure of an object, and the rings for the failures of freed objects.
 */
#include <linux/export.h>
#include <linux/rdma_failure.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/timekeeping.h>

struct rdma_kept {
	struct rdma_kept	*next;
	bool			began_burst;
	struct rdma_failure	failure;
};

/* Protects every failure and every ring.  No healthy traffic takes the lock. */
static DEFINE_RAW_SPINLOCK(rdma_failure_lock);

u64 rdma_failure_now(void)
{
	return ktime_to_ms(ktime_get());
}
EXPORT_SYMBOL_GPL(rdma_failure_now);

static void rdma_repeats_add(struct rdma_repeats *repeats, bool same, struct rdma_repeats more)
{
	if (same && repeats->count) {
		more.first_ms = min(more.first_ms, repeats->first_ms);
		more.last_ms = max(more.last_ms, repeats->last_ms);
		more.count = min_t(u64, (u64)more.count + repeats->count, U32_MAX);
	}
	*repeats = more;
}

/* For a failure that is kept as @size bytes at @last.  The same bytes again are a repeat. */
void rdma_failure_note(struct rdma_repeats *repeats, void *last, const void *cause, size_t size)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&rdma_failure_lock, flags);
	rdma_repeats_add(repeats, !memcmp(last, cause, size), rdma_repeats_once());
	memcpy(last, cause, size);
	raw_spin_unlock_irqrestore(&rdma_failure_lock, flags);
}
EXPORT_SYMBOL_GPL(rdma_failure_note);

static void __rdma_failure_set(struct rdma_failure *failure, const char *text,
			       struct rdma_repeats repeats)
{
	rdma_repeats_add(&failure->repeats, !strcmp(failure->text, text), repeats);
	strscpy(failure->text, text, sizeof(failure->text));
}

/* For a failure that is kept as text. */
void rdma_failure_set(struct rdma_failure *failure, const char *text)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&rdma_failure_lock, flags);
	__rdma_failure_set(failure, text, rdma_repeats_once());
	raw_spin_unlock_irqrestore(&rdma_failure_lock, flags);
}
EXPORT_SYMBOL_GPL(rdma_failure_set);

/* Copies a failure that another CPU may be writing. */
void rdma_failure_copy(void *to, const void *from, size_t size)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&rdma_failure_lock, flags);
	memcpy(to, from, size);
	raw_spin_unlock_irqrestore(&rdma_failure_lock, flags);
}
EXPORT_SYMBOL_GPL(rdma_failure_copy);

void rdma_repeats_show(struct seq_file *seq, const char *text, const struct rdma_repeats *repeats)
{
	seq_printf(seq, "%s count=%u first_ms=%llu last_ms=%llu", text, repeats->count,
		   repeats->first_ms, repeats->last_ms);
}
EXPORT_SYMBOL_GPL(rdma_repeats_show);

/* Prints a line without its end.  Returns false if there has been no failure. */
bool rdma_failure_show(struct seq_file *seq, const struct rdma_failure *failure)
{
	struct rdma_failure copy;

	rdma_failure_copy(&copy, failure, sizeof(copy));
	if (copy.repeats.count)
		rdma_repeats_show(seq, copy.text, &copy.repeats);
	return copy.repeats.count;
}
EXPORT_SYMBOL_GPL(rdma_failure_show);

/*
 * Frees the place of the failure that is longest ago.  The first of a burst is
 * the likeliest cause of the rest, so those may keep half the ring.
 */
static struct rdma_kept *rdma_ring_evict(struct rdma_ring *ring)
{
	struct rdma_kept *kept, *victim = NULL;
	unsigned int bursts = 0;

	for (kept = ring->first; kept; kept = kept->next)
		bursts += kept->began_burst;
	for (kept = ring->first; kept; kept = kept->next)
		if (kept->began_burst == (bursts > RDMA_RING_SIZE / 2) &&
		    (!victim || kept->failure.repeats.last_ms < victim->failure.repeats.last_ms))
			victim = kept;
	rdma_repeats_add(&ring->evicted, true, victim->failure.repeats);
	return victim;
}

/* Returns the place for @text, which may be @spare; or NULL for lack of a spare. */
static struct rdma_kept *rdma_ring_place(struct rdma_ring *ring, const char *text, u64 time_ms,
					 struct rdma_kept *spare)
{
	struct rdma_kept **link, *kept;

	for (link = &ring->first; *link; link = &(*link)->next)
		if (!strcmp((*link)->failure.text, text))
			return *link;
	if (ring->nr_kept == RDMA_RING_SIZE) {
		kept = rdma_ring_evict(ring);
	} else if (spare) {
		kept = spare;
		*link = kept;
		WRITE_ONCE(ring->nr_kept, ring->nr_kept + 1);
	} else {
		return NULL;
	}
	kept->began_burst = !ring->newest_ms || time_ms > ring->newest_ms + RDMA_BURST_GAP_MS;
	ring->newest_ms = max(ring->newest_ms, time_ms);
	return kept;
}

/**
 * rdma_ring_keep - Keep the failure of an object that is freed
 * @ring: its subsystem's
 * @text: the failure
 * @repeats: when and how often it came.  A count of zero is no failure.
 *
 * A failure that finds no memory is counted with the evicted ones.
 */
void rdma_ring_keep(struct rdma_ring *ring, const char *text, struct rdma_repeats repeats)
{
	struct rdma_kept *spare = NULL, *kept;
	unsigned long flags;

	if (!repeats.count)
		return;
	/* Nothing may be allocated under a raw lock. */
	if (READ_ONCE(ring->nr_kept) < RDMA_RING_SIZE)
		spare = kzalloc(sizeof(*spare), GFP_ATOMIC | __GFP_NOWARN);

	raw_spin_lock_irqsave(&rdma_failure_lock, flags);
	kept = rdma_ring_place(ring, text, repeats.first_ms, spare);
	if (kept)
		__rdma_failure_set(&kept->failure, text, repeats);
	else
		rdma_repeats_add(&ring->evicted, true, repeats);
	raw_spin_unlock_irqrestore(&rdma_failure_lock, flags);

	if (kept != spare)
		kfree(spare);
}
EXPORT_SYMBOL_GPL(rdma_ring_keep);

void rdma_ring_show(struct seq_file *seq, const struct rdma_ring *ring)
{
	const struct rdma_kept *kept = NULL;
	struct rdma_repeats evicted;
	unsigned int nr_kept;

	raw_spin_lock_irq(&rdma_failure_lock);
	nr_kept = ring->nr_kept;
	evicted = ring->evicted;
	raw_spin_unlock_irq(&rdma_failure_lock);

	/* The links to that many places no longer change. */
	while (nr_kept--) {
		kept = kept ? kept->next : ring->first;
		rdma_failure_show(seq, &kept->failure);
		seq_putc(seq, '\n');
	}
	if (!evicted.count)
		return;
	seq_puts(seq, ring->name);
	rdma_repeats_show(seq, "_evicted:", &evicted);
	seq_putc(seq, '\n');
}
EXPORT_SYMBOL_GPL(rdma_ring_show);

/* Nothing else may use @ring any more. */
void rdma_ring_free(struct rdma_ring *ring)
{
	while (ring->first) {
		struct rdma_kept *kept = ring->first;

		ring->first = kept->next;
		kfree(kept);
	}
	ring->nr_kept = 0;
}
EXPORT_SYMBOL_GPL(rdma_ring_free);
