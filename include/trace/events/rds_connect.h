/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The life of an RDS socket, of a connection and of its paths.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rds

#if !defined(_TRACE_RDS_CONNECT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDS_CONNECT_H

#include <linux/tracepoint.h>
#include <trace/misc/rds.h>

/* Each stage is traced as it begins.  Over TCP there is only the handshake. */
#define RDS_CONNECT_STAGES(EM) \
	EM(RDS_STAGE_ADDRESS,			"address") \
	EM(RDS_STAGE_ROUTE,			"route") \
	EM(RDS_STAGE_RESOURCES,			"resources") \
	EM(RDS_STAGE_HANDSHAKE,			"handshake")

/* The call or the allocation that failed. */
#define RDS_CONNECT_FAILURES(EM) \
	/* Over RDMA */ \
	EM(RDS_FAIL_CM_ID,			"cm-id") \
	EM(RDS_FAIL_RESOLVE_ADDR,		"resolve-addr") \
	/* The device is being removed, or RDS does not use it */ \
	EM(RDS_FAIL_NO_DEVICE,			"no-device") \
	EM(RDS_FAIL_SEND_CQ,			"send-cq") \
	EM(RDS_FAIL_RECV_CQ,			"recv-cq") \
	EM(RDS_FAIL_ARM_CQ,			"arm-cq") \
	EM(RDS_FAIL_QP,				"qp") \
	EM(RDS_FAIL_HEADERS,			"headers") \
	EM(RDS_FAIL_RINGS,			"rings") \
	/* Over TCP */ \
	EM(RDS_FAIL_SOCKET,			"socket") \
	EM(RDS_FAIL_BIND,			"bind") \
	EM(RDS_FAIL_CONNECT,			"connect")

#define RDS_REFUSALS(EM) \
	/* The request came by a device that is neither InfiniBand nor RoCE */ \
	EM(RDS_REFUSE_NOT_IB,			"not-ib") \
	/* No version of the protocol is common to both sides */ \
	EM(RDS_REFUSE_VERSION,			"version") \
	/* IPv6 is off, or no interface has the link-local address */ \
	EM(RDS_REFUSE_ADDRESS,			"address") \
	/* The connection could not be created */ \
	EM(RDS_REFUSE_CREATE,			"create") \
	/* Both sides are connecting at once */ \
	EM(RDS_REFUSE_RACE,			"race") \
	/* This side still has the previous connection, and now drops it */ \
	EM(RDS_REFUSE_STALE,			"stale") \
	/* This side is still tearing down the previous connection */ \
	EM(RDS_REFUSE_CLOSING,			"closing") \
	/* A TCP connection from an address of this namespace */ \
	EM(RDS_REFUSE_LOCAL_PEER,		"local-peer") \
	/* Over TCP the lower address connects; this side now does so */ \
	EM(RDS_REFUSE_DIRECTION,		"direction") \
	/* No path is free to take a TCP connection */ \
	EM(RDS_REFUSE_NO_PATH,			"no-path")

#ifndef _TRACE_RDS_CONNECT_ONCE
#define _TRACE_RDS_CONNECT_ONCE

RDMA_TRACE_ENUM(rds_connect_stage, RDS_CONNECT_STAGES);
RDMA_TRACE_ENUM(rds_connect_failure, RDS_CONNECT_FAILURES);
RDMA_TRACE_ENUM(rds_refusal, RDS_REFUSALS);

void rds_trace_conn_state(struct rds_connection *conn);

#endif /* _TRACE_RDS_CONNECT_ONCE */

RDS_TRACE_EXPORT_SHARED
RDMA_TRACE_EXPORT(RDS_CONNECT_STAGES)
RDMA_TRACE_EXPORT(RDS_CONNECT_FAILURES)
RDMA_TRACE_EXPORT(RDS_REFUSALS)

DECLARE_EVENT_CLASS(rds_socket_class,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),

	TP_ARGS(rs, addr, port, error),

	TP_STRUCT__entry(
		__field(u64, sock)
		__field(u32, netns)
		__field(int, error)
		__field(u8, transport)
		__rds_addr(local, addr, be16_to_cpu(port))
	),

	TP_fast_assign(
		__entry->sock = rs->rs_id;
		__entry->netns = sock_net(&rs->rs_sk)->ns.inum;
		__entry->error = error;
		__entry->transport = rds_trace_transport(rs->rs_transport);
		__assign_rds_addr(local, addr, be16_to_cpu(port));
	),

	TP_printk("sock=%llu local=%s transport=%s error=%d netns=%u",
		__entry->sock, __get_str(local),
		rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->error, __entry->netns)
);

DEFINE_EVENT(rds_socket_class, rds_bind,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),
	TP_ARGS(rs, addr, port, error)
);

DEFINE_EVENT(rds_socket_class, rds_unbind,
	TP_PROTO(const struct rds_sock *rs, const struct in6_addr *addr, __be16 port,
		 int error),
	TP_ARGS(rs, addr, port, error)
);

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
		rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS),
		__entry->ip_version, __entry->port, __entry->error, __entry->netns)
);

