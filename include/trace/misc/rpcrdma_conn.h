/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the RPC-over-RDMA connection events have in common.
 */
#ifndef _TRACE_MISC_RPCRDMA_CONN_H
#define _TRACE_MISC_RPCRDMA_CONN_H

#include <linux/trace_events.h>

/*
 * A table is a macro that applies its argument to each (number, constant,
 * label).  A format that holds the numbers needs no TRACE_DEFINE_ENUM().  They
 * start at 1, because "perf trace" hides fields that are zero.
 */
#define __RPCRDMA_TRACE_ENUM(number, constant, ...)		constant = number,
#define __RPCRDMA_TRACE_LABEL(number, constant, label, ...)	{ number, label },

#define RPCRDMA_TRACE_ENUM(name, table) \
	enum name { name##_none, table(__RPCRDMA_TRACE_ENUM) }
#define rpcrdma_show_label(x, table) \
	__print_symbolic(x, table(__RPCRDMA_TRACE_LABEL) { 0, "none" })

/* For events in which there may have been no completion. */
#define rpcrdma_show_wc_error(x)	((x) ? rdma_show_wc_status(x) : "none")

#define XPRTRDMA_STAGES(EM) \
	EM(1, XPRTRDMA_STAGE_ADDRESS,		"address") \
	EM(2, XPRTRDMA_STAGE_ROUTE,		"route") \
	EM(3, XPRTRDMA_STAGE_LIMITS,		"limits") \
	EM(4, XPRTRDMA_STAGE_RESOURCES,		"resources") \
	EM(5, XPRTRDMA_STAGE_HANDSHAKE,		"handshake") \
	EM(6, XPRTRDMA_STAGE_SETUP,		"setup")

RPCRDMA_TRACE_ENUM(xprtrdma_stage, XPRTRDMA_STAGES);

/*
 * Every record begins with these fields, and one function fills them in: code
 * in an event's body would be there twice for each event.  Addresses are text,
 * the one form that all readers print alike and that a filter can match.  The
 * first string reserves the room for all three.
 */
#define RPCRDMA_CONN_FIELDS(room) \
	__field(u64, conn) \
	__dynamic_array(char, peer, room) \
	__dynamic_array(char, local, 0) \
	__dynamic_array(char, device, 0) \
	__field(u32, qpn) \
	__field(u32, cm_id) \
	__field(u32, netns)

struct rpcrdma_record {
	struct trace_entry	ent;
	u64			conn;
	u32			strings[3];
	u32			qpn;
	u32			cm_id;
	u32			netns;
};

#define rpcrdma_record(entry) \
	((void *)(entry) + BUILD_BUG_ON_ZERO(offsetof(typeof(*(entry)), netns) != \
					     offsetof(struct rpcrdma_record, netns)))

unsigned int rpcrdma_trace_ident(struct rpcrdma_record *record,
				 const struct rpcrdma_ident *ident);

/* Every line ends with the local end of the connection. */
#define RPCRDMA_LOCAL_FORMAT	" local=%s device=%s qpn=%u cm_id=%u netns=%u"
#define RPCRDMA_LOCAL_ARGS \
	__get_str(local), __get_str(device), __entry->qpn, __entry->cm_id, __entry->netns

#define XPRTRDMA_CONN_FIELDS(ident) \
	RPCRDMA_CONN_FIELDS(rpcrdma_trace_ident(NULL, ident)) \
	__field(u32, xprt)

#define XPRTRDMA_CONN_ASSIGN(ident) \
	do { \
		__entry->xprt = (ident)->ri_xprt; \
		rpcrdma_trace_ident(rpcrdma_record(__entry), ident); \
	} while (0)

#define XPRTRDMA_CONN_PRINTK(format, args...) \
	TP_printk("conn=%llu xprt=%u peer=%s " format RPCRDMA_LOCAL_FORMAT, \
		  __entry->conn, __entry->xprt, __get_str(peer), args, \
		  RPCRDMA_LOCAL_ARGS)

#endif /* _TRACE_MISC_RPCRDMA_CONN_H */
