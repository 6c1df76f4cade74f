/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The connections of an RPC-over-RDMA client.  Include xprt_rdma.h first.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_CLIENT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_CLIENT_H

#include <linux/tracepoint.h>
//+ xprtrdma-give-every-teardown-one-reason
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/rdma.h>
//+ xprtrdma-list-the-transports-in-debugfs
#include <trace/misc/rdma_sample.h>
//-
#include <trace/misc/rpcrdma.h>

#define XPRTRDMA_CONN_FIELDS(ident) \
	RPCRDMA_CONN_FIELDS(&(ident)->ri_peer, (ident)->ri_id) \
	__field(u32, xprt)

#define XPRTRDMA_CONN_ASSIGN(ident) \
	do { \
		const struct rpcrdma_ident *__ident = (ident); \
		\
		RPCRDMA_NAMES_ASSIGN(&__ident->ri_peer, __ident->ri_id); \
		__entry->conn = __ident->ri_conn; \
		__entry->qpn = __ident->ri_qpn; \
//+ xprtrdma-trace-each-stage-of-a-connect
		__entry->cm_id = __ident->ri_cm_id; \
//-
		__entry->netns = __ident->ri_netns; \
		__entry->xprt = __ident->ri_xprt; \
	} while (0)

#define XPRTRDMA_CONN_PRINTK(format, args...) \
	TP_printk("conn=%llu xprt=%u peer=%s " format RPCRDMA_LOCAL_FORMAT, \
		  __entry->conn, __entry->xprt, __get_str(peer), args, \
		  RPCRDMA_LOCAL_ARGS)

/*
 * Why a connect failed
 */

#define XPRTRDMA_STAGES(EM) \
	EM(1, XPRTRDMA_STAGE_ADDRESS,		"address") \
	EM(2, XPRTRDMA_STAGE_ROUTE,		"route") \
	EM(3, XPRTRDMA_STAGE_LIMITS,		"limits") \
	EM(4, XPRTRDMA_STAGE_RESOURCES,		"resources") \
	EM(5, XPRTRDMA_STAGE_HANDSHAKE,		"handshake") \
	EM(6, XPRTRDMA_STAGE_SETUP,		"setup")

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

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(xprtrdma_stage, XPRTRDMA_STAGES);
RDMA_TRACE_ENUM(xprtrdma_failure, XPRTRDMA_FAILURES);

#define XPRTRDMA_FAILURE_STAGE(number, constant, label, stage) \
	[constant] = XPRTRDMA_STAGE_##stage,

static inline unsigned int xprtrdma_failure_stage(enum xprtrdma_failure reason)
{
	static const u8 stages[] = { XPRTRDMA_FAILURES(XPRTRDMA_FAILURE_STAGE) };

	return reason < ARRAY_SIZE(stages) ? stages[reason] : 0;
}

void rpcrdma_connect_failed(struct rpcrdma_ep *ep, enum xprtrdma_failure reason,
			    int error);
#endif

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
		rdma_show_label(__entry->stage, XPRTRDMA_STAGES),
		rdma_show_label(__entry->reason, XPRTRDMA_FAILURES),
		__entry->error)
);

//+ xprtrdma-give-every-teardown-one-reason
/*
 * Why a connection was lost, and how the client lets go of it
 */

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

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(xprtrdma_teardown, XPRTRDMA_TEARDOWNS);
RDMA_TRACE_ENUM(xprtrdma_drain_step, XPRTRDMA_DRAIN_STEPS);
RDMA_TRACE_ENUM(xprtrdma_cb_error, XPRTRDMA_CB_ERRORS);

