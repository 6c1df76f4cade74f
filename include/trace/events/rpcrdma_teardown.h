/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why an RPC-over-RDMA client lost its connection, and how it lets go of it.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_TEARDOWN_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_TEARDOWN_H

#include <linux/tracepoint.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rpcrdma_conn.h>

#define XPRTRDMA_TEARDOWNS(EM) \
	/* An RPC got no reply in time */ \
	EM(1, XPRTRDMA_DOWN_RPC_TIMEOUT,	"rpc-timeout") \
	/* The CM reported a disconnect that this side did not ask for */ \
	EM(2, XPRTRDMA_DOWN_PEER,		"peer") \
	/* A Work Request failed; see wc_status */ \
	EM(3, XPRTRDMA_DOWN_COMPLETION,		"completion-error") \
	/* Work was flushed, and by the end of the drain nothing had said why */ \
	EM(4, XPRTRDMA_DOWN_FLUSHED,		"flushed") \
	/* The device reported a fatal event on the QP, and no completion said more */ \
	EM(5, XPRTRDMA_DOWN_QP_ERROR,		"qp-error") \
	/* A call may not be sent twice on one connection */ \
	EM(6, XPRTRDMA_DOWN_RETRANSMIT,		"retransmit") \
	/* A call that has no reply would leak a credit */ \
	EM(7, XPRTRDMA_DOWN_ONE_WAY_CALL,	"one-way-call") \
	/* A message could not be built, or a Work Request not posted */ \
	EM(8, XPRTRDMA_DOWN_MARSHAL,		"marshal-failed") \
	EM(9, XPRTRDMA_DOWN_POST,		"post-failed") \
	/* The local address moved, as in a bond failover */ \
	EM(10, XPRTRDMA_DOWN_ADDR_CHANGE,	"address-change") \
	EM(11, XPRTRDMA_DOWN_DEVICE_REMOVAL,	"device-removal") \
	/* fail_sunrpc */ \
	EM(12, XPRTRDMA_DOWN_INJECTED,		"injected") \
	/* There was no buffer for a call from the server */ \
	EM(13, XPRTRDMA_DOWN_CB_OVERFLOW,	"cb-overflow") \
	/* See xprtrdma_connect_failed */ \
	EM(14, XPRTRDMA_DOWN_CONNECT_FAILED,	"connect-failed") \
	/* The RPC layer closed the connection, or destroyed the transport */ \
	EM(15, XPRTRDMA_DOWN_CLOSED,		"closed") \
	EM(16, XPRTRDMA_DOWN_DESTROYED,		"destroyed")

/* Each step is traced as it begins, so the last one is what a hang is in. */
#define XPRTRDMA_DRAIN_STEPS(EM) \
	EM(1, XPRTRDMA_DRAIN_DISCONNECT,	"disconnect") \
	EM(2, XPRTRDMA_DRAIN_RECV_QUEUE,	"recv-queue") \
	EM(3, XPRTRDMA_DRAIN_SEND_QUEUE,	"send-queue") \
	EM(4, XPRTRDMA_DRAIN_RELEASE,		"release") \
	/* Reserved for kernels whose endpoints stay until DISCONNECTED */ \
	EM(5, XPRTRDMA_DRAIN_WAIT_CM,		"wait-cm") \
	EM(6, XPRTRDMA_DRAIN_FREE,		"free")

#define XPRTRDMA_CB_ERRORS(EM) \
	/* No buffer was free, and none could be made */ \
	EM(1, XPRTRDMA_CB_OVERFLOW,		"overflow") \
	/* The message ends before the RPC header says what it is */ \
	EM(2, XPRTRDMA_CB_TRUNCATED,		"truncated") \
	/* A call whose RPC and transport headers differ in their XID */ \
	EM(3, XPRTRDMA_CB_XID_MISMATCH,		"xid-mismatch") \
	/* A call on a transport that has no backchannel */ \
	EM(4, XPRTRDMA_CB_NO_SERVICE,		"no-service")

#ifndef _TRACE_RPCRDMA_TEARDOWN_ONCE
#define _TRACE_RPCRDMA_TEARDOWN_ONCE

RPCRDMA_TRACE_ENUM(xprtrdma_teardown, XPRTRDMA_TEARDOWNS);
RPCRDMA_TRACE_ENUM(xprtrdma_drain_step, XPRTRDMA_DRAIN_STEPS);
RPCRDMA_TRACE_ENUM(xprtrdma_cb_error, XPRTRDMA_CB_ERRORS);

void rpcrdma_blame(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason, int error);
void rpcrdma_blame_wc(struct rpcrdma_ep *ep, const struct ib_wc *wc);
void rpcrdma_blame_peer(struct rpcrdma_ep *ep, int status);
void rpcrdma_blame_close(struct rpcrdma_xprt *r_xprt, enum xprtrdma_teardown reason);
void rpcrdma_blame_drained(struct rpcrdma_ep *ep);
void rpcrdma_qp_event_handler(struct ib_event *event, void *context);

#endif /* _TRACE_RPCRDMA_TEARDOWN_ONCE */

/* @wc is NULL unless a completion is the reason. */
TRACE_EVENT(xprtrdma_teardown,
	TP_PROTO(const struct rpcrdma_ident *ident, enum xprtrdma_teardown reason,
		 int error, const struct ib_wc *wc),

	TP_ARGS(ident, reason, error, wc),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, reason)
		__field(int, error)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->reason = reason;
		__entry->error = error;
		__entry->wc_status = wc ? wc->status : 0;
		__entry->vendor_err = wc ? wc->vendor_err : 0;
	),

	XPRTRDMA_CONN_PRINTK("reason=%s error=%d wc_status=%s vendor_err=0x%x",
		rpcrdma_show_label(__entry->reason, XPRTRDMA_TEARDOWNS),
		__entry->error, rpcrdma_show_wc_error(__entry->wc_status),
		__entry->vendor_err)
);

TRACE_EVENT(xprtrdma_drain,
	TP_PROTO(const struct rpcrdma_ident *ident, enum xprtrdma_drain_step step),

	TP_ARGS(ident, step),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, step)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->step = step;
	),

	XPRTRDMA_CONN_PRINTK("step=%s",
		rpcrdma_show_label(__entry->step, XPRTRDMA_DRAIN_STEPS))
);

TRACE_EVENT(xprtrdma_qp_event,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct ib_event *event),

	TP_ARGS(ident, event),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, event)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->event = event->event;
	),

	XPRTRDMA_CONN_PRINTK("event=%s", rdma_show_ib_event(__entry->event))
);

TRACE_EVENT(xprtrdma_cb_error,
	TP_PROTO(const struct rpcrdma_rep *rep, enum xprtrdma_cb_error reason),

	TP_ARGS(rep, reason),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(&rep->rr_rxprt->rx_ep->re_ident)
		__field(unsigned int, reason)
		__field(u32, xid)
		__field(unsigned int, len)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(&rep->rr_rxprt->rx_ep->re_ident);
		__entry->reason = reason;
		__entry->xid = be32_to_cpu(rep->rr_xid);
		__entry->len = rep->rr_hdrbuf.len;
	),

	XPRTRDMA_CONN_PRINTK("reason=%s xid=0x%08x len=%u",
		rpcrdma_show_label(__entry->reason, XPRTRDMA_CB_ERRORS),
		__entry->xid, __entry->len)
);

#endif /* _TRACE_RPCRDMA_TEARDOWN_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_teardown
#include <trace/define_trace.h>
