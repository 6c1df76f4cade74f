/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The connections of an RPC-over-RDMA server.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_SERVER_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_SERVER_H

#include <linux/sunrpc/rpc_rdma.h>
#include <linux/sunrpc/svc_rdma.h>
#include <linux/tracepoint.h>
#include <trace/misc/rdma.h>
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
#include <trace/misc/rdma_sample.h>
//-
#include <trace/misc/rpcrdma.h>

#define SVCRDMA_CONN_FIELDS(id)	RPCRDMA_CONN_FIELDS(rdma_trace_peer(id), id)

/* @rdma is NULL if there was no memory for a transport, and @id if the id is gone. */
#define SVCRDMA_CONN_ASSIGN(rdma, id) \
	do { \
		const struct svcxprt_rdma *__rdma = (rdma); \
		const struct rdma_cm_id *__id = (id); \
		\
		__entry->conn = __rdma ? __rdma->sc_conn : 0; \
		__entry->qpn = __rdma ? __rdma->sc_qp_num : 0; \
		svc_rdma_trace_id(&__entry->cm_id, &__entry->netns, __id); \
		RPCRDMA_NAMES_ASSIGN(rdma_trace_peer(__id), __id); \
	} while (0)

#define SVCRDMA_CONN_PRINTK(format, args...) \
	TP_printk("conn=%llu peer=%s " format RPCRDMA_LOCAL_FORMAT, \
		  __entry->conn, __get_str(peer), args, RPCRDMA_LOCAL_ARGS)

/*
 * How a connection is accepted
 */

#define SVCRDMA_FAILURES(EM) \
	/* No memory for the transport */ \
	EM(1, SVCRDMA_FAIL_TRANSPORT,		"transport") \
	/* The device is going away, or no memory to watch for that */ \
	EM(2, SVCRDMA_FAIL_WATCH_DEVICE,	"watch-device") \
	/* The device could not create this */ \
	EM(3, SVCRDMA_FAIL_PD,			"pd") \
	EM(4, SVCRDMA_FAIL_SEND_CQ,		"send-cq") \
	EM(5, SVCRDMA_FAIL_RECV_CQ,		"recv-cq") \
	EM(6, SVCRDMA_FAIL_QP,			"qp") \
	/* The device is none of IB, RoCE and iWARP */ \
	EM(7, SVCRDMA_FAIL_FABRIC,		"fabric") \
	/* The first Receives could not be allocated or posted */ \
	EM(8, SVCRDMA_FAIL_RECEIVES,		"receives") \
	/* The client or the device allows no RDMA Read */ \
	EM(9, SVCRDMA_FAIL_READ_DEPTH,		"read-depth") \
	/* rdma_accept() failed */ \
	EM(10, SVCRDMA_FAIL_ACCEPT,		"accept")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(svcrdma_failure, SVCRDMA_FAILURES);

void svc_rdma_trace_id(u32 *cm_id, u32 *netns, const struct rdma_cm_id *id);
void svc_rdma_accept_failed(struct svcxprt_rdma *rdma, enum svcrdma_failure reason,
			    int error);
void svcrdma_trace_listen(const struct svcxprt_rdma *rdma, const struct sockaddr *sap, int error,
			  unsigned int max_requests, unsigned int max_bc_requests,
			  unsigned int max_inline);
void svcrdma_trace_cm_event(const struct svcxprt_rdma *rdma, const struct rdma_cm_id *id,
			    const struct rdma_cm_event *event);
#endif

RDMA_TRACE_EXPORT_REJECTS

TRACE_EVENT(svcrdma_listen,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct sockaddr *sap, int error,
		 unsigned int max_requests, unsigned int max_bc_requests,
		 unsigned int max_inline),

	TP_ARGS(rdma, sap, error, max_requests, max_bc_requests, max_inline),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, netns)
		__printed_string(local, rpcrdma_trace_addr, sap)
		__field(int, error)
		__field(unsigned int, max_requests)
		__field(unsigned int, max_bc_requests)
		__field(unsigned int, max_inline)
	),

	TP_fast_assign(
		__entry->conn = rdma->sc_conn;
		__entry->netns = rdma->sc_netns;
		__assign_printed_string(local, rpcrdma_trace_addr, sap);
		__entry->error = error;
		__entry->max_requests = max_requests;
		__entry->max_bc_requests = max_bc_requests;
		__entry->max_inline = max_inline;
	),

	TP_printk("conn=%llu local=%s error=%d max_requests=%u max_bc_requests=%u max_inline=%u netns=%u",
		  __entry->conn, __get_str(local), __entry->error,
		  __entry->max_requests, __entry->max_bc_requests,
		  __entry->max_inline, __entry->netns)
);