void rpcrdma_blame(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason, int error);
void rpcrdma_blame_wc(struct rpcrdma_ep *ep, const struct ib_wc *wc);
void rpcrdma_blame_peer(struct rpcrdma_ep *ep, int status);
void rpcrdma_blame_close(struct rpcrdma_xprt *r_xprt, enum xprtrdma_teardown reason);
void rpcrdma_blame_drained(struct rpcrdma_ep *ep);
void rpcrdma_qp_event_handler(struct ib_event *event, void *context);
void xprtrdma_trace_drain(const struct rpcrdma_ident *ident, enum xprtrdma_drain_step step);
void xprtrdma_trace_cb_error(const struct rpcrdma_rep *rep, enum xprtrdma_cb_error reason);
#endif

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
		rdma_show_label(__entry->reason, XPRTRDMA_TEARDOWNS),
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
		rdma_show_label(__entry->step, XPRTRDMA_DRAIN_STEPS))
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
		rdma_show_label(__entry->reason, XPRTRDMA_CB_ERRORS),
		__entry->xid, __entry->len)
);

//+ xprtrdma-trace-each-stage-of-a-connect
/*
 * The stages of a connect
 */

#ifndef TRACE_HEADER_MULTI_READ
void rpcrdma_connect_succeeded(struct rpcrdma_ep *ep);
void xprtrdma_trace_connect_stage(const struct rpcrdma_ident *ident, const struct rpc_xprt *xprt,
				  enum xprtrdma_stage stage);
void xprtrdma_trace_connect_device(const struct rpcrdma_ident *ident);
#endif

RDMA_TRACE_EXPORT_REJECTS

TRACE_EVENT(xprtrdma_op_setport,
	TP_PROTO(const struct rpc_xprt *xprt, u16 port),

	TP_ARGS(xprt, port),

	TP_STRUCT__entry(
		__field(u32, xprt)
		__field(u32, netns)
		__field(u16, port)
		__printed_string(peer, rpcrdma_trace_addr, &xprt->addr)
	),

	TP_fast_assign(
		__entry->xprt = xprt->id;
		__entry->netns = xprt->xprt_net->ns.inum;
		__entry->port = port;
		__assign_printed_string(peer, rpcrdma_trace_addr, &xprt->addr);
	),

	TP_printk("xprt=%u peer=%s port=%u netns=%u",
		  __entry->xprt, __get_str(peer), __entry->port, __entry->netns)
);

TRACE_EVENT(xprtrdma_connect_stage,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct rpc_xprt *xprt,
		 enum xprtrdma_stage stage),

	TP_ARGS(ident, xprt, stage),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, stage)
		__field(unsigned long, connects)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->stage = stage;
		__entry->connects = xprt->stat.connect_count;
	),

	XPRTRDMA_CONN_PRINTK("stage=%s connects=%lu",
		rdma_show_label(__entry->stage, XPRTRDMA_STAGES),
		__entry->connects)
);

TRACE_EVENT(xprtrdma_connect_device,
	TP_PROTO(const struct rpcrdma_ident *ident),

	TP_ARGS(ident),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__array(char, netdev, IFNAMSIZ)
		__field(unsigned int, fabric)
		__field(u32, port)
		__field(int, max_qp_wr)
		__field(int, max_send_sge)
		__field(unsigned int, max_frwr_pages)
	),

	TP_fast_assign(
		const struct rdma_cm_id *id = ident->ri_id;
		const struct ib_device *dev = id ? id->device : NULL;

		XPRTRDMA_CONN_ASSIGN(ident);
		rdma_trace_netdev(__entry->netdev, id);
		__entry->fabric = rdma_trace_fabric(id);
		__entry->port = dev ? id->port_num : 0;
		__entry->max_qp_wr = dev ? dev->attrs.max_qp_wr : 0;
		__entry->max_send_sge = dev ? dev->attrs.max_send_sge : 0;
		__entry->max_frwr_pages = dev ? dev->attrs.max_fast_reg_page_list_len : 0;
	),

	XPRTRDMA_CONN_PRINTK("netdev=%s fabric=%s port=%u max_qp_wr=%d max_send_sge=%d max_frwr_pages=%u",
		__entry->netdev,
		rdma_show_label(__entry->fabric, RDMA_TRACE_FABRICS),
		__entry->port, __entry->max_qp_wr, __entry->max_send_sge,
		__entry->max_frwr_pages)
);

