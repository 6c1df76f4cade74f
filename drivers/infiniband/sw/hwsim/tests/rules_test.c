// SPDX-License-Identifier: GPL-2.0
/*
 * The rules of InfiniBand that the fabric computes for itself.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "../hwsim.h"

static void partitions(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, hwsim_pkeys_match(0x8001, 0x8001));
	KUNIT_EXPECT_TRUE(test, hwsim_pkeys_match(0x0001, 0x8001));
	KUNIT_EXPECT_FALSE(test, hwsim_pkeys_match(0x0001, 0x0001));
	KUNIT_EXPECT_FALSE(test, hwsim_pkeys_match(0x8001, 0x8002));
	KUNIT_EXPECT_FALSE(test, hwsim_pkeys_match(0x8000, 0x8000));
}

/* The name of each code is its time in milliseconds. */
static void rnr_timers(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, hwsim_rnr_us(IB_RNR_TIMER_000_01), 10);
	KUNIT_EXPECT_EQ(test, hwsim_rnr_us(IB_RNR_TIMER_000_03), 30);
	KUNIT_EXPECT_EQ(test, hwsim_rnr_us(IB_RNR_TIMER_000_32), 320);
	KUNIT_EXPECT_EQ(test, hwsim_rnr_us(IB_RNR_TIMER_491_52), 491520);
	KUNIT_EXPECT_EQ(test, hwsim_rnr_us(IB_RNR_TIMER_655_36), 655360);
}

static void atomics(struct kunit *test)
{
	struct hwsim_wqe *wqe = kunit_kzalloc(test, sizeof(*wqe), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, wqe);
	wqe->wc.opcode = IB_WC_MASKED_FETCH_ADD;
	wqe->remote.compare_add = 1;
	KUNIT_EXPECT_EQ(test, hwsim_atomic_result(wqe, 0x1ff), 0x200);
	wqe->remote.compare_add_mask = 0x80;
	KUNIT_EXPECT_EQ(test, hwsim_atomic_result(wqe, 0x1ff), 0x100);

	wqe->wc.opcode = IB_WC_MASKED_COMP_SWAP;
	wqe->remote.compare_add_mask = 0x0f;
	wqe->remote.swap = 0xabcd;
	wqe->remote.swap_mask = 0xff00;
	KUNIT_EXPECT_EQ(test, hwsim_atomic_result(wqe, 0x1231), 0xab31);
	KUNIT_EXPECT_EQ(test, hwsim_atomic_result(wqe, 0x1232), 0x1232);
}

static struct kunit_case rules_cases[] = {
	KUNIT_CASE(partitions),
	KUNIT_CASE(rnr_timers),
	KUNIT_CASE(atomics),
	{}
};

static struct kunit_suite rules_suite = {
	.name = "hwsim_rules",
	.test_cases = rules_cases,
};

kunit_test_suite(rules_suite);

MODULE_DESCRIPTION("KUnit tests for the simulated InfiniBand fabric");
MODULE_LICENSE("GPL");
