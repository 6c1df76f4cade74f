// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rpcrdma, when the tests are built, so that they can fire these.
 */
#include <linux/sunrpc/svc_rdma.h>

#include "../xprt_rdma.h"
#include <trace/events/rpcrdma.h>
#include <trace/events/rpcrdma_client.h>
//+ svcrdma-add-kunit-tests-for-the-text-of-connection-events
#include <trace/events/rpcrdma_server.h>
//-

//+ svcrdma-add-kunit-tests-for-the-text-of-connection-events
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_accept_failed);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_accepted);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_cm_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_connect_request);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_create_qp);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_drain);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_inline_offers);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_listen);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_qp_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_teardown);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_unlisten);
//-
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_call_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_call_sent);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_call_waiting);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_cb_call);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_cb_error);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_cb_reply);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_cb_setup);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_cm_event);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_connect);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_connect_device);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_connect_stage);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_disconnect);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_drain);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_established);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_fixup);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_inline_offers);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_inline_thresh);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_op_connect);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_op_setport);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_qp_event);
