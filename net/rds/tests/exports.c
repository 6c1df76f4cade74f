// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rds, when the tests are built, so that they can fire these.
 */
#include "../rds.h"
#include "../trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_accept_refused);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_bind);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_blocked);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_received);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_sent);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_woken);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_conn_create);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_conn_destroy);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_connect_failed);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_connect_stage);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_listen);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_mr_free);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_mr_get);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_multipath);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_payload_copy);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_port_congested);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_port_uncongested);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_rdma_notify);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_rdma_refused);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_reconnect);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_recv_dropped);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_recv_message);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_acked);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_dropped);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_queued);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_requeued);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_retransmit);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_started);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_sndbuf_full);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_state_change);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_unbind);
