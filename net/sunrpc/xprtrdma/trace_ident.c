// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a connection in trace events.
 */
#include "xprt_rdma.h"

#include <trace/misc/rpcrdma_conn.h>

#define RPCRDMA_ADDR_TEXT	(INET6_ADDRSTRLEN + sizeof("[]:65535"))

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

static const char *rpcrdma_addr_text(char buf[RPCRDMA_ADDR_TEXT], const void *addr)
{
	const struct sockaddr *sa = addr;

	if (!sa || (sa->sa_family != AF_INET && sa->sa_family != AF_INET6))
		return "none";
	snprintf(buf, RPCRDMA_ADDR_TEXT, "%pISpc", sa);
	return buf;
}

/**
 * rpcrdma_trace_ident - Fill in the fields that begin a record
 * @record: the record, or NULL to learn how much room its strings need
 * @ident: its connection
 *
 * Return: the size of the strings.  One that has grown since is cut short.
 */
unsigned int rpcrdma_trace_ident(struct rpcrdma_record *record,
				 const struct rpcrdma_ident *ident)
{
	char peer[RPCRDMA_ADDR_TEXT], local[RPCRDMA_ADDR_TEXT];
	const struct rdma_cm_id *id = ident->ri_id;
	const char *strings[3] = {
		rpcrdma_addr_text(peer, &ident->ri_peer),
		rpcrdma_addr_text(local, id ? &id->route.addr.src_addr : NULL),
		id && id->device ? id->device->name : "none",
	};
	unsigned int at, end, room, len, i;

	if (!record)
		return strlen(strings[0]) + strlen(strings[1]) + strlen(strings[2]) + 3;

	record->conn = ident->ri_conn;
	record->qpn = ident->ri_qpn;
	record->cm_id = ident->ri_cm_id;
	record->netns = ident->ri_netns;

	/* A __data_loc is a length and an offset, of 16 bits each. */
	room = record->strings[0] >> 16;
	at = record->strings[0] & 0xffff;
	end = at + room;
	for (i = 0; i < ARRAY_SIZE(strings); i++) {
		len = scnprintf((char *)record + at, end - at, "%s", strings[i]) + 1;
		record->strings[i] = len << 16 | at;
		at = min(at + len, end - 1);
	}
	return room;
}
