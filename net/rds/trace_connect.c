// SPDX-License-Identifier: GPL-2.0
/*
 * The events of a connection's life, and the dump of its state.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_connect.h>

/* The congested ports of @map, such as "4000,4001"; "..." ends a list that was cut. */
void rds_trace_ports(char list[RDS_TRACE_PORTS_LEN], const struct rds_cong_map *map)
{
	const unsigned int bits = min_t(unsigned int, RDS_CONG_MAP_PAGE_BITS, U16_MAX + 1);
	unsigned int page, bit;
	int len = 0;

	strscpy_pad(list, "none", RDS_TRACE_PORTS_LEN);
	for (page = 0; page < RDS_CONG_MAP_PAGES; page++) {
		const void *bitmap = (const void *)map->m_page_addrs[page];

		for (bit = 0; (bit = find_next_bit_le(bitmap, bits, bit)) < bits; bit++) {
			if (len + sizeof(",65535,...") > RDS_TRACE_PORTS_LEN) {
				strscpy(list + len, ",...", RDS_TRACE_PORTS_LEN - len);
				return;
			}
			len += sprintf(list + len, len ? ",%u" : "%u", page * bits + bit);
		}
	}
}

static void rds_trace_path_state(struct rds_conn_path *cp)
{
	unsigned long flags;

	spin_lock_irqsave(&cp->cp_lock, flags);
	trace_rds_path_state(cp);
	spin_unlock_irqrestore(&cp->cp_lock, flags);
}

/**
 * rds_trace_conn_state - Describe a connection that may be older than the trace
 * @conn: a hashed connection, under rcu_read_lock()
 */
void rds_trace_conn_state(struct rds_connection *conn)
{
	int i = 0;

	if (!trace_rds_path_state_enabled())
		return;
	do {
		rds_trace_path_state(&conn->c_path[i]);
	} while (++i < conn->c_npaths);
}
