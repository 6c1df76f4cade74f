/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace events of RDS that no one transport has to itself.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_RDS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _RDS_TRACE_H

#include <linux/tracepoint.h>
//+ rds-list-connections-in-debugfs
#include <trace/misc/rdma_sample.h>
//-

#include "trace_fields.h"

/* Only the @first drop since the path began to connect can be the cause. */
TRACE_EVENT(rds_drop,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_drop_reason reason,
		 int status, bool first),

	TP_ARGS(cp, reason, status, first),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(unsigned int, reason)
		__field(int, status)
		__field(u8, first)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->reason = reason;
		__entry->status = status;
		__entry->first = first;
	),

	RDS_PATH_PRINTK("reason=%s status=%d first=%u",
		rdma_show_label(__entry->reason, RDS_DROP_REASONS),
		__entry->status, __entry->first)
);

//+ rds-trace-the-life-of-sockets-connections-and-paths
/*
 * The life of a socket, of a connection and of its paths
 */

#ifndef TRACE_HEADER_MULTI_READ
void rds_trace_reconnect(const struct rds_conn_path *cp, enum rds_trace_role role,
			 unsigned long delay, unsigned long ceiling);
#endif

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
		rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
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
		rdma_show_label(__entry->role, RDS_TRACE_ROLES), __entry->loopback)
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
		rdma_show_label(__entry->from, RDS_TRACE_STATES),
		rdma_show_label(__entry->to, RDS_TRACE_STATES))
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
		rdma_show_label(__entry->role, RDS_TRACE_ROLES),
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

//+ rds-trace-congestion
/*
 * Ports that fill up, the maps that say so, and senders that wait
 */

#define RDS_TRACE_PORTS_LEN	64

#ifndef TRACE_HEADER_MULTI_READ
void rds_trace_ports(char list[RDS_TRACE_PORTS_LEN], const struct rds_cong_map *map);
void rds_trace_turned_away(struct rds_conn_path *cp, __be16 port, int generation);
void rds_trace_cong_received(const struct rds_conn_path *cp, const struct rds_cong_map *map);
#endif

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

//+ rds-trace-the-messages-that-are-dropped-or-sent-again
/*
 * Messages that are dropped or sent again.  Records are small and of a fixed size.
 */

#define RDS_DISCARDS(EM) \
	/* Sends: the socket was closed, or RDS_CANCEL_SENT_TO was used */ \
	EM(1, RDS_DISCARD_CANCELLED,		"cancelled") \
	/* A message with an RDMA operation is never sent twice */ \
	EM(2, RDS_DISCARD_RDMA_NOT_RESENT,	"rdma-not-resent") \
	/* It was sent to an earlier generation of the peer */ \
	EM(3, RDS_DISCARD_PEER_RESTARTED,	"peer-restarted") \
	/* Receives: a retransmission of what has already arrived */ \
	EM(4, RDS_DISCARD_DUPLICATE,		"duplicate") \
	EM(5, RDS_DISCARD_NO_SOCKET,		"no-socket") \
	EM(6, RDS_DISCARD_SOCKET_CLOSED,	"socket-closed") \
	/* A ping from port 0 */ \
	EM(7, RDS_DISCARD_BAD_PING,		"bad-ping") \
	/* A congestion map of the wrong size */ \
	EM(8, RDS_DISCARD_BAD_MAP,		"bad-map")

/* RDS tries each of these again, or drops the path. */
#define RDS_STEPS(EM) \
	EM(1, RDS_STEP_SEND_WORKER,	"send-worker") \
	EM(2, RDS_STEP_RECV_WORKER,	"recv-worker") \
	EM(3, RDS_STEP_TCP_READ,	"tcp-read")

#define RDS_RDMA_REFUSALS(EM) \
	/* Memory that is paged on demand could not be registered */ \
	EM(1, RDS_RDMA_REFUSE_ODP,	"odp") \
	/* The local buffers are longer than the remote one */ \
	EM(2, RDS_RDMA_REFUSE_LENGTH,	"length")

