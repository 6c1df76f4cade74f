/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The data path of RDS over InfiniBand and RoCE.  Include net/rds/ib.h first.
 *
 * A Send that is not signalled stays in the ring until a later one completes,
 * so it is "signaled", not "ring_used", that says whether a completion is due.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds_rdma

#if !defined(_TRACE_RDS_IB_DATA_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_IB_DATA_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rds.h>

#define RDS_IB_OPS(EM) \
	EM(1, RDS_IB_OP_SEND,		"send") \
	EM(2, RDS_IB_OP_RDMA_READ,	"rdma-read") \
	EM(3, RDS_IB_OP_RDMA_WRITE,	"rdma-write") \
	EM(4, RDS_IB_OP_COMPARE_SWAP,	"compare-swap") \
	EM(5, RDS_IB_OP_FETCH_ADD,	"fetch-add")

#define RDS_IB_BLOCKS(EM) \
	EM(1, RDS_IB_BLOCK_RING_FULL,	"ring-full") \
	EM(2, RDS_IB_BLOCK_NO_CREDITS,	"no-credits") \
	EM(3, RDS_IB_BLOCK_DMA_MAP,	"dma-map")

#ifndef _TRACE_RDS_IB_DATA_ONCE
#define _TRACE_RDS_IB_DATA_ONCE

RDS_TRACE_ENUM(rds_ib_op, RDS_IB_OPS);
RDS_TRACE_ENUM(rds_ib_block, RDS_IB_BLOCKS);

#define rds_ib_rdma_op(op)	((op)->op_write ? RDS_IB_OP_RDMA_WRITE : RDS_IB_OP_RDMA_READ)
#define rds_ib_atomic_op(op) \
	((op)->op_type == RDS_ATOMIC_TYPE_CSWP ? RDS_IB_OP_COMPARE_SWAP : RDS_IB_OP_FETCH_ADD)

#endif /* _TRACE_RDS_IB_DATA_ONCE */

/* These fire in the interrupt of the CQ, if the device has one. */
DECLARE_EVENT_CLASS(rds_ib_cq_class,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),

	TP_ARGS(ic, cq, vector),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, cq)
		__field(u32, vector)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->cq = cq->res.id;
		__entry->vector = vector;
	),

	TP_printk("conn=%llu cq=%u vector=%u", __entry->conn, __entry->cq, __entry->vector)
);

DEFINE_EVENT(rds_ib_cq_class, rds_ib_send_callback,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),
	TP_ARGS(ic, cq, vector)
);

DEFINE_EVENT(rds_ib_cq_class, rds_ib_recv_callback,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_cq *cq, int vector),
	TP_ARGS(ic, cq, vector)
);

/* Before the post, or the completion could come first.  @last ends the chain. */
TRACE_EVENT(rds_ib_post_send,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
		 const struct rds_ib_send_work *last, u64 remote_addr),

	TP_ARGS(ic, op, len, last, remote_addr),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, remote_addr)
		__field(u32, wr_id)
		__field(u32, len)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->remote_addr = remote_addr;
		__entry->wr_id = last - ic->i_sends;
		__entry->len = len;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s wr_id=%u len=%u ring_used=%u signaled=%u remote_addr=0x%llx",
		__entry->conn, rds_show_label(__entry->op, RDS_IB_OPS), __entry->wr_id,
		__entry->len, __entry->ring_used, __entry->signaled, __entry->remote_addr)
);

TRACE_EVENT(rds_ib_post_failed,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, int error),

	TP_ARGS(ic, op, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, error)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->error = error;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s error=%d ring_used=%u signaled=%u",
		__entry->conn, rds_show_label(__entry->op, RDS_IB_OPS), __entry->error,
		__entry->ring_used, __entry->signaled)
);

/* One completion frees @wrs entries of the ring. */
TRACE_EVENT(rds_ib_send_done,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_wc *wc, u32 wrs),

	TP_ARGS(ic, wc, wrs),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, wrs)
		__field(u32, ring_used)
		__field(u32, signaled)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->wr_id = wc->wr_id;
		__entry->status = wc->status;
		__entry->wrs = wrs;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
	),

	TP_printk("conn=%llu wr_id=%u status=%s wrs=%u ring_used=%u signaled=%u",
		__entry->conn, __entry->wr_id, rdma_show_wc_status(__entry->status),
		__entry->wrs, __entry->ring_used, __entry->signaled)
);

