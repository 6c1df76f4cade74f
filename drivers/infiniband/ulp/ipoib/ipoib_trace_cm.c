// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a connection, its errors, and the one reason for its teardown.
 */
#include "ipoib.h"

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

noinline void ipoib_cm_trace_ident(struct ipoib_cm_record *record,
				   const struct ipoib_cm_ident *ident)
{
	ipoib_trace_port(&record->port, ident->priv, &ident->peer);
	record->port.conn = ident->conn;
	record->port.qpn = ident->qpn;
	record->link = ident->priv->conn_id;
	record->peer_qpn = ident->peer_qpn;
	record->local_id = ident->local_id;
	record->role = ident->active ? IPOIB_ROLE_ACTIVE : IPOIB_ROLE_PASSIVE;
}

/*
 * A flush counts too if nothing is tearing the connection down.  IPoIB goes on
 * using such a QP, and every packet that it is given vanishes.
 */
void ipoib_cm_trace_wc_error(struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
			     const struct ib_wc *wc)
{
	bool flush = wc->status == IB_WC_WR_FLUSH_ERR;

	if (flush && atomic_read(&ident->blamed))
		return;
	if (ipoib_repeat_due(&ident->wc_errors, trace_ipoib_cm_wc_error_enabled()) || !flush)
		trace_ipoib_cm_wc_error(ident, queue, wc, ident->wc_errors.count);
}

void ipoib_cm_trace_too_long(struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu)
{
	if (ipoib_repeat_due(&ident->too_long, trace_ipoib_cm_too_long_enabled()))
		trace_ipoib_cm_too_long(ident, len, peer_mtu, ident->too_long.count);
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