#define RDS_MESSAGE_FIELDS(cp, hdr) \
	__field(u64, conn) \
	__field(u64, seq) \
	__field(u32, len) \
	__field(u16, sport) \
	__field(u16, dport) \
	__field(u8, path)

#define RDS_MESSAGE_ASSIGN(cp, hdr) \
	do { \
		__entry->conn = (cp)->cp_conn->c_id; \
		__entry->seq = be64_to_cpu((hdr)->h_sequence); \
		__entry->len = be32_to_cpu((hdr)->h_len); \
		__entry->sport = be16_to_cpu((hdr)->h_sport); \
		__entry->dport = be16_to_cpu((hdr)->h_dport); \
		__entry->path = (cp)->cp_index; \
	} while (0)

#define RDS_MESSAGE_PRINTK(format, args...) \
	TP_printk("conn=%llu path=%u seq=%llu len=%u sport=%u dport=%u" format, \
		  __entry->conn, __entry->path, __entry->seq, __entry->len, \
		  __entry->sport, __entry->dport, args)

#define RDS_BACKLOG_FIELDS(cp) \
	__field(u32, queued) \
	__field(u32, unacked)

#define RDS_BACKLOG_ASSIGN(cp) \
	do { \
		__entry->queued = rds_trace_backlog(&(cp)->cp_send_queue); \
		__entry->unacked = rds_trace_backlog(&(cp)->cp_retrans); \
	} while (0)

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_discard, RDS_DISCARDS);
RDMA_TRACE_ENUM(rds_step, RDS_STEPS);
RDMA_TRACE_ENUM(rds_rdma_refusal, RDS_RDMA_REFUSALS);

u32 rds_trace_backlog(const struct list_head *list);
void rds_trace_recv_dropped(const struct rds_conn_path *cp, const struct rds_header *hdr,
			    enum rds_discard reason);
#endif

/* The caller of each event with a backlog holds cp_lock. */
DECLARE_EVENT_CLASS(rds_send_class,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),

	TP_ARGS(cp, hdr),

	TP_STRUCT__entry(
		RDS_MESSAGE_FIELDS(cp, hdr)
		RDS_BACKLOG_FIELDS(cp)
	),

	TP_fast_assign(
		RDS_MESSAGE_ASSIGN(cp, hdr);
		RDS_BACKLOG_ASSIGN(cp);
	),

	RDS_MESSAGE_PRINTK(" queued=%u unacked=%u", __entry->queued, __entry->unacked)
);

DEFINE_EVENT(rds_send_class, rds_send_retransmit,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

TRACE_EVENT(rds_send_dropped,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr,
		 enum rds_discard reason),

	TP_ARGS(cp, hdr, reason),

	TP_STRUCT__entry(
		RDS_MESSAGE_FIELDS(cp, hdr)
		__field(u8, reason)
		RDS_BACKLOG_FIELDS(cp)
	),

	TP_fast_assign(
		RDS_MESSAGE_ASSIGN(cp, hdr);
		__entry->reason = reason;
		RDS_BACKLOG_ASSIGN(cp);
	),

	RDS_MESSAGE_PRINTK(" reason=%s queued=%u unacked=%u",
		rdma_show_label(__entry->reason, RDS_DISCARDS),
		__entry->queued, __entry->unacked)
);

/* A reset has put what was not acknowledged back on the send queue. */
TRACE_EVENT(rds_send_requeued,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDS_BACKLOG_FIELDS(cp)
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		RDS_BACKLOG_ASSIGN(cp);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u queued=%u unacked=%u",
		__entry->conn, __entry->path, __entry->queued, __entry->unacked)
);

TRACE_EVENT(rds_recv_dropped,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr,
		 enum rds_discard reason),

	TP_ARGS(cp, hdr, reason),

	TP_STRUCT__entry(
		RDS_MESSAGE_FIELDS(cp, hdr)
		__field(u8, reason)
	),

	TP_fast_assign(
		RDS_MESSAGE_ASSIGN(cp, hdr);
		__entry->reason = reason;
	),

	RDS_MESSAGE_PRINTK(" reason=%s", rdma_show_label(__entry->reason, RDS_DISCARDS))
);

