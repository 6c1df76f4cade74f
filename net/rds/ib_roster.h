/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the IB transport adds to a path in debugfs, and what it counts.
 */
#ifndef _RDS_IB_ROSTER_H
#define _RDS_IB_ROSTER_H

#include "ib.h"
#include "ib_trace.h"
#include "roster.h"

#ifdef CONFIG_RDMA_ROSTER

bool rds_ib_path_is_busy(struct rds_conn_path *cp);
void rds_ib_path_show(struct seq_file *seq, struct rds_conn_path *cp);
//+ rds-remember-the-last-failures-of-each-path
void rds_ib_note_cm_event(struct rds_ib_connection *ic, const struct rdma_cm_id *id,
			  const struct rdma_cm_event *event);
void rds_ib_note_wc(struct rds_ib_connection *ic, const struct ib_wc *wc);
//-

/* The caller has RDS_IN_XMIT, and has counted the @nr_sig signaled WRs of this post. */
static inline void rds_ib_meter_post(struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
				     struct rds_ib_send_work *last, int nr_sig)
{
	if (atomic_read(&ic->i_signaled_sends) == nr_sig)
		rdma_meter_touch(&ic->conn->c_path->cp_meter.progress);
	if (op != RDS_IB_OP_SEND)
		rdma_flow_add(&ic->i_ops[op - RDS_IB_OP_RDMA_READ], len);
	if (trace_rds_send_timed_enabled()) {
		last->s_stamp = rdma_meter_stamp(&ic->conn->c_path->cp_meter);
		last->s_timed_op = op;
	}
}

/* A Send has completed.  Returns the jiffies since any did. */
static inline unsigned long rds_ib_meter_end(struct rds_connection *conn)
{
	return rdma_meter_end(&conn->c_path->cp_meter);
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

#else /* CONFIG_RDMA_ROSTER */

//+ rds-remember-the-last-failures-of-each-path
static inline void rds_ib_note_cm_event(struct rds_ib_connection *ic, const struct rdma_cm_id *id,
					const struct rdma_cm_event *event) {}
static inline void rds_ib_note_wc(struct rds_ib_connection *ic, const struct ib_wc *wc) {}
//-
static inline void rds_ib_meter_post(struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
				     struct rds_ib_send_work *last, int nr_sig) {}
static inline unsigned long rds_ib_meter_end(struct rds_connection *conn) { return 0; }
static inline void rds_ib_meter_done(struct rds_ib_connection *ic, struct rds_ib_send_work *send,
				     const struct ib_wc *wc, unsigned long *waited) {}

#endif /* CONFIG_RDMA_ROSTER */

#endif /* _RDS_IB_ROSTER_H */
