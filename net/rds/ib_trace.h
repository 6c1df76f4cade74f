/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace events of RDS over InfiniBand and RoCE.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_rdma

#if !defined(_RDS_IB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _RDS_IB_TRACE_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_conn.h>

#include "ib.h"
#include "trace_fields.h"

#define RDS_IB_QUEUES(EM) \
	EM(1, RDS_IB_QUEUE_SEND,	"send") \
	EM(2, RDS_IB_QUEUE_RECV,	"recv")

/* RDS runs on the first, which includes RoCE, and not on iWARP. */
#define RDS_IB_NODE_TYPES(EM) \
	EM(1, RDMA_NODE_IB_CA,	"ca") \
	EM(4, RDMA_NODE_RNIC,	"rnic")

/* Each step is traced as it begins, so the last one is what a hang is in. */
#define RDS_IB_DRAIN_STEPS(EM) \
	EM(1, RDS_IB_DRAIN_DISCONNECT,	"disconnect") \
	/* Until every Receive, signalled Send and registration has completed */ \
	EM(2, RDS_IB_DRAIN_WAIT,	"wait") \
	EM(3, RDS_IB_DRAIN_RELEASE,	"release")

/* @id is the connection's CM id, or NULL where that may be going away. */
#define RDS_IB_FIELDS(ic, id) \
	RDS_PATH_FIELDS((ic)->conn->c_path) \
	__printed_string(device, rds_ib_trace_device, id) \
	__field(u32, qpn) \
	__field(u32, cm_id)

#define RDS_IB_ASSIGN(ic, id) \
	do { \
		const struct rdma_cm_id *__id = (id); \
		\
		RDS_PATH_ASSIGN((ic)->conn->c_path); \
		__assign_printed_string(device, rds_ib_trace_device, __id); \
		__entry->qpn = (ic)->i_qpn; \
		__entry->cm_id = rds_ib_trace_cm_id(__id); \
	} while (0)

#define RDS_IB_PRINTK(format, args...) \
	RDS_PATH_PRINTK(format " device=%s qpn=%u cm_id=%u", args, \
			__get_str(device), __entry->qpn, __entry->cm_id)

/* What was agreed, and what was made for it. */
#define RDS_IB_SHAPE_FIELDS(ic) \
	__field(u32, peer_qpn) \
	__field(u32, send_ring) \
	__field(u32, recv_ring) \
	__field(u32, credits) \
	__field(u32, send_cq) \
	__field(u32, send_vector) \
	__field(u32, recv_cq) \
	__field(u32, recv_vector) \
	__field(u8, flow_control)

#define RDS_IB_SHAPE_ASSIGN(ic) \
	do { \
		__entry->peer_qpn = (ic)->i_peer_qpn; \
		__entry->send_ring = (ic)->i_send_ring.w_nr; \
		__entry->recv_ring = (ic)->i_recv_ring.w_nr; \
		__entry->credits = IB_GET_SEND_CREDITS(atomic_read(&(ic)->i_credits)); \
		__entry->send_cq = (ic)->i_send_cq ? (ic)->i_send_cq->res.id : 0; \
		__entry->send_vector = (ic)->i_scq_vector; \
		__entry->recv_cq = (ic)->i_recv_cq ? (ic)->i_recv_cq->res.id : 0; \
		__entry->recv_vector = (ic)->i_rcq_vector; \
		__entry->flow_control = (ic)->i_flowctl; \
	} while (0)

#define RDS_IB_SHAPE_FORMAT \
	"send_ring=%u recv_ring=%u flow_control=%u credits=%u " \
	"send_cq=%u send_vector=%u recv_cq=%u recv_vector=%u peer_qpn=%u"
#define RDS_IB_SHAPE_ARGS \
	__entry->send_ring, __entry->recv_ring, __entry->flow_control, __entry->credits, \
	__entry->send_cq, __entry->send_vector, __entry->recv_cq, __entry->recv_vector, \
	__entry->peer_qpn

