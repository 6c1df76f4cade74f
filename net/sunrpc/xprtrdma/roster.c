// SPDX-License-Identifier: GPL-2.0
/*
 * The files in /sys/kernel/debug/rpcrdma.
 */
#include <linux/module.h>

#include "roster.h"
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
#include "roster_server.h"
//-

struct rdma_roster rpcrdma_roster = {
	RDMA_ROSTER_INIT(rpcrdma_roster),
//+ xprtrdma-remember-the-last-failures-of-each-transport
	.rings[0] = &rpcrdma_client_ring,
//+ svcrdma-list-connections-and-their-last-failures-in-debugfs
	.rings[1] = &svc_rdma_ring,
//-
};

void rpcrdma_roster_init(void)
{
	rdma_roster_publish(&rpcrdma_roster, "rpcrdma");
}

void rpcrdma_roster_exit(void)
{
	rdma_roster_destroy(&rpcrdma_roster);
}

const char *rpcrdma_fabric_label(const struct rdma_cm_id *id)
{
	return rdma_label(rdma_trace_fabric(id), RDMA_TRACE_FABRICS);
}
