// SPDX-License-Identifier: GPL-2.0
/*
 * The socket of a path in debugfs.
 */
#include "roster.h"
#include "tcp.h"
#include "tcp_trace.h"

/* The caller keeps @sk from being released. */
void rds_tcp_show_socket(struct seq_file *seq, struct rds_conn_path *cp, const struct sock *sk)
{
	rds_show_begin(seq, "rds_tcp_state", cp);
	seq_printf(seq, "tcp_state=%s una=%u in_flight=%u mss=%u retransmits=%u local_port=%u peer_port=%u",
		   rdma_label(READ_ONCE(sk->sk_state), RDS_TCP_STATES),
		   READ_ONCE(tcp_sk(sk)->snd_una),
		   rds_tcp_trace_in_flight(sk), READ_ONCE(tcp_sk(sk)->mss_cache),
		   READ_ONCE(inet_csk(sk)->icsk_retransmits), be16_to_cpu(inet_sk(sk)->inet_sport),
		   be16_to_cpu(inet_sk(sk)->inet_dport));
	rds_show_end(seq, cp);
}
