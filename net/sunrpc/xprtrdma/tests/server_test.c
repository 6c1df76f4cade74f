// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of the server print.
 */
#include "trace_test.h"
#include <trace/events/rpcrdma_server.h>

#define SERVER(text)	"conn=4 peer=192.0.2.2:20049 " text LOCAL

static int server_init(struct kunit *test)
{
	struct svcxprt_rdma *rdma = kunit_rdma_zalloc(test, sizeof(*rdma));

	rdma->sc_conn = 4;
	rdma->sc_qp_num = 17;
	rdma->sc_netns = 77;
	rdma->sc_cm_id = kunit_rdma_cm_id(test);
	test->priv = rdma;
	return 0;
}

static void listener(struct kunit *test)
{
	struct svcxprt_rdma *rdma = test->priv;
	struct sockaddr *local = (void *)&rdma->sc_xprt.xpt_local;

	kunit_rdma_addr(test, local, "0.0.0.0", "20049");
	EXPECT_EVENT("conn=4 local=0.0.0.0:20049 error=0 max_requests=64 max_bc_requests=2 max_inline=4096 netns=77",
		     svcrdma_listen, rdma, local, 0, 64, 2, 4096);
	kunit_rdma_addr(test, local, "::", "20049");
	EXPECT_EVENT("conn=4 local=[::]:20049 error=-98 max_requests=4294967295 max_bc_requests=0 max_inline=65536 netns=77",
		     svcrdma_listen, rdma, local, -EADDRINUSE, UINT_MAX, 0, 65536);
	EXPECT_EVENT("conn=4 local=[::]:20049 netns=77", svcrdma_unlisten, rdma);

	set_bit(XPT_LISTENER, &rdma->sc_xprt.xpt_flags);
	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rpcrdma, svcrdma_drain,
						       rdma, SVCRDMA_DRAIN_FREE));
}

static void connect_request(struct kunit *test)
{
	struct svcxprt_rdma *parent = kunit_rdma_zalloc(test, sizeof(*parent));
	struct svcxprt_rdma *rdma = test->priv;

	parent->sc_conn = 1;
	rdma->sc_ord = 16;
	rdma->sc_snd_w_inv = true;
	EXPECT_EVENT(SERVER("listener=1 netdev=lo fabric=roce read_depth=16 remote_inv=1"),
		     svcrdma_connect_request, rdma, parent);

	kunit_rdma_addr(test, &rdma->sc_cm_id->route.addr.dst_addr, "2001:db8::2", "9");
	rdma->sc_cm_id->route.addr.dev_addr.bound_dev_if = INT_MAX;
	EXPECT_EVENT("conn=4 peer=[2001:db8::2]:9 listener=1 netdev=none fabric=roce read_depth=16 remote_inv=1" LOCAL,
		     svcrdma_connect_request, rdma, parent);
}

static void cm_events(struct kunit *test)
{
	struct rdma_cm_event event = { .event = RDMA_CM_EVENT_ESTABLISHED };
	struct svcxprt_rdma *rdma = test->priv;

	EXPECT_EVENT(SERVER("event=ESTABLISHED status=0 reject=none payload="),
		     svcrdma_cm_event, rdma, rdma->sc_cm_id, &event);
	event.event = RDMA_CM_EVENT_REJECTED;
	event.status = IB_CM_REJ_TIMEOUT;
	EXPECT_EVENT(SERVER("event=REJECTED status=4 reject=timeout payload="),
		     svcrdma_cm_event, rdma, rdma->sc_cm_id, &event);
}

static void inline_offers(struct kunit *test)
{
	struct rpcrdma_connect_private pmsg = { .cp_send_size = 255, .cp_recv_size = 3 };
	struct svcxprt_rdma *rdma = test->priv;

	EXPECT_EVENT(SERVER("client_send=262144 client_recv=4096 server_send=4096 server_recv=4096 call=4096 call_limit=server reply=4096 reply_limit=both"),
		     svcrdma_inline_offers, rdma, &pmsg, 5000);
	EXPECT_EVENT(SERVER("client_send=1024 client_recv=1024 server_send=4096 server_recv=4096 call=1024 call_limit=client reply=1024 reply_limit=client"),
		     svcrdma_inline_offers, rdma, NULL, 4096);
}

static void accept(struct kunit *test)
{
	struct ib_qp_init_attr attr = {
		.send_cq = kunit_rdma_cq(test, 10, 1),
		.recv_cq = kunit_rdma_cq(test, 11, 2),
		.cap = {
			.max_send_wr = 100, .max_recv_wr = 74, .max_send_sge = 5,
			.max_recv_sge = 1, .max_rdma_ctxs = 192,
		},
	};
	struct rdma_conn_param param = { .initiator_depth = 255 };
	struct svcxprt_rdma *rdma = test->priv;

	EXPECT_EVENT(SERVER("send_wr=100 recv_wr=74 send_sge=5 recv_sge=1 rw_ctxts=192 send_cq=10 send_vector=1 recv_cq=11 recv_vector=2"),
		     svcrdma_create_qp, rdma, &attr);

	rdma->sc_max_requests = 64;
	rdma->sc_sq_depth = 292;
	rdma->sc_max_send_sges = 5;
	EXPECT_EVENT(SERVER("max_requests=64 sq_depth=292 send_sge=5 read_depth=255"),
		     svcrdma_accepted, rdma, &param);
}

