// SPDX-License-Identifier: GPL-2.0
#include "trace_test.h"

int rpcrdma_fixture_init(struct kunit *test)
{
	struct client *c = kunit_rdma_zalloc(test, sizeof(*c));

	c->id = kunit_rdma_cm_id(test);
	c->xprt = &c->r_xprt.rx_xprt;
	c->xprt->id = 7;
	c->xprt->xprt_net = c->id->route.addr.dev_addr.net;
	c->xprt->address_strings[RPC_DISPLAY_ADDR] = "192.0.2.2";
	c->xprt->address_strings[RPC_DISPLAY_PORT] = "20049";
	kunit_rdma_addr(test, &c->xprt->addr, "192.0.2.2", "20049");

	/* re_xprt stays NULL: no event may follow it. */
	c->r_xprt.rx_ep = &c->ep;
	c->ep.re_id = c->id;
	c->ep.re_attr.send_cq = kunit_rdma_cq(test, 10, 1);
	c->ep.re_attr.recv_cq = kunit_rdma_cq(test, 11, 2);

	c->ident = &c->ep.re_ident;
	c->ident->ri_conn = 3;
	c->ident->ri_xprt = 7;
	c->ident->ri_qpn = 17;
	c->ident->ri_cm_id = 5;
	c->ident->ri_netns = 77;
	c->ident->ri_id = c->id;
	kunit_rdma_addr(test, &c->ident->ri_peer, "192.0.2.2", "20049");

	test->priv = c;
	return 0;
}

void rpcrdma_fixture_expect_replies(struct kunit *test, unsigned int calls)
{
	struct client *c = test->priv;

	c->xprt->recv_queue.rb_node = kunit_rdma_zalloc(test, sizeof(struct rb_node));
	c->xprt->cong = calls * RPC_CWNDSCALE;
}
