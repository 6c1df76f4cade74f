// SPDX-License-Identifier: GPL-2.0
/*
 * Give each end of a client's connection, or of an attempt at one, one reason.
 */
#include "xprt_rdma.h"
//+ xprtrdma-remember-the-last-failures-of-each-transport
#include "roster.h"
//-

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_client.h>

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
	if (test_and_set_bit(RPCRDMA_EP_CONNECT_ENDED, &ep->re_trace_flags))
		return;
	trace_xprtrdma_connect_failed(&ep->re_ident, reason, error);
//+ xprtrdma-remember-the-last-failures-of-each-transport
	rpcrdma_remember_connect(&ep->re_ident, reason, error);
//-
}
//+ xprtrdma-trace-each-stage-of-a-connect

/**
 * rpcrdma_connect_succeeded - Say that a connect succeeded
 * @ep: endpoint that is ready, unless the CM has failed it in the meantime
 */
void rpcrdma_connect_succeeded(struct rpcrdma_ep *ep)
{
	if (test_and_set_bit(RPCRDMA_EP_CONNECT_ENDED, &ep->re_trace_flags))
		return;
	trace_xprtrdma_established(ep);
//+ xprtrdma-remember-the-last-failures-of-each-transport
	rpcrdma_note_established(&ep->re_ident);
//+ xprtrdma-trace-each-stage-of-a-connect
}
//+ xprtrdma-give-every-teardown-one-reason

/*
 * The first cause of a teardown wins, with two exceptions.  The two CQs, the
 * QP's events and the CM run concurrently, so a flush or a QP event often
 * overtakes the failed completion that explains it.  After either, the callers
 * leave the choice open until the drain has reaped every completion.
 */
static void rpcrdma_blame_once(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason,
			       int error, const struct ib_wc *wc)
{
	if (test_and_set_bit(RPCRDMA_EP_BLAMED, &ep->re_trace_flags))
		return;
	trace_xprtrdma_teardown(&ep->re_ident, reason, error, wc);
//+ xprtrdma-remember-the-last-failures-of-each-transport
	rpcrdma_remember_teardown(ep, reason, error, wc);
//+ xprtrdma-give-every-teardown-one-reason
}

/**
 * rpcrdma_blame - Say why a connection is about to be lost
 * @ep: endpoint that is to be torn down
 * @reason: ignored if @ep already has one, or if its QP has failed
 * @error: the errno or status behind @reason, or zero
 */
void rpcrdma_blame(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason, int error)
{
	if (!test_bit(RPCRDMA_EP_QP_ERROR, &ep->re_trace_flags))
		rpcrdma_blame_once(ep, reason, error, NULL);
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
	else
		rpcrdma_blame_once(ep, XPRTRDMA_DOWN_COMPLETION, 0, wc);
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

	rpcrdma_blame_once(ep, qp_error ? XPRTRDMA_DOWN_QP_ERROR : XPRTRDMA_DOWN_FLUSHED, 0, NULL);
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
//+ xprtrdma-remember-the-last-failures-of-each-transport
		rpcrdma_note_qp_error(&ep->re_ident, event);
//+ xprtrdma-give-every-teardown-one-reason
		set_bit(RPCRDMA_EP_QP_ERROR, &ep->re_trace_flags);
		break;
	default:
		break;
	}
}

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void xprtrdma_trace_drain(const struct rpcrdma_ident *ident, enum xprtrdma_drain_step step)
{
	trace_xprtrdma_drain(ident, step);
}

void xprtrdma_trace_cb_error(const struct rpcrdma_rep *rep, enum xprtrdma_cb_error reason)
{
	trace_xprtrdma_cb_error(rep, reason);
}
//+ xprtrdma-trace-each-stage-of-a-connect

void xprtrdma_trace_connect_stage(const struct rpcrdma_ident *ident, const struct rpc_xprt *xprt,
				  enum xprtrdma_stage stage)
{
	trace_xprtrdma_connect_stage(ident, xprt, stage);
}

void xprtrdma_trace_connect_device(const struct rpcrdma_ident *ident)
{
	trace_xprtrdma_connect_device(ident);
}