/* A version is text, such as "4.1", so that a filter can match it. */
#define __rds_version(item)	__array(char, item, 8)
#define __assign_rds_version(item, v) \
	snprintf(__entry->item, sizeof(__entry->item), (v) ? "%u.%u" : "none", \
		 (u8)RDS_PROTOCOL_MAJOR(v), RDS_PROTOCOL_MINOR(v))

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_ib_queue, RDS_IB_QUEUES);
RDMA_TRACE_ENUM(rds_ib_drain_step, RDS_IB_DRAIN_STEPS);

int rds_ib_trace_addr(char *buf, size_t size, const void *addr);
int rds_ib_trace_device(char *buf, size_t size, const struct rdma_cm_id *id);
u32 rds_ib_trace_cm_id(const struct rdma_cm_id *id);
void rds_ib_trace_request(const struct rdma_cm_id *id, const struct rdma_cm_event *event,
			  bool isv6, u32 agreed);
void rds_ib_wc_failed(struct rds_ib_connection *ic, enum rds_ib_queue queue,
		      const struct ib_wc *wc);
void rds_trace_ib_drain(const struct rds_ib_connection *ic, enum rds_ib_drain_step step);
#endif

RDMA_TRACE_EXPORT_REJECTS
RDMA_TRACE_CHECK(RDS_IB_NODE_TYPES)

TRACE_EVENT(rds_ib_device,
	TP_PROTO(const struct rds_ib_device *dev),

	TP_ARGS(dev),

	TP_STRUCT__entry(
		__string(device, dev->dev->name)
		__field(u32, max_wrs)
		__field(u32, max_sge)
		__field(u32, max_8k_mrs)
		__field(u32, max_1m_mrs)
		__field(u32, vectors)
	),

	TP_fast_assign(
		__assign_str(device);
		__entry->max_wrs = dev->max_wrs;
		__entry->max_sge = dev->max_sge;
		__entry->max_8k_mrs = dev->max_8k_mrs;
		__entry->max_1m_mrs = dev->max_1m_mrs;
		__entry->vectors = dev->dev->num_comp_vectors;
	),

	TP_printk("device=%s max_wrs=%u max_sge=%u max_8k_mrs=%u max_1m_mrs=%u vectors=%u",
		__get_str(device), __entry->max_wrs, __entry->max_sge,
		__entry->max_8k_mrs, __entry->max_1m_mrs, __entry->vectors)
);

/* A socket asks for @addr.  @node_type is that of its device, or 0 if it has none. */
TRACE_EVENT(rds_ib_address_check,
	TP_PROTO(const struct in6_addr *addr, u32 scope_id, u8 node_type, int error),

	TP_ARGS(addr, scope_id, node_type, error),

	TP_STRUCT__entry(
		__rds_addr(local, addr, RDS_NO_PORT)
		__field(u32, scope_id)
		__field(int, error)
		__field(u8, node_type)
	),

	TP_fast_assign(
		__assign_rds_addr(local, addr, RDS_NO_PORT);
		__entry->scope_id = scope_id;
		__entry->error = error;
		__entry->node_type = node_type;
	),

	TP_printk("local=%s scope_id=%u node_type=%s error=%d",
		__get_str(local), __entry->scope_id,
		rdma_show_label(__entry->node_type, RDS_IB_NODE_TYPES), __entry->error)
);

TRACE_EVENT(rds_ib_cm_event,
	TP_PROTO(const struct rds_ib_connection *ic, const struct rdma_cm_id *id,
		 const struct rdma_cm_event *event),

	TP_ARGS(ic, id, event),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, id)
		RDMA_TRACE_CM_FIELDS
		__array(char, netdev, IFNAMSIZ)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, id);
		RDMA_TRACE_CM_ASSIGN;
		rdma_trace_netdev(__entry->netdev, id);
	),

	RDS_IB_PRINTK(RDMA_TRACE_CM_FORMAT " netdev=%s", RDMA_TRACE_CM_ARGS, __entry->netdev)
);

