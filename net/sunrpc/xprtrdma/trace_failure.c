// SPDX-License-Identifier: GPL-2.0
/*
 * Give each connect that fails one reason.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_failure.h>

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
