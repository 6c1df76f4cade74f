/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latency of a sample of the calls and replies of RPC-over-RDMA, and their totals.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_TIMED_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_TIMED_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_meter.h>

/* From the first Send to the end of the call.  One that is given up always has a record. */
TRACE_EVENT(xprtrdma_call_timed,
	TP_PROTO(u32 xprt, unsigned int chunks, bool given_up, const struct rdma_sample *sample),

	TP_ARGS(xprt, chunks, given_up, sample),

	TP_STRUCT__entry(
		RDMA_SAMPLE_FIELDS
		__field(u32, xprt)
		__field(u8, read_chunk)
		__field(u8, write_chunk)
		__field(u8, reply_chunk)
		__field(u8, given_up)
	),

	TP_fast_assign(
		RDMA_SAMPLE_ASSIGN(sample);
		__entry->xprt = xprt;
		__entry->read_chunk = !!(chunks & BIT(RPCRDMA_READ_CHUNK));
		__entry->write_chunk = !!(chunks & BIT(RPCRDMA_WRITE_CHUNK));
		__entry->reply_chunk = !!(chunks & BIT(RPCRDMA_REPLY_CHUNK));
		__entry->given_up = given_up;
	),

	TP_printk("xprt=%u read_chunk=%u write_chunk=%u reply_chunk=%u given_up=%u "
		  RDMA_SAMPLE_FORMAT, __entry->xprt, __entry->read_chunk, __entry->write_chunk,
		  __entry->reply_chunk, __entry->given_up, RDMA_SAMPLE_ARGS)
);

/* From the post of a reply, with its RDMA Writes, to its completion. */
TRACE_EVENT(svcrdma_send_timed,
	TP_PROTO(u64 conn, const struct rdma_sample *sample),

	TP_ARGS(conn, sample),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_SAMPLE_FIELDS
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_SAMPLE_ASSIGN(sample);
	),

	TP_printk("conn=%llu " RDMA_SAMPLE_FORMAT, __entry->conn, RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(xprtrdma_counted,
	TP_PROTO(const struct rpcrdma_xprt *r_xprt),

	TP_ARGS(r_xprt),

	TP_STRUCT__entry(
		RDMA_COUNTED_FIELDS
		__field(u64, resent)
		__field(u64, read_chunk)
		__field(u64, read_chunk_bytes)
		__field(u64, write_chunk)
		__field(u64, write_chunk_bytes)
		__field(u64, reply_chunk)
		__field(u64, reply_chunk_bytes)
		__field(u32, xprt)
	),

	TP_fast_assign(
		RDMA_COUNTED_ASSIGN(&r_xprt->rx_meter);
		__entry->resent = r_xprt->rx_resent;
		__entry->read_chunk = r_xprt->rx_chunks[RPCRDMA_READ_CHUNK].messages;
		__entry->read_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_READ_CHUNK].bytes;
		__entry->write_chunk = r_xprt->rx_chunks[RPCRDMA_WRITE_CHUNK].messages;
		__entry->write_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_WRITE_CHUNK].bytes;
		__entry->reply_chunk = r_xprt->rx_chunks[RPCRDMA_REPLY_CHUNK].messages;
		__entry->reply_chunk_bytes = r_xprt->rx_chunks[RPCRDMA_REPLY_CHUNK].bytes;
		__entry->xprt = r_xprt->rx_xprt.id;
	),

	TP_printk("xprt=%u " RDMA_FLOWS_FORMAT " resent=%llu read_chunk=%llu read_chunk_bytes=%llu "
		  "write_chunk=%llu write_chunk_bytes=%llu reply_chunk=%llu reply_chunk_bytes=%llu",
		  __entry->xprt, RDMA_COUNTED_ARGS, __entry->resent, __entry->read_chunk,
		  __entry->read_chunk_bytes, __entry->write_chunk, __entry->write_chunk_bytes,
		  __entry->reply_chunk, __entry->reply_chunk_bytes)
);

TRACE_EVENT(svcrdma_counted,
	TP_PROTO(u64 conn, const struct rdma_meter *meter),

	TP_ARGS(conn, meter),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_COUNTED_FIELDS
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_COUNTED_ASSIGN(meter);
	),

	TP_printk("conn=%llu " RDMA_FLOWS_FORMAT, __entry->conn, RDMA_COUNTED_ARGS)
);

#endif /* _TRACE_RPCRDMA_TIMED_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_timed
#include <trace/define_trace.h>
