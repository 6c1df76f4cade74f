// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a connection in trace events.
 */
#include "xprt_rdma.h"

#include <trace/misc/rpcrdma.h>

/**
 * rpcrdma_new_conn_id - Number a client or server connection
 *
 * Return: an id that no other connection has had since the module was loaded.
 */
u64 rpcrdma_new_conn_id(void)
{
	static atomic64_t last = ATOMIC64_INIT(0);

	return atomic64_inc_return(&last);
}

/**
 * rpcrdma_ident_init - Describe a transport's latest attempt to connect
 * @ident: filled in, as far as is known without a CM id
 * @r_xprt: controlling transport
 */
void rpcrdma_ident_init(struct rpcrdma_ident *ident,
			const struct rpcrdma_xprt *r_xprt)
{
	*ident = (struct rpcrdma_ident) {
		.ri_conn = r_xprt->rx_conn,
		.ri_xprt = r_xprt->rx_xprt.id,
		.ri_netns = r_xprt->rx_xprt.xprt_net->ns.inum,
	};
	memcpy(&ident->ri_peer, &r_xprt->rx_xprt.addr, sizeof(ident->ri_peer));
}

int rpcrdma_trace_addr(char *buf, size_t size, const void *addr)
{
	return rdma_trace_sockaddr(buf, size, addr);
}

int rpcrdma_trace_local(char *buf, size_t size, const struct rdma_cm_id *id)
{
	return rpcrdma_trace_addr(buf, size, id ? &id->route.addr.src_addr : NULL);
}

int rpcrdma_trace_device(char *buf, size_t size, const struct rdma_cm_id *id)
{
	return snprintf(buf, size, "%s", id && id->device ? id->device->name : "none");
}
