// SPDX-License-Identifier: GPL-2.0
/*
 * What only the IB transport knows of a path in debugfs.
 */
#include "rds_single_path.h"
#include "ib_roster.h"

static_assert((int)RDS_TIMED_SEND == (int)RDS_IB_OP_SEND);
static_assert((int)RDS_TIMED_FETCH_ADD == (int)RDS_IB_OP_FETCH_ADD);

/* A message is waiting, and the last credit is kept for a credit update. */
static bool rds_ib_is_starved(const struct rds_ib_connection *ic)
{
	return ic->i_flowctl && READ_ONCE(ic->conn->c_path->cp_xmit_rm) &&
	       IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits)) <= 1;
}

bool rds_ib_path_is_busy(struct rds_conn_path *cp)
{
	struct rds_ib_connection *ic = cp->cp_conn->c_transport_data;

	return atomic_read(&ic->i_signaled_sends) || rds_ib_is_starved(ic);
}

static void rds_ib_show(struct seq_file *seq, struct rds_conn_path *cp,
			const struct rds_ib_connection *ic)
{
	static const char *const ops[] = { "rdma_read", "rdma_write", "compare_swap", "fetch_add" };
	int signaled = atomic_read(&ic->i_signaled_sends);

	rds_show_begin(seq, "rds_ib_state", cp);
	seq_printf(seq, "ring_used=%u signaled=%d completed=%u waited_ms=%u starved=%d recv_posted=%u "
		   RDS_IB_SHAPE_FORMAT,
		   rds_ib_trace_ring_used(&ic->i_send_ring), signaled,
		   atomic_read(&ic->i_send_ring.w_free_ctr),
		   rdma_meter_waited_ms(&cp->cp_meter, signaled), rds_ib_is_starved(ic),
		   rds_ib_trace_ring_used(&ic->i_recv_ring), ic->i_send_ring.w_nr,
		   ic->i_recv_ring.w_nr, ic->i_flowctl,
		   IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits)),
		   ic->i_send_cq ? ic->i_send_cq->res.id : 0, ic->i_scq_vector,
		   ic->i_recv_cq ? ic->i_recv_cq->res.id : 0, ic->i_rcq_vector, ic->i_peer_qpn);
	for (int i = 0; i < ARRAY_SIZE(ops); i++)
		rdma_flow_show(seq, ops[i], &ic->i_ops[i]);
	seq_printf(seq, " device=%s qpn=%u cm_id=%u", rdma_trace_device(ic->i_cm_id), ic->i_qpn,
		   rdma_trace_cm_id(ic->i_cm_id));
	rds_show_end(seq, cp);
}

void rds_ib_path_show(struct seq_file *seq, struct rds_conn_path *cp)
{
	/* A shutdown takes this lock to leave the up state, before it frees anything. */
	if (!mutex_trylock(&cp->cp_cm_lock))
		return;
	if (rds_conn_path_up(cp))
		rds_ib_show(seq, cp, cp->cp_conn->c_transport_data);
	mutex_unlock(&cp->cp_cm_lock);
}
//+ rds-remember-the-last-failures-of-each-path

static void rds_ib_note_device(struct rds_ib_connection *ic, const struct rdma_cm_id *id)
{
	if (!id->device || !strcmp(ic->i_device_name, id->device->name))
		return;
	strscpy(ic->i_device_name, id->device->name);
	WRITE_ONCE(ic->conn->c_path->cp_failures.device, ic->i_device_name);
}

void rds_ib_note_cm_event(struct rds_ib_connection *ic, const struct rdma_cm_id *id,
			  const struct rdma_cm_event *event)
{
	struct rds_cause *cause = &ic->conn->c_path->cp_failures.attempt;
	size_t len = min_t(size_t, rdma_trace_reject_len(event), sizeof(cause->payload));

	rds_ib_note_device(ic, id);
	if (!len || cause->reason)
		return;
	cause->payload_len = len;
	memcpy(cause->payload, event->param.conn.private_data, len);
}

/* The first completion that fails is the cause of the rest. */
void rds_ib_note_wc(struct rds_ib_connection *ic, const struct ib_wc *wc)
{
	struct rds_cause *cause = &ic->conn->c_path->cp_failures.attempt;

	if (cause->wc_status || wc->status == IB_WC_WR_FLUSH_ERR)
		return;
	cause->wc_status = wc->status;
	cause->vendor_err = wc->vendor_err;
}
