/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An IPoIB interface: its port, its MTU and its datagram QP.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_LINK_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_LINK_H

#include <linux/tracepoint.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/ipoib.h>
#include <trace/misc/rdma.h>

#define IPOIB_LINK_CHANGES(EM) \
	EM(1, IPOIB_LINK_CREATED,	"created") \
	/* The administrator set it up; a child does not work while its parent is down */ \
	EM(2, IPOIB_LINK_OPENED,	"opened") \
	EM(3, IPOIB_LINK_PARENT_DOWN,	"parent-down") \
	/* It has its P_Key, and begins to join groups */ \
	EM(4, IPOIB_LINK_STARTED,	"started") \
	EM(5, IPOIB_LINK_CARRIER_ON,	"carrier-on") \
	/* Closed or flushed: the carrier, the groups and the paths go */ \
	EM(6, IPOIB_LINK_STOPPED,	"stopped") \
	EM(7, IPOIB_LINK_CLOSED,	"closed") \
	EM(8, IPOIB_LINK_DESTROYED,	"destroyed")

/* What keeps an interface that is up from getting its carrier. */
#define IPOIB_LINK_BLOCKS(EM) \
	EM(1, IPOIB_BLOCK_PKEY,		"pkey") \
	EM(2, IPOIB_BLOCK_PORT,		"port") \
	/* The port lacks the GID that the interface was given */ \
	EM(3, IPOIB_BLOCK_ADDRESS,	"address") \
	/* The QP could not be started, or its Receives posted */ \
	EM(4, IPOIB_BLOCK_OPEN,		"open")

#define IPOIB_FLUSH_LEVELS(EM) \
	EM(0, IPOIB_FLUSH_LIGHT,	"light") \
	EM(1, IPOIB_FLUSH_NORMAL,	"normal") \
	EM(2, IPOIB_FLUSH_HEAVY,	"heavy")

#define IPOIB_FLUSH_OUTCOMES(EM) \
	EM(1, IPOIB_FLUSH_BEGUN,	"begun") \
	/* Skipped, for this reason */ \
	EM(2, IPOIB_FLUSH_NOT_OPEN,	"not-open") \
	EM(3, IPOIB_FLUSH_NOT_UP,	"not-up") \
	EM(4, IPOIB_FLUSH_SAME_PKEY,	"same-pkey")

/* The limit that the MTU of the interface has met. */
#define IPOIB_MTU_LIMITS(EM) \
	EM(1, IPOIB_MTU_ADMIN,			"admin") \
	EM(2, IPOIB_MTU_GROUP,			"group") \
	EM(3, IPOIB_MTU_PORT,			"port") \
	EM(4, IPOIB_MTU_RECEIVE_BUFFER,		"receive-buffer")

#ifndef _TRACE_IPOIB_LINK_ONCE
#define _TRACE_IPOIB_LINK_ONCE

RDMA_TRACE_ENUM(ipoib_link_change, IPOIB_LINK_CHANGES);
RDMA_TRACE_ENUM(ipoib_link_block, IPOIB_LINK_BLOCKS);
RDMA_TRACE_ENUM(ipoib_flush_outcome, IPOIB_FLUSH_OUTCOMES);
RDMA_TRACE_ENUM(ipoib_mtu_limit, IPOIB_MTU_LIMITS);

void ipoib_trace_blocked(const struct ipoib_dev_priv *priv, enum ipoib_link_block block,
			 int error);
void ipoib_trace_port_event(const struct ipoib_dev_priv *priv, const struct ib_event *event);
void ipoib_trace_asked_mtu(const struct ipoib_dev_priv *priv, u32 asked);
void ipoib_trace_too_long(struct ipoib_dev_priv *priv, u32 len, u32 dqpn);
void ipoib_trace_wc_error(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc);
void ipoib_qp_event_handler(struct ib_event *event, void *context);

static inline unsigned int ipoib_trace_mtu_limit(const struct ipoib_dev_priv *priv)
{
	unsigned int mtu = READ_ONCE(priv->dev->mtu);

	if (ipoib_cm_admin_enabled(priv->dev))
		return mtu < ipoib_cm_max_mtu(priv->dev) ? IPOIB_MTU_ADMIN :
							   IPOIB_MTU_RECEIVE_BUFFER;
	if (mtu < priv->mcast_mtu)
		return IPOIB_MTU_ADMIN;
	return priv->mcast_mtu < IPOIB_UD_MTU(priv->max_ib_mtu) ? IPOIB_MTU_GROUP : IPOIB_MTU_PORT;
}

#endif /* _TRACE_IPOIB_LINK_ONCE */

RDMA_TRACE_CHECK(IPOIB_FLUSH_LEVELS)

/* If it is offloaded, the adapter's driver has the datagram QP and its CQs. */
TRACE_EVENT(ipoib_link_change,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_link_change change),

	TP_ARGS(priv, change),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u64, parent)
		__field(u8, change)
		__field(u8, offloaded)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->parent = priv->parent ? ipoib_priv(priv->parent)->conn_id : 0;
		__entry->change = change;
		__entry->offloaded = priv->offloaded;
	),

	IPOIB_PRINTK("change=%s parent=%llu offloaded=%u",
		rdma_show_label(__entry->change, IPOIB_LINK_CHANGES),
		__entry->parent, __entry->offloaded)
);

