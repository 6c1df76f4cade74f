/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an RDS transport listens, connects and accepts.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_ATTEMPT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_ATTEMPT_H

#include <linux/tracepoint.h>
#include <trace/misc/rds.h>

/* Each stage is traced as it begins.  Over TCP there is only the handshake. */
#define RDS_CONNECT_STAGES(EM) \
	EM(1, RDS_STAGE_ADDRESS,	"address") \
	EM(2, RDS_STAGE_ROUTE,		"route") \
	EM(3, RDS_STAGE_RESOURCES,	"resources") \
	EM(4, RDS_STAGE_HANDSHAKE,	"handshake")

/* The call or the allocation that failed. */
#define RDS_CONNECT_FAILURES(EM) \
	/* Over RDMA */ \
	EM(1, RDS_FAIL_CM_ID,		"cm-id") \
	EM(2, RDS_FAIL_RESOLVE_ADDR,	"resolve-addr") \
	/* The device is being removed, or RDS does not use it */ \
	EM(3, RDS_FAIL_NO_DEVICE,	"no-device") \
	EM(4, RDS_FAIL_SEND_CQ,		"send-cq") \
	EM(5, RDS_FAIL_RECV_CQ,		"recv-cq") \
	EM(6, RDS_FAIL_ARM_CQ,		"arm-cq") \
	EM(7, RDS_FAIL_QP,		"qp") \
	EM(8, RDS_FAIL_HEADERS,		"headers") \
	EM(9, RDS_FAIL_RINGS,		"rings") \
	/* Over TCP */ \
	EM(10, RDS_FAIL_SOCKET,		"socket") \
	EM(11, RDS_FAIL_BIND,		"bind") \
	EM(12, RDS_FAIL_CONNECT,	"connect")

#define RDS_REFUSALS(EM) \
	/* The request came by a device that is neither InfiniBand nor RoCE */ \
	EM(1, RDS_REFUSE_NOT_IB,	"not-ib") \
	/* No version of the protocol is common to both sides */ \
	EM(2, RDS_REFUSE_VERSION,	"version") \
	/* IPv6 is off, or no interface has the link-local address */ \
	EM(3, RDS_REFUSE_ADDRESS,	"address") \
	/* The connection could not be created */ \
	EM(4, RDS_REFUSE_CREATE,	"create") \
	/* Both sides are connecting at once */ \
	EM(5, RDS_REFUSE_RACE,		"race") \
	/* This side still has the previous connection, and now drops it */ \
	EM(6, RDS_REFUSE_STALE,		"stale") \
	/* This side is still tearing down the previous connection */ \
	EM(7, RDS_REFUSE_CLOSING,	"closing") \
	/* A TCP connection from an address of this namespace */ \
	EM(8, RDS_REFUSE_LOCAL_PEER,	"local-peer") \
	/* Over TCP the lower address connects; this side now does so */ \
	EM(9, RDS_REFUSE_DIRECTION,	"direction") \
	/* No path is free to take a TCP connection */ \
	EM(10, RDS_REFUSE_NO_PATH,	"no-path")

#ifndef _TRACE_RDS_ATTEMPT_ONCE
#define _TRACE_RDS_ATTEMPT_ONCE

RDS_TRACE_ENUM(rds_connect_stage, RDS_CONNECT_STAGES);
RDS_TRACE_ENUM(rds_connect_failure, RDS_CONNECT_FAILURES);
RDS_TRACE_ENUM(rds_refusal, RDS_REFUSALS);

void rds_trace_stage(const struct rds_conn_path *cp, enum rds_trace_role role,
		     enum rds_connect_stage stage);
void rds_trace_failure(const struct rds_conn_path *cp, enum rds_connect_failure call, int error);

#endif /* _TRACE_RDS_ATTEMPT_ONCE */

TRACE_EVENT(rds_listen,
	TP_PROTO(const struct rds_transport *trans, const struct net *net, int family,
		 u16 port, int error),

	TP_ARGS(trans, net, family, port, error),

	TP_STRUCT__entry(
		__field(u32, netns)
		__field(int, error)
		__field(u16, port)
		__field(u8, ip_version)
		__field(u8, transport)
	),

	TP_fast_assign(
		__entry->netns = net->ns.inum;
		__entry->error = error;
		__entry->port = port;
		__entry->ip_version = family == AF_INET6 ? 6 : 4;
		__entry->transport = rds_trace_transport(trans);
	),

	TP_printk("transport=%s ip_version=%u port=%u error=%d netns=%u",
		rds_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->ip_version, __entry->port, __entry->error, __entry->netns)
);

TRACE_EVENT(rds_connect_stage,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_trace_role role,
		 enum rds_connect_stage stage),

	TP_ARGS(cp, role, stage),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u8, stage)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = role;
		__entry->stage = stage;
	),

	RDS_PATH_PRINTK("role=%s stage=%s",
		rds_show_label(__entry->role, RDS_TRACE_ROLES),
		rds_show_label(__entry->stage, RDS_CONNECT_STAGES))
);

TRACE_EVENT(rds_connect_failed,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_connect_failure call,
		 int error),

	TP_ARGS(cp, call, error),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(unsigned int, call)
		__field(int, error)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->call = call;
		__entry->error = error;
	),

	RDS_PATH_PRINTK("call=%s error=%d",
		rds_show_label(__entry->call, RDS_CONNECT_FAILURES), __entry->error)
);

/* @conn is NULL if the request was refused before it had one. */
TRACE_EVENT(rds_accept_refused,
	TP_PROTO(const struct rds_transport *trans, const struct net *net,
		 const struct rds_connection *conn,
		 const struct in6_addr *local, const struct in6_addr *peer,
		 enum rds_refusal refusal, int error),

	TP_ARGS(trans, net, conn, local, peer, refusal, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, netns)
		__field(unsigned int, refusal)
		__field(int, error)
		__field(u8, transport)
		__rds_addr(peer, peer, RDS_NO_PORT)
		__rds_addr(local, local, RDS_NO_PORT)
	),

	TP_fast_assign(
		__entry->conn = conn ? conn->c_id : 0;
		__entry->netns = net->ns.inum;
		__entry->refusal = refusal;
		__entry->error = error;
		__entry->transport = rds_trace_transport(trans);
		__assign_rds_addr(peer, peer, RDS_NO_PORT);
		__assign_rds_addr(local, local, RDS_NO_PORT);
	),

	TP_printk("conn=%llu peer=%s refusal=%s error=%d local=%s transport=%s netns=%u",
		__entry->conn, __get_str(peer),
		rds_show_label(__entry->refusal, RDS_REFUSALS), __entry->error,
		__get_str(local), rds_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->netns)
);

#endif /* _TRACE_RDS_ATTEMPT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_attempt
#include <trace/define_trace.h>