/* The active side is about to send its request. */
TRACE_EVENT(rds_ib_offer,
	TP_PROTO(const struct rds_ib_connection *ic, u32 offered),

	TP_ARGS(ic, offered),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		__rds_version(offered)
		__field(u8, flow_control)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		__assign_rds_version(offered, offered);
		__entry->flow_control = ic->i_flowctl;
	),

	RDS_IB_PRINTK("offered=%s flow_control=%u", __entry->offered, __entry->flow_control)
);

/* A request has arrived.  It has no connection yet. */
TRACE_EVENT(rds_ib_request,
	TP_PROTO(const struct rdma_cm_id *id, u32 offered, u32 agreed, u8 tos),

	TP_ARGS(id, offered, agreed, tos),

	TP_STRUCT__entry(
		__field(u64, peer_guid)
		__field(u64, local_guid)
		__printed_string(peer, rds_ib_trace_addr, rdma_trace_peer(id))
		__printed_string(local, rds_ib_trace_addr, rdma_trace_local(id))
		__printed_string(device, rds_ib_trace_device, id)
		__rds_version(offered)
		__rds_version(agreed)
		__field(u32, cm_id)
		__field(u8, tos)
	),

	TP_fast_assign(
		__entry->peer_guid = be64_to_cpu(id->route.path_rec->dgid.global.interface_id);
		__entry->local_guid = be64_to_cpu(id->route.path_rec->sgid.global.interface_id);
		__assign_printed_string(peer, rds_ib_trace_addr, rdma_trace_peer(id));
		__assign_printed_string(local, rds_ib_trace_addr, rdma_trace_local(id));
		__assign_printed_string(device, rds_ib_trace_device, id);
		__assign_rds_version(offered, offered);
		__assign_rds_version(agreed, agreed);
		__entry->cm_id = rds_ib_trace_cm_id(id);
		__entry->tos = tos;
	),

	TP_printk("peer=%s offered=%s agreed=%s local=%s tos=%u device=%s cm_id=%u "
		"peer_guid=0x%016llx local_guid=0x%016llx",
		__get_str(peer), __entry->offered, __entry->agreed, __get_str(local),
		__entry->tos, __get_str(device), __entry->cm_id,
		__entry->peer_guid, __entry->local_guid)
);

TRACE_EVENT(rds_ib_negotiated,
	TP_PROTO(const struct rds_ib_connection *ic),

	TP_ARGS(ic),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		RDS_IB_SHAPE_FIELDS(ic)
		__rds_version(agreed)
		__field(u32, frag_size)
		__field(u8, role)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		RDS_IB_SHAPE_ASSIGN(ic);
		__assign_rds_version(agreed, ic->conn->c_version);
		__entry->frag_size = RDS_FRAG_SIZE;
		__entry->role = ic->i_active_side ? RDS_TRACE_ACTIVE : RDS_TRACE_PASSIVE;
	),

	RDS_IB_PRINTK("role=%s agreed=%s frag_size=%u " RDS_IB_SHAPE_FORMAT,
		rdma_show_label(__entry->role, RDS_TRACE_ROLES), __entry->agreed,
		__entry->frag_size, RDS_IB_SHAPE_ARGS)
);

DECLARE_EVENT_CLASS(rds_ib_event_class,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_event *event),

	TP_ARGS(ic, event),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		__field(unsigned int, event)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		__entry->event = event->event;
	),

	RDS_IB_PRINTK("event=%s", rdma_show_ib_event(__entry->event))
);

DEFINE_EVENT(rds_ib_event_class, rds_ib_qp_event,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_event *event),
	TP_ARGS(ic, event)
);

DEFINE_EVENT(rds_ib_event_class, rds_ib_cq_event,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_event *event),
	TP_ARGS(ic, event)
);

/*
 * Any failure but a flush.  A flush on one CQ often overtakes its cause on the
 * other, and is then what drops the connection; this fires all the same.
 */
TRACE_EVENT_CONDITION(rds_ib_wc_error,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_queue queue,
		 const struct ib_wc *wc),

	TP_ARGS(ic, queue, wc),

	TP_CONDITION(wc->status != IB_WC_SUCCESS && wc->status != IB_WC_WR_FLUSH_ERR),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
	),

	RDS_IB_PRINTK("queue=%s wc_status=%s vendor_err=0x%x",
		rdma_show_label(__entry->queue, RDS_IB_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err)
);

