// SPDX-License-Identifier: GPL-2.0
/*
 * The last failures of a client's transport.
 *
 * CM and QP events can outlive the transport, so what they say is noted in the
 * endpoint's ident, until the failure that they explain is remembered.
 */
#include "roster.h"

struct rdma_ring rpcrdma_client_ring = { .name = "xprtrdma" };

void rpcrdma_note_attempt(struct rpcrdma_ident *ident, struct rpcrdma_xprt *r_xprt)
{
	ident->ri_failures = &r_xprt->rx_failures;
}

void rpcrdma_note_reject(struct rpcrdma_ident *ident, const struct rdma_cm_event *event)
{
	ident->ri_reject = rdma_trace_reject(event);
	ident->ri_payload_len = min_t(size_t, rdma_trace_reject_len(event),
				      sizeof(ident->ri_payload));
	if (ident->ri_payload_len)
		memcpy(ident->ri_payload, event->param.conn.private_data, ident->ri_payload_len);
}

void rpcrdma_note_qp_error(struct rpcrdma_ident *ident, const struct ib_event *event)
{
	ident->ri_qp_event = event->event;
}

void rpcrdma_note_established(struct rpcrdma_ident *ident)
{
	WRITE_ONCE(ident->ri_failures->up_ms, rdma_failure_now());
}

static void rpcrdma_remember(struct rdma_failure *failure, const struct rpcrdma_ident *ident,
			     char text[RDMA_FAILURE_LEN], size_t len)
{
	char netdev[IFNAMSIZ];

	rdma_trace_netdev(netdev, ident->ri_id);
	scnprintf(text + len, RDMA_FAILURE_LEN - len, " netdev=%s fabric=%s device=%s netns=%u",
		  netdev, rpcrdma_fabric_label(ident->ri_id), rdma_trace_device(ident->ri_id),
		  ident->ri_netns);
	rdma_failure_set(failure, text);
}

void rpcrdma_remember_connect(struct rpcrdma_ident *ident, enum xprtrdma_failure reason,
			      int error)
{
	unsigned int stage = xprtrdma_failure_stage(reason);
	char text[RDMA_FAILURE_LEN];
	size_t len;

	if (!ident->ri_failures)
		return;
	len = scnprintf(text, sizeof(text),
			"xprtrdma_connect_failed: peer=%pISpc stage=%s reason=%s error=%d reject=%s payload=%*phN",
			&ident->ri_peer, rdma_label(stage, XPRTRDMA_STAGES),
			rdma_label(reason, XPRTRDMA_FAILURES), error,
			rdma_reject_label(ident->ri_reject), ident->ri_payload_len,
			ident->ri_payload);
	if (stage == XPRTRDMA_STAGE_LIMITS) {
		const struct ib_device_attr *attrs = &ident->ri_id->device->attrs;

		len += scnprintf(text + len, sizeof(text) - len,
				 " max_qp_wr=%d max_send_sge=%d max_frwr_pages=%u",
				 attrs->max_qp_wr, attrs->max_send_sge,
				 attrs->max_fast_reg_page_list_len);
	}
	rpcrdma_remember(&ident->ri_failures->connect, ident, text, len);
}

void rpcrdma_remember_teardown(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason,
			       int error, const struct ib_wc *wc)
{
	/* The device can be removed before the CM has answered. */
	const char *stage = READ_ONCE(ep->re_connect_status) ? "connected" : "handshake";
	struct rpcrdma_ident *ident = &ep->re_ident;
	char text[RDMA_FAILURE_LEN];
	size_t len;

	/* An idle connection is closed, and the last of each mount destroyed. */
	if (!ident->ri_failures || reason == XPRTRDMA_DOWN_CLOSED ||
	    reason == XPRTRDMA_DOWN_DESTROYED || reason == XPRTRDMA_DOWN_CONNECT_FAILED ||
	    reason == XPRTRDMA_DOWN_ONE_WAY_CALL)
		return;
	len = scnprintf(text, sizeof(text),
			"xprtrdma_teardown: peer=%pISpc stage=%s reason=%s error=%d wc_status=%s vendor_err=0x%x event=%s",
			&ident->ri_peer, stage, rdma_label(reason, XPRTRDMA_TEARDOWNS), error,
			rdma_wc_label(wc ? wc->status : 0), wc ? wc->vendor_err : 0,
			rdma_qp_event_label(ident->ri_qp_event));
	rpcrdma_remember(&ident->ri_failures->teardown, ident, text, len);
}

void rpcrdma_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct rpcrdma_xprt *r_xprt = container_of(entry, struct rpcrdma_xprt, rx_entry);
	struct rpcrdma_failures *failures = &r_xprt->rx_failures;
	struct rdma_failure *both[] = { &failures->teardown, &failures->connect };
	struct rpc_xprt *xprt = &r_xprt->rx_xprt;

	for (int i = 0; i < ARRAY_SIZE(both); i++)
		if (rdma_failure_show(seq, both[i]))
			seq_printf(seq, " up_ms=%llu lasts=%d xprt=%u\n",
				   READ_ONCE(failures->up_ms),
				   !xprt_connected(xprt) &&
				   (xprt_connecting(xprt) || rpcrdma_trace_calls(xprt)), xprt->id);
}

/* @r_xprt is about to be freed. */
void rpcrdma_keep_failures(struct rpcrdma_xprt *r_xprt)
{
	struct rpcrdma_failures *failures = &r_xprt->rx_failures;

	rdma_ring_keep(&rpcrdma_client_ring, failures->teardown.text, failures->teardown.repeats);
	rdma_ring_keep(&rpcrdma_client_ring, failures->connect.text, failures->connect.repeats);
}
