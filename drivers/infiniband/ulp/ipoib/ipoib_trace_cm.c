// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a connection, the one reason for its teardown, and its dump.
 */
#include "ipoib.h"

#include <trace/events/ipoib_link.h>

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_cm.h>

/**
 * ipoib_cm_ident_init - Name a new connection
 * @ident: zeroed
 * @priv: its interface
 * @peer: the peer's GID
 * @active: whether this side connects
 */
void ipoib_cm_ident_init(struct ipoib_cm_ident *ident, struct ipoib_dev_priv *priv,
			 const void *peer, bool active)
{
	ident->conn = ipoib_new_conn_id();
	ident->priv = priv;
	ident->active = active;
	memcpy(&ident->peer, peer, sizeof(ident->peer));
}

/**
 * ipoib_cm_blame - Say why a connection is about to be lost
 * @ident: the connection
 * @reason: ignored if it already has one
 * @error: the errno behind @reason, or zero
 */
void ipoib_cm_blame(struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason, int error)
{
	if (!atomic_xchg(&ident->blamed, 1))
		trace_ipoib_cm_teardown(ident, reason, error);
}

/**
 * ipoib_cm_tx_event_handler - Trace an asynchronous event on an active side's QP
 * @event: details of the event
 * @context: the connection
 */
void ipoib_cm_tx_event_handler(struct ib_event *event, void *context)
{
	struct ipoib_cm_tx *tx = context;

	trace_ipoib_cm_qp_event(&tx->ident, event);
}

/**
 * ipoib_cm_trace_state - Describe connections that may be older than the trace
 * @priv: a registered interface
 */
void ipoib_cm_trace_state(struct ipoib_dev_priv *priv)
{
	struct ipoib_neigh *neigh;
	struct ipoib_path *path;
	struct ipoib_cm_rx *rx;
	unsigned long flags;

	/* An offloaded interface never sets up the lists of connected mode. */
	if (!trace_ipoib_cm_state_enabled() || !priv->send_cq)
		return;

	spin_lock_irqsave(&priv->lock, flags);
	list_for_each_entry(path, &priv->path_list, list)
		list_for_each_entry(neigh, &path->neigh_list, list)
			if (neigh->cm)
				trace_ipoib_cm_state(&neigh->cm->ident, ipoib_cm_up(neigh),
						     neigh->cm->tx_head, neigh->cm->tx_tail);
	list_for_each_entry(rx, &priv->cm.passive_ids, list)
		trace_ipoib_cm_state(&rx->ident, true, 0, 0);
	spin_unlock_irqrestore(&priv->lock, flags);
}
