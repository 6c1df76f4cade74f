// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rds_rdma, when the tests are built, so that they can fire these.
 */
#include "../ib.h"
#include "../ib_trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_address_check);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_cm_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_cq_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_credits);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_device);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_drain);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_negotiated);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_offer);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_post_ack);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_post_failed);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_post_recvs);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_post_send);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_qp_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_rdma_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_recv_callback);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_recv_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_request);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_send_blocked);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_send_callback);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_send_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_ib_wc_error);
