/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _XPRTRDMA_TESTS_TRACE_TEST_H
#define _XPRTRDMA_TESTS_TRACE_TEST_H

#include <kunit/rdma_conn.h>
#include <linux/sunrpc/svc_rdma.h>

#include "../xprt_rdma.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, rpcrdma, event, args)

/* How a line about the fixture begins and ends. */
#define LOCAL		" local=192.0.2.1:40000 device=rxe0 qpn=17 cm_id=5 netns=77"
#define NO_LOCAL	" local=none device=none qpn=0 cm_id=0 netns=0"
#define CLIENT(text)	"conn=3 xprt=7 peer=192.0.2.2:20049 " text LOCAL

/* A connected client transport. */
struct client {
	struct rpcrdma_xprt	r_xprt;
	struct rpcrdma_ep	ep;
	struct rdma_cm_id	*id;
	struct rpc_xprt		*xprt;
	struct rpcrdma_ident	*ident;
};

int rpcrdma_fixture_init(struct kunit *test);
void rpcrdma_fixture_expect_replies(struct kunit *test, unsigned int calls);

#endif /* _XPRTRDMA_TESTS_TRACE_TEST_H */
