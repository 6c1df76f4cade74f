/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An IPoIB interface: its port, its MTU and its datagram QP.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_LINK_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_LINK_H

#include <linux/tracepoint.h>
#include <trace/misc/ipoib.h>
#include <trace/misc/rdma.h>

#define IPOIB_LINK_CHANGES(EM) \
	EM(IPOIB_LINK_CREATED,			"created") \
	/* The administrator set it up; a child does not work while its parent is down */ \
	EM(IPOIB_LINK_OPENED,			"opened") \
	EM(IPOIB_LINK_PARENT_DOWN,		"parent-down") \
	/* It has its P_Key, and begins to join groups */ \
	EM(IPOIB_LINK_STARTED,			"started") \
	EM(IPOIB_LINK_CARRIER_ON,		"carrier-on") \
	/* Closed or flushed: the carrier, the groups and the paths go */ \
	EM(IPOIB_LINK_STOPPED,			"stopped") \
	EM(IPOIB_LINK_CLOSED,			"closed") \
	EM(IPOIB_LINK_DESTROYED,		"destroyed")

/* What keeps an interface that is up from getting its carrier. */
#define IPOIB_LINK_BLOCKS(EM) \
	EM(IPOIB_BLOCK_PKEY,			"pkey") \
	EM(IPOIB_BLOCK_PORT,			"port") \
	/* The port lacks the GID that the interface was given */ \
	EM(IPOIB_BLOCK_ADDRESS,			"address") \
	/* The QP could not be started, or its Receives posted */ \
	EM(IPOIB_BLOCK_OPEN,			"open")

#define IPOIB_PORT_STATES(EM) \
	EM(IB_PORT_DOWN,			"down") \
	EM(IB_PORT_INIT,			"init") \
	EM(IB_PORT_ARMED,			"armed") \
	EM(IB_PORT_ACTIVE,			"active") \
	EM(IB_PORT_ACTIVE_DEFER,		"active-defer")

#define IPOIB_FLUSH_LEVELS(EM) \
	EM(IPOIB_FLUSH_LIGHT,			"light") \
	EM(IPOIB_FLUSH_NORMAL,			"normal") \
	EM(IPOIB_FLUSH_HEAVY,			"heavy")

#define IPOIB_FLUSH_OUTCOMES(EM) \
	EM(IPOIB_FLUSH_BEGUN,			"begun") \
	/* Skipped, for this reason */ \
	EM(IPOIB_FLUSH_NOT_OPEN,		"not-open") \
	EM(IPOIB_FLUSH_NOT_UP,			"not-up") \
	EM(IPOIB_FLUSH_SAME_PKEY,		"same-pkey")

#define IPOIB_MODES(EM) \
	EM(IPOIB_TRACE_DATAGRAM,		"datagram") \
	EM(IPOIB_TRACE_CONNECTED,		"connected")

/* The limit that the MTU of the interface has met. */
#define IPOIB_MTU_LIMITS(EM) \
	EM(IPOIB_MTU_ADMIN,			"admin") \
	EM(IPOIB_MTU_GROUP,			"group") \
	EM(IPOIB_MTU_PORT,			"port") \
	EM(IPOIB_MTU_RECEIVE_BUFFER,		"receive-buffer")

#ifndef _TRACE_IPOIB_LINK_ONCE
#define _TRACE_IPOIB_LINK_ONCE

RDMA_TRACE_ENUM(ipoib_link_change, IPOIB_LINK_CHANGES);
RDMA_TRACE_ENUM(ipoib_link_block, IPOIB_LINK_BLOCKS);
RDMA_TRACE_ENUM(ipoib_flush_outcome, IPOIB_FLUSH_OUTCOMES);
RDMA_TRACE_ENUM(ipoib_trace_mode, IPOIB_MODES);
RDMA_TRACE_ENUM(ipoib_mtu_limit, IPOIB_MTU_LIMITS);

u64 ipoib_new_conn_id(void);
void ipoib_qp_event_handler(struct ib_event *event, void *context);

static inline unsigned int ipoib_trace_port_state(const struct ipoib_dev_priv *priv)
{
	enum ib_port_state state;

	return ib_get_cached_port_state(priv->ca, priv->port, &state) ? 0 : state;
}

static inline unsigned int ipoib_trace_mode(const struct ipoib_dev_priv *priv)
{
	return ipoib_cm_admin_enabled(priv->dev) ? IPOIB_TRACE_CONNECTED : IPOIB_TRACE_DATAGRAM;
}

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

