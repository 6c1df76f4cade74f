// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of the IB transport print.
 */
#include "trace_test.h"
#include "../ib.h"
#include "../ib_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, rds_rdma, event, args)

#define IB(text)	PATH(text " device=rxe0 qpn=17 cm_id=5")
#define SHAPE \
	"send_ring=256 recv_ring=1024 flow_control=1 credits=8 " \
	"send_cq=10 send_vector=1 recv_cq=11 recv_vector=2 peer_qpn=18"
#define RING		"ring_used=3 signaled=2"

static int ib_init(struct kunit *test)
{
	struct rds_ib_connection *ic = kunit_rdma_zalloc(test, sizeof(*ic));

	rds_fixture_init(test);
	ic->conn = &((struct fixture *)test->priv)->conn;
	ic->i_cm_id = kunit_rdma_cm_id(test);
	ic->i_qpn = 17;
	ic->i_peer_qpn = 18;

	/* RDS makes its CQs with ib_create_cq(), which does not keep the vector. */
	ic->i_send_cq = kunit_rdma_cq(test, 10, 0);
	ic->i_recv_cq = kunit_rdma_cq(test, 11, 0);
	ic->i_scq_vector = 1;
	ic->i_rcq_vector = 2;

	ic->i_sends = kunit_rdma_zalloc(test, 4 * sizeof(*ic->i_sends));
	ic->i_send_ring = (struct rds_ib_work_ring) {
		.w_nr = 256, .w_alloc_ctr = 1, .w_free_ctr = ATOMIC_INIT(-2),
	};
	ic->i_recv_ring = (struct rds_ib_work_ring) { .w_nr = 1024, .w_alloc_ctr = 1000 };
	atomic_set(&ic->i_signaled_sends, 2);
	ic->i_flowctl = 1;
	atomic_set(&ic->i_credits, IB_SET_POST_CREDITS(5) | IB_SET_SEND_CREDITS(8));
	test->priv = ic;
	return 0;
}

static void device_limits(struct kunit *test)
{
	struct rds_ib_device *dev = kunit_rdma_zalloc(test, sizeof(*dev));
	struct rds_ib_connection *ic = test->priv;

	*dev = (struct rds_ib_device) {
		.dev = ic->i_cm_id->device, .max_wrs = U32_MAX, .max_sge = 8,
		.max_8k_mrs = 100, .max_1m_mrs = 50,
	};
	dev->dev->num_comp_vectors = 4;
	EXPECT_EVENT("device=rxe0 max_wrs=4294967295 max_sge=8 max_8k_mrs=100 max_1m_mrs=50 vectors=4",
		     rds_ib_device, dev);
}

static void cm_events(struct kunit *test)
{
	struct rdma_cm_event event = {
		.event = RDMA_CM_EVENT_REJECTED,
		.status = IB_CM_REJ_CONSUMER_DEFINED,
		.param.conn = { .private_data = "\1\0\0", .private_data_len = 4 },
	};
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT(IB("event=REJECTED status=28 reject=consumer-defined payload=01 netdev=lo"),
		     rds_ib_cm_event, ic, ic->i_cm_id, &event);
	event = (struct rdma_cm_event) { .event = 99, .status = INT_MIN };
	ic->i_qpn = 0;
	EXPECT_EVENT(PATH("event=0x63 status=-2147483648 reject=none payload= netdev=none device=none qpn=0 cm_id=0"),
		     rds_ib_cm_event, ic, NULL, &event);
}

static void address_checks(struct kunit *test)
{
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT("local=192.0.2.1 scope_id=0 node_type=ca error=0",
		     rds_ib_address_check, &ic->conn->c_laddr, 0, RDMA_NODE_IB_CA, 0);
	EXPECT_EVENT("local=::1 scope_id=2 node_type=rnic error=-99",
		     rds_ib_address_check, &in6addr_loopback, 2, RDMA_NODE_RNIC, -EADDRNOTAVAIL);
	EXPECT_EVENT("local=::1 scope_id=0 node_type=none error=-99",
		     rds_ib_address_check, &in6addr_loopback, 0, 0, -EADDRNOTAVAIL);
}

static void versions(struct kunit *test)
{
	struct sa_path_rec *path = kunit_rdma_zalloc(test, sizeof(*path));
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT(IB("offered=3.1 flow_control=1"),
		     rds_ib_offer, ic, RDS_PROTOCOL_3_1);
	path->dgid.global.interface_id = cpu_to_be64(0x0002c90300a1b2c3);
	path->sgid.global.interface_id = cpu_to_be64(1);
	ic->i_cm_id->route.path_rec = path;
	EXPECT_EVENT("peer=192.0.2.2:20049 offered=255.255 agreed=none local=192.0.2.1:40000 tos=4 device=rxe0 cm_id=5 peer_guid=0x0002c90300a1b2c3 local_guid=0x0000000000000001",
		     rds_ib_request, ic->i_cm_id, U16_MAX, 0, 4);
	ic->conn->c_version = RDS_PROTOCOL_4_1;
	EXPECT_EVENT(IB("role=passive agreed=4.1 frag_size=4096 " SHAPE),
		     rds_ib_negotiated, ic);
	ic->i_active_side = true;
	EXPECT_EVENT(IB("role=active agreed=4.1 frag_size=4096 " SHAPE),
		     rds_ib_negotiated, ic);
}

