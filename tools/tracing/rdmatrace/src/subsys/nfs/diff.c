// SPDX-License-Identifier: GPL-2.0
/*
 * What "diff" compares of NFS/RDMA.
 */
#include "analysis/diff/diff.h"
#include "subsys/nfs/nfs.h"

static const struct meaning client_meanings[] = {
	{ "xprtrdma_op_connect", "delay=0", STEP_OPENS | STEP_BY_PEER },
	{ "xprtrdma_op_connect", "", STEP_OPENS | STEP_BY_PEER | STEP_BACKS_OFF },
	{ "xprtrdma_connect_stage", "stage=address", STEP_OPENS, "stage" },
	{ "xprtrdma_connect_stage", "", 0, "stage" },
	{ "xprtrdma_cm_event", "event=ADDR_RESOLVED|ROUTE_RESOLVED|ESTABLISHED", 0, "event" },
	{ "xprtrdma_cm_event", "event=DISCONNECTED|TIMEWAIT_EXIT", STEP_HIDDEN },
	{ "xprtrdma_cm_event", "reject!=none", STEP_FAILS, "event reject" },
	{ "xprtrdma_cm_event", "", STEP_FAILS, "event status" },
	{ "xprtrdma_connect_failed", "", STEP_FAILS, "stage reason error" },
	{ "xprtrdma_established", "", STEP_UP },
	{ "xprtrdma_connect", "rc=0", STEP_UP_STOCK | STEP_BY_PEER },
	{ "xprtrdma_connect", "", STEP_FAILS | STEP_BY_PEER, "rc" },
	{ "xprtrdma_inline_thresh", "", STEP_HIDDEN | STEP_BY_PEER },
	{ "xprtrdma_cb_setup", "", STEP_BY_PEER },
	{ "xprtrdma_cb_error", "", STEP_NEWS, "reason" },
	{ "xprtrdma_state", "state=connected", IS_UP, "state" },
	{ "xprtrdma_teardown", "reason=destroyed|connect-failed", STEP_CLOSES | STEP_OPTIONAL,
	  "reason" },
	{ "xprtrdma_teardown", "", DROPS, "reason error wc_status" },
	{ "xprtrdma_disconnect", "", ENDS },
	{ "xprtrdma_drain", "step!=free", DRAINS, "step" },
	{ "xprtrdma_device_removal", "", ERROR },
	{ "xprtrdma_op_inject_dsc", "", STEP_NEWS | STEP_BY_PEER },
	{ "xprtrdma_reply_*_err", "", STEP_NEWS | STEP_BY_PEER },
	/* The RPC layer's events are also those of TCP. */
	{ "xprt_timer", "", STEP_NEWS | STEP_BY_PEER | STEP_NO_TRACK },
	{}
};

static const struct setting client_settings[] = {
	{ "xprtrdma_connect_device", "device!=none", "device",
	  "fabric max_qp_wr max_send_sge max_frwr_pages" },
	{ "xprtrdma_state", "state=connected", "device", "fabric" },
	{ "*rdma_inline_offers", "", "inline",
	  "call reply client_send client_recv server_send server_recv" },
	{ "xprtrdma_inline_thresh", "", "inline", "inline_send inline_recv max_send max_recv" },
	{ "xprtrdma_established", "", "credits", "max_requests" },
	{}
};

const struct diff_ops xprtrdma_diff = { client_meanings, client_settings };

static const struct meaning server_meanings[] = {
	{ "svcrdma_listen", "error!=0", ERROR, "error" },
	{ "svcrdma_connect_request", "", STEP_OPENS },
	{ "svcrdma_create_qp", "" },
	{ "svcrdma_accepted", "" },
	{ "svcrdma_accept_failed", "", STEP_FAILS, "reason error" },
	{ "svcrdma_cm_event", "event=ESTABLISHED", STEP_UP, "event" },
	{ "svcrdma_cm_event", "event=CONNECT_REQUEST|DISCONNECTED|TIMEWAIT_EXIT", STEP_HIDDEN },
	{ "svcrdma_cm_event", "", STEP_FAILS, "event status" },
	{ "svcrdma_teardown", "reason=peer|closed|flushed", STEP_CLOSES | STEP_JUDGED, "reason" },
	{ "svcrdma_teardown", "", DROPS, "reason error wc_status" },
	{ "svcrdma_drain", "step=free", DRAINS, "step" },
	{ "svcrdma_drain", "", STEP_OPTIONAL, "step" },
	{ "svcrdma_pd_err", "", ERROR, "status" },
	{ "svcrdma_qp_err", "", ERROR, "status" },
	{ "svcrdma_fabric_err", "", ERROR, "status" },
	{ "svcrdma_initdepth_err", "", ERROR, "status" },
	{ "svcrdma_accept_err", "", ERROR, "status" },
	{}
};

static const struct setting server_settings[] = {
	{ "svcrdma_listen", "error=0", "listener", "max_requests max_bc_requests max_inline" },
	{ "svcrdma_connect_request", "", "request", "fabric read_depth remote_inv" },
	{ "svcrdma_create_qp", "", "asked", "send_wr recv_wr send_sge recv_sge rw_ctxts" },
	{ "svcrdma_accepted", "", "accepted", "max_requests sq_depth send_sge read_depth" },
	{}
};

const struct diff_ops svcrdma_diff = { server_meanings, server_settings };
