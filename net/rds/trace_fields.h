/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fields that the events of RDS and of its transports have in common.
 */
#ifndef _RDS_TRACE_FIELDS_H
#define _RDS_TRACE_FIELDS_H

#include <trace/misc/rdma_print.h>

#include "rds.h"

#define RDS_TRACE_TRANSPORTS(EM) \
	EM(1, RDS_TRACE_IB,	"ib") \
	EM(2, RDS_TRACE_TCP,	"tcp") \
	EM(3, RDS_TRACE_LOOP,	"loop")

RDMA_TRACE_ENUM(rds_trace_transport, RDS_TRACE_TRANSPORTS);

#define RDS_NO_PORT	(-1)

unsigned int rds_trace_transport(const struct rds_transport *trans);
int rds_trace_addr(char *buf, size_t size, const struct in6_addr *addr, int port);
int rds_trace_peer(char *buf, size_t size, const struct rds_connection *conn);
int rds_trace_local(char *buf, size_t size, const struct rds_connection *conn);

/* The record of a connection event begins with these fields. */
#define RDS_PATH_FIELDS(cp) \
	__field(u64, conn) \
	__printed_string(peer, rds_trace_peer, (cp)->cp_conn) \
	__printed_string(local, rds_trace_local, (cp)->cp_conn) \
	__field(u32, netns) \
	__field(u8, path) \
	__field(u8, tos) \
	__field(u8, transport)

#define RDS_PATH_ASSIGN(cp) \
	do { \
		struct rds_connection *__conn = (cp)->cp_conn; \
		\
		__entry->conn = __conn->c_id; \
		__entry->netns = rds_conn_net(__conn)->ns.inum; \
		__entry->path = (cp)->cp_index; \
		__entry->tos = __conn->c_tos; \
		__entry->transport = rds_trace_transport(__conn->c_trans); \
		__assign_printed_string(peer, rds_trace_peer, __conn); \
		__assign_printed_string(local, rds_trace_local, __conn); \
	} while (0)

#define RDS_PATH_PRINTK(format, args...) \
	TP_printk("conn=%llu path=%u peer=%s " format " local=%s tos=%u transport=%s netns=%u", \
		  __entry->conn, __entry->path, __get_str(peer), ##args, \
		  __get_str(local), __entry->tos, \
		  rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS), \
		  __entry->netns)

//+ rds-trace-the-life-of-sockets-connections-and-paths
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

RDMA_TRACE_ENUM(rds_trace_state, RDS_TRACE_STATES);
RDMA_TRACE_ENUM(rds_trace_role, RDS_TRACE_ROLES);

#define rds_trace_state(state)	((state) + 1)
static_assert(rds_trace_state(RDS_CONN_ERROR) == RDS_TRACE_ERROR);

#define __rds_addr(item, addr, port)		__printed_string(item, rds_trace_addr, addr, port)
#define __assign_rds_addr(item, addr, port) \
	__assign_printed_string(item, rds_trace_addr, addr, port)

//+ rds-trace-the-data-path
/* For the events that healthy traffic fires. */
#ifdef CONFIG_RDS_TRACE_DATA
#define TRACE_EVENT_RDS_DATA		TRACE_EVENT
#define DECLARE_EVENT_CLASS_RDS_DATA	DECLARE_EVENT_CLASS
#define DEFINE_EVENT_RDS_DATA		DEFINE_EVENT
#else
#define TRACE_EVENT_RDS_DATA		TRACE_EVENT_NOP
#define DECLARE_EVENT_CLASS_RDS_DATA	DECLARE_EVENT_CLASS_NOP
#define DEFINE_EVENT_RDS_DATA		DEFINE_EVENT_NOP
#endif

//-
#endif /* _RDS_TRACE_FIELDS_H */