TRACE_EVENT(rds_ib_drain,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_drain_step step),

	TP_ARGS(ic, step),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		__field(unsigned int, step)
		__field(u32, signaled)
		__field(u32, recv_posted)
		__field(u32, mrs)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		__entry->step = step;
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
		__entry->mrs = atomic_read(&ic->i_fastreg_inuse_count);
	),

	RDS_IB_PRINTK("step=%s signaled=%u recv_posted=%u mrs=%u",
		rdma_show_label(__entry->step, RDS_IB_DRAIN_STEPS),
		__entry->signaled, __entry->recv_posted, __entry->mrs)
);

//+ rds-ib-trace-the-data-path
/*
 * The data path
 *
 * A Send that is not signalled stays in the ring until a later one completes,
 * so it is "signaled", not "ring_used", that says whether a completion is due.
 */

#define RDS_IB_OPS(EM) \
	EM(1, RDS_IB_OP_SEND,		"send") \
	EM(2, RDS_IB_OP_RDMA_READ,	"rdma-read") \
	EM(3, RDS_IB_OP_RDMA_WRITE,	"rdma-write") \
	EM(4, RDS_IB_OP_COMPARE_SWAP,	"compare-swap") \
	EM(5, RDS_IB_OP_FETCH_ADD,	"fetch-add")

#define RDS_IB_BLOCKS(EM) \
	EM(1, RDS_IB_BLOCK_RING_FULL,	"ring-full") \
	EM(2, RDS_IB_BLOCK_NO_CREDITS,	"no-credits") \
	EM(3, RDS_IB_BLOCK_DMA_MAP,	"dma-map")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_ib_op, RDS_IB_OPS);
RDMA_TRACE_ENUM(rds_ib_block, RDS_IB_BLOCKS);

#define rds_ib_rdma_op(op)	((op)->op_write ? RDS_IB_OP_RDMA_WRITE : RDS_IB_OP_RDMA_READ)
#define rds_ib_atomic_op(op) \
	((op)->op_type == RDS_ATOMIC_TYPE_CSWP ? RDS_IB_OP_COMPARE_SWAP : RDS_IB_OP_FETCH_ADD)
#endif

/* These fire in the interrupt of the CQ, if the device has one. */
DECLARE_EVENT_CLASS_RDS_DATA(rds_ib_cq_class,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),

	TP_ARGS(ic, cq, vector),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, cq)
		__field(u32, vector)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->cq = cq->res.id;
		__entry->vector = vector;
	),

	TP_printk("conn=%llu cq=%u vector=%u", __entry->conn, __entry->cq, __entry->vector)
);

DEFINE_EVENT_RDS_DATA(rds_ib_cq_class, rds_ib_send_callback,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),
	TP_ARGS(ic, cq, vector)
);

DEFINE_EVENT_RDS_DATA(rds_ib_cq_class, rds_ib_recv_callback,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),
	TP_ARGS(ic, cq, vector)
);

/* Before the post, or the completion could come first.  @last ends the chain. */
TRACE_EVENT_RDS_DATA(rds_ib_post_send,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
		 const struct rds_ib_send_work *last, u64 remote_addr),

	TP_ARGS(ic, op, len, last, remote_addr),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, remote_addr)
		__field(u32, wr_id)
		__field(u32, len)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->remote_addr = remote_addr;
		__entry->wr_id = last - ic->i_sends;
		__entry->len = len;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s wr_id=%u len=%u ring_used=%u signaled=%u remote_addr=0x%llx",
		__entry->conn, rdma_show_label(__entry->op, RDS_IB_OPS), __entry->wr_id,
		__entry->len, __entry->ring_used, __entry->signaled, __entry->remote_addr)
);

