/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The IPoIB data path.  Records are small and of a fixed size: "conn" is the
 * interface for a datagram, and "dev" is the number that "rdma dev" shows.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_DATA_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_DATA_H

#include <linux/tracepoint.h>
#include <trace/misc/ipoib.h>
#include <trace/misc/rdma.h>

#define IPOIB_DROPS(EM) \
	/* Sends: IPoIB does not carry that EtherType */ \
	EM(1, IPOIB_DROP_PROTOCOL,	"protocol") \
	/* The broadcast group has not been joined, or a send-only join failed */ \
	EM(2, IPOIB_DROP_NOT_JOINED,	"not-joined") \
	EM(3, IPOIB_DROP_JOIN_FAILED,	"join-failed") \
	/* Too many packets wait for a join, a path or a connection */ \
	EM(4, IPOIB_DROP_QUEUE_FULL,	"queue-full") \
	/* No path could be asked for, or no connection begun */ \
	EM(5, IPOIB_DROP_NO_PATH,	"no-path") \
	/* What the packet was waiting for was freed */ \
	EM(6, IPOIB_DROP_FLUSHED,	"flushed") \
	EM(7, IPOIB_DROP_TOO_LONG,	"too-long") \
	EM(8, IPOIB_DROP_BAD_OFFLOAD,	"bad-offload") \
	EM(9, IPOIB_DROP_LINEARIZE,	"linearize") \
	EM(10, IPOIB_DROP_DMA_MAP,	"dma-map") \
	EM(11, IPOIB_DROP_NO_MEMORY,	"no-memory") \
	/* Receives */ \
	EM(12, IPOIB_DROP_NO_BUFFER,	"no-buffer") \
	EM(13, IPOIB_DROP_RECV_ERROR,	"recv-error")

#define IPOIB_OPCODES(EM) \
	EM(2, IB_WR_SEND,	"send") \
	EM(10, IB_WR_LSO,	"lso")

#ifndef _TRACE_IPOIB_DATA_ONCE
#define _TRACE_IPOIB_DATA_ONCE

RDMA_TRACE_ENUM(ipoib_drop, IPOIB_DROPS);

void ipoib_trace_drop(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		      enum ipoib_drop reason);

#endif /* _TRACE_IPOIB_DATA_ONCE */

RDMA_TRACE_CHECK(IPOIB_OPCODES)
TRACE_DEFINE_ENUM(IB_SEND_SIGNALED);
TRACE_DEFINE_ENUM(IB_SEND_IP_CSUM);
TRACE_DEFINE_ENUM(IB_WC_GRH);
TRACE_DEFINE_ENUM(IB_WC_IP_CSUM_OK);

/* A datagram is given to rn->send().  If that is offloaded, no more is seen of it. */
TRACE_EVENT(ipoib_xmit,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct sk_buff *skb, u32 dqpn),

	TP_ARGS(priv, skb, dqpn),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u32, dqpn)
		__field(u8, offloaded)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->len = skb->len;
		__entry->dqpn = dqpn;
		__entry->offloaded = priv->offloaded;
	),

	TP_printk("conn=%llu len=%u dqpn=%u offloaded=%u",
		__entry->conn, __entry->len, __entry->dqpn, __entry->offloaded)
);

/* Before the post.  @tail is read after the record has its time, so it is never stale. */
TRACE_EVENT(ipoib_post_send,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_qp *qp,
		 u32 len, u32 posted, const u32 *tail),

	TP_ARGS(priv, conn, qp, len, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(u32, len)
		__field(u32, outstanding)
		__field(u32, flags)
		__field(u8, opcode)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = qp->qp_num;
		__entry->wr_id = priv->tx_wr.wr.wr_id & ~IPOIB_OP_CM;
		__entry->len = len;
		__entry->outstanding = ipoib_trace_outstanding(posted + 1, READ_ONCE(*tail));
		__entry->flags = priv->tx_wr.wr.send_flags;
		__entry->opcode = priv->tx_wr.wr.opcode;
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u opcode=%s flags=%s len=%u outstanding=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_label(__entry->opcode, IPOIB_OPCODES),
		__print_flags(__entry->flags, "|", { IB_SEND_SIGNALED, "signaled" },
		{ IB_SEND_IP_CSUM, "ip-csum" }),
		__entry->len, __entry->outstanding)
);

TRACE_EVENT(ipoib_post_failed,
	TP_PROTO(u64 conn, int error, u32 posted, const u32 *tail),

	TP_ARGS(conn, error, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, error)
		__field(u32, outstanding)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->error = error;
		__entry->outstanding = ipoib_trace_outstanding(posted, READ_ONCE(*tail));
	),

	TP_printk("conn=%llu error=%d outstanding=%u",
		__entry->conn, __entry->error, __entry->outstanding)
);

