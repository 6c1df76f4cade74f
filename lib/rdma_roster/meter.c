// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of a meter that run only for a reader, or while sends are timed.
 */
#include <linux/module.h>
#include <linux/rdma_meter.h>
#include <linux/seq_file.h>
#include <linux/timekeeping.h>

/**
 * rdma_meter_stamp - Note when a send begins, and choose how exactly to time it
 * @meter: its connection's
 *
 * Return: a stamp, which is never zero.
 */
u64 rdma_meter_stamp(struct rdma_meter *meter)
{
	unsigned int nr = READ_ONCE(meter->nr_this_second) + 1;
	unsigned long now = jiffies;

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
EXPORT_SYMBOL_GPL(rdma_meter_stamp);

bool __rdma_meter_is_due(u64 stamp, unsigned long waited)
{
	const unsigned long slow = msecs_to_jiffies(RDMA_METER_SLOW_MS);

	return stamp % BIT(RDMA_STAMP_BITS) != RDMA_STAMP_COARSE || waited >= slow ||
	       (u32)(jiffies - (stamp >> RDMA_STAMP_BITS)) >= slow;
}
EXPORT_SYMBOL_GPL(__rdma_meter_is_due);

/* Every slow send has a record of its own, so none stands for others. */
struct rdma_sample rdma_meter_sample(u64 stamp, unsigned long waited)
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
EXPORT_SYMBOL_GPL(rdma_meter_sample);

/* The jiffies since work last completed, or began. */
unsigned long rdma_meter_waited(const struct rdma_meter *meter)
{
	unsigned long progress = READ_ONCE(meter->progress), now = jiffies;

	return time_after(now, progress) ? now - progress : 0;
}
EXPORT_SYMBOL_GPL(rdma_meter_waited);

static bool rdma_meter_is_recent(unsigned long time)
{
	return time && jiffies - time < RDMA_METER_LINGER;
}

/* Work that begins or completes is a sign of life, as a message is. */
bool rdma_meter_is_active(const struct rdma_meter *meter)
{
	return rdma_meter_is_recent(READ_ONCE(meter->used)) ||
	       rdma_meter_is_recent(READ_ONCE(meter->progress));
}
EXPORT_SYMBOL_GPL(rdma_meter_is_active);

void rdma_flow_show(struct seq_file *seq, const char *name, const struct rdma_flow *flow)
{
	seq_printf(seq, " %s=%llu %s_bytes=%llu", name, rdma_count_read(&flow->messages), name,
		   rdma_count_read(&flow->bytes));
}
EXPORT_SYMBOL_GPL(rdma_flow_show);

MODULE_DESCRIPTION("Counters, failures and lists of RDMA connections");
MODULE_LICENSE("GPL");