TRACE_EVENT_CONDITION(rds_step_failed,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_step step, int error),

	TP_ARGS(cp, step, error),

	TP_CONDITION(error < 0),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, error)
		__field(u8, path)
		__field(u8, step)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		__entry->error = error;
		__entry->path = cp->cp_index;
		__entry->step = step;
	),

	TP_printk("conn=%llu path=%u step=%s error=%d",
		__entry->conn, __entry->path, rdma_show_label(__entry->step, RDS_STEPS),
		__entry->error)
);

/* sendmsg() fails, with an errno that may hide @error. */
TRACE_EVENT(rds_rdma_refused,
	TP_PROTO(const struct rds_sock *rs, enum rds_rdma_refusal refusal, int error,
		 u64 len, u64 remote_len),

	TP_ARGS(rs, refusal, error, len, remote_len),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u64, len)
		__field(u64, remote_len)
		__field(int, error)
		__field(u8, refusal)
	),

	TP_fast_assign(
		__entry->sock = rs->rs_id;
		__entry->len = len;
		__entry->remote_len = remote_len;
		__entry->error = error;
		__entry->refusal = refusal;
	),

	TP_printk("sock=%llu refusal=%s error=%d len=%llu remote_len=%llu",
		__entry->sock, rdma_show_label(__entry->refusal, RDS_RDMA_REFUSALS),
		__entry->error, __entry->len, __entry->remote_len)
);

//+ rds-trace-the-data-path
/*
 * The data path
 */

#define RDS_COPIES(EM) \
	EM(1, RDS_COPY_FROM_USER,	"from-user") \
	EM(2, RDS_COPY_ZEROCOPY,	"zerocopy") \
	EM(3, RDS_COPY_TO_USER,		"to-user")

#define RDS_NOTIFY_STATUSES(EM) \
	EM(0, RDS_RDMA_SUCCESS,		"success") \
	EM(1, RDS_RDMA_REMOTE_ERROR,	"remote-error") \
	EM(2, RDS_RDMA_CANCELED,	"canceled") \
	EM(3, RDS_RDMA_DROPPED,		"dropped") \
	EM(4, RDS_RDMA_OTHER_ERROR,	"other-error")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_copy, RDS_COPIES);
#endif

DEFINE_EVENT_RDS_DATA(rds_send_class, rds_send_queued,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

/* The transport is given the message, for the first time or again. */
DEFINE_EVENT_RDS_DATA(rds_send_class, rds_send_started,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

/* @hdr is the last of the messages that were acknowledged. */
DEFINE_EVENT_RDS_DATA(rds_send_class, rds_send_acked,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

TRACE_EVENT_RDS_DATA(rds_sndbuf_full,
	TP_PROTO(const struct rds_conn_path *cp, struct rds_sock *rs),

	TP_ARGS(cp, rs),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, sock)
		__field(u32, bytes)
		__field(int, limit)
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		__entry->sock = rs->rs_id;
		__entry->bytes = rs->rs_snd_bytes;
		__entry->limit = rds_sk_sndbuf(rs);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u sock=%llu bytes=%u limit=%d",
		__entry->conn, __entry->path, __entry->sock, __entry->bytes, __entry->limit)
);

TRACE_EVENT_RDS_DATA(rds_recv_fragment,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr,
		 u32 bytes, u32 remaining),

	TP_ARGS(cp, hdr, bytes, remaining),

	TP_STRUCT__entry(
		RDS_MESSAGE_FIELDS(cp, hdr)
		__field(u32, bytes)
		__field(u32, remaining)
	),

	TP_fast_assign(
		RDS_MESSAGE_ASSIGN(cp, hdr);
		__entry->bytes = bytes;
		__entry->remaining = remaining;
	),

	RDS_MESSAGE_PRINTK(" bytes=%u remaining=%u", __entry->bytes, __entry->remaining)
);

