// SPDX-License-Identifier: GPL-2.0
/*
 * Choose the one reason that the teardown of a client connection is given.
 *
 * The first cause wins, with two exceptions.  The two CQs, the QP's events and
 * the CM run concurrently, so a flush or a QP event often overtakes the failed
 * completion that explains it.  After either, the choice is left open until
 * the drain has reaped every completion.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_teardown.h>

static bool rpcrdma_first_blame(struct rpcrdma_ep *ep)
{
	return !test_and_set_bit(RPCRDMA_EP_BLAMED, &ep->re_trace_flags);
}

/**
 * rpcrdma_blame - Say why a connection is about to be lost
 * @ep: endpoint that is to be torn down
 * @reason: ignored if @ep already has one, or if its QP has failed
 * @error: the errno or status behind @reason, or zero
 */
void rpcrdma_blame(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason, int error)
{
	if (!test_bit(RPCRDMA_EP_QP_ERROR, &ep->re_trace_flags) && rpcrdma_first_blame(ep))
		trace_xprtrdma_teardown(&ep->re_ident, reason, error, NULL);
}

/**
 * rpcrdma_blame_wc - Blame an unsuccessful completion, unless it is a flush
 * @ep: endpoint that is to be torn down
 * @wc: the completion
 */
void rpcrdma_blame_wc(struct rpcrdma_ep *ep, const struct ib_wc *wc)
{
	if (wc->status == IB_WC_WR_FLUSH_ERR)
		set_bit(RPCRDMA_EP_FLUSHED, &ep->re_trace_flags);
	else if (rpcrdma_first_blame(ep))
		trace_xprtrdma_teardown(&ep->re_ident, XPRTRDMA_DOWN_COMPLETION, 0, wc);
}

/**
 * rpcrdma_blame_peer - Blame DISCONNECTED, unless it answers our own request
 * @ep: endpoint that is to be torn down
 * @status: of the CM event
 */
void rpcrdma_blame_peer(struct rpcrdma_ep *ep, int status)
{
	if (!test_bit(RPCRDMA_EP_CLOSING, &ep->re_trace_flags))
		rpcrdma_blame(ep, XPRTRDMA_DOWN_PEER, status);
}

/**
 * rpcrdma_blame_close - Give a reason for a close that nothing else explains
 * @r_xprt: transport that is about to be disconnected
 * @reason: the caller's reason
 *
 * Context: as for rpcrdma_xprt_disconnect().
 */
void rpcrdma_blame_close(struct rpcrdma_xprt *r_xprt, enum xprtrdma_teardown reason)
{
	bool timed_out = xchg(&r_xprt->rx_timed_out, 0);
	struct rpcrdma_ep *ep = r_xprt->rx_ep;

	if (!ep)
		return;

	set_bit(RPCRDMA_EP_CLOSING, &ep->re_trace_flags);
	if (reason == XPRTRDMA_DOWN_CONNECT_FAILED)
		rpcrdma_blame(ep, reason, 0);
	else if (timed_out)
		rpcrdma_blame(ep, XPRTRDMA_DOWN_RPC_TIMEOUT, -ETIMEDOUT);
	else if (!test_bit(RPCRDMA_EP_FLUSHED, &ep->re_trace_flags))
		rpcrdma_blame(ep, reason, 0);
}

/**
 * rpcrdma_blame_drained - Give the reason that was left open
 * @ep: endpoint whose completions are all in
 */
void rpcrdma_blame_drained(struct rpcrdma_ep *ep)
{
	bool qp_error = test_bit(RPCRDMA_EP_QP_ERROR, &ep->re_trace_flags);

	if (rpcrdma_first_blame(ep))
		trace_xprtrdma_teardown(&ep->re_ident, qp_error ? XPRTRDMA_DOWN_QP_ERROR :
					XPRTRDMA_DOWN_FLUSHED, 0, NULL);
}

/**
 * rpcrdma_qp_event_handler - Trace an asynchronous event on a client's QP
 * @event: details of the event
 * @context: the endpoint
 *
 * Recovery needs nothing from here: a broken QP flushes its Receives.
 */
void rpcrdma_qp_event_handler(struct ib_event *event, void *context)
{
	struct rpcrdma_ep *ep = context;

	trace_xprtrdma_qp_event(&ep->re_ident, event);
	switch (event->event) {
	case IB_EVENT_QP_FATAL:
	case IB_EVENT_QP_REQ_ERR:
	case IB_EVENT_QP_ACCESS_ERR:
		set_bit(RPCRDMA_EP_QP_ERROR, &ep->re_trace_flags);
		break;
	default:
		break;
	}
}
