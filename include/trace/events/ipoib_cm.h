/* SPDX-License-Identifier: GPL-2.0 */
/*
 * IPoIB's connected mode.  A connection carries packets one way only: from the
 * active side, which made it, to the passive side.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_CM_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_CM_H

#include <linux/tracepoint.h>
#include <trace/misc/ipoib.h>
#include <trace/misc/rdma.h>

#define IPOIB_CM_ROLES(EM) \
	EM(IPOIB_ROLE_ACTIVE,			"active") \
	EM(IPOIB_ROLE_PASSIVE,			"passive")

#define IPOIB_CM_STAGES(EM) \
	EM(IPOIB_STAGE_RESOURCES,		"resources") \
	EM(IPOIB_STAGE_HANDSHAKE,		"handshake")

#define IPOIB_CM_ID_STATES(EM) \
	EM(IB_CM_IDLE,				"idle") \
	EM(IB_CM_REQ_SENT,			"req-sent") \
	EM(IB_CM_REQ_RCVD,			"req-rcvd") \
	EM(IB_CM_MRA_REQ_SENT,			"mra-req-sent") \
	EM(IB_CM_MRA_REQ_RCVD,			"mra-req-rcvd") \
	EM(IB_CM_REP_SENT,			"rep-sent") \
	EM(IB_CM_REP_RCVD,			"rep-rcvd") \
	EM(IB_CM_MRA_REP_SENT,			"mra-rep-sent") \
	EM(IB_CM_MRA_REP_RCVD,			"mra-rep-rcvd") \
	EM(IB_CM_ESTABLISHED,			"established") \
	EM(IB_CM_DREQ_SENT,			"dreq-sent") \
	EM(IB_CM_DREQ_RCVD,			"dreq-rcvd") \
	EM(IB_CM_TIMEWAIT,			"timewait")

#define IPOIB_CM_TEARDOWNS(EM) \
	/* The connect failed on this host, at this step */ \
	EM(IPOIB_DOWN_NO_PATH,			"no-path") \
	EM(IPOIB_DOWN_RING,			"ring") \
	EM(IPOIB_DOWN_QP,			"qp") \
	EM(IPOIB_DOWN_CM_ID,			"cm-id") \
	EM(IPOIB_DOWN_MODIFY_QP,		"modify-qp") \
	EM(IPOIB_DOWN_RECEIVES,			"receives") \
	EM(IPOIB_DOWN_SEND_REQ,			"send-req") \
	EM(IPOIB_DOWN_SEND_REP,			"send-rep") \
	EM(IPOIB_DOWN_ACCEPT_REP,		"accept-rep") \
	/* The peer sent a REJ, or never answered the REQ */ \
	EM(IPOIB_DOWN_REJECTED,			"rejected") \
	EM(IPOIB_DOWN_UNANSWERED,		"unanswered") \
	/* The peer sent a DREQ */ \
	EM(IPOIB_DOWN_PEER,			"peer") \
	EM(IPOIB_DOWN_TIMEWAIT,			"timewait") \
	/* The QP went to the error state by itself */ \
	EM(IPOIB_DOWN_QP_ERROR,			"qp-error") \
	/* See ipoib_cm_wc_error */ \
	EM(IPOIB_DOWN_COMPLETION_ERROR,		"completion-error") \
	/* The neighbour expired or was flushed */ \
	EM(IPOIB_DOWN_NEIGHBOUR,		"neighbour") \
	/* Nothing was received for IPOIB_CM_RX_TIMEOUT */ \
	EM(IPOIB_DOWN_STALE,			"stale") \
	/* The interface is closing */ \
	EM(IPOIB_DOWN_LINK_DOWN,		"link-down")