TRACE_EVENT_RDS_DATA(rds_recv_message,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),

	TP_ARGS(cp, hdr),

	TP_STRUCT__entry(
		RDS_MESSAGE_FIELDS(cp, hdr)
		__field(u8, resent)
		__field(u8, flags)
	),

	TP_fast_assign(
		RDS_MESSAGE_ASSIGN(cp, hdr);
		__entry->resent = !!(hdr->h_flags & RDS_FLAG_RETRANSMITTED);
		__entry->flags = hdr->h_flags;
	),

	RDS_MESSAGE_PRINTK(" resent=%u flags=0x%02x", __entry->resent, __entry->flags)
);

/* @copied is short if the buffer was, and negative after a fault. */
TRACE_EVENT_RDS_DATA(rds_payload_copy,
	TP_PROTO(const struct rds_connection *conn, const struct rds_sock *rs,
		 enum rds_copy kind, u32 len, int copied),

	TP_ARGS(conn, rs, kind, len, copied),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, sock)
		__field(u32, len)
		__field(int, copied)
		__field(u8, kind)
	),

	TP_fast_assign(
		__entry->conn = conn->c_id;
		__entry->sock = rs->rs_id;
		__entry->len = len;
		__entry->copied = copied;
		__entry->kind = kind;
	),

	TP_printk("conn=%llu sock=%llu kind=%s len=%u copied=%d",
		__entry->conn, __entry->sock, rdma_show_label(__entry->kind, RDS_COPIES),
		__entry->len, __entry->copied)
);

TRACE_EVENT_RDS_DATA(rds_rdma_notify,
	TP_PROTO(const struct rds_message *rm, const struct rds_notifier *notifier),

	TP_ARGS(rm, notifier),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, seq)
		__field(u64, token)
		__field(unsigned int, status)
	),

	TP_fast_assign(
		__entry->conn = rm->m_inc.i_conn->c_id;
		__entry->seq = be64_to_cpu(rm->m_inc.i_hdr.h_sequence);
		__entry->token = notifier->n_user_token;
		__entry->status = notifier->n_status;
	),

	TP_printk("conn=%llu seq=%llu token=%llu status=%s",
		__entry->conn, __entry->seq, __entry->token,
		rdma_show_label(__entry->status, RDS_NOTIFY_STATUSES))
);

TRACE_EVENT_RDS_DATA(rds_mr_get,
	TP_PROTO(const struct rds_sock *rs, const struct rds_mr *mr, u64 len, int error),

	TP_ARGS(rs, mr, len, error),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u64, len)
		__field(u32, key)
		__field(int, error)
	),

	TP_fast_assign(
		__entry->sock = rs->rs_id;
		__entry->len = len;
		__entry->key = mr ? mr->r_key : 0;
		__entry->error = error;
	),

	TP_printk("sock=%llu key=0x%08x len=%llu error=%d",
		__entry->sock, __entry->key, __entry->len, __entry->error)
);

TRACE_EVENT_RDS_DATA(rds_mr_free,
	TP_PROTO(const struct rds_mr *mr),

	TP_ARGS(mr),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u32, key)
	),

	TP_fast_assign(
		__entry->sock = mr->r_sock->rs_id;
		__entry->key = mr->r_key;
	),

	TP_printk("sock=%llu key=0x%08x", __entry->sock, __entry->key)
);

//+ rds-ib-trace-the-stages-of-a-connect-and-why-one-fails
/*
 * How a transport listens, connects and accepts
 */

/* Each stage is traced as it begins.  Over TCP there is only the handshake. */
#define RDS_CONNECT_STAGES(EM) \
	EM(1, RDS_STAGE_ADDRESS,	"address") \
	EM(2, RDS_STAGE_ROUTE,		"route") \
	EM(3, RDS_STAGE_RESOURCES,	"resources") \
	EM(4, RDS_STAGE_HANDSHAKE,	"handshake")