TRACE_EVENT(rds_conn_create,
	TP_PROTO(const struct rds_conn_path *cp, bool outgoing),

	TP_ARGS(cp, outgoing),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u8, loopback)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = outgoing ? RDS_TRACE_ACTIVE : RDS_TRACE_PASSIVE;
		__entry->loopback = cp->cp_conn->c_loopback;
	),

	RDS_PATH_PRINTK("role=%s loopback=%u",
		rdma_show_label(__entry->role, RDS_TRACE_ROLES), __entry->loopback)
);

TRACE_EVENT(rds_conn_destroy,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, paths)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->paths = cp->cp_conn->c_npaths;
	),

	RDS_PATH_PRINTK("paths=%d", __entry->paths)
);

TRACE_EVENT(rds_state_change,
	TP_PROTO(const struct rds_conn_path *cp, int from, int to),

	TP_ARGS(cp, from, to),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, from)
		__field(u8, to)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->from = rds_trace_state(from);
		__entry->to = rds_trace_state(to);
	),

	RDS_PATH_PRINTK("from=%s to=%s",
		rdma_show_label(__entry->from, RDS_TRACE_STATES),
		rdma_show_label(__entry->to, RDS_TRACE_STATES))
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
		rdma_show_label(__entry->role, RDS_TRACE_ROLES),
		rdma_show_label(__entry->stage, RDS_CONNECT_STAGES))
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
		rdma_show_label(__entry->call, RDS_CONNECT_FAILURES), __entry->error)
);

/* @conn is NULL if the request was refused before it had one. */
TRACE_EVENT(rds_accept_refused,
	TP_PROTO(const struct rds_transport *trans, const struct rds_connection *conn,
		 const struct in6_addr *local, const struct in6_addr *peer,
		 enum rds_refusal refusal, int error),

	TP_ARGS(trans, conn, local, peer, refusal, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(unsigned int, refusal)
		__field(int, error)
		__field(u8, transport)
		__rds_addr(peer, peer, RDS_NO_PORT)
		__rds_addr(local, local, RDS_NO_PORT)
	),

	TP_fast_assign(
		__entry->conn = conn ? conn->c_id : 0;
		__entry->refusal = refusal;
		__entry->error = error;
		__entry->transport = rds_trace_transport(trans);
		__assign_rds_addr(peer, peer, RDS_NO_PORT);
		__assign_rds_addr(local, local, RDS_NO_PORT);
	),

	TP_printk("conn=%llu peer=%s refusal=%s error=%d local=%s transport=%s",
		__entry->conn, __get_str(peer),
		rdma_show_label(__entry->refusal, RDS_REFUSALS), __entry->error,
		__get_str(local), rdma_show_label(__entry->transport, RDS_TRACE_TRANSPORTS))
);

/* The delay is drawn below the ceiling.  A passive side waits for its peer. */
TRACE_EVENT(rds_reconnect,
	TP_PROTO(const struct rds_conn_path *cp, enum rds_trace_role role,
		 unsigned long delay, unsigned long ceiling),

	TP_ARGS(cp, role, delay, ceiling),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(u8, role)
		__field(u32, delay_ms)
		__field(u32, ceiling_ms)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->role = role;
		__entry->delay_ms = jiffies_to_msecs(delay);
		__entry->ceiling_ms = jiffies_to_msecs(ceiling);
	),

	RDS_PATH_PRINTK("role=%s delay_ms=%u ceiling_ms=%u",
		rdma_show_label(__entry->role, RDS_TRACE_ROLES),
		__entry->delay_ms, __entry->ceiling_ms)
);

/* The peer has a new generation each time that its rds module is loaded. */
TRACE_EVENT(rds_multipath,
	TP_PROTO(const struct rds_conn_path *cp, u32 generation),

	TP_ARGS(cp, generation),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		__field(int, paths)
		__field(u32, generation)
		__field(u32, old_generation)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		__entry->paths = cp->cp_conn->c_npaths;
		__entry->generation = generation;
		__entry->old_generation = cp->cp_conn->c_peer_gen_num;
	),

	RDS_PATH_PRINTK("paths=%d generation=%u old_generation=%u",
		__entry->paths, __entry->generation, __entry->old_generation)
);

/* The caller holds cp_lock. */
TRACE_EVENT(rds_path_state,
	TP_PROTO(const struct rds_conn_path *cp),

	TP_ARGS(cp),

	TP_STRUCT__entry(
		RDS_PATH_FIELDS(cp)
		RDS_BACKLOG_FIELDS(cp)
		__field(u8, state)
		__field(u8, blocked)
		__array(char, congested, RDS_TRACE_PORTS_LEN)
	),

	TP_fast_assign(
		RDS_PATH_ASSIGN(cp);
		RDS_BACKLOG_ASSIGN(cp);
		__entry->state = rds_trace_state(atomic_read(&cp->cp_state));
		/* A sender that is only about to sleep will trace that itself. */
		__entry->blocked = waitqueue_active(&cp->cp_conn->c_fcong->m_waitq);
		rds_trace_ports(__entry->congested, cp->cp_conn->c_fcong);
	),

	RDS_PATH_PRINTK("state=%s queued=%u unacked=%u congested=%s blocked=%u",
		rdma_show_label(__entry->state, RDS_TRACE_STATES),
		__entry->queued, __entry->unacked, __entry->congested, __entry->blocked)
);

#endif /* _TRACE_RDS_CONNECT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rds_connect
#include <trace/define_trace.h>
