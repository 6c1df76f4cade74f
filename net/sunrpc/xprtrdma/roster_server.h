/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The server's connections in debugfs, and what their data paths count.
 */
#ifndef _XPRTRDMA_ROSTER_SERVER_H
#define _XPRTRDMA_ROSTER_SERVER_H

#include <linux/percpu.h>
#include <linux/sunrpc/svc_rdma.h>

#include <trace/events/rpcrdma_server.h>

#ifdef CONFIG_RDMA_ROSTER

extern const struct rdma_roster_ops rpcrdma_server_roster_ops;
extern struct rdma_ring svc_rdma_ring;

void svc_rdma_roster_add(struct svcxprt_rdma *rdma);
void svc_rdma_roster_remove(struct svcxprt_rdma *rdma);
void svc_rdma_send_timed(struct svcxprt_rdma *rdma, u64 stamp, unsigned long waited);
void svc_rdma_note_qp_error(struct svcxprt_rdma *rdma, const struct ib_event *event);
void svc_rdma_remember_accept(const struct rdma_cm_id *id, enum svcrdma_failure reason,
			      int error);
void svc_rdma_remember_teardown(const struct svcxprt_rdma *rdma, enum svcrdma_teardown reason,
				int error, const struct ib_wc *wc);

static inline int svc_rdma_sq_used(const struct svcxprt_rdma *rdma)
{
	return max((int)rdma->sc_sq_depth - max(atomic_read(&rdma->sc_sq_avail), 0), 0);
}

/* Many threads serve one connection, and share no lock. */
static inline void svc_rdma_meter_count(struct svcxprt_rdma *rdma, struct rdma_flow __percpu *flow,
					u32 bytes)
{
	this_cpu_inc(flow->messages);
	this_cpu_add(flow->bytes, bytes);
	rdma_meter_touch(&rdma->sc_meter.used);
}

static inline void svc_rdma_meter_call(struct svcxprt_rdma *rdma, u32 bytes)
{
	if (likely(rdma->sc_flows))
		svc_rdma_meter_count(rdma, &rdma->sc_flows->received, bytes);
}

static inline void svc_rdma_meter_reply(struct svcxprt_rdma *rdma, u32 bytes)
{
	if (likely(rdma->sc_flows))
		svc_rdma_meter_count(rdma, &rdma->sc_flows->sent, bytes);
}

/* Work is about to be posted. */
static inline void svc_rdma_meter_begin(struct svcxprt_rdma *rdma)
{
	rdma_meter_begin(&rdma->sc_meter, !svc_rdma_sq_used(rdma));
}

static inline void svc_rdma_meter_send(struct svcxprt_rdma *rdma, struct svc_rdma_send_ctxt *ctxt)
{
	svc_rdma_meter_begin(rdma);
	ctxt->sc_stamp = trace_svcrdma_send_timed_enabled() ? rdma_meter_stamp(&rdma->sc_meter) : 0;
}

/* Work has completed.  @sent is the Send, if the work was one that succeeded. */
static inline void svc_rdma_meter_end(struct svcxprt_rdma *rdma,
				      const struct svc_rdma_send_ctxt *sent)
{
	unsigned long waited = rdma_meter_end(&rdma->sc_meter);

	WRITE_ONCE(rdma->sc_completed, rdma->sc_completed + 1);
	if (sent && rdma_meter_is_due(sent->sc_stamp, waited))
		svc_rdma_send_timed(rdma, sent->sc_stamp, waited);
}

#else /* CONFIG_RDMA_ROSTER */

static inline void svc_rdma_roster_add(struct svcxprt_rdma *rdma) {}
static inline void svc_rdma_roster_remove(struct svcxprt_rdma *rdma) {}
static inline void svc_rdma_note_qp_error(struct svcxprt_rdma *rdma,
					  const struct ib_event *event) {}
static inline void svc_rdma_remember_accept(const struct rdma_cm_id *id,
					    enum svcrdma_failure reason, int error) {}
static inline void svc_rdma_remember_teardown(const struct svcxprt_rdma *rdma,
					      enum svcrdma_teardown reason, int error,
					      const struct ib_wc *wc) {}
static inline void svc_rdma_meter_call(struct svcxprt_rdma *rdma, u32 bytes) {}
static inline void svc_rdma_meter_reply(struct svcxprt_rdma *rdma, u32 bytes) {}
static inline void svc_rdma_meter_begin(struct svcxprt_rdma *rdma) {}
static inline void svc_rdma_meter_send(struct svcxprt_rdma *rdma,
				       struct svc_rdma_send_ctxt *ctxt) {}
static inline void svc_rdma_meter_end(struct svcxprt_rdma *rdma,
				      const struct svc_rdma_send_ctxt *sent) {}

#endif /* CONFIG_RDMA_ROSTER */

#endif /* _XPRTRDMA_ROSTER_SERVER_H */
