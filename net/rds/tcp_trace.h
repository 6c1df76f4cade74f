/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace events of RDS over TCP: its sockets, and their callbacks.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_tcp

#if !defined(_RDS_TCP_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _RDS_TCP_TRACE_H

#include <linux/tracepoint.h>
#include <net/tcp.h>

#include "trace_fields.h"

#define RDS_TCP_STATES(EM) \
	EM(1, TCP_ESTABLISHED,	"established") \
	EM(2, TCP_SYN_SENT,	"syn-sent") \
	EM(3, TCP_SYN_RECV,	"syn-recv") \
	EM(4, TCP_FIN_WAIT1,	"fin-wait1") \
	EM(5, TCP_FIN_WAIT2,	"fin-wait2") \
	EM(7, TCP_CLOSE,	"close") \
	EM(8, TCP_CLOSE_WAIT,	"close-wait") \
	EM(9, TCP_LAST_ACK,	"last-ack") \
	EM(11, TCP_CLOSING,	"closing")

#ifndef TRACE_HEADER_MULTI_READ
/* Bytes that RDS has written and the peer has not acknowledged. */
static inline u32 rds_tcp_trace_in_flight(const struct sock *sk)
{
	u32 written = READ_ONCE(tcp_sk(sk)->write_seq);
	u32 acked = READ_ONCE(tcp_sk(sk)->snd_una);

	return after(written, acked) ? written - acked : 0;
}
#endif

RDMA_TRACE_CHECK(RDS_TCP_STATES)

DECLARE_EVENT_CLASS(rds_tcp_socket_class,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),

	TP_ARGS(cp, sk),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, error)
		__field(u16, local_port)
		__field(u16, peer_port)
		__field(u8, tcp_state)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->error = -READ_ONCE(sk->sk_err);
		__entry->local_port = be16_to_cpu(inet_sk(sk)->inet_sport);
		__entry->peer_port = be16_to_cpu(inet_sk(sk)->inet_dport);
		__entry->tcp_state = READ_ONCE(sk->sk_state);
	),

	RDS_PATH_PRINTK("tcp_state=%s error=%d local_port=%u peer_port=%u",
		rdma_show_label(__entry->tcp_state, RDS_TCP_STATES), __entry->error,
		__entry->local_port, __entry->peer_port)
);

DEFINE_EVENT(rds_tcp_socket_class, rds_tcp_accepted,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),
	TP_ARGS(cp, sk)
);

DEFINE_EVENT(rds_tcp_socket_class, rds_tcp_state_change,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),
	TP_ARGS(cp, sk)
);

/* The teardown shuts the socket down.  It is over when the path is down. */
DEFINE_EVENT(rds_tcp_socket_class, rds_tcp_shutdown,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),
	TP_ARGS(cp, sk)
);

/* The socket took @len bytes.  -EAGAIN means that it is full. */
TRACE_EVENT_RDS_DATA(rds_tcp_send,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk, int len,
		 int error),

	TP_ARGS(cp, sk, len, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, len)
		__field(int, error)
		__field(u32, una)
		__field(u32, in_flight)
		__field(u32, mss)
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		__entry->len = len;
		__entry->error = min(error, 0);
		__entry->una = READ_ONCE(tcp_sk(sk)->snd_una);
		__entry->in_flight = rds_tcp_trace_in_flight(sk);
		__entry->mss = READ_ONCE(tcp_sk(sk)->mss_cache);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u len=%d error=%d una=%u in_flight=%u mss=%u",
		__entry->conn, __entry->path, __entry->len, __entry->error, __entry->una,
		__entry->in_flight, __entry->mss)
);

TRACE_EVENT_RDS_DATA(rds_tcp_write_space,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),

	TP_ARGS(cp, sk),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, una)
		__field(u32, in_flight)
		__field(u32, mss)
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		__entry->una = READ_ONCE(tcp_sk(sk)->snd_una);
		__entry->in_flight = rds_tcp_trace_in_flight(sk);
		__entry->mss = READ_ONCE(tcp_sk(sk)->mss_cache);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u una=%u in_flight=%u mss=%u",
		__entry->conn, __entry->path, __entry->una, __entry->in_flight, __entry->mss)
);

TRACE_EVENT_RDS_DATA(rds_tcp_data_ready,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),

	TP_ARGS(cp, sk),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, unread)
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		__entry->unread = READ_ONCE(tcp_sk(sk)->rcv_nxt) -
				  READ_ONCE(tcp_sk(sk)->copied_seq);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u unread=%u",
		__entry->conn, __entry->path, __entry->unread)
);

#endif /* _RDS_TCP_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../../net/rds
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE tcp_trace
#include <trace/define_trace.h>
