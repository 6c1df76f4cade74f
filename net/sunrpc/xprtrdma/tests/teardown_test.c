// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of a client teardown print.
 */
#include "trace_test.h"
#include <trace/events/rpcrdma_client.h>

static void reasons(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("reason=" label " error=-110 wc_status=none vendor_err=0x0") }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_DOWN_RPC_TIMEOUT, "rpc-timeout"),
		ROW(XPRTRDMA_DOWN_PEER, "peer"),
		ROW(XPRTRDMA_DOWN_COMPLETION, "completion-error"),
		ROW(XPRTRDMA_DOWN_FLUSHED, "flushed"),
		ROW(XPRTRDMA_DOWN_QP_ERROR, "qp-error"),
		ROW(XPRTRDMA_DOWN_RETRANSMIT, "retransmit"),
		ROW(XPRTRDMA_DOWN_ONE_WAY_CALL, "one-way-call"),
		ROW(XPRTRDMA_DOWN_MARSHAL, "marshal-failed"),
		ROW(XPRTRDMA_DOWN_POST, "post-failed"),
		ROW(XPRTRDMA_DOWN_ADDR_CHANGE, "address-change"),
		ROW(XPRTRDMA_DOWN_DEVICE_REMOVAL, "device-removal"),
		ROW(XPRTRDMA_DOWN_INJECTED, "injected"),
		ROW(XPRTRDMA_DOWN_CB_OVERFLOW, "cb-overflow"),
		ROW(XPRTRDMA_DOWN_CONNECT_FAILED, "connect-failed"),
		ROW(XPRTRDMA_DOWN_CLOSED, "closed"),
		ROW(XPRTRDMA_DOWN_DESTROYED, "destroyed"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct client *c = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_teardown, c->ident, row->value, -ETIMEDOUT, NULL);
}

static void completions(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_RETRY_EXC_ERR, .vendor_err = U32_MAX };
	struct client *c = test->priv;

	EXPECT_EVENT(CLIENT("reason=completion-error error=0 wc_status=RETRY_EXC_ERR vendor_err=0xffffffff"),
		     xprtrdma_teardown, c->ident, XPRTRDMA_DOWN_COMPLETION, 0, &wc);
	wc.status = 99;
	EXPECT_EVENT(CLIENT("reason=completion-error error=0 wc_status=0x63 vendor_err=0xffffffff"),
		     xprtrdma_teardown, c->ident, XPRTRDMA_DOWN_COMPLETION, 0, &wc);
}

static void drain_steps(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("step=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_DRAIN_DISCONNECT, "disconnect"),
		ROW(XPRTRDMA_DRAIN_RECV_QUEUE, "recv-queue"),
		ROW(XPRTRDMA_DRAIN_SEND_QUEUE, "send-queue"),
		ROW(XPRTRDMA_DRAIN_RELEASE, "release"),
		ROW(XPRTRDMA_DRAIN_WAIT_CM, "wait-cm"),
		ROW(XPRTRDMA_DRAIN_FREE, "free"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct client *c = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_drain, c->ident, row->value);
}

static void qp_events(struct kunit *test)
{
	struct ib_event event = { .event = IB_EVENT_QP_FATAL };
	struct client *c = test->priv;

	EXPECT_EVENT(CLIENT("event=QP_FATAL"), xprtrdma_qp_event, c->ident, &event);
	event.event = 99;
	EXPECT_EVENT(CLIENT("event=0x63"), xprtrdma_qp_event, c->ident, &event);
}

static void cb_errors(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("reason=" label " xid=0x00c0ffee len=28") }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_CB_OVERFLOW, "overflow"),
		ROW(XPRTRDMA_CB_TRUNCATED, "truncated"),
		ROW(XPRTRDMA_CB_XID_MISMATCH, "xid-mismatch"),
		ROW(XPRTRDMA_CB_NO_SERVICE, "no-service"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct rpcrdma_rep *rep = kunit_rdma_zalloc(test, sizeof(*rep));
	struct client *c = test->priv;

	rep->rr_rxprt = &c->r_xprt;
	rep->rr_xid = cpu_to_be32(0xc0ffee);
	rep->rr_hdrbuf.len = 28;
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_cb_error, rep, row->value);
}

static struct kunit_case teardown_cases[] = {
	KUNIT_CASE(reasons),
	KUNIT_CASE(completions),
	KUNIT_CASE(drain_steps),
	KUNIT_CASE(qp_events),
	KUNIT_CASE(cb_errors),
	{}
};

static struct kunit_suite teardown_suite = {
	.name = "rpcrdma_teardown",
	.init = rpcrdma_fixture_init,
	.test_cases = teardown_cases,
};

kunit_test_suite(teardown_suite);
