// SPDX-License-Identifier: GPL-2.0
/*
 * The dump of a socket.
 */
#include "rds.h"

#include <trace/events/rds_tcp.h>

#define CREATE_TRACE_POINTS
#include <trace/events/rds_tcp_state.h>

#if IS_ENABLED(CONFIG_RDS_KUNIT_TEST)
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_tcp_state);
#endif

void rds_tcp_trace_state(struct rds_conn_path *cp, const struct sock *sk)
{
	if (rdma_dump_is_due(rds_tcp_state))
		trace_rds_tcp_state(cp, sk);
}
