/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The reasons for which a connection is rejected.
 */
#ifndef _TRACE_MISC_RDMA_REJECT_H
#define _TRACE_MISC_RDMA_REJECT_H

#include <rdma/ib_cm.h>
#include <trace/misc/rdma_print.h>

/* IB and RoCE reject with a CM code, iWARP with an errno: keep them apart. */
enum {
	RDMA_TRACE_REJ_IWARP		= 0x10000,
	RDMA_TRACE_REJ_IWARP_RESET	= RDMA_TRACE_REJ_IWARP | ECONNRESET,
	RDMA_TRACE_REJ_IWARP_REFUSED	= RDMA_TRACE_REJ_IWARP | ECONNREFUSED,
};

#define RDMA_TRACE_REJECTS(EM) \
	EM(1, IB_CM_REJ_NO_QP, "no-qp") \
	EM(2, IB_CM_REJ_NO_EEC, "no-eec") \
	EM(3, IB_CM_REJ_NO_RESOURCES, "no-resources") \
	EM(4, IB_CM_REJ_TIMEOUT, "timeout") \
	EM(5, IB_CM_REJ_UNSUPPORTED, "unsupported") \
	EM(6, IB_CM_REJ_INVALID_COMM_ID, "invalid-comm-id") \
	EM(7, IB_CM_REJ_INVALID_COMM_INSTANCE, "invalid-comm-instance") \
	EM(8, IB_CM_REJ_INVALID_SERVICE_ID, "invalid-service-id") \
	EM(9, IB_CM_REJ_INVALID_TRANSPORT_TYPE, "invalid-transport-type") \
	EM(10, IB_CM_REJ_STALE_CONN, "stale-conn") \
	EM(11, IB_CM_REJ_RDC_NOT_EXIST, "rdc-not-exist") \
	EM(12, IB_CM_REJ_INVALID_GID, "invalid-gid") \
	EM(13, IB_CM_REJ_INVALID_LID, "invalid-lid") \
	EM(14, IB_CM_REJ_INVALID_SL, "invalid-sl") \
	EM(15, IB_CM_REJ_INVALID_TRAFFIC_CLASS, "invalid-traffic-class") \
	EM(16, IB_CM_REJ_INVALID_HOP_LIMIT, "invalid-hop-limit") \
	EM(17, IB_CM_REJ_INVALID_PACKET_RATE, "invalid-packet-rate") \
	EM(18, IB_CM_REJ_INVALID_ALT_GID, "invalid-alt-gid") \
	EM(19, IB_CM_REJ_INVALID_ALT_LID, "invalid-alt-lid") \
	EM(20, IB_CM_REJ_INVALID_ALT_SL, "invalid-alt-sl") \
	EM(21, IB_CM_REJ_INVALID_ALT_TRAFFIC_CLASS, "invalid-alt-traffic-class") \
	EM(22, IB_CM_REJ_INVALID_ALT_HOP_LIMIT, "invalid-alt-hop-limit") \
	EM(23, IB_CM_REJ_INVALID_ALT_PACKET_RATE, "invalid-alt-packet-rate") \
	EM(24, IB_CM_REJ_PORT_CM_REDIRECT, "port-cm-redirect") \
	EM(25, IB_CM_REJ_PORT_REDIRECT, "port-redirect") \
	EM(26, IB_CM_REJ_INVALID_MTU, "invalid-mtu") \
	EM(27, IB_CM_REJ_INSUFFICIENT_RESP_RESOURCES, "insufficient-resp-resources") \
	EM(28, IB_CM_REJ_CONSUMER_DEFINED, "consumer-defined") \
	EM(29, IB_CM_REJ_INVALID_RNR_RETRY, "invalid-rnr-retry") \
	EM(30, IB_CM_REJ_DUPLICATE_LOCAL_COMM_ID, "duplicate-local-comm-id") \
	EM(31, IB_CM_REJ_INVALID_CLASS_VERSION, "invalid-class-version") \
	EM(32, IB_CM_REJ_INVALID_FLOW_LABEL, "invalid-flow-label") \
	EM(33, IB_CM_REJ_INVALID_ALT_FLOW_LABEL, "invalid-alt-flow-label") \
	EM(35, IB_CM_REJ_VENDOR_OPTION_NOT_SUPPORTED, "vendor-option-not-supported") \
	EM(RDMA_TRACE_REJ_IWARP_RESET, RDMA_TRACE_REJ_IWARP_RESET, "connection-reset") \
	EM(RDMA_TRACE_REJ_IWARP_REFUSED, RDMA_TRACE_REJ_IWARP_REFUSED, "connection-refused")

RDMA_TRACE_CHECK(RDMA_TRACE_REJECTS)

/* An errno differs between architectures, so these two keep their names. */
#define RDMA_TRACE_EXPORT_REJECTS \
	TRACE_DEFINE_ENUM(RDMA_TRACE_REJ_IWARP_RESET); \
	TRACE_DEFINE_ENUM(RDMA_TRACE_REJ_IWARP_REFUSED);

#endif /* _TRACE_MISC_RDMA_REJECT_H */
