/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the RDS events have in common.  Include net/rds/rds.h first.
 */
#ifndef _TRACE_MISC_RDS_H
#define _TRACE_MISC_RDS_H

#include <net/ipv6.h>
#include <trace/misc/rdma_conn.h>

#define RDS_TRACE_TRANSPORTS(EM) \
	EM(RDS_TRACE_IB,		"ib") \
	EM(RDS_TRACE_TCP,		"tcp") \
	EM(RDS_TRACE_LOOP,		"loop")

/* RDS_CONN_*, plus one. */
#define RDS_TRACE_STATES(EM) \
	EM(RDS_TRACE_DOWN,		"down") \
	EM(RDS_TRACE_CONNECTING,	"connecting") \
	EM(RDS_TRACE_DISCONNECTING,	"disconnecting") \
	EM(RDS_TRACE_UP,		"up") \
	EM(RDS_TRACE_RESETTING,		"resetting") \
	EM(RDS_TRACE_ERROR,		"error")

#define RDS_TRACE_ROLES(EM) \
	EM(RDS_TRACE_ACTIVE,		"active") \
	EM(RDS_TRACE_PASSIVE,		"passive")

RDMA_TRACE_ENUM(rds_trace_transport, RDS_TRACE_TRANSPORTS);
RDMA_TRACE_ENUM(rds_trace_state, RDS_TRACE_STATES);
RDMA_TRACE_ENUM(rds_trace_role, RDS_TRACE_ROLES);

#define rds_trace_state(state)	((state) + 1)
static_assert(rds_trace_state(RDS_CONN_ERROR) == RDS_TRACE_ERROR);

/* Each TRACE_SYSTEM needs its own export of these. */
#define RDS_TRACE_EXPORT_SHARED \
	RDMA_TRACE_EXPORT(RDS_TRACE_TRANSPORTS) \
	RDMA_TRACE_EXPORT(RDS_TRACE_STATES) \
	RDMA_TRACE_EXPORT(RDS_TRACE_ROLES)

static inline unsigned int rds_trace_transport(const struct rds_transport *trans)
{
	if (!trans)
		return 0;
	if (trans->t_type == RDS_TRANS_IB)
		return RDS_TRACE_IB;
	return trans->t_type == RDS_TRANS_TCP ? RDS_TRACE_TCP : RDS_TRACE_LOOP;
}

/* RDS keeps IPv4 addresses mapped; print them as their users write them. */
static inline int rds_trace_addr(char *buf, size_t size, const struct in6_addr *addr, int port)
{
	if (port < 0 && ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4", &addr->s6_addr32[3]);
	if (ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4:%d", &addr->s6_addr32[3], port);
	if (port < 0)
		return snprintf(buf, size, "%pI6c", addr);
	return snprintf(buf, size, "[%pI6c]:%d", addr, port);
}

#define RDS_NO_PORT	(-1)

#define __rds_addr(item, addr, port) \
	__dynamic_array(char, item, rds_trace_addr(NULL, 0, addr, port) + 1)
#define __assign_rds_addr(item, addr, port) \
	rds_trace_addr(__get_str(item), __get_dynamic_array_len(item), addr, port)

/* A connection event names its path, and both ends. */
#define RDS_PATH_FIELDS(cp) \
	__field(u64, conn) \
	__field(u32, netns) \
	__field(u8, path) \
	__field(u8, tos) \
	__field(u8, transport) \
	__rds_addr(peer, &(cp)->cp_conn->c_faddr, RDS_NO_PORT) \
	__rds_addr(local, &(cp)->cp_conn->c_laddr, RDS_NO_PORT)

#define RDS_PATH_ASSIGN(cp) \
	do { \
		struct rds_connection *__conn = (cp)->cp_conn; \
		\
		__entry->conn = __conn->c_id; \
		__entry->netns = rds_conn_net(__conn)->ns.inum; \
		__entry->path = (cp)->cp_index; \
		__entry->tos = __conn->c_tos; \
		__entry->transport = rds_trace_transport(__conn->c_trans); \
		__assign_rds_addr(peer, &__conn->c_faddr, RDS_NO_PORT); \
		__assign_rds_addr(local, &__conn->c_laddr, RDS_NO_PORT); \
	} while (0)

#define RDS_PATH_PRINTK(format, args...) \
	TP_printk("conn=%llu path=%u peer=%s " format " local=%s tos=%u transport=%s netns=%u", \
		  __entry->conn, __entry->path, __get_str(peer), ##args, \
		  __get_str(local), __entry->tos, \
		  rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS), \
		  __entry->netns)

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

/* The congested ports of @map, such as "4000,4001"; "..." ends a list that was cut. */
static inline void rds_trace_ports(char list[RDS_TRACE_PORTS_LEN], const struct rds_cong_map *map)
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

#endif /* _TRACE_MISC_RDS_H */
