// SPDX-License-Identifier: GPL-2.0
/*
 * Which reason a connection is given, and how many records its errors make.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "../ipoib.h"
#include "../ipoib_trace.h"

/* A connection that IPoIB does not know, and what has been traced of it. */
struct witness {
	struct ipoib_cm_ident	ident;
	struct ipoib_dev_priv	priv;
	struct ib_device	ca;
	u8			addr[INFINIBAND_ALEN];
	int			teardowns;
	int			reason;
	int			errors;
	u32			count;
};

static void on_teardown(void *context, const struct ipoib_cm_ident *ident,
			enum ipoib_cm_teardown reason, int error)
{
	struct witness *w = context;

	if (ident != &w->ident)
		return;
	w->teardowns++;
	w->reason = reason;
}

static void on_wc_error(void *context, const struct ipoib_cm_ident *ident,
			enum ipoib_trace_queue queue, const struct ib_wc *wc, u32 count)
{
	struct witness *w = context;

	if (ident != &w->ident)
		return;
	w->errors++;
	w->count = count;
}

static int reason_init(struct kunit *test)
{
	struct net_device *dev = kunit_kzalloc(test, sizeof(*dev), GFP_KERNEL);
	struct witness *w = kunit_kzalloc(test, sizeof(*w), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, dev);
	KUNIT_ASSERT_NOT_NULL(test, w);
	dev->dev_addr = w->addr;
	dev_net_set(dev, &init_net);
	w->priv.dev = dev;
	w->priv.ca = &w->ca;
	w->ident.priv = &w->priv;
	test->priv = w;
	return register_trace_ipoib_cm_teardown(on_teardown, w) ?:
	       register_trace_ipoib_cm_wc_error(on_wc_error, w);
}

static void reason_exit(struct kunit *test)
{
	unregister_trace_ipoib_cm_teardown(on_teardown, test->priv);
	unregister_trace_ipoib_cm_wc_error(on_wc_error, test->priv);
	tracepoint_synchronize_unregister();
}

static void fail_send(struct witness *w, enum ib_wc_status status)
{
	ipoib_cm_trace_wc_error(&w->ident, IPOIB_QUEUE_SEND, &(struct ib_wc) { .status = status });
}

static void first_cause_wins(struct kunit *test)
{
	struct witness *w = test->priv;

	ipoib_cm_blame(&w->ident, IPOIB_DOWN_REJECTED, 0);
	ipoib_cm_blame(&w->ident, IPOIB_DOWN_NEIGHBOUR, 0);
	KUNIT_EXPECT_EQ(test, w->teardowns, 1);
	KUNIT_EXPECT_EQ(test, w->reason, IPOIB_DOWN_REJECTED);
}

static void flushes_after_a_cause_are_fallout(struct kunit *test)
{
	struct witness *w = test->priv;

	ipoib_cm_blame(&w->ident, IPOIB_DOWN_PEER, 0);
	fail_send(w, IB_WC_WR_FLUSH_ERR);
	KUNIT_EXPECT_EQ(test, w->errors, 0);
	fail_send(w, IB_WC_RETRY_EXC_ERR);
	KUNIT_EXPECT_EQ(test, w->errors, 1);
}

static void flushes_are_counted(struct kunit *test)
{
	struct witness *w = test->priv;
	unsigned long start = jiffies;

	for (int i = 0; i < 1000; i++)
		fail_send(w, IB_WC_WR_FLUSH_ERR);
	KUNIT_EXPECT_GE(test, w->errors, 1);
	KUNIT_EXPECT_LE(test, w->errors, 1 + (jiffies - start) / HZ);

	w->ident.wc_errors.traced -= HZ;
	fail_send(w, IB_WC_WR_FLUSH_ERR);
	KUNIT_EXPECT_EQ(test, w->count, 1001);
}

static struct kunit_case reason_cases[] = {
	KUNIT_CASE(first_cause_wins),
	KUNIT_CASE(flushes_after_a_cause_are_fallout),
	KUNIT_CASE(flushes_are_counted),
	{}
};

static struct kunit_suite reason_suite = {
	.name = "ipoib_reason",
	.init = reason_init,
	.exit = reason_exit,
	.test_cases = reason_cases,
};

kunit_test_suite(reason_suite);

MODULE_DESCRIPTION("KUnit tests for the IPoIB trace events");
MODULE_LICENSE("GPL");
