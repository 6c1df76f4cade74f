// SPDX-License-Identifier: GPL-2.0
/*
 * How the events of the RDMA core and the connection managers are printed.
 */
#include "subsys/cm/stock.h"

const struct print_form cm_print_forms[] = {
	{ "rdma_cma", "cm_*", "?src={srcaddr} dst={dstaddr}" },
	{ "rdma_cma", "cm_id_attach", "device={devname}" },
	{ "rdma_cma", "cm_event_handler", "tos={tos} {event} ({}/{status})" },
	{ "rdma_cma", "cm_event_done", "tos={tos} {event} consumer returns {result}" },
	{ "rdma_cma", "cm_req_handler", "tos={tos} {event} ({})" },
	{ "rdma_cma", "cm_qp_create", "rc={rc}" },
	{ "rdma_cma", "cm_send_req", "tos={tos}" },
	{ "rdma_cma", "cm_disconnect", "tos={tos}" },
	{ "rdma_cma", "cm_id_destroy", "tos={tos}" },
	{ "ib_cma", "icm_mad_send_err", "completion status={wc_status}" },
	{ "ib_cma", "icm_*" },
	{ "rdma_core", "cq_*" },
	{}
};