TRACE_EVENT(svcrdma_cm_event,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct rdma_cm_id *id,
		 const struct rdma_cm_event *event),

	TP_ARGS(rdma, id, event),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(id)
		RDMA_TRACE_CM_FIELDS
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, id);
		RDMA_TRACE_CM_ASSIGN;
	),

	SVCRDMA_CONN_PRINTK(RDMA_TRACE_CM_FORMAT, RDMA_TRACE_CM_ARGS)
);

TRACE_EVENT(svcrdma_connect_request,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct svcxprt_rdma *listener),

	TP_ARGS(rdma, listener),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(u64, listener)
		__array(char, netdev, IFNAMSIZ)
		__field(unsigned int, fabric)
		__field(int, read_depth)
		__field(bool, remote_inv)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->listener = listener->sc_conn;
		rdma_trace_netdev(__entry->netdev, rdma->sc_cm_id);
		__entry->fabric = rdma_trace_fabric(rdma->sc_cm_id);
		__entry->read_depth = rdma->sc_ord;
		__entry->remote_inv = rdma->sc_snd_w_inv;
	),

	SVCRDMA_CONN_PRINTK("listener=%llu netdev=%s fabric=%s read_depth=%d remote_inv=%d",
		__entry->listener, __entry->netdev,
		rdma_show_label(__entry->fabric, RDMA_TRACE_FABRICS),
		__entry->read_depth, __entry->remote_inv)
);

/* @pmsg is NULL if the client made no offer. */
TRACE_EVENT(svcrdma_inline_offers,
	TP_PROTO(const struct svcxprt_rdma *rdma,
		 const struct rpcrdma_connect_private *pmsg, unsigned int server_size),

	TP_ARGS(rdma, pmsg, server_size),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		RPCRDMA_INLINE_FIELDS
	),

	TP_fast_assign(
		struct rpcrdma_inline_offers offers;

		offers.client_send = pmsg ? rpcrdma_decode_buffer_size(pmsg->cp_send_size) :
					    RPCRDMA_V1_DEF_INLINE_SIZE;
		offers.client_recv = pmsg ? rpcrdma_decode_buffer_size(pmsg->cp_recv_size) :
					    RPCRDMA_V1_DEF_INLINE_SIZE;
		offers.server_send = rpcrdma_decode_buffer_size(
					rpcrdma_encode_buffer_size(server_size));
		offers.server_recv = offers.server_send;
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		RPCRDMA_INLINE_ASSIGN(&offers);
	),

	SVCRDMA_CONN_PRINTK(RPCRDMA_INLINE_FORMAT, RPCRDMA_INLINE_ARGS)
);

TRACE_EVENT(svcrdma_create_qp,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct ib_qp_init_attr *attr),

	TP_ARGS(rdma, attr),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(u32, send_wr)
		__field(u32, recv_wr)
		__field(u32, send_sge)
		__field(u32, recv_sge)
		__field(u32, rw_ctxts)
		RPCRDMA_CQ_FIELDS
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->send_wr = attr->cap.max_send_wr;
		__entry->recv_wr = attr->cap.max_recv_wr;
		__entry->send_sge = attr->cap.max_send_sge;
		__entry->recv_sge = attr->cap.max_recv_sge;
		__entry->rw_ctxts = attr->cap.max_rdma_ctxs;
		RPCRDMA_CQ_ASSIGN(attr->send_cq, attr->recv_cq);
	),

	SVCRDMA_CONN_PRINTK("send_wr=%u recv_wr=%u send_sge=%u recv_sge=%u rw_ctxts=%u "
			    RPCRDMA_CQ_FORMAT,
		__entry->send_wr, __entry->recv_wr, __entry->send_sge,
		__entry->recv_sge, __entry->rw_ctxts, RPCRDMA_CQ_ARGS)
);

