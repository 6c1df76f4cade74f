// SPDX-License-Identifier: GPL-2.0
/*
 * The events of trace.h, and what their fields are made of.
 */
#include <linux/export.h>
#include <net/ipv6.h>

#include "rds.h"
//+ rds-remember-the-last-failures-of-each-path
#include "roster.h"
//-

#define CREATE_TRACE_POINTS
#include "trace.h"

//+ rds-trace-the-messages-that-are-dropped-or-sent-again
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_step_failed);
//+ rds-trace-the-data-path
#ifdef CONFIG_RDS_TRACE_DATA
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_recv_fragment);
#endif
//+ rds-trace-the-messages-that-are-dropped-or-sent-again

//-
/* Each event would have copies of the next functions. */
noinline unsigned int rds_trace_transport(const struct rds_transport *trans)
{
	if (!trans)
		return 0;
	if (trans->t_type == RDS_TRANS_IB)
		return RDS_TRACE_IB;
	return trans->t_type == RDS_TRANS_TCP ? RDS_TRACE_TCP : RDS_TRACE_LOOP;
}
EXPORT_SYMBOL_GPL(rds_trace_transport);

/* RDS keeps IPv4 addresses mapped; print them as their users write them. */
noinline int rds_trace_addr(char *buf, size_t size, const struct in6_addr *addr, int port)
{
	if (port < 0 && ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4", &addr->s6_addr32[3]);
	if (ipv6_addr_v4mapped(addr))
		return snprintf(buf, size, "%pI4:%d", &addr->s6_addr32[3], port);
	if (port < 0)
		return snprintf(buf, size, "%pI6c", addr);
	return snprintf(buf, size, "[%pI6c]:%d", addr, port);
}
EXPORT_SYMBOL_GPL(rds_trace_addr);

noinline int rds_trace_peer(char *buf, size_t size, const struct rds_connection *conn)
{
	return rds_trace_addr(buf, size, &conn->c_faddr, RDS_NO_PORT);
}
EXPORT_SYMBOL_GPL(rds_trace_peer);

noinline int rds_trace_local(char *buf, size_t size, const struct rds_connection *conn)
{
	return rds_trace_addr(buf, size, &conn->c_laddr, RDS_NO_PORT);
}
EXPORT_SYMBOL_GPL(rds_trace_local);
//+ rds-trace-congestion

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
//+ rds-trace-the-messages-that-are-dropped-or-sent-again

/*
 * The messages on one of a path's lists, whose lock the caller holds.  The
 * lists keep no count, so this goes by sequence numbers: a message that was
 * cancelled from the middle still counts.  Zero is exact.
 */
noinline u32 rds_trace_backlog(const struct list_head *list)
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
//+ rds-ib-trace-the-stages-of-a-connect-and-why-one-fails

void rds_trace_stage(struct rds_conn_path *cp, enum rds_trace_role role,
		     enum rds_connect_stage stage)
{
	trace_rds_connect_stage(cp, role, stage);
//+ rds-remember-the-last-failures-of-each-path
	rds_note_stage(cp, stage);
//+ rds-ib-trace-the-stages-of-a-connect-and-why-one-fails
}
EXPORT_SYMBOL_GPL(rds_trace_stage);

void rds_trace_failure(struct rds_conn_path *cp, enum rds_connect_failure call, int error)
{
	trace_rds_connect_failed(cp, call, error);
//+ rds-remember-the-last-failures-of-each-path
	rds_note_failure(cp, call, error);
//+ rds-ib-trace-the-stages-of-a-connect-and-why-one-fails
}
EXPORT_SYMBOL_GPL(rds_trace_failure);
//+ rds-trace-the-life-of-sockets-connections-and-paths

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void rds_trace_reconnect(const struct rds_conn_path *cp, enum rds_trace_role role,
			 unsigned long delay, unsigned long ceiling)
{
	trace_rds_reconnect(cp, role, delay, ceiling);
}
//+ rds-trace-congestion

void rds_trace_cong_received(const struct rds_conn_path *cp, const struct rds_cong_map *map)
{
	trace_rds_cong_received(cp, map);
}
EXPORT_SYMBOL_GPL(rds_trace_cong_received);
//+ rds-trace-the-messages-that-are-dropped-or-sent-again

void rds_trace_recv_dropped(const struct rds_conn_path *cp, const struct rds_header *hdr,
			    enum rds_discard reason)
{
	trace_rds_recv_dropped(cp, hdr, reason);
}
EXPORT_SYMBOL_GPL(rds_trace_recv_dropped);
//+ rds-ib-trace-the-stages-of-a-connect-and-why-one-fails

void rds_trace_listen(const struct rds_transport *trans, const struct net *net, int family,
		      u16 port, int error)
{
	trace_rds_listen(trans, net, family, port, error);
}
EXPORT_SYMBOL_GPL(rds_trace_listen);

void rds_trace_accept_refused(const struct rds_transport *trans, const struct net *net,
			      const struct rds_connection *conn, const struct in6_addr *local,
			      const struct in6_addr *peer, enum rds_refusal refusal, int error)
{
	trace_rds_accept_refused(trans, net, conn, local, peer, refusal, error);
}
EXPORT_SYMBOL_GPL(rds_trace_accept_refused);