RDMA_TRACE_EXPORT(IPOIB_LINK_CHANGES)
RDMA_TRACE_EXPORT(IPOIB_LINK_BLOCKS)
RDMA_TRACE_EXPORT(IPOIB_PORT_STATES)
RDMA_TRACE_EXPORT(IPOIB_FLUSH_LEVELS)
RDMA_TRACE_EXPORT(IPOIB_FLUSH_OUTCOMES)
RDMA_TRACE_EXPORT(IPOIB_MODES)
RDMA_TRACE_EXPORT(IPOIB_MTU_LIMITS)
RDMA_TRACE_EXPORT(IPOIB_TRACE_QUEUES)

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

TRACE_EVENT(ipoib_link_blocked,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_link_block block),

	TP_ARGS(priv, block),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u8, block)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->block = block;
		__entry->port_state = ipoib_trace_port_state(priv);
		__entry->has_pkey = ipoib_trace_has_pkey(priv);
	),

	IPOIB_PRINTK("block=%s port_state=%s has_pkey=%u",
		rdma_show_label(__entry->block, IPOIB_LINK_BLOCKS),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey)
);

DECLARE_EVENT_CLASS(ipoib_async_class,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event),

	TP_ARGS(priv, event),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, event)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->event = event->event;
		__entry->port_state = ipoib_trace_port_state(priv);
		__entry->has_pkey = ipoib_trace_has_pkey(priv);
	),

	IPOIB_PRINTK("event=%s port_state=%s has_pkey=%u", rdma_show_ib_event(__entry->event),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey)
);

DEFINE_EVENT(ipoib_async_class, ipoib_port_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event),
	TP_ARGS(priv, event)
);

DEFINE_EVENT(ipoib_async_class, ipoib_qp_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event),
	TP_ARGS(priv, event)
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

/* Every datagram is held to the broadcast group's MTU.  @len is the IP packet's. */
TRACE_EVENT(ipoib_too_long,
	TP_PROTO(const struct ipoib_dev_priv *priv, u32 len, u32 dqpn),

	TP_ARGS(priv, len, dqpn),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, len)
		__field(u32, group_mtu)
		__field(u32, mtu)
		__field(u8, multicast)
		__field(u8, mode)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->len = len;
		__entry->group_mtu = priv->mcast_mtu;
		__entry->mtu = READ_ONCE(priv->dev->mtu);
		__entry->multicast = dqpn == IB_MULTICAST_QPN;
		__entry->mode = ipoib_trace_mode(priv);
	),

	IPOIB_PRINTK("len=%u group_mtu=%u multicast=%u mode=%s mtu=%u",
		__entry->len, __entry->group_mtu, __entry->multicast,
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->mtu)
);

TRACE_EVENT_CONDITION(ipoib_wc_error,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc),

	TP_ARGS(priv, queue, wc),

	TP_CONDITION(wc->status != IB_WC_SUCCESS && wc->status != IB_WC_WR_FLUSH_ERR),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
	),

	IPOIB_PRINTK("queue=%s wc_status=%s vendor_err=0x%x",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err)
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

/* Fires when the interface has been created, and when its statistics are read. */
TRACE_EVENT(ipoib_state,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u8, port_state)
		__field(u8, has_pkey)
		__field(u8, mode)
		__field(u8, up)
		__field(u8, carrier)
		__field(u8, offloaded)
		__field(u32, outstanding)
		__field(u32, completed)
		__field(u32, send_cq)
		__field(u32, send_vector)
		__field(u32, recv_cq)
		__field(u32, recv_vector)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->port_state = ipoib_trace_port_state(priv);
		__entry->has_pkey = ipoib_trace_has_pkey(priv);
		__entry->mode = ipoib_trace_mode(priv);
		__entry->up = test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags);
		__entry->carrier = netif_carrier_ok(priv->dev);
		__entry->offloaded = priv->offloaded;
		__entry->outstanding = ipoib_trace_outstanding(priv->tx_head, priv->tx_tail);
		__entry->completed = priv->tx_tail;
		__entry->send_cq = priv->send_cq ? priv->send_cq->res.id : 0;
		__entry->send_vector = priv->send_vector;
		__entry->recv_cq = priv->recv_cq ? priv->recv_cq->res.id : 0;
		__entry->recv_vector = priv->recv_vector;
	),

	IPOIB_PRINTK("mode=%s up=%u carrier=%u port_state=%s has_pkey=%u offloaded=%u "
		"outstanding=%u completed=%u "
		"send_cq=%u send_vector=%u recv_cq=%u recv_vector=%u",
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->up, __entry->carrier,
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey,
		__entry->offloaded, __entry->outstanding, __entry->completed,
		__entry->send_cq, __entry->send_vector, __entry->recv_cq, __entry->recv_vector)
);

#endif /* _TRACE_IPOIB_LINK_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_link
#include <trace/define_trace.h>
