/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RDS congestion: ports that fill up, the maps that say so, and senders that wait.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_CONG_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_CONG_H

#include <linux/tracepoint.h>
#include <trace/misc/rds.h>

#ifndef _TRACE_RDS_CONG_ONCE
#define _TRACE_RDS_CONG_ONCE

void rds_trace_turned_away(struct rds_conn_path *cp, __be16 port, int generation);

#endif /* _TRACE_RDS_CONG_ONCE */

DECLARE_EVENT_CLASS(rds_port_class,
	TP_PROTO(struct rds_sock *rs),

	TP_ARGS(rs),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u32, netns)
		__field(int, unread)
		__field(int, limit)
		__field(u16, port)
		__rds_addr(local, &rs->rs_bound_addr, RDS_NO_PORT)
	),

	TP_fast_assign(
		__entry->sock = rs->rs_id;
		__entry->netns = sock_net(&rs->rs_sk)->ns.inum;
		__entry->unread = rs->rs_rcv_bytes;
		__entry->limit = rds_sk_rcvbuf(rs);
		__entry->port = be16_to_cpu(rs->rs_bound_port);
		__assign_rds_addr(local, &rs->rs_bound_addr, RDS_NO_PORT);
	),

	TP_printk("sock=%llu local=%s port=%u unread=%d limit=%d netns=%u",
		__entry->sock, __get_str(local), __entry->port, __entry->unread,
		__entry->limit, __entry->netns)
);

DEFINE_EVENT(rds_port_class, rds_port_congested,
	TP_PROTO(struct rds_sock *rs),
	TP_ARGS(rs)
);

DEFINE_EVENT(rds_port_class, rds_port_uncongested,
	TP_PROTO(struct rds_sock *rs),
	TP_ARGS(rs)
);

DECLARE_EVENT_CLASS(rds_cong_map_class,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_cong_map *map),

	TP_ARGS(cp, map),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__array(char, congested, RDS_TRACE_PORTS_LEN)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		rds_trace_ports(__entry->congested, map);
	),

	RDS_PATH_PRINTK("congested=%s", __entry->congested)
);

DEFINE_EVENT(rds_cong_map_class, rds_cong_sent,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_cong_map *map),
	TP_ARGS(cp, map)
);

DEFINE_EVENT(rds_cong_map_class, rds_cong_received,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_cong_map *map),
	TP_ARGS(cp, map)
);

DECLARE_EVENT_CLASS(rds_cong_wait_class,
	TP_PROTO(const struct rds_conn_path *cp, __be16 port, int error),

	TP_ARGS(cp, port, error),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, error)
		__field(u32, count)
		__field(u16, port)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->error = error;
		__entry->count = atomic_read(&cp->cp_blocked_sends);
		__entry->port = be16_to_cpu(port);
	),

	RDS_PATH_PRINTK("port=%u error=%d count=%u",
		__entry->port, __entry->error, __entry->count)
);

/* With an error, the sender was turned away and does not wait. */
DEFINE_EVENT(rds_cong_wait_class, rds_cong_blocked,
	TP_PROTO(const struct rds_conn_path *cp, __be16 port, int error),
	TP_ARGS(cp, port, error)
);

/* With an error, a signal ended the wait. */
DEFINE_EVENT(rds_cong_wait_class, rds_cong_woken,
	TP_PROTO(const struct rds_conn_path *cp, __be16 port, int error),
	TP_ARGS(cp, port, error)
);

#endif /* _TRACE_RDS_CONG_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_cong
#include <trace/define_trace.h>
