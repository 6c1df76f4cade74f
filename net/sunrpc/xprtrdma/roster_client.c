// SPDX-License-Identifier: GPL-2.0
/*
 * A client's transport in debugfs: its state and its counters.
 */
#include "roster.h"

#define to_r_xprt(entry)	container_of(entry, struct rpcrdma_xprt, rx_entry)

/**
 * rpcrdma_count_chunks - Count what a call has registered
 * @r_xprt: controlling transport, whose send lock is held
 * @req: a call that has been marshaled
 */
void rpcrdma_count_chunks(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req)
{
	unsigned int result = req->rl_write_chunk ? RPCRDMA_WRITE_CHUNK : RPCRDMA_REPLY_CHUNK;
	struct rpcrdma_mr *mr;

	list_for_each_entry(mr, &req->rl_registered, mr_list) {
		unsigned int chunk = mr->mr_dir == DMA_TO_DEVICE ? RPCRDMA_READ_CHUNK : result;

		r_xprt->rx_chunks[chunk].messages += !(req->rl_chunks & BIT(chunk));
		r_xprt->rx_chunks[chunk].bytes += mr->mr_length;
		req->rl_chunks |= BIT(chunk);
	}
}

void rpcrdma_call_timed(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req,
			unsigned long waited)
{
	struct rdma_sample sample = rdma_meter_sample(req->rl_stamp, waited);

	trace_xprtrdma_call_timed(r_xprt->rx_xprt.id, req->rl_chunks,
				  !req->rl_slot.rq_reply_bytes_recvd, &sample);
}

static bool rpcrdma_is_active(struct rdma_roster_entry *entry)
{
	struct rpcrdma_xprt *r_xprt = to_r_xprt(entry);

	return rdma_meter_is_active(&r_xprt->rx_meter) || rpcrdma_trace_calls(&r_xprt->rx_xprt) ||
	       xprt_connecting(&r_xprt->rx_xprt) || rwsem_is_locked(&r_xprt->rx_unmap_rwsem);
}

static void rpcrdma_show_endpoint(struct seq_file *seq, const struct rpcrdma_ep *ep)
{
	const struct ib_cq *send = ep->re_attr.send_cq, *recv = ep->re_attr.recv_cq;

	seq_printf(seq, " fabric=%s " RPCRDMA_CQ_FORMAT " local=%pISpc device=%s qpn=%u cm_id=%u",
		   rpcrdma_fabric_label(ep->re_id), send->res.id, send->comp_vector, recv->res.id,
		   recv->comp_vector, rdma_trace_local(ep->re_id), rdma_trace_device(ep->re_id),
		   ep->re_ident.ri_qpn, ep->re_ident.ri_cm_id);
}

static void rpcrdma_show(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct rpcrdma_xprt *r_xprt = to_r_xprt(entry);
	/* A disconnect holds this lock, for ever if its drain is stuck. */
	bool closing = !down_read_trylock(&r_xprt->rx_unmap_rwsem);
	struct rpc_xprt *xprt = &r_xprt->rx_xprt;
	u32 calls = rpcrdma_trace_calls(xprt);
	const char *state = closing ? "closing" : "closed";
	unsigned long since = jiffies;
	struct rpcrdma_ep *ep = NULL;

	if (!closing && test_bit_acquire(XPRT_CONNECTED, &xprt->state))
		ep = r_xprt->rx_ep;
	if (ep) {
		state = "connected";
		since = xprt->last_used;
	} else if (!closing && xprt_connecting(xprt)) {
		state = "connecting";
		since = xprt->stat.connect_start;
	}
	seq_printf(seq, "xprtrdma_state: conn=%llu xprt=%u peer=%pISpc state=%s age_ms=%u calls=%u held=%d send_full=%d waited_ms=%u "
		   RDMA_FLOWS_FORMAT " resent=%llu",
		   READ_ONCE(r_xprt->rx_conn), xprt->id, &xprt->addr, state,
		   jiffies_to_msecs(jiffies - since), calls, READ_ONCE(r_xprt->rx_held),
		   test_bit(XPRT_WRITE_SPACE, &xprt->state),
		   rdma_meter_waited_ms(&r_xprt->rx_meter, calls),
		   RDMA_FLOWS_ARGS(&r_xprt->rx_meter), rdma_count_read(&r_xprt->rx_resent));
	rdma_flow_show(seq, "read_chunk", &r_xprt->rx_chunks[RPCRDMA_READ_CHUNK]);
	rdma_flow_show(seq, "write_chunk", &r_xprt->rx_chunks[RPCRDMA_WRITE_CHUNK]);
	rdma_flow_show(seq, "reply_chunk", &r_xprt->rx_chunks[RPCRDMA_REPLY_CHUNK]);
	if (ep)
		rpcrdma_show_endpoint(seq, ep);
	seq_printf(seq, " netns=%u\n", xprt->xprt_net->ns.inum);
	if (!closing)
		up_read(&r_xprt->rx_unmap_rwsem);
}

const struct rdma_roster_ops rpcrdma_client_roster_ops = {
	.is_active	= rpcrdma_is_active,
	.show		= rpcrdma_show,
//+ xprtrdma-remember-the-last-failures-of-each-transport
	.show_failures	= rpcrdma_show_failures,
//-
};

/**
 * rpcrdma_roster_add - List a transport
 * @r_xprt: transport that is set up
 */
void rpcrdma_roster_add(struct rpcrdma_xprt *r_xprt)
{
	rdma_roster_add(&rpcrdma_roster, &r_xprt->rx_entry, &rpcrdma_client_roster_ops);
}

/**
 * rpcrdma_roster_remove - Take a transport off the roster
 * @r_xprt: transport that has been disconnected for the last time
 */
void rpcrdma_roster_remove(struct rpcrdma_xprt *r_xprt)
{
	rdma_roster_remove(&rpcrdma_roster, &r_xprt->rx_entry);
	trace_xprtrdma_counted(r_xprt);
//+ xprtrdma-remember-the-last-failures-of-each-transport
	rpcrdma_keep_failures(r_xprt);
//-
}
