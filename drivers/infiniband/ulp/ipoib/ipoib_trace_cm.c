// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a connection, and the one reason for its teardown.
 */
#include "ipoib.h"
//+ ib-ipoib-remember-the-last-failures-of-each-interface
#include "ipoib_roster.h"
//-
#include "ipoib_trace.h"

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
	if (atomic_xchg(&ident->blamed, 1))
		return;
	trace_ipoib_cm_teardown(ident, reason, error);
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	ipoib_cm_remember_teardown(ident, reason, error);
//-
}
//+ ib-ipoib-trace-the-errors-of-the-qps-of-connected-mode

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
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	if (!flush)
		ipoib_cm_remember_wc(ident, queue, wc);
//+ ib-ipoib-trace-the-errors-of-the-qps-of-connected-mode
}

void ipoib_cm_trace_too_long(struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu)
{
	if (ipoib_repeat_due(&ident->too_long, trace_ipoib_cm_too_long_enabled()))
		trace_ipoib_cm_too_long(ident, len, peer_mtu, ident->too_long.count);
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
//-

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void ipoib_trace_cm_stage(const struct ipoib_cm_ident *ident, enum ipoib_cm_stage stage)
{
	trace_ipoib_cm_stage(ident, stage);
}

void ipoib_trace_cm_event(const struct ipoib_cm_ident *ident, const struct ib_cm_id *id,
			  const struct ib_cm_event *event)
{
	trace_ipoib_cm_event(ident, id, event);
}

void ipoib_trace_cm_rx_step(const struct ipoib_cm_ident *ident, enum ipoib_cm_rx_step step)
{
	trace_ipoib_cm_rx_step(ident, step);
}

void ipoib_trace_cm_free(const struct ipoib_cm_ident *ident, u32 abandoned)
{
	trace_ipoib_cm_free(ident, abandoned);
}