TRACE_EVENT_RDS_DATA(rds_ib_post_failed,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, int error),

	TP_ARGS(ic, op, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, error)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->error = error;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s error=%d ring_used=%u signaled=%u",
		__entry->conn, rdma_show_label(__entry->op, RDS_IB_OPS), __entry->error,
		__entry->ring_used, __entry->signaled)
);

/* One completion frees @wrs entries of the ring. */
TRACE_EVENT_RDS_DATA(rds_ib_send_done,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_wc *wc, u32 wrs),

	TP_ARGS(ic, wc, wrs),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, wrs)
		__field(u32, ring_used)
		__field(u32, signaled)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->wr_id = wc->wr_id;
		__entry->status = wc->status;
		__entry->wrs = wrs;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
	),

	TP_printk("conn=%llu wr_id=%u status=%s wrs=%u ring_used=%u signaled=%u",
		__entry->conn, __entry->wr_id, rdma_show_wc_status(__entry->status),
		__entry->wrs, __entry->ring_used, __entry->signaled)
);

TRACE_EVENT_RDS_DATA(rds_ib_rdma_done,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
		 u32 key, u64 remote_addr, int status),

	TP_ARGS(ic, op, len, key, remote_addr, status),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, remote_addr)
		__field(u32, len)
		__field(u32, key)
		__field(unsigned int, status)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->len = len;
		__entry->key = key;
		__entry->remote_addr = remote_addr;
		__entry->status = status;
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s len=%u key=0x%08x status=%s remote_addr=0x%llx",
		__entry->conn, rdma_show_label(__entry->op, RDS_IB_OPS), __entry->len,
		__entry->key, rdma_show_wc_status(__entry->status), __entry->remote_addr)
);

TRACE_EVENT_RDS_DATA(rds_ib_send_blocked,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_block reason),

	TP_ARGS(ic, reason),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u32, credits)
		__field(u8, reason)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->credits = IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits));
		__entry->reason = reason;
	),

	TP_printk("conn=%llu reason=%s ring_used=%u signaled=%u credits=%u",
		__entry->conn, rdma_show_label(__entry->reason, RDS_IB_BLOCKS),
		__entry->ring_used, __entry->signaled, __entry->credits)
);

TRACE_EVENT_RDS_DATA(rds_ib_credits,
	TP_PROTO(const struct rds_ib_connection *ic, u32 added),

	TP_ARGS(ic, added),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, added)
		__field(u32, credits)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->added = added;
		__entry->credits = IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits));
	),

	TP_printk("conn=%llu added=%u credits=%u",
		__entry->conn, __entry->added, __entry->credits)
);

TRACE_EVENT_RDS_DATA(rds_ib_post_ack,
	TP_PROTO(const struct rds_ib_connection *ic, u64 ack, u32 granted),

	TP_ARGS(ic, ack, granted),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, ack)
		__field(u32, granted)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->ack = ack;
		__entry->granted = granted;
	),

	TP_printk("conn=%llu ack=%llu granted=%u",
		__entry->conn, __entry->ack, __entry->granted)
);

TRACE_EVENT_RDS_DATA(rds_ib_post_recvs,
	TP_PROTO(const struct rds_ib_connection *ic, u32 added, int error),

	TP_ARGS(ic, added, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, added)
		__field(u32, recv_posted)
		__field(int, error)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->added = added;
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
		__entry->error = error;
	),

	TP_printk("conn=%llu added=%u recv_posted=%u error=%d",
		__entry->conn, __entry->added, __entry->recv_posted, __entry->error)
);

TRACE_EVENT_RDS_DATA(rds_ib_recv_done,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_wc *wc),

	TP_ARGS(ic, wc),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(unsigned int, status)
		__field(u32, len)
		__field(u32, recv_posted)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->status = wc->status;
		__entry->len = wc->status == IB_WC_SUCCESS ? wc->byte_len : 0;
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
	),

	TP_printk("conn=%llu status=%s len=%u recv_posted=%u",
		__entry->conn, rdma_show_wc_status(__entry->status), __entry->len,
		__entry->recv_posted)
);

//-
#endif /* _RDS_IB_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../../net/rds
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ib_trace
#include <trace/define_trace.h>
