// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into ib_ipoib, when the tests are built, so that they can fire these.
 */
#include "../ipoib.h"
#include "../ipoib_trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_established);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_free);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_qp_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_rx_step);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_stage);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_too_long);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_copybreak);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_drop);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_flush);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_linearize);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_link_blocked);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_link_change);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mcast_backoff);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mcast_join);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mcast_leave);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mcast_result);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mtu);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_mtu_limited);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_neigh_expire);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_neigh_free);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_path_free);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_path_invalidate);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_path_query);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_path_result);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_pkey_change);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_port_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_post_failed);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_post_recv);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_post_send);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_qp_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_queue_stop);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_queue_wake);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_recv_callback);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_recv_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_send_callback);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_send_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_too_long);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_tx_timeout);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_wc_error);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_xmit);
