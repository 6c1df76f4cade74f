// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a client connection, and the events of its set-up.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_connect.h>

/**
 * rpcrdma_new_conn_id - Number a client or server connection
 *
 * Return: an id that no other connection has had since the module was loaded.
 */
u64 rpcrdma_new_conn_id(void)
{
	static atomic64_t last = ATOMIC64_INIT(0);

	return atomic64_inc_return(&last);
}

/**
 * rpcrdma_ident_init - Describe a transport's latest attempt to connect
 * @ident: filled in, as far as is known without a CM id
 * @r_xprt: controlling transport
 */
void rpcrdma_ident_init(struct rpcrdma_ident *ident,
			const struct rpcrdma_xprt *r_xprt)
{
	*ident = (struct rpcrdma_ident) {
		.ri_conn = r_xprt->rx_conn,
		.ri_xprt = r_xprt->rx_xprt.id,
	};
	memcpy(&ident->ri_peer, &r_xprt->rx_xprt.addr, sizeof(ident->ri_peer));
}

/**
 * rpcrdma_connect_failed - Say why a connect failed
 * @ep: endpoint that is connecting
 * @reason: what went wrong
 * @error: the errno or CM status, before it is translated for the RPC layer
 *
 * The CM handler knows the cause before the connect worker sees its effect,
 * so only the first call for @ep counts.
 */
void rpcrdma_connect_failed(struct rpcrdma_ep *ep, enum xprtrdma_failure reason,
			    int error)
{
	if (!test_and_set_bit(RPCRDMA_EP_CONNECT_ENDED, &ep->re_trace_flags))
		trace_xprtrdma_connect_failed(&ep->re_ident, reason, error);
}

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

	if (!trace_xprtrdma_state_enabled())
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
