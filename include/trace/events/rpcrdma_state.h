/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of a client transport that may be older than the trace.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_STATE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_STATE_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_dump.h>
#include <trace/misc/rpcrdma_shape.h>

#define XPRTRDMA_STATES(EM) \
	EM(1, XPRTRDMA_STATE_CONNECTED,		"connected") \
	EM(2, XPRTRDMA_STATE_CONNECTING,	"connecting") \
	EM(3, XPRTRDMA_STATE_CLOSING,		"closing") \
	EM(4, XPRTRDMA_STATE_CLOSED,		"closed")

#ifndef _TRACE_RPCRDMA_STATE_ONCE
#define _TRACE_RPCRDMA_STATE_ONCE

RPCRDMA_TRACE_ENUM(xprtrdma_state, XPRTRDMA_STATES);

void rpcrdma_trace_state(struct rpcrdma_xprt *r_xprt);

#endif /* _TRACE_RPCRDMA_STATE_ONCE */

/* @ep is NULL unless the transport is connected. */
TRACE_EVENT(xprtrdma_state,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct rpc_xprt *xprt,
		 const struct rpcrdma_ep *ep, enum xprtrdma_state state,
		 unsigned int age_ms),

	TP_ARGS(ident, xprt, ep, state, age_ms),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, state)
		__field(unsigned int, age_ms)
		__field(unsigned int, calls)
		__field(unsigned int, fabric)
		RPCRDMA_CQ_FIELDS
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->state = state;
		__entry->age_ms = age_ms;
		__entry->calls = rpcrdma_trace_calls(xprt);
		__entry->fabric = rdma_trace_fabric(ident->ri_id);
		RPCRDMA_CQ_ASSIGN(ep ? ep->re_attr.send_cq : NULL,
				  ep ? ep->re_attr.recv_cq : NULL);
	),

	XPRTRDMA_CONN_PRINTK("state=%s age_ms=%u calls=%u fabric=%s " RPCRDMA_CQ_FORMAT,
		rpcrdma_show_label(__entry->state, XPRTRDMA_STATES),
		__entry->age_ms, __entry->calls,
		rpcrdma_show_label(__entry->fabric, RDMA_TRACE_FABRICS),
		RPCRDMA_CQ_ARGS)
);

#endif /* _TRACE_RPCRDMA_STATE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_state
#include <trace/define_trace.h>
