// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the calls that a client is waiting on.
 */
#include "xprt_rdma.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rpcrdma_calls.h>
