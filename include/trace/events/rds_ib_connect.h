/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Connections of RDS over InfiniBand and RoCE.  Include net/rds/ib.h first.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_rdma

#if !defined(_TRACE_RDS_IB_CONNECT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_IB_CONNECT_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rds.h>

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
	__dynamic_array(char, device, rds_ib_trace_device_room(id)) \
	__field(u32, qpn) \
	__field(u32, cm_id)

#define RDS_IB_ASSIGN(ic, id) \
	do { \
		BUILD_BUG_ON(offsetof(typeof(*__entry), cm_id) != \
			     offsetof(struct rds_ib_record, cm_id)); \
		rds_ib_trace_conn((void *)__entry, ic, id); \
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

#ifndef _TRACE_RDS_IB_CONNECT_ONCE
#define _TRACE_RDS_IB_CONNECT_ONCE

enum rds_refusal;

RDS_TRACE_ENUM(rds_ib_queue, RDS_IB_QUEUES);
RDS_TRACE_ENUM(rds_ib_drain_step, RDS_IB_DRAIN_STEPS);

/* The start of a record with RDS_IB_FIELDS. */
struct rds_ib_record {
	struct rds_path_record	path;
	u32			device;
	u32			qpn;
	u32			cm_id;
};

unsigned int rds_ib_trace_device_room(const struct rdma_cm_id *id);
void rds_ib_trace_conn(struct rds_ib_record *record, const struct rds_ib_connection *ic,
		       const struct rdma_cm_id *id);
void rds_ib_trace_request(const struct rdma_cm_id *id, const struct rdma_cm_event *event,
			  bool isv6, u32 agreed);
void rds_ib_trace_refusal(const struct rdma_cm_id *id, const struct rds_connection *conn,
			  enum rds_refusal refusal, int error);

/* A message is waiting, and the last credit is kept for a credit update. */
static inline bool rds_ib_trace_starved(const struct rds_ib_connection *ic)
{
	return ic->i_flowctl && READ_ONCE(ic->conn->c_path->cp_xmit_rm) &&
	       IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits)) <= 1;
}

#endif /* _TRACE_RDS_IB_CONNECT_ONCE */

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
		rds_show_label(__entry->node_type, RDS_IB_NODE_TYPES), __entry->error)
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
		__sockaddr_string(peer, rdma_trace_peer(id))
		__sockaddr_string(local, rdma_trace_local(id))
		__string(device, rdma_trace_device(id))
		__rds_version(offered)
		__rds_version(agreed)
		__field(u32, cm_id)
		__field(u8, tos)
	),

	TP_fast_assign(
		__entry->peer_guid = be64_to_cpu(id->route.path_rec->dgid.global.interface_id);
		__entry->local_guid = be64_to_cpu(id->route.path_rec->sgid.global.interface_id);
		__assign_sockaddr_string(peer, rdma_trace_peer(id));
		__assign_sockaddr_string(local, rdma_trace_local(id));
		__assign_str(device);
		__assign_rds_version(offered, offered);
		__assign_rds_version(agreed, agreed);
		__entry->cm_id = rdma_trace_cm_id(id);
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
		rds_show_label(__entry->role, RDS_TRACE_ROLES), __entry->agreed,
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
		rds_show_label(__entry->queue, RDS_IB_QUEUES),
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
		rds_show_label(__entry->step, RDS_IB_DRAIN_STEPS),
		__entry->signaled, __entry->recv_posted, __entry->mrs)
);

#endif /* _TRACE_RDS_IB_CONNECT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_ib_connect
#include <trace/define_trace.h>
