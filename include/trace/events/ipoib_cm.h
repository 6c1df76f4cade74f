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
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/ipoib_cm.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_reject.h>

#define IPOIB_CM_STAGES(EM) \
	EM(1, IPOIB_STAGE_RESOURCES,	"resources") \
	EM(2, IPOIB_STAGE_HANDSHAKE,	"handshake")

#define IPOIB_CM_ID_STATES(EM) \
	EM(0, IB_CM_IDLE,		"idle") \
	EM(2, IB_CM_REQ_SENT,		"req-sent") \
	EM(3, IB_CM_REQ_RCVD,		"req-rcvd") \
	EM(4, IB_CM_MRA_REQ_SENT,	"mra-req-sent") \
	EM(5, IB_CM_MRA_REQ_RCVD,	"mra-req-rcvd") \
	EM(6, IB_CM_REP_SENT,		"rep-sent") \
	EM(7, IB_CM_REP_RCVD,		"rep-rcvd") \
	EM(8, IB_CM_MRA_REP_SENT,	"mra-rep-sent") \
	EM(9, IB_CM_MRA_REP_RCVD,	"mra-rep-rcvd") \
	EM(10, IB_CM_ESTABLISHED,	"established") \
	EM(11, IB_CM_DREQ_SENT,		"dreq-sent") \
	EM(12, IB_CM_DREQ_RCVD,		"dreq-rcvd") \
	EM(13, IB_CM_TIMEWAIT,		"timewait")

#define IPOIB_CM_TEARDOWNS(EM) \
	/* The connect failed on this host, at this step */ \
	EM(1, IPOIB_DOWN_NO_PATH,		"no-path") \
	EM(2, IPOIB_DOWN_RING,			"ring") \
	EM(3, IPOIB_DOWN_QP,			"qp") \
	EM(4, IPOIB_DOWN_CM_ID,			"cm-id") \
	EM(5, IPOIB_DOWN_MODIFY_QP,		"modify-qp") \
	EM(6, IPOIB_DOWN_RECEIVES,		"receives") \
	EM(7, IPOIB_DOWN_SEND_REQ,		"send-req") \
	EM(8, IPOIB_DOWN_SEND_REP,		"send-rep") \
	EM(9, IPOIB_DOWN_ACCEPT_REP,		"accept-rep") \
	/* The peer sent a REJ, or never answered the REQ */ \
	EM(10, IPOIB_DOWN_REJECTED,		"rejected") \
	EM(11, IPOIB_DOWN_UNANSWERED,		"unanswered") \
	/* The peer sent a DREQ */ \
	EM(12, IPOIB_DOWN_PEER,			"peer") \
	EM(13, IPOIB_DOWN_TIMEWAIT,		"timewait") \
	/* The QP went to the error state by itself */ \
	EM(14, IPOIB_DOWN_QP_ERROR,		"qp-error") \
	/* See ipoib_cm_wc_error */ \
	EM(15, IPOIB_DOWN_COMPLETION_ERROR,	"completion-error") \
	/* The neighbour expired or was flushed */ \
	EM(16, IPOIB_DOWN_NEIGHBOUR,		"neighbour") \
	/* Nothing was received for IPOIB_CM_RX_TIMEOUT */ \
	EM(17, IPOIB_DOWN_STALE,		"stale") \
	/* The interface is closing */ \
	EM(18, IPOIB_DOWN_LINK_DOWN,		"link-down")

/* How the QP of the passive side comes to be freed. */
#define IPOIB_CM_RX_STEPS(EM) \
	EM(1, IPOIB_RX_LIVE,	"live") \
	/* The QP was put into the error state */ \
	EM(2, IPOIB_RX_ERROR,	"error") \
	/* It has used its last Receive */ \
	EM(3, IPOIB_RX_FLUSH,	"flush") \
	/* A Send was posted, to learn when its completions are over */ \
	EM(4, IPOIB_RX_DRAIN,	"drain")

#ifndef _TRACE_IPOIB_CM_ONCE
#define _TRACE_IPOIB_CM_ONCE

RDMA_TRACE_ENUM(ipoib_cm_stage, IPOIB_CM_STAGES);
RDMA_TRACE_ENUM(ipoib_cm_teardown, IPOIB_CM_TEARDOWNS);
RDMA_TRACE_ENUM(ipoib_cm_rx_step, IPOIB_CM_RX_STEPS);

void ipoib_cm_ident_init(struct ipoib_cm_ident *ident, struct ipoib_dev_priv *priv,
			 const void *peer, bool active);
void ipoib_cm_blame(struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason, int error);
void ipoib_cm_trace_wc_error(struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
			     const struct ib_wc *wc);
void ipoib_cm_trace_too_long(struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu);
void ipoib_cm_tx_event_handler(struct ib_event *event, void *context);

#endif /* _TRACE_IPOIB_CM_ONCE */

RDMA_TRACE_CHECK(IPOIB_CM_ID_STATES)
RDMA_TRACE_EXPORT_REJECTS

/* The service id of a request is made of the passive side's datagram QP. */
TRACE_EVENT(ipoib_cm_stage,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_stage stage),

	TP_ARGS(ident, stage),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, stage)
		__field(u32, service_qpn)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->stage = stage;
		__entry->service_qpn = ident->service_qpn;
	),

	IPOIB_CM_PRINTK("stage=%s service_qpn=%u",
		rdma_show_label(__entry->stage, IPOIB_CM_STAGES), __entry->service_qpn)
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

TRACE_EVENT(ipoib_cm_wc_error,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc, u32 count),

	TP_ARGS(ident, queue, wc, count),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
		__field(u32, count)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
		__entry->count = count;
	),

	IPOIB_CM_PRINTK("queue=%s wc_status=%s vendor_err=0x%x count=%u",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err, __entry->count)
);

TRACE_EVENT(ipoib_cm_too_long,
	TP_PROTO(const struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu, u32 count),

	TP_ARGS(ident, len, peer_mtu, count),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, len)
		__field(u32, count)
		__field(u32, peer_mtu)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->len = len;
		__entry->count = count;
		__entry->peer_mtu = peer_mtu;
	),

	IPOIB_CM_PRINTK("len=%u peer_mtu=%u count=%u",
		__entry->len, __entry->peer_mtu, __entry->count)
);

#endif /* _TRACE_IPOIB_CM_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_cm
#include <trace/define_trace.h>