TRACE_EVENT(rds_ib_rdma_done,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_op op, u32 len,
		 u32 key, u64 remote_addr, int status),

	TP_ARGS(ic, op, len, key, remote_addr, status),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, remote_addr)
		__field(u32, len)
		__field(u32, key)
		__field(unsigned int, status)
		__field(u8, op)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->len = len;
		__entry->key = key;
		__entry->remote_addr = remote_addr;
		__entry->status = status;
		__entry->op = op;
	),

	TP_printk("conn=%llu op=%s len=%u key=0x%08x status=%s remote_addr=0x%llx",
		__entry->conn, rds_show_label(__entry->op, RDS_IB_OPS), __entry->len,
		__entry->key, rdma_show_wc_status(__entry->status), __entry->remote_addr)
);

TRACE_EVENT(rds_ib_send_blocked,
	TP_PROTO(const struct rds_ib_connection *ic, enum rds_ib_block reason),

	TP_ARGS(ic, reason),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, ring_used)
		__field(u32, signaled)
		__field(u32, credits)
		__field(u8, reason)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->ring_used = rds_ib_trace_ring_used(&ic->i_send_ring);
		__entry->signaled = atomic_read(&ic->i_signaled_sends);
		__entry->credits = IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits));
		__entry->reason = reason;
	),

	TP_printk("conn=%llu reason=%s ring_used=%u signaled=%u credits=%u",
		__entry->conn, rds_show_label(__entry->reason, RDS_IB_BLOCKS),
		__entry->ring_used, __entry->signaled, __entry->credits)
);

TRACE_EVENT(rds_ib_credits,
	TP_PROTO(const struct rds_ib_connection *ic, u32 added),

	TP_ARGS(ic, added),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, added)
		__field(u32, credits)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->added = added;
		__entry->credits = IB_GET_SEND_CREDITS(atomic_read(&ic->i_credits));
	),

	TP_printk("conn=%llu added=%u credits=%u",
		__entry->conn, __entry->added, __entry->credits)
);

TRACE_EVENT(rds_ib_post_ack,
	TP_PROTO(const struct rds_ib_connection *ic, u64 ack, u32 granted),

	TP_ARGS(ic, ack, granted),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u64, ack)
		__field(u32, granted)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->ack = ack;
		__entry->granted = granted;
	),

	TP_printk("conn=%llu ack=%llu granted=%u",
		__entry->conn, __entry->ack, __entry->granted)
);

TRACE_EVENT(rds_ib_post_recvs,
	TP_PROTO(const struct rds_ib_connection *ic, u32 added, int error),

	TP_ARGS(ic, added, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, added)
		__field(u32, recv_posted)
		__field(int, error)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->added = added;
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
		__entry->error = error;
	),

	TP_printk("conn=%llu added=%u recv_posted=%u error=%d",
		__entry->conn, __entry->added, __entry->recv_posted, __entry->error)
);

TRACE_EVENT(rds_ib_recv_done,
	TP_PROTO(const struct rds_ib_connection *ic, const struct ib_wc *wc),

	TP_ARGS(ic, wc),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(unsigned int, status)
		__field(u32, len)
		__field(u32, recv_posted)
	),

	TP_fast_assign(
		__entry->conn = ic->conn->c_id;
		__entry->status = wc->status;
		__entry->len = wc->status == IB_WC_SUCCESS ? wc->byte_len : 0;
		__entry->recv_posted = rds_ib_trace_ring_used(&ic->i_recv_ring);
	),

	TP_printk("conn=%llu status=%s len=%u recv_posted=%u",
		__entry->conn, rdma_show_wc_status(__entry->status), __entry->len,
		__entry->recv_posted)
);

#endif /* _TRACE_RDS_IB_DATA_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_ib_data
#include <trace/define_trace.h>
