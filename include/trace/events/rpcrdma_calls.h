/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls that an RPC-over-RDMA client is waiting on.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_CALLS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_CALLS_H

#include <linux/tracepoint.h>
#include <trace/misc/rpcrdma_shape.h>

DECLARE_EVENT_CLASS(xprtrdma_call_class,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst,
		 u32 len),

	TP_ARGS(r_xprt, rqst, len),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, xprt)
		__field(u32, xid)
		__field(u32, len)
		__field(u32, calls)
	),

	TP_fast_assign(
		__entry->conn = READ_ONCE(r_xprt->rx_conn);
		__entry->xprt = r_xprt->rx_xprt.id;
		__entry->xid = be32_to_cpu(rqst->rq_xid);
		__entry->len = len;
		__entry->calls = rpcrdma_trace_calls(&r_xprt->rx_xprt);
	),

	TP_printk("conn=%llu xprt=%u xid=0x%08x len=%u calls=%u",
		__entry->conn, __entry->xprt, __entry->xid, __entry->len, __entry->calls)
);

DEFINE_EVENT(xprtrdma_call_class, xprtrdma_call_sent,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst,
		 u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

/* The call needs a connection first. */
DEFINE_EVENT(xprtrdma_call_class, xprtrdma_call_waiting,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst, u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

/* @len is that of the reply, or zero if the call was given up. */
DEFINE_EVENT(xprtrdma_call_class, xprtrdma_call_done,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst,
		 u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

#endif /* _TRACE_RPCRDMA_CALLS_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_calls
#include <trace/define_trace.h>
