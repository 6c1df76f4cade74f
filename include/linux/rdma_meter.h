/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an RDMA connection counts on its data path, and which sends it times.
 *
 * A trace record for each message costs a small message several percent.  So
 * rates come from counters, a stall from the time of the last completion, and
 * latency from a sample.
 */
#ifndef _LINUX_RDMA_METER_H
#define _LINUX_RDMA_METER_H

#include <linux/cache.h>
#include <linux/jiffies.h>

struct seq_file;

/* The first sends of each second are all timed, and of the rest one in so many. */
#define RDMA_METER_BURST	32
#define RDMA_METER_PERIOD	31
/* A completion that takes this long always gets a record. */
#define RDMA_METER_SLOW_MS	50
/* A connection is active for this long after its last message. */
#define RDMA_METER_LINGER	(10 * HZ)

/* Whoever adds to a flow holds a lock that the data path has already. */
struct rdma_flow {
	u64	messages;
	u64	bytes;
};

/*
 * The sender and the receiver often run on two CPUs, so each has a cache line
 * of its own.  No lock protects the members that are not flows.  A race costs
 * a sample, or makes a wait seem shorter.
 */
struct rdma_meter {
	struct rdma_flow	sent ____cacheline_aligned_in_smp;
	unsigned long		second;
	unsigned int		nr_this_second;

	struct rdma_flow	received ____cacheline_aligned_in_smp;

	/* The last completion, or the start of work; and the last message. */
	unsigned long		progress ____cacheline_aligned_in_smp;
	unsigned long		used;
};

/* A stamp is a time, with one of these in its low bits.  Zero is no stamp. */
enum {
	RDMA_STAMP_EXACT = 1,		/* nanoseconds */
	RDMA_STAMP_SAMPLED,		/* nanoseconds */
	RDMA_STAMP_COARSE,		/* jiffies */
	RDMA_STAMP_BITS = 2,
};

struct rdma_sample {
	u64	latency_ns;
	u32	weight;		/* the sends that it stands for */
	u32	waited_ms;	/* without any completion, if that was long */
};

u64 rdma_meter_stamp(struct rdma_meter *meter);
bool __rdma_meter_is_due(u64 stamp, unsigned long waited);
struct rdma_sample rdma_meter_sample(u64 stamp, unsigned long waited);
unsigned long rdma_meter_waited(const struct rdma_meter *meter);
bool rdma_meter_is_active(const struct rdma_meter *meter);
void rdma_flow_show(struct seq_file *seq, const char *name, const struct rdma_flow *flow);

static inline void rdma_flow_add(struct rdma_flow *flow, u32 bytes)
{
	flow->messages++;
	flow->bytes += bytes;
}

/* All CPUs share the line of the times, and keep it for a jiffy if none writes. */
static inline void rdma_meter_touch(unsigned long *time)
{
	unsigned long now = jiffies;

	if (unlikely(READ_ONCE(*time) != now))
		WRITE_ONCE(*time, now);
}

static inline void rdma_meter_count(struct rdma_meter *meter, struct rdma_flow *flow, u32 bytes)
{
	rdma_flow_add(flow, bytes);
	rdma_meter_touch(&meter->used);
}

/* Work begins.  Only the @first starts the clock: more work is not progress. */
static inline void rdma_meter_begin(struct rdma_meter *meter, bool first)
{
	if (first)
		rdma_meter_touch(&meter->progress);
}

/* Work completes.  Returns the jiffies since any did. */
static inline unsigned long rdma_meter_end(struct rdma_meter *meter)
{
	unsigned long now = jiffies, waited;

	if (likely(READ_ONCE(meter->progress) == now))
		return 0;
	waited = rdma_meter_waited(meter);
	WRITE_ONCE(meter->progress, now);
	return waited;
}

/* Whether a completion gets a record.  @waited is from rdma_meter_end(). */
static inline bool rdma_meter_is_due(u64 stamp, unsigned long waited)
{
	return unlikely(stamp) && __rdma_meter_is_due(stamp, waited);
}

static inline unsigned int rdma_meter_waited_ms(const struct rdma_meter *meter, bool busy)
{
	return busy ? jiffies_to_msecs(rdma_meter_waited(meter)) : 0;
}

static inline u64 rdma_count_read(const u64 *count)
{
	return data_race(*count);	/* the data path takes no lock for a reader */
}

#define RDMA_FLOWS_FORMAT	"sent=%llu sent_bytes=%llu received=%llu received_bytes=%llu"
#define RDMA_FLOWS_ARGS(meter) \
	rdma_count_read(&(meter)->sent.messages), rdma_count_read(&(meter)->sent.bytes), \
	rdma_count_read(&(meter)->received.messages), rdma_count_read(&(meter)->received.bytes)

#endif /* _LINUX_RDMA_METER_H */
