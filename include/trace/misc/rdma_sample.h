/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fields of the events that give a timed send, or the totals of a connection.
 */
#ifndef _TRACE_MISC_RDMA_SAMPLE_H
#define _TRACE_MISC_RDMA_SAMPLE_H

#include <linux/rdma_meter.h>

#define RDMA_SAMPLE_FIELDS \
	__field(u64, latency_ns) \
	__field(u32, weight) \
	__field(u32, waited_ms)

#define RDMA_SAMPLE_ASSIGN(sample) \
	do { \
		const struct rdma_sample *__sample = (sample); \
		\
		__entry->latency_ns = __sample->latency_ns; \
		__entry->weight = __sample->weight; \
		__entry->waited_ms = __sample->waited_ms; \
	} while (0)

#define RDMA_SAMPLE_FORMAT	"latency_ns=%llu weight=%u waited_ms=%u"
#define RDMA_SAMPLE_ARGS	__entry->latency_ns, __entry->weight, __entry->waited_ms

/* The last reading of a connection that is freed. */
#define RDMA_COUNTED_FIELDS \
	__field(u64, sent) \
	__field(u64, sent_bytes) \
	__field(u64, received) \
	__field(u64, received_bytes)

#define RDMA_COUNTED_ASSIGN(flows) \
	do { \
		__entry->sent = (flows)->sent.messages; \
		__entry->sent_bytes = (flows)->sent.bytes; \
		__entry->received = (flows)->received.messages; \
		__entry->received_bytes = (flows)->received.bytes; \
	} while (0)

#define RDMA_COUNTED_ARGS \
	__entry->sent, __entry->sent_bytes, __entry->received, __entry->received_bytes

#endif /* _TRACE_MISC_RDMA_SAMPLE_H */
