// SPDX-License-Identifier: GPL-2.0
/*
 * The events of a connection's life.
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
