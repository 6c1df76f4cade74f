/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The client's transports in debugfs, and what their data paths count.
 */
#ifndef _XPRTRDMA_ROSTER_H
#define _XPRTRDMA_ROSTER_H

#include "xprt_rdma.h"

#include <trace/events/rpcrdma_client.h>

#ifdef CONFIG_RDMA_ROSTER

extern struct rdma_roster rpcrdma_roster;
extern const struct rdma_roster_ops rpcrdma_client_roster_ops;

const char *rpcrdma_fabric_label(const struct rdma_cm_id *id);

void rpcrdma_roster_add(struct rpcrdma_xprt *r_xprt);
void rpcrdma_roster_remove(struct rpcrdma_xprt *r_xprt);
void rpcrdma_count_chunks(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req);
void rpcrdma_call_timed(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req,
			unsigned long waited);

//+ xprtrdma-remember-the-last-failures-of-each-transport
extern struct rdma_ring rpcrdma_client_ring;

void rpcrdma_note_attempt(struct rpcrdma_ident *ident, struct rpcrdma_xprt *r_xprt);
void rpcrdma_note_reject(struct rpcrdma_ident *ident, const struct rdma_cm_event *event);
void rpcrdma_note_qp_error(struct rpcrdma_ident *ident, const struct ib_event *event);
void rpcrdma_note_established(struct rpcrdma_ident *ident);
void rpcrdma_remember_connect(struct rpcrdma_ident *ident, enum xprtrdma_failure reason,
			      int error);
void rpcrdma_remember_teardown(struct rpcrdma_ep *ep, enum xprtrdma_teardown reason,
			       int error, const struct ib_wc *wc);
void rpcrdma_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry);
void rpcrdma_keep_failures(struct rpcrdma_xprt *r_xprt);

//-
/* A call has its buffers, and may yet have to wait for a connection. */
static inline void rpcrdma_meter_begin(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req)
{
	req->rl_stamp = 0;
	req->rl_chunks = 0;
	rdma_meter_begin(&r_xprt->rx_meter, RB_EMPTY_ROOT(&r_xprt->rx_xprt.recv_queue));
}

static inline void rpcrdma_meter_marshaled(struct rpcrdma_req *req, enum rpcrdma_chunktype wtype)
{
	req->rl_write_chunk = wtype == rpcrdma_writech;
}

/* The caller holds the transport's send lock. */
static inline void rpcrdma_meter_send(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req)
{
	struct rdma_meter *meter = &r_xprt->rx_meter;

	if (unlikely(req->rl_slot.rq_xmit_bytes_sent)) {
		r_xprt->rx_resent++;
		return;
	}
	rdma_meter_count(meter, &meter->sent, req->rl_slot.rq_snd_buf.len);
	if (trace_xprtrdma_call_timed_enabled())
		req->rl_stamp = rdma_meter_stamp(meter);
	if (!list_empty(&req->rl_registered))
		rpcrdma_count_chunks(r_xprt, req);
}

/* A reply has arrived.  The caller holds queue_lock. */
static inline void rpcrdma_meter_hold(struct rpcrdma_xprt *r_xprt)
{
	r_xprt->rx_held++;
}

/* The reply has @len bytes, or none if it is dropped.  The caller holds queue_lock. */
static inline void rpcrdma_meter_release(struct rpcrdma_xprt *r_xprt, u32 len)
{
	r_xprt->rx_held--;
	if (len)
		rdma_meter_count(&r_xprt->rx_meter, &r_xprt->rx_meter.received, len);
}

/* Only a reply is progress. */
static inline void rpcrdma_meter_end(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req)
{
	bool answered = req->rl_slot.rq_reply_bytes_recvd;
	unsigned long waited = answered ? rdma_meter_end(&r_xprt->rx_meter) :
					  rdma_meter_waited(&r_xprt->rx_meter);

	if (rdma_meter_is_due(req->rl_stamp, waited) || unlikely(!answered))
		rpcrdma_call_timed(r_xprt, req, waited);
}

#else /* CONFIG_RDMA_ROSTER */

static inline void rpcrdma_roster_add(struct rpcrdma_xprt *r_xprt) {}
static inline void rpcrdma_roster_remove(struct rpcrdma_xprt *r_xprt) {}
//+ xprtrdma-remember-the-last-failures-of-each-transport
static inline void rpcrdma_note_attempt(struct rpcrdma_ident *ident, struct rpcrdma_xprt *r_xprt) {}
static inline void rpcrdma_note_reject(struct rpcrdma_ident *ident,
				       const struct rdma_cm_event *event) {}
static inline void rpcrdma_note_qp_error(struct rpcrdma_ident *ident,
					 const struct ib_event *event) {}
static inline void rpcrdma_note_established(struct rpcrdma_ident *ident) {}
static inline void rpcrdma_remember_connect(struct rpcrdma_ident *ident,
					    enum xprtrdma_failure reason, int error) {}
static inline void rpcrdma_remember_teardown(struct rpcrdma_ep *ep,
					     enum xprtrdma_teardown reason, int error,
					     const struct ib_wc *wc) {}
//-
static inline void rpcrdma_meter_begin(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req) {}
static inline void rpcrdma_meter_marshaled(struct rpcrdma_req *req, enum rpcrdma_chunktype wtype) {}
static inline void rpcrdma_meter_send(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req) {}
static inline void rpcrdma_meter_hold(struct rpcrdma_xprt *r_xprt) {}
static inline void rpcrdma_meter_release(struct rpcrdma_xprt *r_xprt, u32 len) {}
static inline void rpcrdma_meter_end(struct rpcrdma_xprt *r_xprt, struct rpcrdma_req *req) {}

#endif /* CONFIG_RDMA_ROSTER */

#endif /* _XPRTRDMA_ROSTER_H */
