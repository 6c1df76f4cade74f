// SPDX-License-Identifier: GPL-2.0
/*
 * An IB connection in debugfs, and what only this transport knows of a failure.
 */
#include "rds_single_path.h"
#include "ib_roster.h"

#include <trace/events/rds_ib_connect.h>

static_assert((int)RDS_TIMED_SEND == (int)RDS_IB_OP_SEND);
static_assert((int)RDS_TIMED_FETCH_ADD == (int)RDS_IB_OP_FETCH_ADD);

bool rds_ib_path_is_busy(struct rds_conn_path *cp)
{
	struct rds_ib_connection *ic = cp->cp_conn->c_transport_data;

	return atomic_read(&ic->i_signaled_sends) || rds_ib_trace_starved(ic);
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
		   rdma_meter_waited_ms(&cp->cp_meter, signaled), rds_ib_trace_starved(ic),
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

static void rds_ib_note_device(const struct rds_ib_connection *ic, const struct rdma_cm_id *id)
{
	char *name = (char *)ic->i_device_name;

	if (!id || !id->device || !strcmp(name, id->device->name))
		return;
	strscpy(name, id->device->name, sizeof(ic->i_device_name));
	WRITE_ONCE(ic->conn->c_path->cp_failures.device, name);
}

static void rds_ib_on_cm_event(void *unused, const struct rds_ib_connection *ic,
			       const struct rdma_cm_id *id, const struct rdma_cm_event *event)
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
static void rds_ib_on_wc_error(void *unused, const struct rds_ib_connection *ic,
			       enum rds_ib_queue queue, const struct ib_wc *wc)
{
	struct rds_cause *cause = &ic->conn->c_path->cp_failures.attempt;

	if (cause->wc_status || wc->status == IB_WC_WR_FLUSH_ERR)
		return;
	cause->wc_status = wc->status;
	cause->vendor_err = wc->vendor_err;
}

void rds_ib_roster_probes(bool attach)
{
	rdma_roster_probe(attach, rds_ib_cm_event, rds_ib_on_cm_event);
	rdma_roster_probe(attach, rds_ib_wc_error, rds_ib_on_wc_error);
	if (!attach)
		tracepoint_synchronize_unregister();
}
