/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an RDS event names its path.  Include net/rds/rds.h first.
 */
#ifndef _TRACE_MISC_RDS_PATH_H
#define _TRACE_MISC_RDS_PATH_H

#include <linux/trace_events.h>

/*
 * A table is a macro that applies its argument to each (number, constant,
 * label).  A format that holds the numbers needs no TRACE_DEFINE_ENUM().  They
 * start at 1, because "perf trace" hides fields that are zero.
 */
#define __RDS_TRACE_ENUM(number, constant, ...)		constant = number,
#define __RDS_TRACE_LABEL(number, constant, label, ...)	{ number, label },

#define RDS_TRACE_ENUM(name, table) \
	enum name { name##_none, table(__RDS_TRACE_ENUM) }
#define rds_show_label(x, table) \
	__print_symbolic(x, table(__RDS_TRACE_LABEL) { 0, "none" })

#define RDS_TRACE_TRANSPORTS(EM) \
	EM(1, RDS_TRACE_IB,	"ib") \
	EM(2, RDS_TRACE_TCP,	"tcp") \
	EM(3, RDS_TRACE_LOOP,	"loop")

RDS_TRACE_ENUM(rds_trace_transport, RDS_TRACE_TRANSPORTS);

static inline unsigned int rds_trace_transport(const struct rds_transport *trans)
{
	if (!trans)
		return 0;
	if (trans->t_type == RDS_TRANS_IB)
		return RDS_TRACE_IB;
	return trans->t_type == RDS_TRANS_TCP ? RDS_TRACE_TCP : RDS_TRACE_LOOP;
}

#define RDS_NO_PORT	(-1)

int rds_trace_addr(char *buf, size_t size, const struct in6_addr *addr, int port);

/*
 * The record of a connection event begins with these fields, and one function
 * fills them in: code in an event's body would be there twice for each event.
 * Addresses are text, the one form that all readers print alike and that a
 * filter can match.  The first reserves the room for both.
 */
#define RDS_PATH_FIELDS(cp) \
	__field(u64, conn) \
	__dynamic_array(char, peer, rds_trace_path_room(cp)) \
	__dynamic_array(char, local, 0) \
	__field(u32, netns) \
	__field(u8, path) \
	__field(u8, tos) \
	__field(u8, transport)

struct rds_path_record {
	struct trace_entry	ent;
	u64			conn;
	u32			peer;
	u32			local;
	u32			netns;
	u8			path;
	u8			tos;
	u8			transport;
};

unsigned int rds_trace_path_room(const struct rds_conn_path *cp);
void rds_trace_path(struct rds_path_record *record, const struct rds_conn_path *cp);

#define RDS_PATH_ASSIGN(cp) \
	do { \
		BUILD_BUG_ON(offsetof(typeof(*__entry), transport) != \
			     offsetof(struct rds_path_record, transport)); \
		rds_trace_path((void *)__entry, cp); \
	} while (0)

#define RDS_PATH_PRINTK(format, args...) \
	TP_printk("conn=%llu path=%u peer=%s " format " local=%s tos=%u transport=%s netns=%u", \
		  __entry->conn, __entry->path, __get_str(peer), ##args, \
		  __get_str(local), __entry->tos, \
		  rds_show_label(__entry->transport, RDS_TRACE_TRANSPORTS), \
		  __entry->netns)

#endif /* _TRACE_MISC_RDS_PATH_H */
