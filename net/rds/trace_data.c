// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the data path.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_data.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_recv_dropped);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_recv_fragment);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_step_failed);
