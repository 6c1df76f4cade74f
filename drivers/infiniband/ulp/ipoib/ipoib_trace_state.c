// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of an interface and of its connections.
 */
#include "ipoib.h"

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
	if (!rdma_dump_is_due(ipoib_cm_state) || !priv->send_cq)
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
#endif
