// SPDX-License-Identifier: GPL-2.0
/*
 * The events of an interface.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_link.h>

void ipoib_trace_blocked(const struct ipoib_dev_priv *priv, enum ipoib_link_block block,
			 int error)
{
	if (trace_ipoib_link_blocked_enabled())
		trace_ipoib_link_blocked(priv, block, error, ipoib_port_state(priv),
					 ipoib_port_has_pkey(priv));
}

void ipoib_trace_port_event(const struct ipoib_dev_priv *priv, const struct ib_event *event)
{
	if (trace_ipoib_port_event_enabled())
		trace_ipoib_port_event(priv, event, ipoib_port_state(priv),
				       ipoib_port_has_pkey(priv));
}

/* The caller gets only EINVAL, or no error at all if the group holds the MTU down. */
void ipoib_trace_asked_mtu(const struct ipoib_dev_priv *priv, u32 asked)
{
	enum ipoib_mtu_limit limit = IPOIB_MTU_GROUP;
	u32 most = priv->mcast_mtu;

	if (ipoib_cm_admin_enabled(priv->dev)) {
		limit = IPOIB_MTU_RECEIVE_BUFFER;
		most = ipoib_cm_max_mtu(priv->dev);
	} else if (asked > IPOIB_UD_MTU(priv->max_ib_mtu)) {
		limit = IPOIB_MTU_PORT;
		most = IPOIB_UD_MTU(priv->max_ib_mtu);
	}
	if (asked > most)
		trace_ipoib_mtu_limited(priv, asked, most, limit);
}

void ipoib_trace_too_long(struct ipoib_dev_priv *priv, u32 len, u32 dqpn)
{
	bool multicast = dqpn == IB_MULTICAST_QPN;
	struct ipoib_repeat *repeat = &priv->too_long[multicast];

	if (ipoib_repeat_due(repeat, trace_ipoib_too_long_enabled()))
		trace_ipoib_too_long(priv, len, multicast, repeat->count);
}

/* The datagram QP carries on after an error.  Another status is another fault. */
void ipoib_trace_wc_error(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc)
{
	struct ipoib_repeat *repeat = &priv->wc_errors[queue == IPOIB_QUEUE_RECV];

	if (wc->status == IB_WC_WR_FLUSH_ERR)
		return;
	if (ipoib_repeat_due(repeat, trace_ipoib_wc_error_enabled()) ||
	    wc->status != repeat->status)
		trace_ipoib_wc_error(priv, queue, wc, repeat->count);
	repeat->status = wc->status;
}

/**
 * ipoib_qp_event_handler - Trace an asynchronous event on the datagram QP
 * @event: details of the event
 * @context: the interface
 *
 * This can run in a hard interrupt, so it tells what the interface knows of
 * its port, and looks nothing up.
 */
void ipoib_qp_event_handler(struct ib_event *event, void *context)
{
	struct ipoib_dev_priv *priv = context;

	trace_ipoib_qp_event(priv, event,
			     netif_carrier_ok(priv->dev) ? IB_PORT_ACTIVE : IB_PORT_NOP,
			     test_bit(IPOIB_PKEY_ASSIGNED, &priv->flags));
}
