/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RDS connections in debugfs, and what their data paths count.
 */
#ifndef _RDS_ROSTER_H
#define _RDS_ROSTER_H

#include "rds.h"
#include "trace.h"

#ifdef CONFIG_RDMA_ROSTER

extern const struct rdma_roster_ops rds_roster_ops;

void rds_roster_init(void);
void rds_roster_exit(void);
void rds_roster_add(struct rds_connection *conn);
void rds_roster_remove(struct rds_connection *conn);
void rds_show_begin(struct seq_file *seq, const char *name, const struct rds_conn_path *cp);
void rds_show_end(struct seq_file *seq, const struct rds_conn_path *cp);
void rds_send_timed(struct rds_conn_path *cp, unsigned int op, u64 stamp, unsigned long waited);

//+ rds-remember-the-last-failures-of-each-path
extern struct rdma_ring rds_ring;

void rds_note_stage(struct rds_conn_path *cp, enum rds_connect_stage stage);
void rds_note_failure(struct rds_conn_path *cp, enum rds_connect_failure call, int error);
void rds_note_drop(struct rds_conn_path *cp, enum rds_drop_reason reason, int status, bool first);
void rds_note_state(struct rds_conn_path *cp, int state);
void rds_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry);
void rds_keep_failures(struct rds_connection *conn);

//-
static inline int rds_paths_in_use(const struct rds_connection *conn)
{
	return conn->c_trans->t_mp_capable ? max(READ_ONCE(conn->c_npaths), 1) : 1;
}

/* The caller holds cp_lock.  Over IB it is the posts that are timed. */
static inline void rds_meter_queued(struct rds_conn_path *cp, struct rds_message *rm, u32 len)
{
	rdma_meter_count(&cp->cp_meter, &cp->cp_meter.sent, len);
	if (trace_rds_send_timed_enabled() && cp->cp_conn->c_trans->t_type != RDS_TRANS_IB)
		rm->m_stamp = rdma_meter_stamp(&cp->cp_meter);
}

static inline void rds_meter_received(struct rds_conn_path *cp, const struct rds_header *hdr)
{
	rdma_meter_count(&cp->cp_meter, &cp->cp_meter.received, be32_to_cpu(hdr->h_len));
}

static inline void rds_meter_acked(struct rds_conn_path *cp, struct rds_message *rm)
{
	if (trace_rds_send_timed_enabled() && rdma_meter_is_due(rm->m_stamp, 0))
		rds_send_timed(cp, RDS_TIMED_MESSAGE, rm->m_stamp, 0);
}

#else /* CONFIG_RDMA_ROSTER */

static inline void rds_roster_init(void) {}
static inline void rds_roster_exit(void) {}
static inline void rds_roster_add(struct rds_connection *conn) {}
static inline void rds_roster_remove(struct rds_connection *conn) {}
//+ rds-remember-the-last-failures-of-each-path
static inline void rds_note_stage(struct rds_conn_path *cp, enum rds_connect_stage stage) {}
static inline void rds_note_failure(struct rds_conn_path *cp, enum rds_connect_failure call,
				    int error) {}
static inline void rds_note_drop(struct rds_conn_path *cp, enum rds_drop_reason reason, int status,
				 bool first) {}
static inline void rds_note_state(struct rds_conn_path *cp, int state) {}
//-
static inline void rds_meter_queued(struct rds_conn_path *cp, struct rds_message *rm, u32 len) {}
static inline void rds_meter_received(struct rds_conn_path *cp, const struct rds_header *hdr) {}
static inline void rds_meter_acked(struct rds_conn_path *cp, struct rds_message *rm) {}

#endif /* CONFIG_RDMA_ROSTER */

#endif /* _RDS_ROSTER_H */
