/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the IB transport adds to a path in debugfs, and what it counts.
 */
#ifndef _RDS_IB_ROSTER_H
#define _RDS_IB_ROSTER_H

#include "ib.h"
#include "roster.h"

#include <trace/events/rds_ib_data.h>

void rds_ib_roster_probes(bool attach);
bool rds_ib_path_is_busy(struct rds_conn_path *cp);
void rds_ib_path_show(struct seq_file *seq, struct rds_conn_path *cp);

/* The caller has RDS_IN_XMIT, and has counted the @nr_sig signaled WRs of this post. */
static inline void rds_ib_meter_post(struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
				     struct rds_ib_send_work *last, int nr_sig)
{
	struct rdma_meter *meter = &ic->conn->c_path->cp_meter;

	rdma_meter_begin(meter, atomic_read(&ic->i_signaled_sends) == nr_sig);
	if (op != RDS_IB_OP_SEND)
		rdma_flow_add(&ic->i_ops[op - RDS_IB_OP_RDMA_READ], len);
	if (trace_rds_send_timed_enabled()) {
		last->s_stamp = rdma_meter_stamp(meter, true);
		last->s_timed_op = op;
	}
}

/* One completion frees many entries.  The first that has a record tells of the wait. */
static inline void rds_ib_meter_done(struct rds_ib_connection *ic, struct rds_ib_send_work *send,
				     const struct ib_wc *wc, unsigned long *waited)
{
	if (likely(!send->s_stamp))
		return;
	if (rdma_meter_is_due(send->s_stamp, *waited) && wc->status == IB_WC_SUCCESS) {
		rds_send_timed(ic->conn->c_path, send->s_timed_op, send->s_stamp, *waited);
		*waited = 0;
	}
	send->s_stamp = 0;
}

#endif /* _RDS_IB_ROSTER_H */
