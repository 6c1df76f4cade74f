// SPDX-License-Identifier: GPL-2.0
/*
 * The events of congestion.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_cong.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_received);
