// SPDX-License-Identifier: GPL-2.0
/*
 * The files in /sys/kernel/debug/rds: the state and the counters of each path.
 */
#include <linux/inet.h>
#include <linux/module.h>

#include "roster.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_send_timed);

static struct rdma_roster rds_roster = {
	RDMA_ROSTER_INIT(rds_roster),
//+ rds-remember-the-last-failures-of-each-path
	.rings[0] = &rds_ring,
//-
};

void rds_roster_init(void)
{
	rdma_roster_publish(&rds_roster, "rds");
}

void rds_roster_exit(void)
{
	rdma_roster_destroy(&rds_roster);
}

void rds_roster_add(struct rds_connection *conn)
{
	rdma_roster_add(&rds_roster, &conn->c_entry, &rds_roster_ops);
}

/* Before the transport frees anything. */
void rds_roster_remove(struct rds_connection *conn)
{
	rdma_roster_remove(&rds_roster, &conn->c_entry);
	for (int i = 0; i < rds_paths_in_use(conn); i++)
		trace_rds_counted(&conn->c_path[i]);
//+ rds-remember-the-last-failures-of-each-path
	rds_keep_failures(conn);
//-
}

void rds_send_timed(struct rds_conn_path *cp, unsigned int op, u64 stamp, unsigned long waited)
{
	struct rdma_sample sample = rdma_meter_sample(stamp, waited);

	trace_rds_send_timed(cp, op, &sample);
}
EXPORT_SYMBOL_GPL(rds_send_timed);

/* A line begins and ends as that of an event does. */
void rds_show_begin(struct seq_file *seq, const char *name, const struct rds_conn_path *cp)
{
	char peer[INET6_ADDRSTRLEN];

	rds_trace_peer(peer, sizeof(peer), cp->cp_conn);
	seq_printf(seq, "%s: conn=%llu path=%u peer=%s ", name, cp->cp_conn->c_id, cp->cp_index,
		   peer);
}
EXPORT_SYMBOL_GPL(rds_show_begin);

void rds_show_end(struct seq_file *seq, const struct rds_conn_path *cp)
{
	struct rds_connection *conn = cp->cp_conn;
	char local[INET6_ADDRSTRLEN];

	rds_trace_local(local, sizeof(local), conn);
	seq_printf(seq, " local=%s tos=%u transport=%s netns=%u\n", local, conn->c_tos,
		   rdma_label(rds_trace_transport(conn->c_trans), RDS_TRACE_TRANSPORTS),
		   rds_conn_net(conn)->ns.inum);
}
EXPORT_SYMBOL_GPL(rds_show_end);

static bool rds_path_is_active(struct rds_conn_path *cp)
{
	const struct rds_transport *trans = cp->cp_conn->c_trans;
	int state = rds_conn_path_state(cp);

	if (rdma_meter_is_active(&cp->cp_meter) || !list_empty(&cp->cp_send_queue) ||
	    (state != RDS_CONN_UP && state != RDS_CONN_DOWN))
		return true;
	/* Over IB a message that has completed may go unacknowledged for ever. */
	if (state == RDS_CONN_UP && trans->path_is_busy)
		return trans->path_is_busy(cp);
	return !list_empty(&cp->cp_retrans);
}

static bool rds_is_active(struct rdma_roster_entry *entry)
{
	struct rds_connection *conn = container_of(entry, struct rds_connection, c_entry);

	for (int i = 0; i < rds_paths_in_use(conn); i++)
		if (rds_path_is_active(&conn->c_path[i]))
			return true;
	/* A sender that is only about to sleep shows in the next read. */
	return waitqueue_active(&conn->c_fcong->m_waitq);
}

static void rds_show_path(struct seq_file *seq, struct rds_conn_path *cp)
{
	struct rds_cong_map *map = cp->cp_conn->c_fcong;
	char ports[RDS_TRACE_PORTS_LEN];
	u32 queued, unacked;

	spin_lock_irq(&cp->cp_lock);
	queued = rds_trace_backlog(&cp->cp_send_queue);
	unacked = rds_trace_backlog(&cp->cp_retrans);
	spin_unlock_irq(&cp->cp_lock);
	rds_trace_ports(ports, map);
	rds_show_begin(seq, "rds_path_state", cp);
	seq_printf(seq, "state=%s queued=%u unacked=%u congested=%s blocked=%d blocked_sends=%u "
		   RDMA_FLOWS_FORMAT,
		   rdma_label(rds_trace_state(rds_conn_path_state(cp)), RDS_TRACE_STATES), queued,
		   unacked, ports, !list_empty(&map->m_waitq.head),
		   atomic_read(&cp->cp_blocked_sends), RDMA_FLOWS_ARGS(&cp->cp_meter));
	rds_show_end(seq, cp);
}

static void rds_show(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct rds_connection *conn = container_of(entry, struct rds_connection, c_entry);

	for (int i = 0; i < rds_paths_in_use(conn); i++) {
		rds_show_path(seq, &conn->c_path[i]);
		if (conn->c_trans->path_show)
			conn->c_trans->path_show(seq, &conn->c_path[i]);
	}
}

const struct rdma_roster_ops rds_roster_ops = {
	.is_active	= rds_is_active,
	.show		= rds_show,
//+ rds-remember-the-last-failures-of-each-path
	.show_failures	= rds_show_failures,
//-
};
