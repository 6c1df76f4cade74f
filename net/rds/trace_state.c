// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of a connection's paths.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_state.h>

#if IS_ENABLED(CONFIG_RDS_KUNIT_TEST)
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_path_state);
#endif

static void rds_trace_path_state(struct rds_conn_path *cp)
{
	unsigned long flags;

	spin_lock_irqsave(&cp->cp_lock, flags);
	trace_rds_path_state(cp);
	spin_unlock_irqrestore(&cp->cp_lock, flags);
}

/**
 * rds_trace_conn_state - Describe a connection that may be older than the trace
 * @conn: a hashed connection, under rcu_read_lock()
 */
void rds_trace_conn_state(struct rds_connection *conn)
{
	int i = 0;

	if (!rdma_dump_is_due(rds_path_state))
		return;
	do {
		rds_trace_path_state(&conn->c_path[i]);
	} while (++i < conn->c_npaths);
}
