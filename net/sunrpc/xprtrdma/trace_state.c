// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of a client's transport.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_state.h>

#if IS_ENABLED(CONFIG_SUNRPC_XPRT_RDMA_KUNIT_TEST)
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_state);
#endif

/**
 * rpcrdma_trace_state - Describe a transport that may be older than the trace
 * @r_xprt: transport to describe
 */
void rpcrdma_trace_state(struct rpcrdma_xprt *r_xprt)
{
	enum xprtrdma_state state = XPRTRDMA_STATE_CLOSED;
	struct rpc_xprt *xprt = &r_xprt->rx_xprt;
	struct rpcrdma_ep *ep = NULL;
	struct rpcrdma_ident ident;
	unsigned long since;

	if (!rdma_dump_is_due(xprtrdma_state))
		return;

	rpcrdma_ident_init(&ident, r_xprt);

	/* A disconnect holds this lock, for ever if its drain is stuck. */
	if (!down_read_trylock(&r_xprt->rx_unmap_rwsem)) {
		trace_xprtrdma_state(&ident, xprt, NULL, XPRTRDMA_STATE_CLOSING, 0);
		return;
	}

	since = jiffies;
	if (test_bit_acquire(XPRT_CONNECTED, &xprt->state))
		ep = r_xprt->rx_ep;
	if (ep) {
		state = XPRTRDMA_STATE_CONNECTED;
		ident = ep->re_ident;
		since = xprt->last_used;
	} else if (xprt_connecting(xprt)) {
		state = XPRTRDMA_STATE_CONNECTING;
		since = xprt->stat.connect_start;
	}
	trace_xprtrdma_state(&ident, xprt, ep, state,
			     jiffies_to_msecs(jiffies - since));
	up_read(&r_xprt->rx_unmap_rwsem);
}
