// SPDX-License-Identifier: GPL-2.0
/*
 * The stock events that are read, on Linux 6.1 and later.
 */
#include <stdlib.h>

#include "subsys/cm/stock.h"

/* These fire for each message, so a live trace has the kernel leave out successes. */
#define COMPLETION(name)	{ "rpcrdma", name, stock_on_completion, .only = "status != 0" }

/* The essential ones fire in every connect, so a trace without them had them off. */
const struct handler stock_handlers[] = {
	{ "rdma_cma", "cm_event_handler", stock_on_cm, EVENT_ESSENTIAL },
	{ "rdma_cma", "cm_id_attach", stock_on_cm },
	{ "rdma_cma", "cm_qp_create", stock_on_cm },
	{ "rdma_cma", "cm_send_req", stock_on_cm },
	{ "rdma_cma", "cm_disconnect", stock_on_cm },
	{ "rdma_cma", "cm_id_destroy", stock_on_cm },

	{ "rpcrdma", "xprtrdma_op_connect", stock_on_op_connect, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_connect", stock_on_connect },
	{ "rpcrdma", "xprtrdma_disconnect", stock_on_transport },
	{ "rpcrdma", "xprtrdma_op_inject_dsc", stock_on_transport },
	{ "rpcrdma", "xprtrdma_device_removal", stock_on_removal },
	{ "rpcrdma", "rpcrdma_client_wait_on", stock_on_removal_wait },
	{ "rpcrdma", "rpcrdma_client_remove_one_done", stock_on_removal_wait },
	COMPLETION("xprtrdma_wc_send"),
	COMPLETION("xprtrdma_wc_receive"),
	COMPLETION("xprtrdma_wc_fastreg"),
	COMPLETION("xprtrdma_wc_li"),
	COMPLETION("xprtrdma_wc_li_wake"),
	COMPLETION("xprtrdma_wc_li_done"),

	{ "rpcrdma", "svcrdma_pd_err", stock_on_accept_error },
	{ "rpcrdma", "svcrdma_qp_err", stock_on_accept_error },
	{ "rpcrdma", "svcrdma_fabric_err", stock_on_accept_error },
	{ "rpcrdma", "svcrdma_initdepth_err", stock_on_accept_error },
	{ "rpcrdma", "svcrdma_accept_err", stock_on_accept_error },
	{ "rpcrdma", "svcrdma_qp_error", stock_on_server_error },
	{ "rpcrdma", "svcrdma_device_removal", stock_on_server_error },
	{ "rpcrdma", "svcrdma_wc_recv_err", stock_on_server_error },
	{ "rpcrdma", "svcrdma_wc_send_err", stock_on_server_error },
	{ "rpcrdma", "svcrdma_wc_read_err", stock_on_server_error },
	{ "rpcrdma", "svcrdma_wc_write_err", stock_on_server_error },
	{ "rpcrdma", "svcrdma_wc_reply_err", stock_on_server_error },

	{ "sunrpc", "rpc_connect_status", stock_on_connect_status, EVENT_ESSENTIAL },
	{ "sunrpc", "xprt_timer", stock_on_transport },
	{ "sunrpc", "xprt_disconnect_force", stock_on_transport },
	{ "sunrpc", "xprt_disconnect_auto", stock_on_transport },
	{ "sunrpc", "xprt_disconnect_done", stock_on_transport },
	{ "sunrpc", "xprt_destroy", stock_on_transport },
	{ "sunrpc", "svc_xprt_create_err", stock_on_listen_error },
	{}
};

/* The bit of each subsystem that the event can be about. */
unsigned int stock_users(const struct handler *handler)
{
	unsigned int client = subsystem_bit(&xprtrdma_subsystem);
	unsigned int server = subsystem_bit(&svcrdma_subsystem);

	if (streq(handler->system, "rdma_cma"))
		return client | server | subsystem_bit(&rds_subsystem);
	return strncmp(handler->name, "svc", strlen("svc")) ? client : server;
}

static void tick_removal(struct conn *removal)
{
	if (conn_silence(removal) > REMOVAL_LIMIT &&
	    host_follows(removal->host, "rpcrdma", "rpcrdma_client_remove_one_done"))
		report_waiting(removal, TEARDOWN_STUCK, conn_silence(removal));
}

void stock_tick(struct host *host, bool final)
{
	struct conn *conn, *next;

	if (!host->stock)
		return;
	/* Each of these may free its own conn, and no other. */
	for (conn = TAILQ_FIRST(&host->conns); conn; conn = next) {
		next = TAILQ_NEXT(conn, link);
		if (!conn->stock)
			continue;
		if (stock_state(conn)->role == STOCK_ID)
			stock_tick_id(conn, final);
		else if (stock_state(conn)->role == STOCK_PEER)
			stock_tick_peer(conn, final);
		else if (conn->phase == PHASE_CLOSING)
			tick_removal(conn);
	}
	stock_tick_stray(host, final);
}

void stock_free(struct host *host)
{
	if (!host->stock)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(host->stock->tasks); i++)
		free(host->stock->tasks[i].completion);
	free(host->stock->stray);
	free(host->stock);
}
