/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of a path that may be older than the trace.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_STATE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_STATE_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_dump.h>
#include <trace/misc/rds.h>

#ifndef _TRACE_RDS_STATE_ONCE
#define _TRACE_RDS_STATE_ONCE

void rds_trace_conn_state(struct rds_connection *conn);

#endif /* _TRACE_RDS_STATE_ONCE */

/* The caller holds cp_lock. */
TRACE_EVENT(rds_path_state,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		RDS_BACKLOG_FIELDS(cp)
		__field(u32, blocked_sends)
		__field(u8, state)
		__field(u8, blocked)
		__array(char, congested, RDS_TRACE_PORTS_LEN)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		RDS_BACKLOG_ASSIGN(cp);
		__entry->state = rds_trace_state(atomic_read(&cp->cp_state));
		__entry->blocked_sends = atomic_read(&cp->cp_blocked_sends);
		/* A sender that is only about to sleep will trace that itself. */
		__entry->blocked = waitqueue_active(&cp->cp_conn->c_fcong->m_waitq);
		rds_trace_ports(__entry->congested, cp->cp_conn->c_fcong);
	),

	RDS_PATH_PRINTK("state=%s queued=%u unacked=%u congested=%s blocked=%u blocked_sends=%u",
		rds_show_label(__entry->state, RDS_TRACE_STATES),
		__entry->queued, __entry->unacked, __entry->congested, __entry->blocked,
		__entry->blocked_sends)
);

#endif /* _TRACE_RDS_STATE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_state
#include <trace/define_trace.h>
