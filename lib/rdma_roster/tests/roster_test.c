// SPDX-License-Identifier: GPL-2.0
/*
 * Which failures a ring keeps, and which sends a meter times.
 */
#include <kunit/test.h>
#include <linux/rdma_roster.h>
#include <linux/sizes.h>

KUNIT_DEFINE_ACTION_WRAPPER(free_ring, rdma_ring_free, struct rdma_ring *);

static struct rdma_ring *new_ring(struct kunit *test)
{
	struct rdma_ring *ring = kunit_kzalloc(test, sizeof(*ring), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, ring);
	KUNIT_ASSERT_EQ(test, kunit_add_action(test, free_ring, ring), 0);
	ring->name = "test";
	return ring;
}

static void fail_at(struct rdma_ring *ring, const char *text, u64 time)
{
	char own[32];

	snprintf(own, sizeof(own), "at %llu", time);
	rdma_ring_keep(ring, text ?: own, (struct rdma_repeats) { time, time, 1 });
}

static const char *ring_text(struct kunit *test, struct rdma_ring *ring)
{
	struct seq_file seq = { .buf = kunit_kzalloc(test, SZ_8K, GFP_KERNEL), .size = SZ_8K };

	KUNIT_ASSERT_NOT_NULL(test, seq.buf);
	rdma_ring_show(&seq, ring);
	return seq.buf;
}

static void only_a_new_failure_takes_memory(struct kunit *test)
{
	struct rdma_ring *ring = new_ring(test);

	rdma_ring_keep(ring, "", (struct rdma_repeats) {});
	KUNIT_EXPECT_NULL(test, ring->first);
	KUNIT_EXPECT_STREQ(test, ring_text(test, ring), "");

	fail_at(ring, "again", 5);
	fail_at(ring, "again", 6);
	KUNIT_EXPECT_EQ(test, ring->nr_kept, 1);
	KUNIT_EXPECT_STREQ(test, ring_text(test, ring), "again count=2 first_ms=5 last_ms=6\n");
}

static void a_burst_keeps_its_first_and_counts_the_evicted(struct kunit *test)
{
	struct rdma_ring *ring = new_ring(test);
	const char *text;

	for (u64 time = 1; time <= 200; time++) {
		fail_at(ring, NULL, time);
		fail_at(ring, "again", time);
	}

	/* The first, the one that repeats and the latest 62 stay. */
	text = ring_text(test, ring);
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "at 1 count=1 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "again count=200 first_ms=1 last_ms=200\n"));
	KUNIT_EXPECT_NULL(test, strstr(text, "at 138 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "at 139 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "test_evicted: count=137 first_ms=2 last_ms=138\n"));
}

static void old_bursts_make_room_for_a_new_one(struct kunit *test)
{
	struct rdma_ring *ring = new_ring(test);
	const char *text;

	for (u64 minute = 1; minute <= 100; minute++)
		fail_at(ring, NULL, minute * 60000);
	for (u64 time = 7000000; time < 7000100; time++)
		fail_at(ring, NULL, time);

	/* Half the ring has the first failures of the latest bursts. */
	text = ring_text(test, ring);
	KUNIT_EXPECT_NULL(test, strstr(text, "at 4140000 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "at 4200000 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "at 7000000 "));
	KUNIT_EXPECT_NULL(test, strstr(text, "at 7000067 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "at 7000068 "));
	KUNIT_EXPECT_NOT_NULL(test, strstr(text, "test_evicted: count=136 "));
}

static void the_weights_add_up(struct kunit *test)
{
	const unsigned int count = RDMA_METER_PERIOD * 100;
	unsigned int weight = 0, nr_timed = 0;
	struct rdma_meter meter = {};

	for (unsigned int i = 0; i < count; i++) {
		u64 stamp;

		meter.second = jiffies;
		stamp = rdma_meter_stamp(&meter);
		if (stamp % BIT(RDMA_STAMP_BITS) == RDMA_STAMP_COARSE)
			continue;
		nr_timed++;
		weight += stamp % BIT(RDMA_STAMP_BITS) == RDMA_STAMP_EXACT ? 1 : RDMA_METER_PERIOD;
	}
	KUNIT_EXPECT_LE(test, nr_timed, RDMA_METER_BURST + 100);
	KUNIT_EXPECT_LE(test, abs((int)(weight - count)), RDMA_METER_PERIOD);
}

static void every_slow_send_has_a_record(struct kunit *test)
{
	u64 stamp = (u64)(u32)(jiffies - HZ) << RDMA_STAMP_BITS | RDMA_STAMP_COARSE;
	struct rdma_sample sample = rdma_meter_sample(stamp, HZ);

	KUNIT_EXPECT_TRUE(test, rdma_meter_is_due(stamp, 0));
	KUNIT_EXPECT_FALSE(test, rdma_meter_is_due(0, HZ));
	KUNIT_EXPECT_EQ(test, sample.weight, 1);
	KUNIT_EXPECT_EQ(test, sample.waited_ms, 1000);
	KUNIT_EXPECT_GE(test, sample.latency_ns, NSEC_PER_SEC - NSEC_PER_MSEC);
}

static struct kunit_case roster_cases[] = {
	KUNIT_CASE(only_a_new_failure_takes_memory),
	KUNIT_CASE(a_burst_keeps_its_first_and_counts_the_evicted),
	KUNIT_CASE(old_bursts_make_room_for_a_new_one),
	KUNIT_CASE(the_weights_add_up),
	KUNIT_CASE(every_slow_send_has_a_record),
	{}
};

static struct kunit_suite roster_suite = {
	.name = "rdma_roster",
	.test_cases = roster_cases,
};

kunit_test_suite(roster_suite);

MODULE_DESCRIPTION("KUnit tests for the rosters of RDMA connections");
MODULE_LICENSE("GPL");