/* The handler ignores these three.  The rdma_cma events show them. */
TRACE_EVENT_CONDITION(xprtrdma_cm_event,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct rdma_cm_event *event),

	TP_ARGS(ident, event),

	TP_CONDITION(event->event != RDMA_CM_EVENT_TIMEWAIT_EXIT &&
		     event->event != RDMA_CM_EVENT_CONNECT_RESPONSE &&
		     event->event != RDMA_CM_EVENT_DEVICE_REMOVAL),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		RDMA_TRACE_CM_FIELDS
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		RDMA_TRACE_CM_ASSIGN;
	),

	XPRTRDMA_CONN_PRINTK(RDMA_TRACE_CM_FORMAT, RDMA_TRACE_CM_ARGS)
);

TRACE_EVENT(xprtrdma_inline_offers,
	TP_PROTO(const struct rpcrdma_ep *ep, unsigned int server_send,
		 unsigned int server_recv),

	TP_ARGS(ep, server_send, server_recv),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(&ep->re_ident)
		RPCRDMA_INLINE_FIELDS
	),

	TP_fast_assign(
		struct rpcrdma_inline_offers offers;

		offers.client_send = ep->re_inline_send;
		offers.client_recv = ep->re_inline_recv;
		offers.server_send = server_send;
		offers.server_recv = server_recv;
		XPRTRDMA_CONN_ASSIGN(&ep->re_ident);
		RPCRDMA_INLINE_ASSIGN(&offers);
	),

	XPRTRDMA_CONN_PRINTK(RPCRDMA_INLINE_FORMAT, RPCRDMA_INLINE_ARGS)
);

TRACE_EVENT(xprtrdma_established,
	TP_PROTO(const struct rpcrdma_ep *ep),

	TP_ARGS(ep),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(&ep->re_ident)
		__field(unsigned int, max_requests)
		RPCRDMA_CQ_FIELDS
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(&ep->re_ident);
		__entry->max_requests = ep->re_max_requests;
		RPCRDMA_CQ_ASSIGN(ep->re_attr.send_cq, ep->re_attr.recv_cq);
	),

	XPRTRDMA_CONN_PRINTK("max_requests=%u " RPCRDMA_CQ_FORMAT,
		__entry->max_requests, RPCRDMA_CQ_ARGS)
);

//+ xprtrdma-trace-the-calls-that-are-waiting-for-a-reply
/*
 * The calls that wait for a reply
 */

#ifdef CONFIG_SUNRPC_XPRT_RDMA_TRACE_DATA
#define DECLARE_EVENT_CLASS_XPRTRDMA_DATA	DECLARE_EVENT_CLASS
#define DEFINE_EVENT_XPRTRDMA_DATA		DEFINE_EVENT
#else
#define DECLARE_EVENT_CLASS_XPRTRDMA_DATA	DECLARE_EVENT_CLASS_NOP
#define DEFINE_EVENT_XPRTRDMA_DATA		DEFINE_EVENT_NOP
#endif

#ifndef TRACE_HEADER_MULTI_READ
/*
 * The calls that have no reply yet.  Zero is exact.  Otherwise it is those that
 * hold a credit, which a call keeps for a moment after its reply.
 */
static inline u32 rpcrdma_trace_calls(const struct rpc_xprt *xprt)
{
	if (RB_EMPTY_ROOT(&xprt->recv_queue))
		return 0;
	return max(READ_ONCE(xprt->cong) >> RPC_CWNDSHIFT, 1UL);
}
#endif

