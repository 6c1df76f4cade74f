// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of a client connect print.
 */
#include "trace_test.h"
#include <trace/events/rpcrdma_client.h>

static void setport(struct kunit *test)
{
	struct client *c = test->priv;

	EXPECT_EVENT("xprt=7 peer=192.0.2.2:20049 port=20049 netns=77",
		     xprtrdma_op_setport, c->xprt, 20049);
	kunit_rdma_addr(test, &c->xprt->addr, "2001:db8::2", "65535");
	EXPECT_EVENT("xprt=7 peer=[2001:db8::2]:65535 port=65535 netns=77",
		     xprtrdma_op_setport, c->xprt, 65535);
}

static void identity_ipv6(struct kunit *test)
{
	struct client *c = test->priv;

	kunit_rdma_addr(test, &c->ident->ri_peer, "2001:db8::2", "20049");
	kunit_rdma_addr(test, &c->id->route.addr.src_addr, "::ffff:192.0.2.1", "1");
	EXPECT_EVENT("conn=3 xprt=7 peer=[2001:db8::2]:20049 stage=route connects=0 local=[::ffff:192.0.2.1]:1 device=rxe0 qpn=17 cm_id=5 netns=77",
		     xprtrdma_connect_stage, c->ident, c->xprt, XPRTRDMA_STAGE_ROUTE);
}

static void identity_extremes(struct kunit *test)
{
	struct client *c = test->priv;

	c->ident->ri_conn = U64_MAX;
	c->ident->ri_xprt = U32_MAX;
	c->ident->ri_qpn = 0xffffff;
	kunit_rdma_addr(test, &c->ident->ri_peer,
			"ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff", "65535");
	strscpy(c->id->device->name,
		"a-device-name-of-the-greatest-length-that-the-rdma-core-permits");
	EXPECT_EVENT("conn=18446744073709551615 xprt=4294967295 peer=[ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff]:65535 stage=resources reason=qp error=-2147483648 local=192.0.2.1:40000 device=a-device-name-of-the-greatest-length-that-the-rdma-core-permits qpn=16777215 cm_id=5 netns=77",
		     xprtrdma_connect_failed, c->ident, XPRTRDMA_FAIL_QP, INT_MIN);
}

static void identity_absent(struct kunit *test)
{
	struct rpcrdma_ident ident = {};

	EXPECT_EVENT("conn=0 xprt=0 peer=none stage=address reason=endpoint error=-12" NO_LOCAL,
		     xprtrdma_connect_failed, &ident, XPRTRDMA_FAIL_ENDPOINT, -ENOMEM);
	EXPECT_EVENT("conn=0 xprt=0 peer=none netdev=none fabric=none port=0 max_qp_wr=0 max_send_sge=0 max_frwr_pages=0" NO_LOCAL,
		     xprtrdma_connect_device, &ident);
}

static void stages(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("stage=" label " connects=2") }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_STAGE_ADDRESS, "address"),
		ROW(XPRTRDMA_STAGE_ROUTE, "route"),
		ROW(XPRTRDMA_STAGE_LIMITS, "limits"),
		ROW(XPRTRDMA_STAGE_RESOURCES, "resources"),
		ROW(XPRTRDMA_STAGE_HANDSHAKE, "handshake"),
		ROW(XPRTRDMA_STAGE_SETUP, "setup"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct client *c = test->priv;

	c->xprt->stat.connect_count = 2;
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_connect_stage, c->ident, c->xprt, row->value);
}

static void failures(struct kunit *test)
{
#define ROW(value, label, stage) { value, CLIENT("stage=" stage " reason=" label " error=-5") }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_FAIL_ENDPOINT, "endpoint", "address"),
		ROW(XPRTRDMA_FAIL_CM_ID, "cm-id", "address"),
		ROW(XPRTRDMA_FAIL_RESOLVE_ADDR, "resolve-addr", "address"),
		ROW(XPRTRDMA_FAIL_ADDR_ERROR, "addr-error", "address"),
		ROW(XPRTRDMA_FAIL_ADDR_WAIT, "addr-wait", "address"),
		ROW(XPRTRDMA_FAIL_RESOLVE_ROUTE, "resolve-route", "route"),
		ROW(XPRTRDMA_FAIL_ROUTE_ERROR, "route-error", "route"),
		ROW(XPRTRDMA_FAIL_ROUTE_WAIT, "route-wait", "route"),
		ROW(XPRTRDMA_FAIL_WATCH_DEVICE, "watch-device", "route"),
		ROW(XPRTRDMA_FAIL_NO_FRWR, "no-frwr", "limits"),
		ROW(XPRTRDMA_FAIL_MAX_SEND_SGE, "max-send-sge", "limits"),
		ROW(XPRTRDMA_FAIL_MAX_QP_WR, "max-qp-wr", "limits"),
		ROW(XPRTRDMA_FAIL_MAX_FRWR_PAGES, "max-frwr-pages", "limits"),
		ROW(XPRTRDMA_FAIL_SEND_CQ, "send-cq", "resources"),
		ROW(XPRTRDMA_FAIL_RECV_CQ, "recv-cq", "resources"),
		ROW(XPRTRDMA_FAIL_PD, "pd", "resources"),
		ROW(XPRTRDMA_FAIL_QP, "qp", "resources"),
		ROW(XPRTRDMA_FAIL_CONNECT, "connect", "handshake"),
		ROW(XPRTRDMA_FAIL_REJECTED, "rejected", "handshake"),
		ROW(XPRTRDMA_FAIL_UNREACHABLE, "unreachable", "handshake"),
		ROW(XPRTRDMA_FAIL_CONNECT_ERROR, "connect-error", "handshake"),
		ROW(XPRTRDMA_FAIL_ABORTED, "aborted", "handshake"),
		ROW(XPRTRDMA_FAIL_SEND_CONTEXTS, "send-contexts", "setup"),
		ROW(XPRTRDMA_FAIL_REQUESTS, "requests", "setup"),
		ROW(XPRTRDMA_FAIL_WRITE_PAD, "write-pad", "setup"),
		ROW(99, "0x63", "none"),
	};
