// SPDX-License-Identifier: GPL-2.0
/*
 * The events of a client connection's set-up.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_connect.h>
