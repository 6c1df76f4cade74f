// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of connected mode print.
 */
#include "trace_test.h"
#include "../ipoib_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ipoib, event, args)

#define CONN_AS(role, text) \
	"conn=5 netdev=ib0 peer=fe80::2 role=" role " " text \
	" link=3 local_id=17 peer_qpn=75" PORT " qpn=74 netns=77"
#define CONN(text)	CONN_AS("active", text)

static int cm_init(struct kunit *test)
{
	struct ipoib_cm_ident *ident = kunit_rdma_zalloc(test, sizeof(*ident));

	ipoib_fixture_init(test);
	*ident = (struct ipoib_cm_ident) {
		.conn = 5, .priv = ((struct fixture *)test->priv)->priv,
		.qpn = 74, .peer_qpn = 75, .service_qpn = 73, .local_id = 17, .active = true,
	};
	ipoib_fixture_gid(test, &ident->peer, "fe80::2");
	test->priv = ident;
	return 0;
}

static void stages(struct kunit *test)
{
#define ROW(value, label) { value, CONN("stage=" label " service_qpn=73") }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_STAGE_RESOURCES, "resources"),
		ROW(IPOIB_STAGE_HANDSHAKE, "handshake"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ipoib_cm_ident *ident = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_cm_stage, ident, row->value);
}

static void cm_states(struct kunit *test)
{
#define ROW(value, label) { value, CONN("event=REP_RECEIVED cm_state=" label " reject=none") }
	static const struct kunit_trace_row rows[] = {
		ROW(IB_CM_IDLE, "idle"),
		ROW(IB_CM_REQ_SENT, "req-sent"),
		ROW(IB_CM_REQ_RCVD, "req-rcvd"),
		ROW(IB_CM_MRA_REQ_SENT, "mra-req-sent"),
		ROW(IB_CM_MRA_REQ_RCVD, "mra-req-rcvd"),
		ROW(IB_CM_REP_SENT, "rep-sent"),
		ROW(IB_CM_REP_RCVD, "rep-rcvd"),
		ROW(IB_CM_MRA_REP_SENT, "mra-rep-sent"),
		ROW(IB_CM_MRA_REP_RCVD, "mra-rep-rcvd"),
		ROW(IB_CM_ESTABLISHED, "established"),
		ROW(IB_CM_DREQ_SENT, "dreq-sent"),
		ROW(IB_CM_DREQ_RCVD, "dreq-rcvd"),
		ROW(IB_CM_TIMEWAIT, "timewait"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ib_cm_event event = { .event = IB_CM_REP_RECEIVED };
	struct ib_cm_id id = { .state = IB_CM_IDLE };
	struct ipoib_cm_ident *ident = test->priv;

	kunit_for_each_row(row, rows) {
		id.state = row->value;
		EXPECT_EVENT(row->text, ipoib_cm_event, ident, &id, &event);
	}
}

static void reject(struct kunit *test)
{
	struct ib_cm_event event = { .event = IB_CM_REP_RECEIVED };
	struct ib_cm_id id = { .state = IB_CM_IDLE };
	struct ipoib_cm_ident *ident = test->priv;

	event.event = IB_CM_REJ_RECEIVED;
	event.param.rej_rcvd.reason = IB_CM_REJ_NO_QP;
	EXPECT_EVENT(CONN("event=REJ_RECEIVED cm_state=idle reject=no-qp"),
		     ipoib_cm_event, ident, &id, &event);
	event.event = 99;
	EXPECT_EVENT(CONN("event=0x63 cm_state=idle reject=none"),
		     ipoib_cm_event, ident, &id, &event);
}

static void life(struct kunit *test)
{
	struct ipoib_cm_data offer = { .mtu = cpu_to_be32(65524) };
	struct ipoib_cm_ident *ident = test->priv;

	EXPECT_EVENT(CONN("peer_mtu=65520"), ipoib_cm_established, ident, &offer);
	EXPECT_EVENT(CONN("len=65520 peer_mtu=2044 count=7"),
		     ipoib_cm_too_long, ident, 65520, 2044, 7);
	EXPECT_EVENT(CONN("abandoned=128"), ipoib_cm_free, ident, 128);
}

static void teardowns(struct kunit *test)
{
#define ROW(value, label) { value, CONN("reason=" label " error=-12") }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_DOWN_NO_PATH, "no-path"),
		ROW(IPOIB_DOWN_RING, "ring"),
		ROW(IPOIB_DOWN_QP, "qp"),
		ROW(IPOIB_DOWN_CM_ID, "cm-id"),
		ROW(IPOIB_DOWN_MODIFY_QP, "modify-qp"),
		ROW(IPOIB_DOWN_RECEIVES, "receives"),
		ROW(IPOIB_DOWN_SEND_REQ, "send-req"),
		ROW(IPOIB_DOWN_SEND_REP, "send-rep"),
		ROW(IPOIB_DOWN_ACCEPT_REP, "accept-rep"),
		ROW(IPOIB_DOWN_REJECTED, "rejected"),
		ROW(IPOIB_DOWN_UNANSWERED, "unanswered"),
		ROW(IPOIB_DOWN_PEER, "peer"),
		ROW(IPOIB_DOWN_TIMEWAIT, "timewait"),
		ROW(IPOIB_DOWN_QP_ERROR, "qp-error"),
		ROW(IPOIB_DOWN_COMPLETION_ERROR, "completion-error"),
		ROW(IPOIB_DOWN_NEIGHBOUR, "neighbour"),
		ROW(IPOIB_DOWN_STALE, "stale"),
		ROW(IPOIB_DOWN_LINK_DOWN, "link-down"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ipoib_cm_ident *ident = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_cm_teardown, ident, row->value, -ENOMEM);
}

static void rx_steps(struct kunit *test)
{
#define ROW(value, label) { value, CONN_AS("passive", "step=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_RX_LIVE, "live"),
		ROW(IPOIB_RX_ERROR, "error"),
		ROW(IPOIB_RX_FLUSH, "flush"),
		ROW(IPOIB_RX_DRAIN, "drain"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ipoib_cm_ident *ident = test->priv;

	ident->active = false;
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_cm_rx_step, ident, row->value);
}

static void errors(struct kunit *test)
{
	struct ib_event event = { .event = IB_EVENT_QP_LAST_WQE_REACHED };
	struct ib_wc wc = { .status = IB_WC_WR_FLUSH_ERR };
	struct ipoib_cm_ident *ident = test->priv;

	EXPECT_EVENT(CONN("event=QP_LAST_WQE_REACHED"), ipoib_cm_qp_event, ident, &event);
	EXPECT_EVENT(CONN("queue=send wc_status=WR_FLUSH_ERR vendor_err=0x0 count=2"),
		     ipoib_cm_wc_error, ident, IPOIB_QUEUE_SEND, &wc, 2);
	wc.status = IB_WC_LOC_LEN_ERR;
	EXPECT_EVENT(CONN("queue=recv wc_status=LOC_LEN_ERR vendor_err=0x0 count=2"),
		     ipoib_cm_wc_error, ident, IPOIB_QUEUE_RECV, &wc, 2);
}

static struct kunit_case cm_cases[] = {
	KUNIT_CASE(stages),
	KUNIT_CASE(cm_states),
	KUNIT_CASE(reject),
	KUNIT_CASE(life),
	KUNIT_CASE(teardowns),
	KUNIT_CASE(rx_steps),
	KUNIT_CASE(errors),
	{}
};

static struct kunit_suite cm_suite = {
	.name = "ipoib_cm",
	.init = cm_init,
	.test_cases = cm_cases,
};

kunit_test_suite(cm_suite);
