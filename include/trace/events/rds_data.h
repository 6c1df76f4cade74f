/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The RDS data path.  Records are small and of a fixed size.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_DATA_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_DATA_H

#include <linux/tracepoint.h>
#include <trace/misc/rds.h>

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

#define RDS_COPIES(EM) \
	EM(1, RDS_COPY_FROM_USER,	"from-user") \
	EM(2, RDS_COPY_ZEROCOPY,	"zerocopy") \
	EM(3, RDS_COPY_TO_USER,		"to-user")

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

#define RDS_NOTIFY_STATUSES(EM) \
	EM(0, RDS_RDMA_SUCCESS,		"success") \
	EM(1, RDS_RDMA_REMOTE_ERROR,	"remote-error") \
	EM(2, RDS_RDMA_CANCELED,	"canceled") \
	EM(3, RDS_RDMA_DROPPED,		"dropped") \
	EM(4, RDS_RDMA_OTHER_ERROR,	"other-error")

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

#ifndef _TRACE_RDS_DATA_ONCE
#define _TRACE_RDS_DATA_ONCE

RDS_TRACE_ENUM(rds_discard, RDS_DISCARDS);
RDS_TRACE_ENUM(rds_copy, RDS_COPIES);
RDS_TRACE_ENUM(rds_step, RDS_STEPS);
RDS_TRACE_ENUM(rds_rdma_refusal, RDS_RDMA_REFUSALS);

#endif /* _TRACE_RDS_DATA_ONCE */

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

DEFINE_EVENT(rds_send_class, rds_send_queued,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

/* The transport is given the message, for the first time or again. */
DEFINE_EVENT(rds_send_class, rds_send_started,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

DEFINE_EVENT(rds_send_class, rds_send_retransmit,
	TP_PROTO(const struct rds_conn_path *cp, const struct rds_header *hdr),
	TP_ARGS(cp, hdr)
);

/* @hdr is the last of the messages that were acknowledged. */
DEFINE_EVENT(rds_send_class, rds_send_acked,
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
		rds_show_label(__entry->reason, RDS_DISCARDS),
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

TRACE_EVENT(rds_sndbuf_full,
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

TRACE_EVENT(rds_recv_fragment,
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

TRACE_EVENT(rds_recv_message,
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

	RDS_MESSAGE_PRINTK(" reason=%s", rds_show_label(__entry->reason, RDS_DISCARDS))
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
		__entry->conn, __entry->path, rds_show_label(__entry->step, RDS_STEPS),
		__entry->error)
);

/* @copied is short if the buffer was, and negative after a fault. */
TRACE_EVENT(rds_payload_copy,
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
		__entry->conn, __entry->sock, rds_show_label(__entry->kind, RDS_COPIES),
		__entry->len, __entry->copied)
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
		__entry->sock, rds_show_label(__entry->refusal, RDS_RDMA_REFUSALS),
		__entry->error, __entry->len, __entry->remote_len)
);

TRACE_EVENT(rds_rdma_notify,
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
		rds_show_label(__entry->status, RDS_NOTIFY_STATUSES))
);

TRACE_EVENT(rds_mr_get,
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

TRACE_EVENT(rds_mr_free,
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

#endif /* _TRACE_RDS_DATA_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_data
#include <trace/define_trace.h>
