/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of IPoIB interfaces and connections that may be older than the trace.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_STATE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_STATE_H

#include <linux/tracepoint.h>
#include <trace/misc/ipoib_cm.h>
#include <trace/misc/rdma_dump.h>

#ifndef _TRACE_IPOIB_STATE_ONCE
#define _TRACE_IPOIB_STATE_ONCE

void ipoib_trace_state(const struct ipoib_dev_priv *priv);

#ifdef CONFIG_INFINIBAND_IPOIB_CM
void ipoib_cm_trace_state(struct ipoib_dev_priv *priv);
#else
static inline void ipoib_cm_trace_state(struct ipoib_dev_priv *priv) { }
#endif

#endif /* _TRACE_IPOIB_STATE_ONCE */

/* Fires when the interface has been created, and when its statistics are read. */
TRACE_EVENT(ipoib_state,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ib_port_state port_state,
		 bool has_pkey),

	TP_ARGS(priv, port_state, has_pkey),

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
		__field(u32, too_long)
		__field(u32, wc_errors)
		__field(u32, send_cq)
		__field(u32, send_vector)
		__field(u32, recv_cq)
		__field(u32, recv_vector)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->port_state = port_state;
		__entry->has_pkey = has_pkey;
		__entry->mode = ipoib_trace_mode(priv);
		__entry->up = test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags);
		__entry->carrier = netif_carrier_ok(priv->dev);
		__entry->offloaded = priv->offloaded;
		__entry->outstanding = ipoib_trace_outstanding(priv->tx_head, priv->tx_tail);
		__entry->completed = priv->tx_tail;
		__entry->too_long = priv->too_long[0].count + priv->too_long[1].count;
		__entry->wc_errors = priv->wc_errors[0].count + priv->wc_errors[1].count;
		__entry->send_cq = priv->send_cq ? priv->send_cq->res.id : 0;
		__entry->send_vector = priv->send_vector;
		__entry->recv_cq = priv->recv_cq ? priv->recv_cq->res.id : 0;
		__entry->recv_vector = priv->recv_vector;
	),

	IPOIB_PRINTK("mode=%s up=%u carrier=%u port_state=%s has_pkey=%u offloaded=%u "
		"outstanding=%u completed=%u "
		"send_cq=%u send_vector=%u recv_cq=%u recv_vector=%u too_long=%u wc_errors=%u",
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->up, __entry->carrier,
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey,
		__entry->offloaded, __entry->outstanding, __entry->completed,
		__entry->send_cq, __entry->send_vector, __entry->recv_cq, __entry->recv_vector,
		__entry->too_long, __entry->wc_errors)
);

#ifdef CONFIG_INFINIBAND_IPOIB_CM
TRACE_EVENT(ipoib_cm_state,
	TP_PROTO(const struct ipoib_cm_ident *ident, bool ready, u32 posted, u32 tail),

	TP_ARGS(ident, ready, posted, tail),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, ready)
		__field(u32, outstanding)
		__field(u32, completed)
		__field(u32, too_long)
		__field(u32, wc_errors)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->ready = ready;
		__entry->outstanding = ipoib_trace_outstanding(posted, tail);
		__entry->completed = tail;
		__entry->too_long = ident->too_long.count;
		__entry->wc_errors = ident->wc_errors.count;
	),

	IPOIB_CM_PRINTK("ready=%u outstanding=%u completed=%u too_long=%u wc_errors=%u",
		__entry->ready, __entry->outstanding, __entry->completed,
		__entry->too_long, __entry->wc_errors)
);
#endif

#endif /* _TRACE_IPOIB_STATE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_state
#include <trace/define_trace.h>
