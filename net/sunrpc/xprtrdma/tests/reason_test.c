// SPDX-License-Identifier: GPL-2.0
/*
 * Which reason a client gives when several compete.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "../xprt_rdma.h"
#include <trace/events/rpcrdma_client.h>

/* An endpoint, and what has been traced of it. */
struct witness {
	struct rpcrdma_xprt	r_xprt;
	struct rpcrdma_ep	ep;
	int			records;
	int			reason;
};

static void note(struct witness *w, const struct rpcrdma_ident *ident, int reason)
{
	if (ident != &w->ep.re_ident)
		return;
	w->records++;
	w->reason = reason;
}

static void on_failure(void *w, const struct rpcrdma_ident *ident,
		       enum xprtrdma_failure reason, int error)
{
	note(w, ident, reason);
}

static void on_teardown(void *w, const struct rpcrdma_ident *ident,
			enum xprtrdma_teardown reason, int error, const struct ib_wc *wc)
{
	note(w, ident, reason);
}

static int reason_init(struct kunit *test)
{
	struct witness *w = kunit_kzalloc(test, sizeof(*w), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, w);
	w->r_xprt.rx_ep = &w->ep;
	test->priv = w;
	return register_trace_xprtrdma_connect_failed(on_failure, w) ?:
	       register_trace_xprtrdma_teardown(on_teardown, w);
}

static void reason_exit(struct kunit *test)
{
	unregister_trace_xprtrdma_connect_failed(on_failure, test->priv);
	unregister_trace_xprtrdma_teardown(on_teardown, test->priv);
	tracepoint_synchronize_unregister();
}

static void fail_wr(struct witness *w, enum ib_wc_status status)
{
	rpcrdma_blame_wc(&w->ep, &(struct ib_wc) { .status = status });
}

static void fail_qp(struct witness *w)
{
	rpcrdma_qp_event_handler(&(struct ib_event) { .event = IB_EVENT_QP_ACCESS_ERR }, &w->ep);
}

/* What every teardown ends with. */
static void close_and_drain(struct witness *w)
{
	rpcrdma_blame_close(&w->r_xprt, XPRTRDMA_DOWN_CLOSED);
	rpcrdma_blame_peer(&w->ep, 0);
	fail_wr(w, IB_WC_WR_FLUSH_ERR);
	rpcrdma_blame_drained(&w->ep);
}

#define EXPECT_ONLY(expected) \
do { \
	KUNIT_EXPECT_EQ(test, w->records, 1); \
	KUNIT_EXPECT_EQ(test, w->reason, expected); \
} while (0)

static void first_failure_wins(struct kunit *test)
{
	struct witness *w = test->priv;

	rpcrdma_connect_failed(&w->ep, XPRTRDMA_FAIL_REJECTED, 8);
	rpcrdma_connect_failed(&w->ep, XPRTRDMA_FAIL_ABORTED, -ECONNREFUSED);
	EXPECT_ONLY(XPRTRDMA_FAIL_REJECTED);
}

static void own_close(struct kunit *test)
{
	struct witness *w = test->priv;

	close_and_drain(w);
	EXPECT_ONLY(XPRTRDMA_DOWN_CLOSED);
}

static void first_cause_wins(struct kunit *test)
{
	struct witness *w = test->priv;

	rpcrdma_blame(&w->ep, XPRTRDMA_DOWN_ADDR_CHANGE, 0);
	fail_wr(w, IB_WC_RETRY_EXC_ERR);
	close_and_drain(w);
	EXPECT_ONLY(XPRTRDMA_DOWN_ADDR_CHANGE);
}

static void flush_alone(struct kunit *test)
{
	struct witness *w = test->priv;

	fail_wr(w, IB_WC_WR_FLUSH_ERR);
	close_and_drain(w);
	EXPECT_ONLY(XPRTRDMA_DOWN_FLUSHED);
}

static void qp_event_alone(struct kunit *test)
{
	struct witness *w = test->priv;

	fail_qp(w);
	rpcrdma_blame_peer(&w->ep, 0);
	close_and_drain(w);
	EXPECT_ONLY(XPRTRDMA_DOWN_QP_ERROR);
}

static void completion_comes_last(struct kunit *test)
{
	struct witness *w = test->priv;

	fail_qp(w);
	fail_wr(w, IB_WC_WR_FLUSH_ERR);
	rpcrdma_blame_close(&w->r_xprt, XPRTRDMA_DOWN_CLOSED);
	fail_wr(w, IB_WC_RETRY_EXC_ERR);
	rpcrdma_blame_drained(&w->ep);
	EXPECT_ONLY(XPRTRDMA_DOWN_COMPLETION);
}

static struct kunit_case reason_cases[] = {
	KUNIT_CASE(first_failure_wins),
	KUNIT_CASE(own_close),
	KUNIT_CASE(first_cause_wins),
	KUNIT_CASE(flush_alone),
	KUNIT_CASE(qp_event_alone),
	KUNIT_CASE(completion_comes_last),
	{}
};

static struct kunit_suite reason_suite = {
	.name = "rpcrdma_reason",
	.init = reason_init,
	.exit = reason_exit,
	.test_cases = reason_cases,
};

kunit_test_suite(reason_suite);

MODULE_DESCRIPTION("KUnit tests for the RPC-over-RDMA trace events");
MODULE_LICENSE("GPL");
