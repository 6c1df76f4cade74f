// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of an interface and of its connections.
 */
#include "ipoib_roster.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_state.h>

#if IS_ENABLED(CONFIG_INFINIBAND_IPOIB_KUNIT_TEST)
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_state);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_state);
#endif

void ipoib_trace_state(const struct ipoib_dev_priv *priv)
{
	if (rdma_dump_is_due(ipoib_state))
		trace_ipoib_state(priv, ipoib_port_state(priv), ipoib_port_has_pkey(priv));
}

#ifdef CONFIG_INFINIBAND_IPOIB_CM
static void ipoib_cm_trace_entry(struct ipoib_dev_priv *priv, struct rdma_roster_entry *entry)
{
	struct ipoib_cm_ident *ident = container_of(entry, struct ipoib_cm_ident, entry);
	struct ipoib_cm_tx *tx = container_of(ident, struct ipoib_cm_tx, ident);

	if (entry->ops != &ipoib_cm_roster_ops || ident->priv != priv ||
	    atomic_read(&ident->blamed))
		return;
	if (ident->active)
		trace_ipoib_cm_state(ident, test_bit(IPOIB_FLAG_OPER_UP, &tx->flags),
				     READ_ONCE(tx->tx_head), READ_ONCE(tx->tx_tail));
	else
		trace_ipoib_cm_state(ident, true, 0, 0);
}

/**
 * ipoib_cm_trace_state - Describe connections that may be older than the trace
 * @priv: a registered interface
 *
 * Like a reader of the roster, this keeps its place with a marker, and holds the
 * lock for one connection at a time.
 */
void ipoib_cm_trace_state(struct ipoib_dev_priv *priv)
{
	struct rdma_roster_entry place = {}, *entry = &place;
	unsigned long flags;

	if (!rdma_dump_is_due(ipoib_cm_state))
		return;

	raw_spin_lock_irqsave(&ipoib_roster.lock, flags);
	list_add(&place.link, &ipoib_roster.entries);
	list_for_each_entry_continue(entry, &ipoib_roster.entries, link) {
		if (!entry->ops)
			continue;
		ipoib_cm_trace_entry(priv, entry);
		list_move(&place.link, &entry->link);
		entry = &place;
		raw_spin_unlock_irqrestore(&ipoib_roster.lock, flags);
		raw_spin_lock_irqsave(&ipoib_roster.lock, flags);
	}
	list_del(&place.link);
	raw_spin_unlock_irqrestore(&ipoib_roster.lock, flags);
}
#endif
