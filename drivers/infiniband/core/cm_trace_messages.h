/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The messages that the IB CM receives, and the fate of those that it sends.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ib_cma

#if !defined(_TRACE_IB_CM_MESSAGES_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IB_CM_MESSAGES_H

#include <linux/tracepoint.h>
#include <rdma/ibta_vol1_c12.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_reject.h>

/* The attribute ids of the messages. */
#define ICM_MESSAGES(EM) \
	EM(0x10, CM_REQ_ATTR_ID,		"REQ") \
	EM(0x11, CM_MRA_ATTR_ID,		"MRA") \
	EM(0x12, CM_REJ_ATTR_ID,		"REJ") \
	EM(0x13, CM_REP_ATTR_ID,		"REP") \
	EM(0x14, CM_RTU_ATTR_ID,		"RTU") \
	EM(0x15, CM_DREQ_ATTR_ID,		"DREQ") \
	EM(0x16, CM_DREP_ATTR_ID,		"DREP") \
	EM(0x17, CM_SIDR_REQ_ATTR_ID,		"SIDR_REQ") \
	EM(0x18, CM_SIDR_REP_ATTR_ID,		"SIDR_REP") \
	EM(0x19, CM_LAP_ATTR_ID,		"LAP") \
	EM(0x1a, CM_APR_ATTR_ID,		"APR")

#ifndef TRACE_HEADER_MULTI_READ
u32 icm_trace_sender(const struct ib_mad_hdr *mad);
u32 icm_trace_receiver(const struct ib_mad_hdr *mad);
u32 icm_trace_qpn(const struct ib_mad_hdr *mad);
u32 icm_trace_reject(const struct ib_mad_hdr *mad);
#endif

RDMA_TRACE_EXPORT_REJECTS

TRACE_EVENT(icm_id_create,
	TP_PROTO(const struct ib_cm_id *id),

	TP_ARGS(id),

	TP_STRUCT__entry(
		__field(u32, local_id)
		__string(device, id->device->name)
	),

	TP_fast_assign(
		__entry->local_id = be32_to_cpu(id->local_id);
		__assign_str(device);
	),

	TP_printk("local_id=%u device=%s", __entry->local_id, __get_str(device))
);

TRACE_EVENT(icm_receive,
	TP_PROTO(const struct ib_device *device, const struct ib_mad_hdr *mad),

	TP_ARGS(device, mad),

	TP_STRUCT__entry(
		__field(u32, local_id)
		__field(u32, remote_id)
		__field(u32, peer_qpn)
		__field(u32, reject)
		__field(u16, message)
		__string(device, device->name)
	),

	TP_fast_assign(
		__entry->local_id = icm_trace_receiver(mad);
		__entry->remote_id = icm_trace_sender(mad);
		__entry->peer_qpn = icm_trace_qpn(mad);
		__entry->reject = icm_trace_reject(mad);
		__entry->message = be16_to_cpu(mad->attr_id);
		__assign_str(device);
	),

	TP_printk("local_id=%u remote_id=%u message=%s reject=%s peer_qpn=%u device=%s",
		__entry->local_id, __entry->remote_id,
		rdma_show_label(__entry->message, ICM_MESSAGES),
		rdma_show_label(__entry->reject, RDMA_TRACE_REJECTS),
		__entry->peer_qpn, __get_str(device))
);

/* A message that waits for an answer is cancelled by it, and ends with WR_FLUSH_ERR. */
TRACE_EVENT(icm_send_done,
	TP_PROTO(const struct ib_device *device, const struct ib_mad_hdr *mad,
		 enum ib_wc_status status, int retries),

	TP_ARGS(device, mad, status, retries),

	TP_STRUCT__entry(
		__field(u32, local_id)
		__field(u32, remote_id)
		__field(u32, qpn)
		__field(u32, reject)
		__field(unsigned int, status)
		__field(int, retries)
		__field(u16, message)
		__string(device, device->name)
	),

	TP_fast_assign(
		__entry->local_id = icm_trace_sender(mad);
		__entry->remote_id = icm_trace_receiver(mad);
		__entry->qpn = icm_trace_qpn(mad);
		__entry->reject = icm_trace_reject(mad);
		__entry->status = status;
		__entry->retries = retries;
		__entry->message = be16_to_cpu(mad->attr_id);
		__assign_str(device);
	),

	TP_printk("local_id=%u remote_id=%u message=%s reject=%s status=%s retries=%d qpn=%u device=%s",
		__entry->local_id, __entry->remote_id,
		rdma_show_label(__entry->message, ICM_MESSAGES),
		rdma_show_label(__entry->reject, RDMA_TRACE_REJECTS),
		rdma_show_wc_status(__entry->status), __entry->retries, __entry->qpn,
		__get_str(device))
);

TRACE_EVENT(icm_timewait_exit,
	TP_PROTO(__be32 local_id, __be32 remote_id),

	TP_ARGS(local_id, remote_id),

	TP_STRUCT__entry(
		__field(u32, local_id)
		__field(u32, remote_id)
	),

	TP_fast_assign(
		__entry->local_id = be32_to_cpu(local_id);
		__entry->remote_id = be32_to_cpu(remote_id);
	),

	TP_printk("local_id=%u remote_id=%u", __entry->local_id, __entry->remote_id)
);

#endif /* _TRACE_IB_CM_MESSAGES_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../../drivers/infiniband/core
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE cm_trace_messages
#include <trace/define_trace.h>
