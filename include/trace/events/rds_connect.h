/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The life of an RDS socket, of a connection and of its paths.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_CONNECT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_CONNECT_H

#include <linux/tracepoint.h>
#include <trace/misc/rds.h>

DECLARE_EVENT_CLASS(rds_socket_class,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),

	TP_ARGS(rs, addr, port, error),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u32, netns)
		__field(int, error)
		__field(u8, transport)
		__rds_addr(local, addr, be16_to_cpu(port))
	),

	TP_fast_assign(
		__entry->sock = rs->rs_id;
		__entry->netns = sock_net(&rs->rs_sk)->ns.inum;
		__entry->error = error;
		__entry->transport = rds_trace_transport(rs->rs_transport);
		__assign_rds_addr(local, addr, be16_to_cpu(port));
	),

	TP_printk("sock=%llu local=%s transport=%s error=%d netns=%u",
		__entry->sock, __get_str(local),
		rds_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->error, __entry->netns)
);

DEFINE_EVENT(rds_socket_class, rds_bind,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),
	TP_ARGS(rs, addr, port, error)
);

DEFINE_EVENT(rds_socket_class, rds_unbind,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),
	TP_ARGS(rs, addr, port, error)
);

TRACE_EVENT(rds_conn_create,
	TP_PROTO(const struct rds_conn_path *cp, bool outgoing),

	TP_ARGS(cp, outgoing),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u8, loopback)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = outgoing ? RDS_TRACE_ACTIVE : RDS_TRACE_PASSIVE;
		__entry->loopback = cp->cp_conn->c_loopback;
	),

	RDS_PATH_PRINTK("role=%s loopback=%u",
		rds_show_label(__entry->role, RDS_TRACE_ROLES), __entry->loopback)
);

TRACE_EVENT(rds_conn_destroy,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, paths)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->paths = cp->cp_conn->c_npaths;
	),

	RDS_PATH_PRINTK("paths=%d", __entry->paths)
);

TRACE_EVENT(rds_state_change,
	TP_PROTO(const struct rds_conn_path *cp, int from, int to),

	TP_ARGS(cp, from, to),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, from)
		__field(u8, to)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->from = rds_trace_state(from);
		__entry->to = rds_trace_state(to);
	),

	RDS_PATH_PRINTK("from=%s to=%s",
		rds_show_label(__entry->from, RDS_TRACE_STATES),
		rds_show_label(__entry->to, RDS_TRACE_STATES))
);

/* The delay is drawn below the ceiling.  A passive side waits for its peer. */
TRACE_EVENT(rds_reconnect,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_trace_role role,
		 unsigned long delay, unsigned long ceiling),

	TP_ARGS(cp, role, delay, ceiling),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u32, delay_ms)
		__field(u32, ceiling_ms)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = role;
		__entry->delay_ms = jiffies_to_msecs(delay);
		__entry->ceiling_ms = jiffies_to_msecs(ceiling);
	),

	RDS_PATH_PRINTK("role=%s delay_ms=%u ceiling_ms=%u",
		rds_show_label(__entry->role, RDS_TRACE_ROLES),
		__entry->delay_ms, __entry->ceiling_ms)
);

/* The peer has a new generation each time that its rds module is loaded. */
TRACE_EVENT(rds_multipath,
	TP_PROTO(const struct rds_conn_path *cp, u32 generation),

	TP_ARGS(cp, generation),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, paths)
		__field(u32, generation)
		__field(u32, old_generation)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->paths = cp->cp_conn->c_npaths;
		__entry->generation = generation;
		__entry->old_generation = cp->cp_conn->c_peer_gen_num;
	),

	RDS_PATH_PRINTK("paths=%d generation=%u old_generation=%u",
		__entry->paths, __entry->generation, __entry->old_generation)
);

#endif /* _TRACE_RDS_CONNECT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_connect
#include <trace/define_trace.h>