static void accept_failures(struct kunit *test)
{
#define ROW(value, label) { value, SERVER("reason=" label " error=-12") }
	static const struct kunit_trace_row rows[] = {
		ROW(SVCRDMA_FAIL_TRANSPORT, "transport"),
		ROW(SVCRDMA_FAIL_WATCH_DEVICE, "watch-device"),
		ROW(SVCRDMA_FAIL_PD, "pd"),
		ROW(SVCRDMA_FAIL_SEND_CQ, "send-cq"),
		ROW(SVCRDMA_FAIL_RECV_CQ, "recv-cq"),
		ROW(SVCRDMA_FAIL_QP, "qp"),
		ROW(SVCRDMA_FAIL_FABRIC, "fabric"),
		ROW(SVCRDMA_FAIL_RECEIVES, "receives"),
		ROW(SVCRDMA_FAIL_READ_DEPTH, "read-depth"),
		ROW(SVCRDMA_FAIL_ACCEPT, "accept"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct svcxprt_rdma *rdma = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, svcrdma_accept_failed, rdma, rdma->sc_cm_id, row->value,
			     -ENOMEM);

	EXPECT_EVENT("conn=0 peer=none reason=transport error=-12" NO_LOCAL,
		     svcrdma_accept_failed, NULL, NULL, SVCRDMA_FAIL_TRANSPORT, -ENOMEM);
}

static void teardowns(struct kunit *test)
{
#define ROW(value, label) { value, SERVER("reason=" label " error=-5 wc_status=none vendor_err=0x0 fabric=roce") }
	static const struct kunit_trace_row rows[] = {
		ROW(SVCRDMA_DOWN_PEER, "peer"),
		ROW(SVCRDMA_DOWN_COMPLETION, "completion-error"),
		ROW(SVCRDMA_DOWN_FLUSHED, "flushed"),
		ROW(SVCRDMA_DOWN_QP_ERROR, "qp-error"),
		ROW(SVCRDMA_DOWN_RECEIVES, "receives"),
		ROW(SVCRDMA_DOWN_READ_CHUNK, "read-chunk"),
		ROW(SVCRDMA_DOWN_REPLY, "reply-failed"),
		ROW(SVCRDMA_DOWN_CALLBACK, "callback-failed"),
		ROW(SVCRDMA_DOWN_POST, "post-failed"),
		ROW(SVCRDMA_DOWN_DEVICE_REMOVAL, "device-removal"),
		ROW(SVCRDMA_DOWN_ACCEPT_FAILED, "accept-failed"),
		ROW(SVCRDMA_DOWN_CLOSED, "closed"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ib_wc wc = { .status = IB_WC_LOC_LEN_ERR, .vendor_err = 0x81 };
	struct svcxprt_rdma *rdma = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, svcrdma_teardown, rdma, row->value, -EIO, NULL);

	EXPECT_EVENT(SERVER("reason=completion-error error=0 wc_status=LOC_LEN_ERR vendor_err=0x81 fabric=roce"),
		     svcrdma_teardown, rdma, SVCRDMA_DOWN_COMPLETION, 0, &wc);
}

static void drain_steps(struct kunit *test)
{
#define ROW(value, label) { value, SERVER("step=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(SVCRDMA_DRAIN_DISCONNECT, "disconnect"),
		ROW(SVCRDMA_DRAIN_QUEUES, "queues"),
		ROW(SVCRDMA_DRAIN_FREE, "free"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct svcxprt_rdma *rdma = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, svcrdma_drain, rdma, row->value);
}

static void qp_events(struct kunit *test)
{
	struct ib_event event = { .event = IB_EVENT_QP_ACCESS_ERR };

	EXPECT_EVENT(SERVER("event=QP_ACCESS_ERR"), svcrdma_qp_event, test->priv, &event);
}

static struct kunit_case server_cases[] = {
	KUNIT_CASE(listener),
	KUNIT_CASE(connect_request),
	KUNIT_CASE(cm_events),
	KUNIT_CASE(inline_offers),
	KUNIT_CASE(accept),
	KUNIT_CASE(accept_failures),
	KUNIT_CASE(teardowns),
	KUNIT_CASE(drain_steps),
	KUNIT_CASE(qp_events),
	{}
};

static struct kunit_suite server_suite = {
	.name = "rpcrdma_server",
	.init = server_init,
	.test_cases = server_cases,
};

kunit_test_suite(server_suite);