/* The call or the allocation that failed. */
#define RDS_CONNECT_FAILURES(EM) \
	/* Over RDMA */ \
	EM(1, RDS_FAIL_CM_ID,		"cm-id") \
	EM(2, RDS_FAIL_RESOLVE_ADDR,	"resolve-addr") \
	/* The device is being removed, or RDS does not use it */ \
	EM(3, RDS_FAIL_NO_DEVICE,	"no-device") \
	EM(4, RDS_FAIL_SEND_CQ,		"send-cq") \
	EM(5, RDS_FAIL_RECV_CQ,		"recv-cq") \
	EM(6, RDS_FAIL_ARM_CQ,		"arm-cq") \
	EM(7, RDS_FAIL_QP,		"qp") \
	EM(8, RDS_FAIL_HEADERS,		"headers") \
	EM(9, RDS_FAIL_RINGS,		"rings") \
	/* Over TCP */ \
	EM(10, RDS_FAIL_SOCKET,		"socket") \
	EM(11, RDS_FAIL_BIND,		"bind") \
	EM(12, RDS_FAIL_CONNECT,	"connect")

#define RDS_REFUSALS(EM) \
	/* The request came by a device that is neither InfiniBand nor RoCE */ \
	EM(1, RDS_REFUSE_NOT_IB,	"not-ib") \
	/* No version of the protocol is common to both sides */ \
	EM(2, RDS_REFUSE_VERSION,	"version") \
	/* IPv6 is off, or no interface has the link-local address */ \
	EM(3, RDS_REFUSE_ADDRESS,	"address") \
	/* The connection could not be created */ \
	EM(4, RDS_REFUSE_CREATE,	"create") \
	/* Both sides are connecting at once */ \
	EM(5, RDS_REFUSE_RACE,		"race") \
	/* This side still has the previous connection, and now drops it */ \
	EM(6, RDS_REFUSE_STALE,		"stale") \
	/* This side is still tearing down the previous connection */ \
	EM(7, RDS_REFUSE_CLOSING,	"closing") \
	/* A TCP connection from an address of this namespace */ \
	EM(8, RDS_REFUSE_LOCAL_PEER,	"local-peer") \
	/* Over TCP the lower address connects; this side now does so */ \
	EM(9, RDS_REFUSE_DIRECTION,	"direction") \
	/* No path is free to take a TCP connection */ \
	EM(10, RDS_REFUSE_NO_PATH,	"no-path")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_connect_stage, RDS_CONNECT_STAGES);
RDMA_TRACE_ENUM(rds_connect_failure, RDS_CONNECT_FAILURES);
RDMA_TRACE_ENUM(rds_refusal, RDS_REFUSALS);

void rds_trace_stage(struct rds_conn_path *cp, enum rds_trace_role role,
		     enum rds_connect_stage stage);
void rds_trace_failure(struct rds_conn_path *cp, enum rds_connect_failure call, int error);
void rds_trace_listen(const struct rds_transport *trans, const struct net *net, int family,
		      u16 port, int error);
void rds_trace_accept_refused(const struct rds_transport *trans, const struct net *net,
			      const struct rds_connection *conn, const struct in6_addr *local,
			      const struct in6_addr *peer, enum rds_refusal refusal, int error);
#endif

TRACE_EVENT(rds_listen,
	TP_PROTO(const struct rds_transport *trans, const struct net *net, int family,
		 u16 port, int error),

	TP_ARGS(trans, net, family, port, error),

	TP_STRUCT__entry(
		__field(u32, netns)
		__field(int, error)
		__field(u16, port)
		__field(u8, ip_version)
		__field(u8, transport)
	),

	TP_fast_assign(
		__entry->netns = net->ns.inum;
		__entry->error = error;
		__entry->port = port;
		__entry->ip_version = family == AF_INET6 ? 6 : 4;
		__entry->transport = rds_trace_transport(trans);
	),

	TP_printk("transport=%s ip_version=%u port=%u error=%d netns=%u",
		rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->ip_version, __entry->port, __entry->error, __entry->netns)
);

