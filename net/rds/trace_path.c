// SPDX-License-Identifier: GPL-2.0
/*
 * The identity of a path in trace events.
 */
#include <linux/export.h>
#include <net/ipv6.h>

#include "rds.h"

#include <trace/misc/rds_path.h>

/* RDS keeps IPv4 addresses mapped; print them as their users write them. */
int rds_trace_addr(char *buf, size_t size, const struct in6_addr *addr, int port)
{
	if (port < 0 && ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4", &addr->s6_addr32[3]);
	if (ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4:%d", &addr->s6_addr32[3], port);
	if (port < 0)
		return snprintf(buf, size, "%pI6c", addr);
	return snprintf(buf, size, "[%pI6c]:%d", addr, port);
}
EXPORT_SYMBOL_GPL(rds_trace_addr);

unsigned int rds_trace_path_room(const struct rds_conn_path *cp)
{
	return rds_trace_addr(NULL, 0, &cp->cp_conn->c_faddr, RDS_NO_PORT) +
	       rds_trace_addr(NULL, 0, &cp->cp_conn->c_laddr, RDS_NO_PORT) + 2;
}
EXPORT_SYMBOL_GPL(rds_trace_path_room);

/* A connection's addresses never change, so they fill their room exactly. */
void rds_trace_path(struct rds_path_record *record, const struct rds_conn_path *cp)
{
	/* A __data_loc is a length and an offset, of 16 bits each. */
	unsigned int room = record->peer >> 16, at = record->peer & 0xffff, len;
	struct rds_connection *conn = cp->cp_conn;

	len = rds_trace_addr((char *)record + at, room, &conn->c_faddr, RDS_NO_PORT) + 1;
	rds_trace_addr((char *)record + at + len, room - len, &conn->c_laddr, RDS_NO_PORT);
	record->peer = len << 16 | at;
	record->local = (room - len) << 16 | (at + len);

	record->conn = conn->c_id;
	record->netns = rds_conn_net(conn)->ns.inum;
	record->path = cp->cp_index;
	record->tos = conn->c_tos;
	record->transport = rds_trace_transport(conn->c_trans);
}
EXPORT_SYMBOL_GPL(rds_trace_path);