DECLARE_EVENT_CLASS_XPRTRDMA_DATA(xprtrdma_call_class,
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

DEFINE_EVENT_XPRTRDMA_DATA(xprtrdma_call_class, xprtrdma_call_sent,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst,
		 u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

/* The call needs a connection first. */
DEFINE_EVENT_XPRTRDMA_DATA(xprtrdma_call_class, xprtrdma_call_waiting,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst, u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

/* @len is that of the reply, or zero if the call was given up. */
DEFINE_EVENT_XPRTRDMA_DATA(xprtrdma_call_class, xprtrdma_call_done,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt, const struct rpc_rqst *rqst,
		 u32 len),
	TP_ARGS(r_xprt, rqst, len)
);

//+ xprtrdma-list-the-transports-in-debugfs
/*
 * The latency of a sample of the calls, and their totals
 */

#ifdef CONFIG_RDMA_ROSTER

/* From the first Send to the end of the call.  One that is given up always has a record. */
TRACE_EVENT(xprtrdma_call_timed,
	TP_PROTO(u32 xprt, unsigned int chunks, bool given_up, const struct rdma_sample *sample),

	TP_ARGS(xprt, chunks, given_up, sample),

	TP_STRUCT__entry(
		RDMA_SAMPLE_FIELDS
		__field(u32, xprt)
		__field(u8, read_chunk)
		__field(u8, write_chunk)
		__field(u8, reply_chunk)
		__field(u8, given_up)
	),

	TP_fast_assign(
		RDMA_SAMPLE_ASSIGN(sample);
		__entry->xprt = xprt;
		__entry->read_chunk = !!(chunks & BIT(RPCRDMA_READ_CHUNK));
		__entry->write_chunk = !!(chunks & BIT(RPCRDMA_WRITE_CHUNK));
		__entry->reply_chunk = !!(chunks & BIT(RPCRDMA_REPLY_CHUNK));
		__entry->given_up = given_up;
	),

	TP_printk("xprt=%u read_chunk=%u write_chunk=%u reply_chunk=%u given_up=%u "
		  RDMA_SAMPLE_FORMAT, __entry->xprt, __entry->read_chunk, __entry->write_chunk,
		  __entry->reply_chunk, __entry->given_up, RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(xprtrdma_counted,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt),

	TP_ARGS(r_xprt),

	TP_STRUCT__entry(
		RDMA_COUNTED_FIELDS
		__field(u64, resent)
		__field(u64, read_chunk)
		__field(u64, read_chunk_bytes)
		__field(u64, write_chunk)
		__field(u64, write_chunk_bytes)
		__field(u64, reply_chunk)
		__field(u64, reply_chunk_bytes)
		__field(u32, xprt)
	),

	TP_fast_assign(
		RDMA_COUNTED_ASSIGN(&r_xprt->rx_meter);
		__entry->resent = r_xprt->rx_resent;
		__entry->read_chunk = r_xprt->rx_chunks[RPCRDMA_READ_CHUNK].messages;
		__entry->read_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_READ_CHUNK].bytes;
		__entry->write_chunk = r_xprt->rx_chunks[RPCRDMA_WRITE_CHUNK].messages;
		__entry->write_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_WRITE_CHUNK].bytes;
		__entry->reply_chunk = r_xprt->rx_chunks[RPCRDMA_REPLY_CHUNK].messages;
		__entry->reply_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_REPLY_CHUNK].bytes;
		__entry->xprt = r_xprt->rx_xprt.id;
	),

	TP_printk("xprt=%u " RDMA_FLOWS_FORMAT " resent=%llu read_chunk=%llu read_chunk_bytes=%llu "
		  "write_chunk=%llu write_chunk_bytes=%llu reply_chunk=%llu reply_chunk_bytes=%llu",
		  __entry->xprt, RDMA_COUNTED_ARGS, __entry->resent, __entry->read_chunk,
		  __entry->read_chunk_bytes, __entry->write_chunk, __entry->write_chunk_bytes,
		  __entry->reply_chunk, __entry->reply_chunk_bytes)
);

#endif /* CONFIG_RDMA_ROSTER */

//-
#endif /* _TRACE_RPCRDMA_CLIENT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_client
#include <trace/define_trace.h>
