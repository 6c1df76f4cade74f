/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latency of a sample of the sends of RDS, and their totals.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_TIMED_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_TIMED_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma_meter.h>
#include <trace/misc/rds_path.h>

/* Those of RDS_IB_OPS, and a message over TCP, which is timed until its acknowledgment. */
#define RDS_TIMED_OPS(EM) \
	EM(1, RDS_TIMED_SEND,		"send") \
	EM(2, RDS_TIMED_RDMA_READ,	"rdma-read") \
	EM(3, RDS_TIMED_RDMA_WRITE,	"rdma-write") \
	EM(4, RDS_TIMED_COMPARE_SWAP,	"compare-swap") \
	EM(5, RDS_TIMED_FETCH_ADD,	"fetch-add") \
	EM(6, RDS_TIMED_MESSAGE,	"message")

#ifndef _TRACE_RDS_TIMED_ONCE
#define _TRACE_RDS_TIMED_ONCE

RDS_TRACE_ENUM(rds_timed_op, RDS_TIMED_OPS);

#endif /* _TRACE_RDS_TIMED_ONCE */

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
		  rds_show_label(__entry->op, RDS_TIMED_OPS), RDMA_SAMPLE_ARGS)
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

#endif /* _TRACE_RDS_TIMED_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_timed
#include <trace/define_trace.h>
