// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of an IB connection.
 */
#include "rds_single_path.h"
#include "ib.h"

#include <trace/events/rds_ib_connect.h>

#define CREATE_TRACE_POINTS
#include <trace/events/rds_ib_state.h>

#if IS_ENABLED(CONFIG_RDS_KUNIT_TEST)
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_state);
#endif

/* Sends go on meanwhile: an entry that changes under us only gives a younger age. */
static unsigned long rds_ib_oldest_signaled(const struct rds_ib_connection *ic)
{
	const struct rds_ib_work_ring *ring = &ic->i_send_ring;
	unsigned long now = jiffies;
	u32 oldest = READ_ONCE(ring->w_free_ptr);
	u32 i, used = rds_ib_trace_ring_used(ring);

	for (i = 0; i < used; i++) {
		const struct rds_ib_send_work *send = &ic->i_sends[(oldest + i) % ring->w_nr];
		unsigned long queued = READ_ONCE(send->s_queued);

		/* A completion poisons the opcode of each entry that it frees. */
		if (data_race(send->s_wr.opcode != 0xdead &&
			      send->s_wr.send_flags & IB_SEND_SIGNALED))
			return time_after(now, queued) ? now - queued : 0;
	}
	return 0;
}

/**
 * rds_ib_trace_state - Describe a connection that may be older than the trace
 * @conn: a hashed IB connection, under rcu_read_lock()
 */
void rds_ib_trace_state(struct rds_connection *conn)
{
	struct rds_ib_connection *ic = conn->c_transport_data;

	/* A shutdown takes this lock to leave the up state, before it frees anything. */
	if (!rdma_dump_is_due(rds_ib_state) || !mutex_trylock(&conn->c_cm_lock))
		return;
	if (rds_conn_up(conn))
		trace_rds_ib_state(ic, rds_ib_oldest_signaled(ic));
	mutex_unlock(&conn->c_cm_lock);
}