TRACE_EVENT(rds_connect_stage,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_trace_role role,
		 enum rds_connect_stage stage),

	TP_ARGS(cp, role, stage),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u8, stage)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = role;
		__entry->stage = stage;
	),

	RDS_PATH_PRINTK("role=%s stage=%s",
		rdma_show_label(__entry->role, RDS_TRACE_ROLES),
		rdma_show_label(__entry->stage, RDS_CONNECT_STAGES))
);

TRACE_EVENT(rds_connect_failed,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_connect_failure call,
		 int error),

	TP_ARGS(cp, call, error),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(unsigned int, call)
		__field(int, error)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->call = call;
		__entry->error = error;
	),

	RDS_PATH_PRINTK("call=%s error=%d",
		rdma_show_label(__entry->call, RDS_CONNECT_FAILURES), __entry->error)
);

/* @conn is NULL if the request was refused before it had one. */
TRACE_EVENT(rds_accept_refused,
	TP_PROTO(const struct rds_transport *trans, const struct net *net,
		 const struct rds_connection *conn,
		 const struct in6_addr *local, const struct in6_addr *peer,
		 enum rds_refusal refusal, int error),

	TP_ARGS(trans, net, conn, local, peer, refusal, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, netns)
		__field(unsigned int, refusal)
		__field(int, error)
		__field(u8, transport)
		__rds_addr(peer, peer, RDS_NO_PORT)
		__rds_addr(local, local, RDS_NO_PORT)
	),

	TP_fast_assign(
		__entry->conn = conn ? conn->c_id : 0;
		__entry->netns = net->ns.inum;
		__entry->refusal = refusal;
		__entry->error = error;
		__entry->transport = rds_trace_transport(trans);
		__assign_rds_addr(peer, peer, RDS_NO_PORT);
		__assign_rds_addr(local, local, RDS_NO_PORT);
	),

	TP_printk("conn=%llu peer=%s refusal=%s error=%d local=%s transport=%s netns=%u",
		__entry->conn, __get_str(peer),
		rdma_show_label(__entry->refusal, RDS_REFUSALS), __entry->error,
		__get_str(local), rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->netns)
);

//+ rds-list-connections-in-debugfs
/*
 * The latency of a sample of the sends, and their totals
 */

/* Those of RDS_IB_OPS, and a message over TCP, which is timed until its acknowledgment. */
#define RDS_TIMED_OPS(EM) \
	EM(1, RDS_TIMED_SEND,		"send") \
	EM(2, RDS_TIMED_RDMA_READ,	"rdma-read") \
	EM(3, RDS_TIMED_RDMA_WRITE,	"rdma-write") \
	EM(4, RDS_TIMED_COMPARE_SWAP,	"compare-swap") \
	EM(5, RDS_TIMED_FETCH_ADD,	"fetch-add") \
	EM(6, RDS_TIMED_MESSAGE,	"message")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(rds_timed_op, RDS_TIMED_OPS);
#endif

#ifdef CONFIG_RDMA_ROSTER

TRACE_EVENT(rds_send_timed,
	TP_PROTO(const struct rds_conn_path *cp, unsigned int op, const struct rdma_sample *sample),

	TP_ARGS(cp, op, sample),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_SAMPLE_FIELDS
		__field(u8, path)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		RDMA_SAMPLE_ASSIGN(sample);
		__entry->path = cp->cp_index;
		__entry->op = op;
	),

	TP_printk("conn=%llu path=%u op=%s " RDMA_SAMPLE_FORMAT, __entry->conn, __entry->path,
		  rdma_show_label(__entry->op, RDS_TIMED_OPS), RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(rds_counted,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_COUNTED_FIELDS
		__field(u8, path)
	),

	TP_fast_assign(
		__entry->conn = cp->cp_conn->c_id;
		RDMA_COUNTED_ASSIGN(&cp->cp_meter);
		__entry->path = cp->cp_index;
	),

	TP_printk("conn=%llu path=%u " RDMA_FLOWS_FORMAT, __entry->conn, __entry->path,
		  RDMA_COUNTED_ARGS)
);

#endif /* CONFIG_RDMA_ROSTER */

//-
#endif /* _RDS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../../net/rds
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
