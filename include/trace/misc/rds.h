/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the RDS events have in common.  Include net/rds/rds.h first.
 */
#ifndef _TRACE_MISC_RDS_H
#define _TRACE_MISC_RDS_H

#include <trace/misc/rdma_conn.h>
#include <trace/misc/rds_path.h>

/* RDS_CONN_*, plus one. */
#define RDS_TRACE_STATES(EM) \
	EM(1, RDS_TRACE_DOWN,		"down") \
	EM(2, RDS_TRACE_CONNECTING,	"connecting") \
	EM(3, RDS_TRACE_DISCONNECTING,	"disconnecting") \
	EM(4, RDS_TRACE_UP,		"up") \
	EM(5, RDS_TRACE_RESETTING,	"resetting") \
	EM(6, RDS_TRACE_ERROR,		"error")

#define RDS_TRACE_ROLES(EM) \
	EM(1, RDS_TRACE_ACTIVE,		"active") \
	EM(2, RDS_TRACE_PASSIVE,	"passive")

RDS_TRACE_ENUM(rds_trace_state, RDS_TRACE_STATES);
RDS_TRACE_ENUM(rds_trace_role, RDS_TRACE_ROLES);

#define rds_trace_state(state)	((state) + 1)
static_assert(rds_trace_state(RDS_CONN_ERROR) == RDS_TRACE_ERROR);

#define __rds_addr(item, addr, port) \
	__dynamic_array(char, item, rds_trace_addr(NULL, 0, addr, port) + 1)
#define __assign_rds_addr(item, addr, port) \
	rds_trace_addr(__get_str(item), __get_dynamic_array_len(item), addr, port)

/*
 * The messages on one of a path's lists, whose lock the caller holds.  The
 * lists keep no count, so this goes by sequence numbers: a message that was
 * cancelled from the middle still counts.  Zero is exact.
 */
static inline u32 rds_trace_backlog(const struct list_head *list)
{
	const struct rds_message *first, *last;
	u64 span;

	if (list_empty(list))
		return 0;
	first = list_first_entry(list, struct rds_message, m_conn_item);
	last = list_last_entry(list, struct rds_message, m_conn_item);
	span = be64_to_cpu(last->m_inc.i_hdr.h_sequence) -
	       be64_to_cpu(first->m_inc.i_hdr.h_sequence);

	/* The numbers start again when the peer restarts. */
	return span < INT_MAX ? span + 1 : 1;
}

#define RDS_BACKLOG_FIELDS(cp) \
	__field(u32, queued) \
	__field(u32, unacked)

#define RDS_BACKLOG_ASSIGN(cp) \
	do { \
		__entry->queued = rds_trace_backlog(&(cp)->cp_send_queue); \
		__entry->unacked = rds_trace_backlog(&(cp)->cp_retrans); \
	} while (0)

#define RDS_TRACE_PORTS_LEN	64

void rds_trace_ports(char list[RDS_TRACE_PORTS_LEN], const struct rds_cong_map *map);

#endif /* _TRACE_MISC_RDS_H */