/* How the QP of the passive side comes to be freed. */
#define IPOIB_CM_RX_STEPS(EM) \
	EM(IPOIB_RX_LIVE,			"live") \
	/* The QP was put into the error state */ \
	EM(IPOIB_RX_ERROR,			"error") \
	/* It has used its last Receive */ \
	EM(IPOIB_RX_FLUSH,			"flush") \
	/* A Send was posted, to learn when its completions are over */ \
	EM(IPOIB_RX_DRAIN,			"drain")

#define IPOIB_CM_FIELDS(ident) \
	IPOIB_PORT_FIELDS((ident)->priv) \
	__gid_string(peer, (ident)->peer.raw) \
	__field(u64, link) \
	__field(u32, peer_qpn) \
	__field(u32, local_id) \
	__field(u8, role)

#define IPOIB_CM_ASSIGN(ident) \
	do { \
		IPOIB_PORT_ASSIGN((ident)->priv); \
		__assign_gid_string(peer, (ident)->peer.raw); \
		__entry->link = (ident)->priv->conn_id; \
		__entry->conn = (ident)->conn; \
		__entry->qpn = (ident)->qpn; \
		__entry->peer_qpn = (ident)->peer_qpn; \
		__entry->local_id = (ident)->local_id; \
		__entry->role = (ident)->active ? IPOIB_ROLE_ACTIVE : IPOIB_ROLE_PASSIVE; \
	} while (0)

#define IPOIB_CM_PRINTK(format, args...) \
	IPOIB_PRINTK("peer=%s role=%s " format " link=%llu local_id=%u peer_qpn=%u", \
		     __get_str(peer), rdma_show_label(__entry->role, IPOIB_CM_ROLES), args, \
		     __entry->link, __entry->local_id, __entry->peer_qpn)

#ifndef _TRACE_IPOIB_CM_ONCE
#define _TRACE_IPOIB_CM_ONCE

RDMA_TRACE_ENUM(ipoib_cm_role, IPOIB_CM_ROLES);
RDMA_TRACE_ENUM(ipoib_cm_stage, IPOIB_CM_STAGES);
RDMA_TRACE_ENUM(ipoib_cm_teardown, IPOIB_CM_TEARDOWNS);
RDMA_TRACE_ENUM(ipoib_cm_rx_step, IPOIB_CM_RX_STEPS);

void ipoib_cm_ident_init(struct ipoib_cm_ident *ident, struct ipoib_dev_priv *priv,
			 const void *peer, bool active);
void ipoib_cm_blame(struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason, int error);
void ipoib_cm_tx_event_handler(struct ib_event *event, void *context);

#ifdef CONFIG_INFINIBAND_IPOIB_CM
void ipoib_cm_trace_state(struct ipoib_dev_priv *priv);
#else
static inline void ipoib_cm_trace_state(struct ipoib_dev_priv *priv) { }
#endif

#endif /* _TRACE_IPOIB_CM_ONCE */

RDMA_TRACE_EXPORT(IPOIB_CM_ROLES)
RDMA_TRACE_EXPORT(IPOIB_CM_STAGES)
RDMA_TRACE_EXPORT(IPOIB_CM_ID_STATES)
RDMA_TRACE_EXPORT(IPOIB_CM_TEARDOWNS)
RDMA_TRACE_EXPORT(IPOIB_CM_RX_STEPS)
RDMA_TRACE_EXPORT(IPOIB_TRACE_QUEUES)
RDMA_TRACE_EXPORT(RDMA_TRACE_REJECTS)

TRACE_EVENT(ipoib_cm_stage,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_stage stage),

	TP_ARGS(ident, stage),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, stage)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->stage = stage;
	),

	IPOIB_CM_PRINTK("stage=%s", rdma_show_label(__entry->stage, IPOIB_CM_STAGES))
);