TRACE_EVENT(svcrdma_accepted,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct rdma_conn_param *param),

	TP_ARGS(rdma, param),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(u32, max_requests)
		__field(u32, sq_depth)
		__field(int, send_sge)
		__field(u32, read_depth)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->max_requests = rdma->sc_max_requests;
		__entry->sq_depth = rdma->sc_sq_depth;
		__entry->send_sge = rdma->sc_max_send_sges;
		__entry->read_depth = param->initiator_depth;
	),

	SVCRDMA_CONN_PRINTK("max_requests=%u sq_depth=%u send_sge=%d read_depth=%u",
		__entry->max_requests, __entry->sq_depth, __entry->send_sge,
		__entry->read_depth)
);

TRACE_EVENT(svcrdma_accept_failed,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct rdma_cm_id *id,
		 enum svcrdma_failure reason, int error),

	TP_ARGS(rdma, id, reason, error),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(id)
		__field(unsigned int, reason)
		__field(int, error)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, id);
		__entry->reason = reason;
		__entry->error = error;
	),

	SVCRDMA_CONN_PRINTK("reason=%s error=%d",
		rdma_show_label(__entry->reason, SVCRDMA_FAILURES), __entry->error)
);

//+ svcrdma-give-every-teardown-one-reason
/*
 * Why a connection was lost
 */

#define SVCRDMA_TEARDOWNS(EM) \
	/* The CM reported a disconnect that this side did not ask for */ \
	EM(1, SVCRDMA_DOWN_PEER,		"peer") \
	/* A Work Request failed; see wc_status */ \
	EM(2, SVCRDMA_DOWN_COMPLETION,		"completion-error") \
	/* Work was flushed, and by the end of the drain nothing had said why */ \
	EM(3, SVCRDMA_DOWN_FLUSHED,		"flushed") \
	/* The device reported a fatal event on the QP, and no completion said more */ \
	EM(4, SVCRDMA_DOWN_QP_ERROR,		"qp-error") \
	/* Receives could not be replenished */ \
	EM(5, SVCRDMA_DOWN_RECEIVES,		"receives") \
	/* A call's Read chunks were invalid, or could not be fetched */ \
	EM(6, SVCRDMA_DOWN_READ_CHUNK,		"read-chunk") \
	/* A reply or a backchannel call could not be built or sent */ \
	EM(7, SVCRDMA_DOWN_REPLY,		"reply-failed") \
	EM(8, SVCRDMA_DOWN_CALLBACK,		"callback-failed") \
	EM(9, SVCRDMA_DOWN_POST,		"post-failed") \
	EM(10, SVCRDMA_DOWN_DEVICE_REMOVAL,	"device-removal") \
	/* See svcrdma_accept_failed */ \
	EM(11, SVCRDMA_DOWN_ACCEPT_FAILED,	"accept-failed") \
	/* The RPC layer closed it: shutdown, idleness or a dropped request */ \
	EM(12, SVCRDMA_DOWN_CLOSED,		"closed")

/* Each step is traced as it begins, so the last one is what a hang is in. */
#define SVCRDMA_DRAIN_STEPS(EM) \
	/* Followed by a wait for the transport's last user */ \
	EM(1, SVCRDMA_DRAIN_DISCONNECT,		"disconnect") \
	EM(2, SVCRDMA_DRAIN_QUEUES,		"queues") \
	EM(3, SVCRDMA_DRAIN_FREE,		"free")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(svcrdma_teardown, SVCRDMA_TEARDOWNS);
RDMA_TRACE_ENUM(svcrdma_drain_step, SVCRDMA_DRAIN_STEPS);

void svc_rdma_blame(struct svcxprt_rdma *rdma, enum svcrdma_teardown reason, int error);
void svc_rdma_blame_wc(struct svcxprt_rdma *rdma, const struct ib_wc *wc);
void svc_rdma_blame_peer(struct svcxprt_rdma *rdma, int status);
void svc_rdma_blame_close(struct svcxprt_rdma *rdma);
void svc_rdma_blame_drained(struct svcxprt_rdma *rdma);
void svc_rdma_watch_wrs(struct ib_send_wr *wr, const struct ib_send_wr *end);
void svcrdma_trace_drain(const struct svcxprt_rdma *rdma, enum svcrdma_drain_step step);
#endif

