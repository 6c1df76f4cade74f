/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why an RPC-over-RDMA client could not connect.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_FAILURE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_FAILURE_H

#include <linux/tracepoint.h>
#include <trace/misc/rpcrdma_conn.h>

/* Why a connect failed, and the one stage in which that can happen. */
#define XPRTRDMA_FAILURES(EM) \
	/* No memory for the endpoint or its CM id */ \
	EM(1, XPRTRDMA_FAIL_ENDPOINT,		"endpoint",		ADDRESS) \
	EM(2, XPRTRDMA_FAIL_CM_ID,		"cm-id",		ADDRESS) \
	/* The CM refused the request, reported an error, or took too long */ \
	EM(3, XPRTRDMA_FAIL_RESOLVE_ADDR,	"resolve-addr",		ADDRESS) \
	EM(4, XPRTRDMA_FAIL_ADDR_ERROR,		"addr-error",		ADDRESS) \
	EM(5, XPRTRDMA_FAIL_ADDR_WAIT,		"addr-wait",		ADDRESS) \
	EM(6, XPRTRDMA_FAIL_RESOLVE_ROUTE,	"resolve-route",	ROUTE) \
	EM(7, XPRTRDMA_FAIL_ROUTE_ERROR,	"route-error",		ROUTE) \
	EM(8, XPRTRDMA_FAIL_ROUTE_WAIT,		"route-wait",		ROUTE) \
	/* The device is going away, or no memory to watch for that */ \
	EM(9, XPRTRDMA_FAIL_WATCH_DEVICE,	"watch-device",		ROUTE) \
	/* The device lacks FRWR, or this attribute of it is too small */ \
	EM(10, XPRTRDMA_FAIL_NO_FRWR,		"no-frwr",		LIMITS) \
	EM(11, XPRTRDMA_FAIL_MAX_SEND_SGE,	"max-send-sge",		LIMITS) \
	EM(12, XPRTRDMA_FAIL_MAX_QP_WR,		"max-qp-wr",		LIMITS) \
	EM(13, XPRTRDMA_FAIL_MAX_FRWR_PAGES,	"max-frwr-pages",	LIMITS) \
	/* The device could not create this */ \
	EM(14, XPRTRDMA_FAIL_SEND_CQ,		"send-cq",		RESOURCES) \
	EM(15, XPRTRDMA_FAIL_RECV_CQ,		"recv-cq",		RESOURCES) \
	EM(16, XPRTRDMA_FAIL_PD,		"pd",			RESOURCES) \
	EM(17, XPRTRDMA_FAIL_QP,		"qp",			RESOURCES) \
	/* rdma_connect() failed at once */ \
	EM(18, XPRTRDMA_FAIL_CONNECT,		"connect",		HANDSHAKE) \
	/* The CM event of that name */ \
	EM(19, XPRTRDMA_FAIL_REJECTED,		"rejected",		HANDSHAKE) \
	EM(20, XPRTRDMA_FAIL_UNREACHABLE,	"unreachable",		HANDSHAKE) \
	EM(21, XPRTRDMA_FAIL_CONNECT_ERROR,	"connect-error",	HANDSHAKE) \
	/* A disconnect or an address change overtook the handshake */ \
	EM(22, XPRTRDMA_FAIL_ABORTED,		"aborted",		HANDSHAKE) \
	/* Connected, but this could not be set up */ \
	EM(23, XPRTRDMA_FAIL_SEND_CONTEXTS,	"send-contexts",	SETUP) \
	EM(24, XPRTRDMA_FAIL_REQUESTS,		"requests",		SETUP) \
	EM(25, XPRTRDMA_FAIL_WRITE_PAD,		"write-pad",		SETUP)

#ifndef _TRACE_RPCRDMA_FAILURE_ONCE
#define _TRACE_RPCRDMA_FAILURE_ONCE

RPCRDMA_TRACE_ENUM(xprtrdma_failure, XPRTRDMA_FAILURES);

#define XPRTRDMA_FAILURE_STAGE(number, constant, label, stage) \
	[constant] = XPRTRDMA_STAGE_##stage,

static inline unsigned int xprtrdma_failure_stage(enum xprtrdma_failure reason)
{
	static const u8 stages[] = { XPRTRDMA_FAILURES(XPRTRDMA_FAILURE_STAGE) };

	return reason < ARRAY_SIZE(stages) ? stages[reason] : 0;
}

void rpcrdma_connect_failed(struct rpcrdma_ep *ep, enum xprtrdma_failure reason,
			    int error);

#endif /* _TRACE_RPCRDMA_FAILURE_ONCE */

TRACE_EVENT(xprtrdma_connect_failed,
	TP_PROTO(const struct rpcrdma_ident *ident, enum xprtrdma_failure reason,
		 int error),

	TP_ARGS(ident, reason, error),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, stage)
		__field(unsigned int, reason)
		__field(int, error)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->stage = xprtrdma_failure_stage(reason);
		__entry->reason = reason;
		__entry->error = error;
	),

	XPRTRDMA_CONN_PRINTK("stage=%s reason=%s error=%d",
		rpcrdma_show_label(__entry->stage, XPRTRDMA_STAGES),
		rpcrdma_show_label(__entry->reason, XPRTRDMA_FAILURES),
		__entry->error)
);

#endif /* _TRACE_RPCRDMA_FAILURE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_failure
#include <trace/define_trace.h>
