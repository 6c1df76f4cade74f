// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rds_tcp, when the tests are built, so that they can fire these.
 */
#include "../rds.h"
#include "../tcp_trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_accepted);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_data_ready);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_send);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_shutdown);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_state_change);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_write_space);
