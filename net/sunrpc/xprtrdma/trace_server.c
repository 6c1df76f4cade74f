// SPDX-License-Identifier: GPL-2.0
/*
 * Choose the one reason that the teardown of a server connection is given.
 * The rules are the client's: see trace_teardown.c.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_server.h>

static bool svc_rdma_first_blame(struct svcxprt_rdma *rdma)
{
	return !test_bit(XPT_LISTENER, &rdma->sc_xprt.xpt_flags) &&
	       !test_and_set_bit(RDMAXPRT_BLAMED, &rdma->sc_flags);
}

/**
 * svc_rdma_blame - Say why a connection is about to be lost
 * @rdma: doomed transport
 * @reason: ignored if @rdma already has one
 * @error: the errno or status behind @reason, or zero
 */
void svc_rdma_blame(struct svcxprt_rdma *rdma, enum svcrdma_teardown reason, int error)
{
	if (svc_rdma_first_blame(rdma))
		trace_svcrdma_teardown(rdma, reason, error, NULL);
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
	svc_rdma_blame(rdma, SVCRDMA_DOWN_ACCEPT_FAILED, error);
}

/**
 * svc_rdma_blame_wc - Blame an unsuccessful completion, unless it is a flush
 * @rdma: doomed transport
 * @wc: the completion
 */
void svc_rdma_blame_wc(struct svcxprt_rdma *rdma, const struct ib_wc *wc)
{
	if (wc->status == IB_WC_WR_FLUSH_ERR)
		set_bit(RDMAXPRT_FLUSHED, &rdma->sc_flags);
	else if (svc_rdma_first_blame(rdma))
		trace_svcrdma_teardown(rdma, SVCRDMA_DOWN_COMPLETION, 0, wc);
}

/**
 * svc_rdma_blame_peer - Blame DISCONNECTED, unless it answers our own request
 * @rdma: doomed transport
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
