// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rpcrdma, when the tests are built, for reason_test.c.
 */
#include "../xprt_rdma.h"

#include <trace/events/rpcrdma_client.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_connect_failed);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_teardown);

EXPORT_SYMBOL_GPL(rpcrdma_blame);
EXPORT_SYMBOL_GPL(rpcrdma_blame_close);
EXPORT_SYMBOL_GPL(rpcrdma_blame_drained);
EXPORT_SYMBOL_GPL(rpcrdma_blame_peer);
EXPORT_SYMBOL_GPL(rpcrdma_blame_wc);
EXPORT_SYMBOL_GPL(rpcrdma_connect_failed);
EXPORT_SYMBOL_GPL(rpcrdma_qp_event_handler);