TRACE_EVENT(ipoib_cm_event,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ib_cm_id *id,
		 const struct ib_cm_event *event),

	TP_ARGS(ident, id, event),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, event)
		__field(u8, cm_state)
		__field(unsigned int, reject)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->event = event->event;
		__entry->cm_state = id->state;
		__entry->reject = event->event == IB_CM_REJ_RECEIVED ?
				  event->param.rej_rcvd.reason : 0;
	),

	IPOIB_CM_PRINTK("event=%s cm_state=%s reject=%s",
		rdma_show_ib_cm_event(__entry->event),
		rdma_show_label(__entry->cm_state, IPOIB_CM_ID_STATES),
		rdma_show_label(__entry->reject, RDMA_TRACE_REJECTS))
);

/* The QP is ready.  The passive side does not wait for the RTU. */
TRACE_EVENT(ipoib_cm_established,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ipoib_cm_data *offer),

	TP_ARGS(ident, offer),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, peer_mtu)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->peer_mtu = be32_to_cpu(offer->mtu) - IPOIB_ENCAP_LEN;
	),

	IPOIB_CM_PRINTK("peer_mtu=%u", __entry->peer_mtu)
);

TRACE_EVENT(ipoib_cm_teardown,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason,
		 int error),

	TP_ARGS(ident, reason, error),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, reason)
		__field(int, error)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->reason = reason;
		__entry->error = error;
	),

	IPOIB_CM_PRINTK("reason=%s error=%d",
		rdma_show_label(__entry->reason, IPOIB_CM_TEARDOWNS), __entry->error)
);

TRACE_EVENT(ipoib_cm_rx_step,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_rx_step step),

	TP_ARGS(ident, step),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, step)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->step = step;
	),

	IPOIB_CM_PRINTK("step=%s", rdma_show_label(__entry->step, IPOIB_CM_RX_STEPS))
);

/* @abandoned Sends never completed. */
TRACE_EVENT(ipoib_cm_free,
	TP_PROTO(const struct ipoib_cm_ident *ident, u32 abandoned),

	TP_ARGS(ident, abandoned),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, abandoned)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->abandoned = abandoned;
	),

	IPOIB_CM_PRINTK("abandoned=%u", __entry->abandoned)
);

TRACE_EVENT(ipoib_cm_qp_event,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ib_event *event),

	TP_ARGS(ident, event),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, event)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->event = event->event;
	),

	IPOIB_CM_PRINTK("event=%s", rdma_show_ib_event(__entry->event))
);

/*
 * A flush counts too if nothing is tearing the connection down.  IPoIB goes on
 * using such a QP, and every packet that it is given vanishes.
 */
TRACE_EVENT_CONDITION(ipoib_cm_wc_error,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc),

	TP_ARGS(ident, queue, wc),

	TP_CONDITION(wc->status != IB_WC_SUCCESS &&
		     (wc->status != IB_WC_WR_FLUSH_ERR || !atomic_read(&ident->blamed))),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
	),

	IPOIB_CM_PRINTK("queue=%s wc_status=%s vendor_err=0x%x",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err)
);

TRACE_EVENT(ipoib_cm_too_long,
	TP_PROTO(const struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu),

	TP_ARGS(ident, len, peer_mtu),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, len)
		__field(u32, peer_mtu)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->len = len;
		__entry->peer_mtu = peer_mtu;
	),

	IPOIB_CM_PRINTK("len=%u peer_mtu=%u", __entry->len, __entry->peer_mtu)
);

TRACE_EVENT(ipoib_cm_state,
	TP_PROTO(const struct ipoib_cm_ident *ident, bool ready, u32 posted, u32 tail),

	TP_ARGS(ident, ready, posted, tail),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, ready)
		__field(u32, outstanding)
		__field(u32, completed)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->ready = ready;
		__entry->outstanding = ipoib_trace_outstanding(posted, tail);
		__entry->completed = tail;
	),

	IPOIB_CM_PRINTK("ready=%u outstanding=%u completed=%u",
		__entry->ready, __entry->outstanding, __entry->completed)
);

#endif /* _TRACE_IPOIB_CM_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_cm
#include <trace/define_trace.h>
