// SPDX-License-Identifier: GPL-2.0
/*
 * A server's connection in debugfs.  One that fails is freed, so its failure is kept at once.
 */
#include "roster.h"
#include "roster_server.h"

#define to_rdma(entry)	container_of(entry, struct svcxprt_rdma, sc_entry)

struct rdma_ring svc_rdma_ring = { .name = "svcrdma" };

void svc_rdma_send_timed(struct svcxprt_rdma *rdma, u64 stamp, unsigned long waited)
{
	struct rdma_sample sample = rdma_meter_sample(stamp, waited);

	trace_svcrdma_send_timed(rdma->sc_conn, &sample);
}

static void svc_rdma_flow_sum(struct rdma_flow *sum, const struct rdma_flow *part)
{
	sum->messages += rdma_count_read(&part->messages);
	sum->bytes += rdma_count_read(&part->bytes);
}

static struct svc_rdma_flows svc_rdma_totals(const struct svcxprt_rdma *rdma)
{
	struct svc_rdma_flows totals = {};
	int cpu;

	if (!rdma->sc_flows)
		return totals;
	for_each_possible_cpu(cpu) {
		svc_rdma_flow_sum(&totals.sent, &per_cpu_ptr(rdma->sc_flows, cpu)->sent);
		svc_rdma_flow_sum(&totals.received, &per_cpu_ptr(rdma->sc_flows, cpu)->received);
	}
	return totals;
}

static bool svc_rdma_is_active(struct rdma_roster_entry *entry)
{
	return rdma_meter_is_active(&to_rdma(entry)->sc_meter) || svc_rdma_sq_used(to_rdma(entry));
}

static void svc_rdma_show(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	const struct svcxprt_rdma *rdma = to_rdma(entry);
	const struct ib_cq *send = rdma->sc_sq_cq, *recv = rdma->sc_rq_cq;
	struct svc_rdma_flows totals = svc_rdma_totals(rdma);
	const struct rdma_cm_id *id = rdma->sc_cm_id;
	int outstanding = svc_rdma_sq_used(rdma);

	seq_printf(seq, "svcrdma_state: conn=%llu peer=%pISpc state=%s outstanding=%d completed=%u waited_ms=%u "
		   RDMA_FLOWS_FORMAT " fabric=%s "
		   RPCRDMA_CQ_FORMAT " local=%pISpc device=%s qpn=%u cm_id=%u netns=%u\n",
		   rdma->sc_conn, rdma_trace_peer(id),
		   test_bit(XPT_CLOSE, &rdma->sc_xprt.xpt_flags) ||
		   test_bit(XPT_DEAD, &rdma->sc_xprt.xpt_flags) ? "closing" : "connected",
		   outstanding, READ_ONCE(rdma->sc_completed),
		   rdma_meter_waited_ms(&rdma->sc_meter, outstanding), RDMA_FLOWS_ARGS(&totals),
		   rpcrdma_fabric_label(id), send->res.id, send->comp_vector, recv->res.id,
		   recv->comp_vector, rdma_trace_local(id), rdma_trace_device(id), rdma->sc_qp_num,
		   rdma_trace_cm_id(id), id->route.addr.dev_addr.net->ns.inum);
}

const struct rdma_roster_ops rpcrdma_server_roster_ops = {
	.is_active	= svc_rdma_is_active,
	.show		= svc_rdma_show,
};

/**
 * svc_rdma_roster_add - List a connection
 * @rdma: transport that has been accepted, and that no thread serves yet
 *
 * Without memory for the counters, the connection works and counts nothing.
 */
void svc_rdma_roster_add(struct svcxprt_rdma *rdma)
{
	rdma->sc_flows = alloc_percpu(struct svc_rdma_flows);
	rdma_roster_add(&rpcrdma_roster, &rdma->sc_entry, &rpcrdma_server_roster_ops);
}

/**
 * svc_rdma_roster_remove - Take a connection off the roster
 * @rdma: transport that has been drained; it may never have been accepted
 */
void svc_rdma_roster_remove(struct svcxprt_rdma *rdma)
{
	struct svc_rdma_flows totals;

	if (!rdma->sc_entry.ops)
		return;
	rdma_roster_remove(&rpcrdma_roster, &rdma->sc_entry);
	totals = svc_rdma_totals(rdma);
	trace_svcrdma_counted(rdma->sc_conn, &totals);
	free_percpu(rdma->sc_flows);
}

/* A client has a new port each time, so that is left out. */
static void svc_rdma_remember(const char *event, const struct rdma_cm_id *id, const char *what)
{
	char text[RDMA_FAILURE_LEN];

	if (!id)
		return;
	scnprintf(text, sizeof(text), "%s: peer=%pISc %s fabric=%s local=%pISpc device=%s netns=%u",
		  event, rdma_trace_peer(id), what, rpcrdma_fabric_label(id), rdma_trace_local(id),
		  rdma_trace_device(id), id->route.addr.dev_addr.net->ns.inum);
	rdma_ring_keep(&svc_rdma_ring, text, rdma_repeats_once());
}

void svc_rdma_remember_accept(const struct rdma_cm_id *id, enum svcrdma_failure reason,
			      int error)
{
	char what[64];

	scnprintf(what, sizeof(what), "stage=accept reason=%s error=%d",
		  rdma_label(reason, SVCRDMA_FAILURES), error);
	svc_rdma_remember("svcrdma_accept_failed", id, what);
}

void svc_rdma_note_qp_error(struct svcxprt_rdma *rdma, const struct ib_event *event)
{
	if (event->event <= IB_EVENT_QP_ACCESS_ERR)
		rdma->sc_qp_event = event->event;
}

void svc_rdma_remember_teardown(const struct svcxprt_rdma *rdma, enum svcrdma_teardown reason,
				int error, const struct ib_wc *wc)
{
	char what[144];

	/* Every unmount ends in one of these; on iWARP, in a flush. */
	if (reason == SVCRDMA_DOWN_PEER || reason == SVCRDMA_DOWN_CLOSED ||
	    reason == SVCRDMA_DOWN_ACCEPT_FAILED ||
	    (reason == SVCRDMA_DOWN_FLUSHED &&
	     rdma_trace_fabric(rdma->sc_cm_id) == RDMA_TRACE_FABRIC_IWARP))
		return;
	scnprintf(what, sizeof(what),
		  "stage=connected reason=%s error=%d wc_status=%s vendor_err=0x%x event=%s",
		  rdma_label(reason, SVCRDMA_TEARDOWNS), error,
		  rdma_wc_label(wc ? wc->status : 0), wc ? wc->vendor_err : 0,
		  rdma_qp_event_label(rdma->sc_qp_event));
	svc_rdma_remember("svcrdma_teardown", rdma->sc_cm_id, what);
}
