// SPDX-License-Identifier: GPL-2.0
/*
 * Give each end of a server's connection, or of a request for one, one reason.
 */
#include "xprt_rdma.h"
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
#include "roster_server.h"
//-

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_server.h>

/* Each event would have two copies of this. */
noinline void svc_rdma_trace_id(u32 *cm_id, u32 *netns, const struct rdma_cm_id *id)
{
	*cm_id = rdma_trace_cm_id(id);
	*netns = id ? id->route.addr.dev_addr.net->ns.inum : 0;
}

/**
 * svc_rdma_accept_failed - Say why a connection request is turned down
 * @rdma: transport that was made for the request
 * @reason: what went wrong
 * @error: the errno behind @reason, or zero if there is none
 */
void svc_rdma_accept_failed(struct svcxprt_rdma *rdma, enum svcrdma_failure reason,
			    int error)
{
	trace_svcrdma_accept_failed(rdma, rdma->sc_cm_id, reason, error);
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
	svc_rdma_remember_accept(rdma->sc_cm_id, reason, error);
//+ svcrdma-give-every-teardown-one-reason
	svc_rdma_blame(rdma, SVCRDMA_DOWN_ACCEPT_FAILED, error);
//-
}
//+ svcrdma-give-every-teardown-one-reason

/* The rules are the client's: see rpcrdma_blame_once(). */
static void svc_rdma_blame_once(struct svcxprt_rdma *rdma, enum svcrdma_teardown reason,
				int error, const struct ib_wc *wc)
{
	if (test_bit(XPT_LISTENER, &rdma->sc_xprt.xpt_flags) ||
	    test_and_set_bit(RDMAXPRT_BLAMED, &rdma->sc_flags))
		return;
	trace_svcrdma_teardown(rdma, reason, error, wc);
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
	svc_rdma_remember_teardown(rdma, reason, error, wc);
//+ svcrdma-give-every-teardown-one-reason
}

/**
 * svc_rdma_blame - Say why a connection is about to be lost
 * @rdma: transport that is to be torn down
 * @reason: ignored if @rdma already has one, or if its QP has failed
 * @error: the errno or status behind @reason, or zero
 */
void svc_rdma_blame(struct svcxprt_rdma *rdma, enum svcrdma_teardown reason, int error)
{
	if (!test_bit(RDMAXPRT_QP_ERROR, &rdma->sc_flags))
		svc_rdma_blame_once(rdma, reason, error, NULL);
}

/**
 * svc_rdma_blame_wc - Blame an unsuccessful completion, unless it is a flush
 * @rdma: transport that is to be torn down
 * @wc: the completion
 */
void svc_rdma_blame_wc(struct svcxprt_rdma *rdma, const struct ib_wc *wc)
{
	if (wc->status == IB_WC_WR_FLUSH_ERR)
		set_bit(RDMAXPRT_FLUSHED, &rdma->sc_flags);
	else
		svc_rdma_blame_once(rdma, SVCRDMA_DOWN_COMPLETION, 0, wc);
}

static void svc_rdma_wc_unsignaled(struct ib_cq *cq, struct ib_wc *wc)
{
	svc_rdma_blame_wc(cq->cq_context, wc);
}

/**
 * svc_rdma_watch_wrs - Learn of the failure of any Work Request in a chain
 * @wr: the first of those that rdma_rw_ctx_wrs() has just chained
 * @end: the one after them, or NULL
 *
 * Only the last WR of a chain has a completion handler.  If an earlier one
 * fails, the core discards its status, and that handler sees only a flush.
 * The others stay unsignaled, so their handler is called only on failure.
 */
void svc_rdma_watch_wrs(struct ib_send_wr *wr, const struct ib_send_wr *end)
{
	static struct ib_cqe unsignaled = { .done = svc_rdma_wc_unsignaled };

	for (; wr != end; wr = wr->next)
		if (!(wr->send_flags & IB_SEND_SIGNALED))
			wr->wr_cqe = &unsignaled;
}

/**
 * svc_rdma_blame_peer - Blame DISCONNECTED, unless it answers our own request
 * @rdma: transport that is to be torn down
 * @status: of the CM event
 */
void svc_rdma_blame_peer(struct svcxprt_rdma *rdma, int status)
{
	if (!test_bit(XPT_DEAD, &rdma->sc_xprt.xpt_flags))
		svc_rdma_blame(rdma, SVCRDMA_DOWN_PEER, status);
}

/**
 * svc_rdma_blame_close - Trace a close that the RPC layer asks for
 * @rdma: connection or listener that is being detached
 */
void svc_rdma_blame_close(struct svcxprt_rdma *rdma)
{
	if (test_bit(XPT_LISTENER, &rdma->sc_xprt.xpt_flags))
		trace_svcrdma_unlisten(rdma);
	else if (!test_bit(RDMAXPRT_FLUSHED, &rdma->sc_flags))
		svc_rdma_blame(rdma, SVCRDMA_DOWN_CLOSED, 0);
}

/**
 * svc_rdma_blame_drained - Give the reason that was left open
 * @rdma: transport whose completions are all in
 */
void svc_rdma_blame_drained(struct svcxprt_rdma *rdma)
{
	bool qp_error = test_bit(RDMAXPRT_QP_ERROR, &rdma->sc_flags);

	svc_rdma_blame_once(rdma, qp_error ? SVCRDMA_DOWN_QP_ERROR : SVCRDMA_DOWN_FLUSHED, 0, NULL);
}
//-

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void svcrdma_trace_listen(const struct svcxprt_rdma *rdma, const struct sockaddr *sap, int error,
			  unsigned int max_requests, unsigned int max_bc_requests,
			  unsigned int max_inline)
{
	trace_svcrdma_listen(rdma, sap, error, max_requests, max_bc_requests, max_inline);
}

void svcrdma_trace_cm_event(const struct svcxprt_rdma *rdma, const struct rdma_cm_id *id,
			    const struct rdma_cm_event *event)
{
	trace_svcrdma_cm_event(rdma, id, event);
}
//+ svcrdma-give-every-teardown-one-reason

void svcrdma_trace_drain(const struct svcxprt_rdma *rdma, enum svcrdma_drain_step step)
{
	trace_svcrdma_drain(rdma, step);
}
