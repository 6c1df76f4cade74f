/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RDS connections in debugfs, and what their data paths count.
 */
#ifndef _RDS_ROSTER_H
#define _RDS_ROSTER_H

#include "rds.h"

#include <trace/events/rds_timed.h>

extern struct rdma_roster rds_roster;
extern const struct rdma_roster_ops rds_roster_ops;

void rds_roster_init(void);
void rds_roster_exit(void);
void rds_show_begin(struct seq_file *seq, const char *name, const struct rds_conn_path *cp);
void rds_show_end(struct seq_file *seq, const struct rds_conn_path *cp);
void rds_send_timed(struct rds_conn_path *cp, unsigned int op, u64 stamp, unsigned long waited);

void rds_failure_probes(bool attach);
void rds_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry);
void rds_roster_forget(struct rds_connection *conn);

static inline int rds_paths_in_use(const struct rds_connection *conn)
{
	return conn->c_trans->t_mp_capable ? max(READ_ONCE(conn->c_npaths), 1) : 1;
}

/* The handshake of multipath is no one's message. */
static inline bool rds_meter_count(struct rds_conn_path *cp, struct rdma_flow *flow,
				   const struct rds_header *hdr)
{
	if (unlikely(RDS_HS_PROBE(be16_to_cpu(hdr->h_sport), be16_to_cpu(hdr->h_dport))))
		return false;
	rdma_meter_count(&cp->cp_meter, flow, be32_to_cpu(hdr->h_len));
	return true;
}

/* The caller holds cp_lock.  Over IB it is the posts that are timed. */
static inline void rds_meter_queued(struct rds_conn_path *cp, struct rds_message *rm)
{
	if (rds_meter_count(cp, &cp->cp_meter.sent, &rm->m_inc.i_hdr) &&
	    trace_rds_send_timed_enabled() && cp->cp_conn->c_trans->t_type != RDS_TRANS_IB)
		rm->m_stamp = rdma_meter_stamp(&cp->cp_meter, true);
}

static inline void rds_meter_acked(struct rds_conn_path *cp, struct rds_message *rm)
{
	if (rdma_meter_is_due(rm->m_stamp, 0))
		rds_send_timed(cp, RDS_TIMED_MESSAGE, rm->m_stamp, 0);
}

#endif /* _RDS_ROSTER_H */
