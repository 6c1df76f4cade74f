/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latency of a sample of the sends of IPoIB, and their totals.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_TIMED_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_TIMED_H

#include <linux/tracepoint.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_meter.h>

/* From the post to the completion.  One that fails always has a record. */
TRACE_EVENT(ipoib_send_timed,
	TP_PROTO(u64 conn, enum ib_wc_status status, const struct rdma_sample *sample),

	TP_ARGS(conn, status, sample),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_SAMPLE_FIELDS
		__field(unsigned int, status)
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_SAMPLE_ASSIGN(sample);
		__entry->status = status;
	),

	TP_printk("conn=%llu status=%s " RDMA_SAMPLE_FORMAT, __entry->conn,
		  rdma_show_wc_status(__entry->status), RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(ipoib_counted,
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

#endif /* _TRACE_IPOIB_TIMED_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_timed
#include <trace/define_trace.h>
