/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of an IB connection that may be older than the trace.
 * Include rds_ib_connect.h first.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_rdma

#if !defined(_TRACE_RDS_IB_STATE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_IB_STATE_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_dump.h>

#ifndef _TRACE_RDS_IB_STATE_ONCE
#define _TRACE_RDS_IB_STATE_ONCE

void rds_ib_trace_state(struct rds_connection *conn);

#endif /* _TRACE_RDS_IB_STATE_ONCE */

/* A connection that is up.  @age is that of its oldest signalled Send. */
TRACE_EVENT(rds_ib_state,
	TP_PROTO(const struct rds_ib_connection *ic, unsigned long age),

	TP_ARGS(ic, age),

	TP_STRUCT__entry(
		RDS_IB_FIELDS(ic, ic->i_cm_id)
		RDS_IB_SHAPE_FIELDS(ic)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u32, completed)
		__field(u32, age_ms)
		__field(u32, recv_posted)
		__field(u8, starved)
	),

	TP_fast_assign(
		RDS_IB_ASSIGN(ic, ic->i_cm_id);
		RDS_IB_SHAPE_ASSIGN(ic);
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->completed = atomic_read(&ic->i_send_ring.w_free_ctr);
		__entry->age_ms = jiffies_to_msecs(age);
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
		__entry->starved = rds_ib_trace_starved(ic);
	),

	RDS_IB_PRINTK("ring_used=%u signaled=%u completed=%u age_ms=%u starved=%u recv_posted=%u "
		RDS_IB_SHAPE_FORMAT,
		__entry->ring_used, __entry->signaled, __entry->completed, __entry->age_ms,
		__entry->starved, __entry->recv_posted, RDS_IB_SHAPE_ARGS)
);

#endif /* _TRACE_RDS_IB_STATE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_ib_state
#include <trace/define_trace.h>
