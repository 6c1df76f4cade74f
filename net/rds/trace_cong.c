// SPDX-License-Identifier: GPL-2.0
/*
 * The events of congestion.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_cong.h>

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_cong_received);

/**
 * rds_trace_turned_away - Trace a send that a congested port makes fail
 * @cp: its path
 * @port: the peer's port
 * @generation: changes with each congestion map that arrives
 *
 * A program may try again without a pause.  So until a map changes, each port
 * gets one record a second, and its count stands for the rest.  Senders that
 * race here can only cause one record more or less.
 */
void rds_trace_turned_away(struct rds_conn_path *cp, __be16 port, int generation)
{
	unsigned long since = READ_ONCE(cp->cp_blocked_since);

	if (!trace_rds_cong_blocked_enabled())
		return;

	if (generation != READ_ONCE(cp->cp_blocked_generation) ||
	    !time_in_range_open(jiffies, since, since + HZ)) {
		WRITE_ONCE(cp->cp_blocked_generation, generation);
		WRITE_ONCE(cp->cp_blocked_since, jiffies);
		WRITE_ONCE(cp->cp_blocked_ports, 0);
	}
	if (!test_and_set_bit(be16_to_cpu(port) % BITS_PER_LONG, &cp->cp_blocked_ports))
		trace_rds_cong_blocked(cp, port, -ENOBUFS);
}