TRACE_EVENT(svcrdma_unlisten,
	TP_PROTO(const struct svcxprt_rdma *rdma),

	TP_ARGS(rdma),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, netns)
		__printed_string(local, rpcrdma_trace_addr, &rdma->sc_xprt.xpt_local)
	),

	TP_fast_assign(
		__entry->conn = rdma->sc_conn;
		__entry->netns = rdma->sc_netns;
		__assign_printed_string(local, rpcrdma_trace_addr, &rdma->sc_xprt.xpt_local);
	),

	TP_printk("conn=%llu local=%s netns=%u",
		  __entry->conn, __get_str(local), __entry->netns)
);

TRACE_EVENT(svcrdma_qp_event,
	TP_PROTO(const struct svcxprt_rdma *rdma, const struct ib_event *event),

	TP_ARGS(rdma, event),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(unsigned int, event)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->event = event->event;
	),

	SVCRDMA_CONN_PRINTK("event=%s", rdma_show_ib_event(__entry->event))
);

/* @wc is NULL unless a completion is the reason. */
TRACE_EVENT(svcrdma_teardown,
	TP_PROTO(const struct svcxprt_rdma *rdma, enum svcrdma_teardown reason,
		 int error, const struct ib_wc *wc),

	TP_ARGS(rdma, reason, error, wc),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(unsigned int, reason)
		__field(int, error)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
		__field(unsigned int, fabric)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->reason = reason;
		__entry->error = error;
		__entry->wc_status = wc ? wc->status : 0;
		__entry->vendor_err = wc ? wc->vendor_err : 0;
		__entry->fabric = rdma_trace_fabric(rdma->sc_cm_id);
	),

	SVCRDMA_CONN_PRINTK("reason=%s error=%d wc_status=%s vendor_err=0x%x fabric=%s",
		rdma_show_label(__entry->reason, SVCRDMA_TEARDOWNS),
		__entry->error, rpcrdma_show_wc_error(__entry->wc_status),
		__entry->vendor_err, rdma_show_label(__entry->fabric, RDMA_TRACE_FABRICS))
);

TRACE_EVENT_CONDITION(svcrdma_drain,
	TP_PROTO(const struct svcxprt_rdma *rdma, enum svcrdma_drain_step step),

	TP_ARGS(rdma, step),

	TP_CONDITION(!test_bit(XPT_LISTENER, &rdma->sc_xprt.xpt_flags)),

	TP_STRUCT__entry(
		SVCRDMA_CONN_FIELDS(rdma->sc_cm_id)
		__field(unsigned int, step)
	),

	TP_fast_assign(
		SVCRDMA_CONN_ASSIGN(rdma, rdma->sc_cm_id);
		__entry->step = step;
	),

	SVCRDMA_CONN_PRINTK("step=%s",
		rdma_show_label(__entry->step, SVCRDMA_DRAIN_STEPS))
);

//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
/*
 * The latency of a sample of the replies, and their totals
 */

#ifdef CONFIG_RDMA_ROSTER

/* From the post of a reply, with its RDMA Writes, to its completion. */
TRACE_EVENT(svcrdma_send_timed,
	TP_PROTO(u64 conn, const struct rdma_sample *sample),

	TP_ARGS(conn, sample),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_SAMPLE_FIELDS
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_SAMPLE_ASSIGN(sample);
	),

	TP_printk("conn=%llu " RDMA_SAMPLE_FORMAT, __entry->conn, RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(svcrdma_counted,
	TP_PROTO(u64 conn, const struct svc_rdma_flows *flows),

	TP_ARGS(conn, flows),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_COUNTED_FIELDS
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_COUNTED_ASSIGN(flows);
	),

	TP_printk("conn=%llu " RDMA_FLOWS_FORMAT, __entry->conn, RDMA_COUNTED_ARGS)
);

#endif /* CONFIG_RDMA_ROSTER */

//-
#endif /* _TRACE_RPCRDMA_SERVER_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_server
#include <trace/define_trace.h>