#undef ROW
	struct client *c = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_connect_failed, c->ident, row->value, -EIO);
}

static void devices(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("netdev=lo fabric=" label \
	" port=1 max_qp_wr=2147483647 max_send_sge=32 max_frwr_pages=4294967295") }
	static const struct kunit_trace_row rows[] = {
		ROW(RDMA_CORE_PORT_IBA_IB, "ib"),
		ROW(RDMA_CORE_PORT_IBA_ROCE, "roce"),
		ROW(RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP, "roce"),
		ROW(RDMA_CORE_PORT_IWARP, "iwarp"),
	};
#undef ROW
	struct client *c = test->priv;
	struct ib_device *device = c->id->device;

	device->attrs.max_qp_wr = INT_MAX;
	device->attrs.max_send_sge = 32;
	device->attrs.max_fast_reg_page_list_len = UINT_MAX;
	kunit_for_each_row(row, rows) {
		device->port_data[1].immutable.core_cap_flags = row->value;
		EXPECT_EVENT(row->text, xprtrdma_connect_device, c->ident);
	}

	c->id->device = NULL;
	EXPECT_EVENT("conn=3 xprt=7 peer=192.0.2.2:20049 netdev=lo fabric=none port=0 max_qp_wr=0 max_send_sge=0 max_frwr_pages=0 local=192.0.2.1:40000 device=none qpn=17 cm_id=5 netns=77",
		     xprtrdma_connect_device, c->ident);
}

static void rejects(struct kunit *test)
{
#define ROW(status, label) \
	{ status, CLIENT("event=REJECTED status=" #status " reject=" label " payload=") }
	static const struct kunit_trace_row rows[] = {
		ROW(1, "no-qp"),
		ROW(2, "no-eec"),
		ROW(3, "no-resources"),
		ROW(4, "timeout"),
		ROW(5, "unsupported"),
		ROW(6, "invalid-comm-id"),
		ROW(7, "invalid-comm-instance"),
		ROW(8, "invalid-service-id"),
		ROW(9, "invalid-transport-type"),
		ROW(10, "stale-conn"),
		ROW(11, "rdc-not-exist"),
		ROW(12, "invalid-gid"),
		ROW(13, "invalid-lid"),
		ROW(14, "invalid-sl"),
		ROW(15, "invalid-traffic-class"),
		ROW(16, "invalid-hop-limit"),
		ROW(17, "invalid-packet-rate"),
		ROW(18, "invalid-alt-gid"),
		ROW(19, "invalid-alt-lid"),
		ROW(20, "invalid-alt-sl"),
		ROW(21, "invalid-alt-traffic-class"),
		ROW(22, "invalid-alt-hop-limit"),
		ROW(23, "invalid-alt-packet-rate"),
		ROW(24, "port-cm-redirect"),
		ROW(25, "port-redirect"),
		ROW(26, "invalid-mtu"),
		ROW(27, "insufficient-resp-resources"),
		ROW(28, "consumer-defined"),
		ROW(29, "invalid-rnr-retry"),
		ROW(30, "duplicate-local-comm-id"),
		ROW(31, "invalid-class-version"),
		ROW(32, "invalid-flow-label"),
		ROW(33, "invalid-alt-flow-label"),
		ROW(35, "vendor-option-not-supported"),
		ROW(34, "0x22"),
		ROW(-104, "connection-reset"),
		ROW(-111, "connection-refused"),
		ROW(-8, "0x10008"),
	};
#undef ROW
	struct rdma_cm_event event = { .event = RDMA_CM_EVENT_REJECTED };
	struct client *c = test->priv;

	kunit_for_each_row(row, rows) {
		event.status = row->value;
		EXPECT_EVENT(row->text, xprtrdma_cm_event, c->ident, &event);
	}
}

static void cm_events(struct kunit *test)
{
	static const u8 padded[IB_CM_REJ_PRIVATE_DATA_SIZE] = { 0, 'n', 0, 0xff };
	struct rdma_cm_event event = {
		.event = RDMA_CM_EVENT_REJECTED,
		.status = IB_CM_REJ_CONSUMER_DEFINED,
		.param.conn = { .private_data = padded, .private_data_len = sizeof(padded) },
	};
	struct client *c = test->priv;

	EXPECT_EVENT(CLIENT("event=REJECTED status=28 reject=consumer-defined payload=006e00ff"),
		     xprtrdma_cm_event, c->ident, &event);

	event.event = RDMA_CM_EVENT_UNREACHABLE;
	event.status = -ETIMEDOUT;
	EXPECT_EVENT(CLIENT("event=UNREACHABLE status=-110 reject=none payload="),
		     xprtrdma_cm_event, c->ident, &event);

	event.event = 99;
	EXPECT_EVENT(CLIENT("event=0x63 status=-110 reject=none payload="),
		     xprtrdma_cm_event, c->ident, &event);
}

static void late_cm_events_leave_the_endpoint_alone(struct kunit *test)
{
	struct rdma_cm_event event = { .event = RDMA_CM_EVENT_TIMEWAIT_EXIT };

	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rpcrdma, xprtrdma_cm_event,
						       NULL, &event));
	event.event = RDMA_CM_EVENT_CONNECT_RESPONSE;
	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rpcrdma, xprtrdma_cm_event,
						       NULL, &event));
	event.event = RDMA_CM_EVENT_DEVICE_REMOVAL;
	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rpcrdma, xprtrdma_cm_event,
						       NULL, &event));
}