TRACE_EVENT(ipoib_send_done,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_wc *wc,
		 u32 posted, u32 tail),

	TP_ARGS(priv, conn, wc, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, outstanding)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = wc->qp->qp_num;
		__entry->wr_id = wc->wr_id & ~IPOIB_OP_CM;
		__entry->status = wc->status;
		__entry->outstanding = ipoib_trace_outstanding(posted, tail);
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u status=%s outstanding=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_wc_status(__entry->status), __entry->outstanding)
);

/* @qp is NULL for the shared receive queue. */
TRACE_EVENT(ipoib_post_recv,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_qp *qp,
		 u32 wr_id, u32 len, int error),

	TP_ARGS(priv, conn, qp, wr_id, len, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(u32, len)
		__field(int, error)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = qp ? qp->qp_num : 0;
		__entry->wr_id = wr_id;
		__entry->len = len;
		__entry->error = error;
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u len=%u error=%d",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id, __entry->len,
		__entry->error)
);

TRACE_EVENT(ipoib_recv_done,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_wc *wc),

	TP_ARGS(priv, conn, wc),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, len)
		__field(u32, slid)
		__field(u32, flags)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = wc->qp->qp_num;
		__entry->wr_id = wc->wr_id & ~(IPOIB_OP_CM | IPOIB_OP_RECV);
		__entry->status = wc->status;
		__entry->len = wc->status ? 0 : wc->byte_len;
		__entry->slid = wc->status ? 0 : wc->slid;
		__entry->flags = wc->status ? 0 : wc->wc_flags & (IB_WC_GRH | IB_WC_IP_CSUM_OK);
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u status=%s flags=%s len=%u slid=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_wc_status(__entry->status),
		__print_flags(__entry->flags, "|", { IB_WC_GRH, "grh" },
		{ IB_WC_IP_CSUM_OK, "ip-csum-ok" }),
		__entry->len, __entry->slid)
);

/* These fire in the interrupt of the CQ. */
DECLARE_EVENT_CLASS(ipoib_cq_class,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),

	TP_ARGS(priv, cq, vector),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, cq)
		__field(u32, vector)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->cq = cq->res.id;
		__entry->vector = vector;
	),

	TP_printk("conn=%llu cq=%u vector=%u", __entry->conn, __entry->cq, __entry->vector)
);

DEFINE_EVENT(ipoib_cq_class, ipoib_send_callback,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),
	TP_ARGS(priv, cq, vector)
);

DEFINE_EVENT(ipoib_cq_class, ipoib_recv_callback,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),
	TP_ARGS(priv, cq, vector)
);

DECLARE_EVENT_CLASS(ipoib_queue_class,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, in_ring)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->in_ring = ipoib_trace_outstanding(priv->global_tx_head,
							   priv->global_tx_tail);
	),

	TP_printk("conn=%llu in_ring=%u", __entry->conn, __entry->in_ring)
);

DEFINE_EVENT(ipoib_queue_class, ipoib_queue_stop,
	TP_PROTO(const struct ipoib_dev_priv *priv),
	TP_ARGS(priv)
);

DEFINE_EVENT(ipoib_queue_class, ipoib_queue_wake,
	TP_PROTO(const struct ipoib_dev_priv *priv),
	TP_ARGS(priv)
);

TRACE_EVENT(ipoib_drop,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		 enum ipoib_drop reason),

	TP_ARGS(priv, skb, reason),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u8, reason)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->len = skb ? skb->len : 0;
		/* These come off a queue, where they carry their destination. */
		if (skb && (reason == IPOIB_DROP_FLUSHED || reason == IPOIB_DROP_JOIN_FAILED))
			__entry->len -= IPOIB_PSEUDO_LEN;
		__entry->reason = reason;
	),

	TP_printk("conn=%llu reason=%s len=%u",
		__entry->conn, rdma_show_label(__entry->reason, IPOIB_DROPS), __entry->len)
);

/* A packet is copied because it has more fragments than the QP has SGEs for. */
TRACE_EVENT(ipoib_linearize,
	TP_PROTO(u64 conn, const struct sk_buff *skb, u32 sges),

	TP_ARGS(conn, skb, sges),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u32, frags)
		__field(u32, sges)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->len = skb->len;
		__entry->frags = skb_shinfo(skb)->nr_frags;
		__entry->sges = sges;
	),

	TP_printk("conn=%llu len=%u frags=%u sges=%u",
		__entry->conn, __entry->len, __entry->frags, __entry->sges)
);

/* A small packet is copied, so that its large buffer can be posted again. */
TRACE_EVENT(ipoib_copybreak,
	TP_PROTO(u64 conn, u32 len),

	TP_ARGS(conn, len),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->len = len;
	),

	TP_printk("conn=%llu len=%u", __entry->conn, __entry->len)
);

#endif /* _TRACE_IPOIB_DATA_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_data
#include <trace/define_trace.h>
