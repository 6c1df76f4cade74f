// SPDX-License-Identifier: GPL-2.0
/*
 * The events that both transports fire as they connect.  Two have many callers,
 * none of them in a hurry, and a call is smaller than a tracepoint.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_attempt.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_accept_refused);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_listen);

void rds_trace_stage(const struct rds_conn_path *cp, enum rds_trace_role role,
		     enum rds_connect_stage stage)
{
	trace_rds_connect_stage(cp, role, stage);
}
EXPORT_SYMBOL_GPL(rds_trace_stage);

void rds_trace_failure(const struct rds_conn_path *cp, enum rds_connect_failure call, int error)
{
	trace_rds_connect_failed(cp, call, error);
}
EXPORT_SYMBOL_GPL(rds_trace_failure);