static void inline_offers(struct kunit *test)
{
	struct client *c = test->priv;

	c->ep.re_inline_send = 16384;
	c->ep.re_inline_recv = 2048;
	EXPECT_EVENT(CLIENT("client_send=16384 client_recv=2048 server_send=8192 server_recv=4096 call=4096 call_limit=server reply=2048 reply_limit=client"),
		     xprtrdma_inline_offers, &c->ep, 8192, 4096);
	EXPECT_EVENT(CLIENT("client_send=16384 client_recv=2048 server_send=2048 server_recv=262144 call=16384 call_limit=client reply=2048 reply_limit=both"),
		     xprtrdma_inline_offers, &c->ep, 2048, 262144);
}

static void established(struct kunit *test)
{
	struct client *c = test->priv;

	c->ep.re_max_requests = 128;
	EXPECT_EVENT(CLIENT("max_requests=128 send_cq=10 send_vector=1 recv_cq=11 recv_vector=2"),
		     xprtrdma_established, &c->ep);
}

static void calls(struct kunit *test)
{
	struct rpc_rqst *rqst = kunit_rdma_zalloc(test, sizeof(*rqst));
	struct client *c = test->priv;

	c->r_xprt.rx_conn = U64_MAX;
	c->xprt->id = 7;
	rqst->rq_xid = cpu_to_be32(0xc0ffee);

	/* A call that has had its reply still holds a credit, and is not counted. */
	c->xprt->cong = RPC_CWNDSCALE;
	EXPECT_EVENT("conn=18446744073709551615 xprt=7 xid=0x00c0ffee len=0 calls=0",
		     xprtrdma_call_done, &c->r_xprt, rqst, 0);
	rpcrdma_fixture_expect_replies(test, 0);
	EXPECT_EVENT("conn=18446744073709551615 xprt=7 xid=0x00c0ffee len=132 calls=1",
		     xprtrdma_call_waiting, &c->r_xprt, rqst, 132);
	rpcrdma_fixture_expect_replies(test, 2);
	EXPECT_EVENT("conn=18446744073709551615 xprt=7 xid=0x00c0ffee len=4294967295 calls=2",
		     xprtrdma_call_sent, &c->r_xprt, rqst, U32_MAX);
}

static struct kunit_case connect_cases[] = {
	KUNIT_CASE(setport),
	KUNIT_CASE(identity_ipv6),
	KUNIT_CASE(identity_extremes),
	KUNIT_CASE(identity_absent),
	KUNIT_CASE(stages),
	KUNIT_CASE(failures),
	KUNIT_CASE(devices),
	KUNIT_CASE(rejects),
	KUNIT_CASE(cm_events),
	KUNIT_CASE(late_cm_events_leave_the_endpoint_alone),
	KUNIT_CASE(inline_offers),
	KUNIT_CASE(established),
	KUNIT_CASE(calls),
	{}
};

static struct kunit_suite connect_suite = {
	.name = "rpcrdma_connect",
	.init = rpcrdma_fixture_init,
	.test_cases = connect_cases,
};

kunit_test_suite(connect_suite);