/* @error is that of ib_query_port(), if the port could not be queried. */
TRACE_EVENT(ipoib_link_blocked,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_link_block block, int error,
		 enum ib_port_state port_state, bool has_pkey),

	TP_ARGS(priv, block, error, port_state, has_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(int, error)
		__field(u8, block)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->error = error;
		__entry->block = block;
		__entry->port_state = port_state;
		__entry->has_pkey = has_pkey;
	),

	IPOIB_PRINTK("block=%s port_state=%s has_pkey=%u error=%d",
		rdma_show_label(__entry->block, IPOIB_LINK_BLOCKS),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey,
		__entry->error)
);

DECLARE_EVENT_CLASS(ipoib_async_class,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),

	TP_ARGS(priv, event, port_state, has_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, event)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->event = event->event;
		__entry->port_state = port_state;
		__entry->has_pkey = has_pkey;
	),

	IPOIB_PRINTK("event=%s port_state=%s has_pkey=%u", rdma_show_ib_event(__entry->event),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey)
);

DEFINE_EVENT(ipoib_async_class, ipoib_port_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),
	TP_ARGS(priv, event, port_state, has_pkey)
);

DEFINE_EVENT(ipoib_async_class, ipoib_qp_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),
	TP_ARGS(priv, event, port_state, has_pkey)
);

TRACE_EVENT(ipoib_flush,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_flush_level level,
		 enum ipoib_flush_outcome outcome),

	TP_ARGS(priv, level, outcome),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u8, level)
		__field(u8, outcome)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->level = level;
		__entry->outcome = outcome;
	),

	IPOIB_PRINTK("level=%s outcome=%s",
		rdma_show_label(__entry->level, IPOIB_FLUSH_LEVELS),
		rdma_show_label(__entry->outcome, IPOIB_FLUSH_OUTCOMES))
);

TRACE_EVENT(ipoib_pkey_change,
	TP_PROTO(const struct ipoib_dev_priv *priv, u16 old_pkey),

	TP_ARGS(priv, old_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u16, old_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->old_pkey = old_pkey;
	),

	IPOIB_PRINTK("old_pkey=0x%04x", __entry->old_pkey)
);

TRACE_EVENT(ipoib_mtu,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, mtu)
		__field(u32, admin_mtu)
		__field(u32, group_mtu)
		__field(u32, port_mtu)
		__field(u32, connected_mtu)
		__field(u8, mode)
		__field(u8, limit)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->mtu = READ_ONCE(priv->dev->mtu);
		__entry->admin_mtu = priv->admin_mtu;
		__entry->group_mtu = priv->mcast_mtu;
		__entry->port_mtu = IPOIB_UD_MTU(priv->max_ib_mtu);
		__entry->connected_mtu = ipoib_cm_max_mtu(priv->dev);
		__entry->mode = ipoib_trace_mode(priv);
		__entry->limit = ipoib_trace_mtu_limit(priv);
	),

	IPOIB_PRINTK("mode=%s mtu=%u limit=%s admin_mtu=%u group_mtu=%u port_mtu=%u "
		"connected_mtu=%u",
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->mtu,
		rdma_show_label(__entry->limit, IPOIB_MTU_LIMITS), __entry->admin_mtu,
		__entry->group_mtu, __entry->port_mtu, __entry->connected_mtu)
);

/* An MTU was asked for, and @limit allows no more than @most. */
TRACE_EVENT(ipoib_mtu_limited,
	TP_PROTO(const struct ipoib_dev_priv *priv, u32 asked, u32 most,
		 enum ipoib_mtu_limit limit),

	TP_ARGS(priv, asked, most, limit),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, asked)
		__field(u32, most)
		__field(u8, limit)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->asked = asked;
		__entry->most = most;
		__entry->limit = limit;
	),

	IPOIB_PRINTK("asked=%u most=%u limit=%s", __entry->asked, __entry->most,
		rdma_show_label(__entry->limit, IPOIB_MTU_LIMITS))
);

/* Every datagram is held to the broadcast group's MTU.  @len is the IP packet's. */
TRACE_EVENT(ipoib_too_long,
	TP_PROTO(const struct ipoib_dev_priv *priv, u32 len, bool multicast, u32 count),

	TP_ARGS(priv, len, multicast, count),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, len)
		__field(u32, group_mtu)
		__field(u32, mtu)
		__field(u32, count)
		__field(u8, multicast)
		__field(u8, mode)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->len = len;
		__entry->group_mtu = priv->mcast_mtu;
		__entry->mtu = READ_ONCE(priv->dev->mtu);
		__entry->multicast = multicast;
		__entry->count = count;
		__entry->mode = ipoib_trace_mode(priv);
	),

	IPOIB_PRINTK("len=%u group_mtu=%u multicast=%u mode=%s mtu=%u count=%u",
		__entry->len, __entry->group_mtu, __entry->multicast,
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->mtu, __entry->count)
);

TRACE_EVENT(ipoib_wc_error,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc, u32 count),

	TP_ARGS(priv, queue, wc, count),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
		__field(u32, count)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
		__entry->count = count;
	),

	IPOIB_PRINTK("queue=%s wc_status=%s vendor_err=0x%x count=%u",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err, __entry->count)
);

/* The watchdog fired.  The datagram QP and all connections share one ring. */
TRACE_EVENT(ipoib_tx_timeout,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, in_ring)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->in_ring = ipoib_trace_outstanding(priv->global_tx_head,
							   priv->global_tx_tail);
	),

	IPOIB_PRINTK("in_ring=%u", __entry->in_ring)
);

#endif /* _TRACE_IPOIB_LINK_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_link
#include <trace/define_trace.h>
