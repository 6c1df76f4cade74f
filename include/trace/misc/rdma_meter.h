/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an RDMA connection counts on its data path, and which sends it times.
 *
 * A trace record for each message costs a small message several percent.  So
 * rates come from counters, a stall from the time of the last completion, and
 * latency from a sample.
 */
#ifndef _TRACE_MISC_RDMA_METER_H
#define _TRACE_MISC_RDMA_METER_H

#include <linux/jiffies.h>
#include <linux/timekeeping.h>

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

/* No lock protects the rest.  A race costs a sample, or makes a wait seem shorter. */
struct rdma_meter {
	struct rdma_flow	sent;
	struct rdma_flow	received;
	unsigned long		progress;	/* the last completion, or the start of work */
	unsigned long		used;
	unsigned long		second;
	unsigned int		nr_this_second;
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

#define RDMA_SAMPLE_FIELDS \
	__field(u64, latency_ns) \
	__field(u32, weight) \
	__field(u32, waited_ms)

#define RDMA_SAMPLE_ASSIGN(sample) \
	do { \
		const struct rdma_sample *__sample = (sample); \
		\
		__entry->latency_ns = __sample->latency_ns; \
		__entry->weight = __sample->weight; \
		__entry->waited_ms = __sample->waited_ms; \
	} while (0)

#define RDMA_SAMPLE_FORMAT	"latency_ns=%llu weight=%u waited_ms=%u"
#define RDMA_SAMPLE_ARGS	__entry->latency_ns, __entry->weight, __entry->waited_ms

/* The last reading of a connection that is freed. */
#define RDMA_COUNTED_FIELDS \
	__field(u64, sent) \
	__field(u64, sent_bytes) \
	__field(u64, received) \
	__field(u64, received_bytes)

#define RDMA_COUNTED_ASSIGN(meter) \
	do { \
		const struct rdma_meter *__meter = (meter); \
		\
		__entry->sent = __meter->sent.messages; \
		__entry->sent_bytes = __meter->sent.bytes; \
		__entry->received = __meter->received.messages; \
		__entry->received_bytes = __meter->received.bytes; \
	} while (0)

#define RDMA_FLOWS_FORMAT	"sent=%llu sent_bytes=%llu received=%llu received_bytes=%llu"
#define RDMA_COUNTED_ARGS \
	__entry->sent, __entry->sent_bytes, __entry->received, __entry->received_bytes

static inline void rdma_flow_add(struct rdma_flow *flow, u32 bytes)
{
	flow->messages++;
	flow->bytes += bytes;
}

static inline void rdma_meter_count(struct rdma_meter *meter, struct rdma_flow *flow, u32 bytes)
{
	rdma_flow_add(flow, bytes);
	WRITE_ONCE(meter->used, jiffies);
}

/* Work begins.  Only the @first starts the clock: more work is not progress. */
static inline void rdma_meter_begin(struct rdma_meter *meter, bool first)
{
	if (first)
		WRITE_ONCE(meter->progress, jiffies);
}

static inline unsigned long rdma_meter_waited(const struct rdma_meter *meter)
{
	unsigned long progress = READ_ONCE(meter->progress), now = jiffies;

	return time_after(now, progress) ? now - progress : 0;
}

/* Work completes.  Returns the jiffies since any did. */
static inline unsigned long rdma_meter_end(struct rdma_meter *meter)
{
	unsigned long waited = rdma_meter_waited(meter);

	WRITE_ONCE(meter->progress, jiffies);
	return waited;
}

static inline bool rdma_meter_is_active(const struct rdma_meter *meter)
{
	unsigned long used = READ_ONCE(meter->used);

	return used && jiffies - used < RDMA_METER_LINGER;
}

/* For a send, if its event is @enabled. */
static inline u64 rdma_meter_stamp(struct rdma_meter *meter, bool enabled)
{
	unsigned long now = jiffies;
	unsigned int nr;

	if (likely(!enabled))
		return 0;
	nr = READ_ONCE(meter->nr_this_second) + 1;
	if (now - READ_ONCE(meter->second) >= HZ) {
		WRITE_ONCE(meter->second, now);
		nr = 1;
	}
	WRITE_ONCE(meter->nr_this_second, nr);
	if (nr <= RDMA_METER_BURST)
		return ktime_get_ns() << RDMA_STAMP_BITS | RDMA_STAMP_EXACT;
	if (nr % RDMA_METER_PERIOD == 0)
		return ktime_get_ns() << RDMA_STAMP_BITS | RDMA_STAMP_SAMPLED;
	return (u64)(u32)now << RDMA_STAMP_BITS | RDMA_STAMP_COARSE;
}

/* Whether a completion gets a record.  @waited is from rdma_meter_end(). */
static inline bool rdma_meter_is_due(u64 stamp, unsigned long waited)
{
	const unsigned long slow = msecs_to_jiffies(RDMA_METER_SLOW_MS);

	if (likely(!stamp))
		return false;
	return stamp % BIT(RDMA_STAMP_BITS) != RDMA_STAMP_COARSE || waited >= slow ||
	       (u32)(jiffies - (stamp >> RDMA_STAMP_BITS)) >= slow;
}

/* Every slow send has a record of its own, so none stands for others. */
static inline struct rdma_sample rdma_meter_sample(u64 stamp, unsigned long waited)
{
	unsigned int kind = stamp % BIT(RDMA_STAMP_BITS);
	u64 began = stamp >> RDMA_STAMP_BITS;
	struct rdma_sample sample = {};

	if (!stamp)
		return sample;
	if (kind == RDMA_STAMP_COARSE)
		sample.latency_ns = (u64)(u32)(jiffies - began) * TICK_NSEC;
	else
		sample.latency_ns = ktime_get_ns() - began;
	if (kind == RDMA_STAMP_EXACT || sample.latency_ns >= RDMA_METER_SLOW_MS * NSEC_PER_MSEC)
		sample.weight = 1;
	else if (kind == RDMA_STAMP_SAMPLED)
		sample.weight = RDMA_METER_PERIOD;
	if (waited >= msecs_to_jiffies(RDMA_METER_SLOW_MS))
		sample.waited_ms = jiffies_to_msecs(waited);
	return sample;
}

#endif /* _TRACE_MISC_RDMA_METER_H */
