/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of a socket that may be older than the trace.  Include rds_tcp.h first.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_tcp

#if !defined(_TRACE_RDS_TCP_STATE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_TCP_STATE_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_dump.h>

#ifndef _TRACE_RDS_TCP_STATE_ONCE
#define _TRACE_RDS_TCP_STATE_ONCE

void rds_tcp_trace_state(struct rds_conn_path *cp, const struct sock *sk);

#endif /* _TRACE_RDS_TCP_STATE_ONCE */

TRACE_EVENT(rds_tcp_state,
	TP_PROTO(const struct rds_conn_path *cp, const struct sock *sk),

	TP_ARGS(cp, sk),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u32, una)
		__field(u32, in_flight)
		__field(u32, mss)
		__field(u16, local_port)
		__field(u16, peer_port)
		__field(u8, tcp_state)
		__field(u8, retransmits)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->una = READ_ONCE(tcp_sk(sk)->snd_una);
		__entry->in_flight = rds_tcp_trace_in_flight(sk);
		__entry->mss = READ_ONCE(tcp_sk(sk)->mss_cache);
		__entry->local_port = be16_to_cpu(inet_sk(sk)->inet_sport);
		__entry->peer_port = be16_to_cpu(inet_sk(sk)->inet_dport);
		__entry->tcp_state = READ_ONCE(sk->sk_state);
		__entry->retransmits = READ_ONCE(inet_csk(sk)->icsk_retransmits);
	),

	RDS_PATH_PRINTK("tcp_state=%s una=%u in_flight=%u mss=%u retransmits=%u "
		"local_port=%u peer_port=%u",
		rds_show_label(__entry->tcp_state, RDS_TCP_STATES), __entry->una,
		__entry->in_flight, __entry->mss, __entry->retransmits,
		__entry->local_port, __entry->peer_port)
);

#endif /* _TRACE_RDS_TCP_STATE_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_tcp_state
#include <trace/define_trace.h>
