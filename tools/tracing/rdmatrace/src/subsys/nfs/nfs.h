/* SPDX-License-Identifier: GPL-2.0 */
/*
 * NFS/RDMA: the client (xprtrdma) and the server (svcrdma) are a subsystem each.
 */
#ifndef RDMATRACE_SUBSYS_NFS_H
#define RDMATRACE_SUBSYS_NFS_H

#include "subsys/cm/stock.h"

/* Assigned by IANA. */
#define NFS_RDMA_PORT	20049

#define NFS_STOCK_LIMITS \
	"NFS/RDMA was judged from stock events.  The rdmatrace series would add the step of each failure, the reason for each teardown, QP events, each side's inline limit, and stalls."

extern const struct subsystem xprtrdma_subsystem, svcrdma_subsystem;
extern const struct rule xprtrdma_rules[], svcrdma_rules[];
extern const struct hook xprtrdma_stock_hooks[], svcrdma_stock_hooks[];
extern const struct cm_user xprtrdma_cm, svcrdma_cm;
extern const struct probe xprtrdma_probe;
extern const struct irq_ops xprtrdma_irqs, svcrdma_irqs;
extern const struct step_ops xprtrdma_steps, svcrdma_steps;
extern const struct diff_ops xprtrdma_diff, svcrdma_diff;

/* The client and the server drain alike. */
void rpcrdma_recall_qp_event(struct conn *conn, const struct event *teardown, const char *name);
void rpcrdma_on_drain(struct conn *conn, const struct event *event);
void rpcrdma_tick_teardown(struct conn *conn);

void xprtrdma_transport_changed(struct host *host, const struct event *event, bool up);
void xprtrdma_on_call(void *host, const struct event *event);
void xprtrdma_calls_dumped(struct host *host, const struct event *dump);

#endif
