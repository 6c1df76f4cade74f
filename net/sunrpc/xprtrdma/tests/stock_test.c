// SPDX-License-Identifier: GPL-2.0
/*
 * The older connection events, whose text scripts already depend on.
 */
#include "trace_test.h"
#include <trace/events/rpcrdma.h>

static void connect_and_disconnect(struct kunit *test)
{
	struct client *c = test->priv;

	c->ep.re_connect_status = 1;
	EXPECT_EVENT("peer=[192.0.2.2]:20049 rc=0 connection status=1",
		     xprtrdma_connect, &c->r_xprt, 0);
	c->ep.re_connect_status = -ECONNABORTED;
	c->xprt->address_strings[RPC_DISPLAY_ADDR] = "2001:db8::2";
	EXPECT_EVENT("peer=[2001:db8::2]:20049 rc=-22 connection status=-103",
		     xprtrdma_disconnect, &c->r_xprt, -EINVAL);
}

static void op_connect(struct kunit *test)
{
	struct client *c = test->priv;

	EXPECT_EVENT("peer=[192.0.2.2]:20049 delay=1250", xprtrdma_op_connect, &c->r_xprt, 1250);
	c->xprt->address_strings[RPC_DISPLAY_PORT] = NULL;
	EXPECT_EVENT("peer=[192.0.2.2]:(null) delay=0", xprtrdma_op_connect, &c->r_xprt, 0);
}

static void backchannel(struct kunit *test)
{
	struct rpc_rqst *rqst = kunit_rdma_zalloc(test, sizeof(*rqst));
	struct client *c = test->priv;

	EXPECT_EVENT("peer=[192.0.2.2]:20049 16 reqs", xprtrdma_cb_setup, &c->r_xprt, 16);
	rqst->rq_xid = cpu_to_be32(0xc0ffee);
	EXPECT_EVENT("peer=[192.0.2.2]:20049 xid=0x00c0ffee", xprtrdma_cb_call, &c->r_xprt, rqst);
	rqst->rq_xid = cpu_to_be32(U32_MAX);
	EXPECT_EVENT("peer=[192.0.2.2]:20049 xid=0xffffffff", xprtrdma_cb_reply, &c->r_xprt, rqst);
}

static void fixup(struct kunit *test)
{
	struct rpc_rqst *rqst = kunit_rdma_zalloc(test, sizeof(*rqst));

	rqst->rq_task = kunit_rdma_zalloc(test, sizeof(struct rpc_task));
	rqst->rq_task->tk_client = kunit_rdma_zalloc(test, sizeof(struct rpc_clnt));
	rqst->rq_task->tk_pid = 42;
	rqst->rq_task->tk_client->cl_clid = 2;
	rqst->rq_rcv_buf.head[0].iov_len = 128;
	rqst->rq_rcv_buf.page_len = 512;
	rqst->rq_rcv_buf.tail[0].iov_len = 4;
	EXPECT_EVENT("task:0000002a@00000002 fixup=508 xdr=128/512/4", xprtrdma_fixup, rqst, 508);
}

static void inline_thresh(struct kunit *test)
{
	struct client *c = test->priv;

	c->ep.re_inline_send = 4096;
	c->ep.re_inline_recv = 8192;
	c->ep.re_max_inline_send = 3980;
	c->ep.re_max_inline_recv = 8108;
	EXPECT_EVENT("192.0.2.1:40000 -> 192.0.2.2:20049 neg send/recv=4096/8192, calc send/recv=3980/8108",
		     xprtrdma_inline_thresh, &c->ep);
	kunit_rdma_addr(test, &c->id->route.addr.src_addr, "2001:db8::1", "1");
	kunit_rdma_addr(test, &c->id->route.addr.dst_addr, "2001:db8::2", "20049");
	EXPECT_EVENT("[2001:db8::1]:1 -> [2001:db8::2]:20049 neg send/recv=4096/8192, calc send/recv=3980/8108",
		     xprtrdma_inline_thresh, &c->ep);
}

static struct kunit_case stock_cases[] = {
	KUNIT_CASE(connect_and_disconnect),
	KUNIT_CASE(op_connect),
	KUNIT_CASE(backchannel),
	KUNIT_CASE(fixup),
	KUNIT_CASE(inline_thresh),
	{}
};

static struct kunit_suite stock_suite = {
	.name = "rpcrdma_stock",
	.init = rpcrdma_fixture_init,
	.test_cases = stock_cases,
};

kunit_test_suite(stock_suite);