static void async_events(struct kunit *test)
{
	struct ib_event event = { .event = IB_EVENT_QP_FATAL };
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT(IB("event=QP_FATAL"), rds_ib_qp_event, ic, &event);
	event.event = IB_EVENT_CQ_ERR;
	EXPECT_EVENT(IB("event=CQ_ERR"), rds_ib_cq_event, ic, &event);
	event.event = 99;
	EXPECT_EVENT(IB("event=0x63"), rds_ib_qp_event, ic, &event);
}

static void completion_errors(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_RETRY_EXC_ERR, .vendor_err = U32_MAX };
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT(IB("queue=send wc_status=RETRY_EXC_ERR vendor_err=0xffffffff"),
		     rds_ib_wc_error, ic, RDS_IB_QUEUE_SEND, &wc);
	wc.status = 99;
	EXPECT_EVENT(IB("queue=recv wc_status=0x63 vendor_err=0xffffffff"),
		     rds_ib_wc_error, ic, RDS_IB_QUEUE_RECV, &wc);
	wc.status = IB_WC_WR_FLUSH_ERR;
	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rds_rdma, rds_ib_wc_error,
						       ic, RDS_IB_QUEUE_RECV, &wc));
}

static void drain_steps(struct kunit *test)
{
#define ROW(value, label) { value, IB("step=" label " signaled=2 recv_posted=1000 mrs=0") }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_IB_DRAIN_DISCONNECT, "disconnect"),
		ROW(RDS_IB_DRAIN_WAIT, "wait"),
		ROW(RDS_IB_DRAIN_RELEASE, "release"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct rds_ib_connection *ic = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_ib_drain, ic, row->value);
}

static void callbacks(struct kunit *test)
{
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT("conn=3 cq=10 vector=1", rds_ib_send_callback, ic, ic->i_send_cq, 1);
	EXPECT_EVENT("conn=3 cq=11 vector=2", rds_ib_recv_callback, ic, ic->i_recv_cq, 2);
}

static void posts(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 op=" label " wr_id=2 len=4294967295 " RING " remote_addr=0x7f0000001000" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_IB_OP_SEND, "send"),
		ROW(RDS_IB_OP_RDMA_READ, "rdma-read"),
		ROW(RDS_IB_OP_RDMA_WRITE, "rdma-write"),
		ROW(RDS_IB_OP_COMPARE_SWAP, "compare-swap"),
		ROW(RDS_IB_OP_FETCH_ADD, "fetch-add"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct rds_ib_connection *ic = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_ib_post_send, ic, row->value, U32_MAX, &ic->i_sends[2],
			     0x7f0000001000);
}

static void other_posts(struct kunit *test)
{
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT("conn=3 op=send error=-12 " RING,
		     rds_ib_post_failed, ic, RDS_IB_OP_SEND, -ENOMEM);
	EXPECT_EVENT("conn=3 ack=18446744073709551615 granted=16",
		     rds_ib_post_ack, ic, U64_MAX, 16);
	EXPECT_EVENT("conn=3 added=512 recv_posted=1000 error=-12",
		     rds_ib_post_recvs, ic, 512, -ENOMEM);
	EXPECT_EVENT("conn=3 added=16 credits=8", rds_ib_credits, ic, 16);
}

static void completions(struct kunit *test)
{
	struct ib_wc wc = { .wr_id = 12, .byte_len = 1072 };
	struct rds_ib_connection *ic = test->priv;

	EXPECT_EVENT("conn=3 wr_id=12 status=SUCCESS wrs=1 " RING,
		     rds_ib_send_done, ic, &wc, 1);
	EXPECT_EVENT("conn=3 status=SUCCESS len=1072 recv_posted=1000",
		     rds_ib_recv_done, ic, &wc);
	wc.status = IB_WC_WR_FLUSH_ERR;
	EXPECT_EVENT("conn=3 status=WR_FLUSH_ERR len=0 recv_posted=1000",
		     rds_ib_recv_done, ic, &wc);
	EXPECT_EVENT("conn=3 op=rdma-read len=4096 key=0x00abcdef status=REM_ACCESS_ERR remote_addr=0xffffffffffffffff",
		     rds_ib_rdma_done, ic, RDS_IB_OP_RDMA_READ, 4096, 0xabcdef, U64_MAX,
		     IB_WC_REM_ACCESS_ERR);
}

static void blocked_sends(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 reason=" label " " RING " credits=8" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_IB_BLOCK_RING_FULL, "ring-full"),
		ROW(RDS_IB_BLOCK_NO_CREDITS, "no-credits"),
		ROW(RDS_IB_BLOCK_DMA_MAP, "dma-map"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct rds_ib_connection *ic = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_ib_send_blocked, ic, row->value);
}

static struct kunit_case ib_cases[] = {
	KUNIT_CASE(device_limits),
	KUNIT_CASE(cm_events),
	KUNIT_CASE(address_checks),
	KUNIT_CASE(versions),
	KUNIT_CASE(async_events),
	KUNIT_CASE(completion_errors),
	KUNIT_CASE(drain_steps),
	KUNIT_CASE(callbacks),
	KUNIT_CASE(posts),
	KUNIT_CASE(other_posts),
	KUNIT_CASE(completions),
	KUNIT_CASE(blocked_sends),
	{}
};

static struct kunit_suite ib_suite = {
	.name = "rds_ib",
	.init = ib_init,
	.test_cases = ib_cases,
};

kunit_test_suite(ib_suite);
