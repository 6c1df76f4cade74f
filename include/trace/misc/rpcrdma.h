/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fields that the connection events of RPC-over-RDMA have in common.
 */
#ifndef _TRACE_MISC_RPCRDMA_H
#define _TRACE_MISC_RPCRDMA_H

#include <rdma/rdma_cm.h>
//+ xprtrdma-trace-each-stage-of-a-connect
#include <trace/misc/rdma_conn.h>
//-
#include <trace/misc/rdma_print.h>

//+ xprtrdma-give-every-teardown-one-reason
/* For events in which there may have been no completion. */
#define rpcrdma_show_wc_error(x)	((x) ? rdma_show_wc_status(x) : "none")

//-
/* Each prints "none" for what does not exist yet. */
int rpcrdma_trace_addr(char *buf, size_t size, const void *addr);
int rpcrdma_trace_local(char *buf, size_t size, const struct rdma_cm_id *id);
int rpcrdma_trace_device(char *buf, size_t size, const struct rdma_cm_id *id);

#define RPCRDMA_CONN_FIELDS(peer_addr, id) \
	__field(u64, conn) \
	__printed_string(peer, rpcrdma_trace_addr, peer_addr) \
	__printed_string(local, rpcrdma_trace_local, id) \
	__printed_string(device, rpcrdma_trace_device, id) \
	__field(u32, qpn) \
//+ xprtrdma-trace-each-stage-of-a-connect
	__field(u32, cm_id) \
//-
	__field(u32, netns)

#define RPCRDMA_NAMES_ASSIGN(peer_addr, id) \
	do { \
		__assign_printed_string(peer, rpcrdma_trace_addr, peer_addr); \
		__assign_printed_string(local, rpcrdma_trace_local, id); \
		__assign_printed_string(device, rpcrdma_trace_device, id); \
	} while (0)

/* Every line ends with the local end of the connection. */
#define RPCRDMA_LOCAL_FORMAT \
	" local=%s device=%s qpn=%u" \
//+ xprtrdma-trace-each-stage-of-a-connect
	" cm_id=%u" \
//-
	" netns=%u"
#define RPCRDMA_LOCAL_ARGS \
	__get_str(local), __get_str(device), __entry->qpn, \
//+ xprtrdma-trace-each-stage-of-a-connect
	__entry->cm_id, \
//-
	__entry->netns

//+ xprtrdma-trace-each-stage-of-a-connect
/* The CQs, by the numbers that "rdma resource" and the cq_* events use. */
#define RPCRDMA_CQ_FIELDS \
	__field(u32, send_cq) \
	__field(u32, send_vector) \
	__field(u32, recv_cq) \
	__field(u32, recv_vector)

#define RPCRDMA_CQ_ASSIGN(send, recv) \
	do { \
		const struct ib_cq *__send = (send), *__recv = (recv); \
		\
		__entry->send_cq = __send ? __send->res.id : 0; \
		__entry->send_vector = __send ? __send->comp_vector : 0; \
		__entry->recv_cq = __recv ? __recv->res.id : 0; \
		__entry->recv_vector = __recv ? __recv->comp_vector : 0; \
	} while (0)

#define RPCRDMA_CQ_FORMAT	"send_cq=%u send_vector=%u recv_cq=%u recv_vector=%u"
#define RPCRDMA_CQ_ARGS \
	__entry->send_cq, __entry->send_vector, __entry->recv_cq, __entry->recv_vector

/* The side whose offer became an inline threshold. */
#define RPCRDMA_LIMITS(EM) \
	EM(1, RPCRDMA_LIMIT_BOTH,	"both") \
	EM(2, RPCRDMA_LIMIT_CLIENT,	"client") \
	EM(3, RPCRDMA_LIMIT_SERVER,	"server")

RDMA_TRACE_ENUM(rpcrdma_limit, RPCRDMA_LIMITS);

/*
 * The sizes that each side offered, from its own point of view.  A peer that
 * offers nothing is taken to mean RPCRDMA_V1_DEF_INLINE_SIZE.
 */
struct rpcrdma_inline_offers {
	unsigned int	client_send, client_recv;
	unsigned int	server_send, server_recv;
};

static inline unsigned int rpcrdma_limit(unsigned int client, unsigned int server)
{
	if (client == server)
		return RPCRDMA_LIMIT_BOTH;
	return client < server ? RPCRDMA_LIMIT_CLIENT : RPCRDMA_LIMIT_SERVER;
}

#define RPCRDMA_INLINE_FIELDS \
	__field(unsigned int, client_send) \
	__field(unsigned int, client_recv) \
	__field(unsigned int, server_send) \
	__field(unsigned int, server_recv) \
	__field(unsigned int, call) \
	__field(unsigned int, call_limit) \
	__field(unsigned int, reply) \
	__field(unsigned int, reply_limit)

#define RPCRDMA_INLINE_ASSIGN(o) \
	do { \
		__entry->client_send = (o)->client_send; \
		__entry->client_recv = (o)->client_recv; \
		__entry->server_send = (o)->server_send; \
		__entry->server_recv = (o)->server_recv; \
		__entry->call = min((o)->client_send, (o)->server_recv); \
		__entry->call_limit = rpcrdma_limit((o)->client_send, (o)->server_recv); \
		__entry->reply = min((o)->client_recv, (o)->server_send); \
		__entry->reply_limit = rpcrdma_limit((o)->client_recv, (o)->server_send); \
	} while (0)

#define RPCRDMA_INLINE_FORMAT \
	"client_send=%u client_recv=%u server_send=%u server_recv=%u " \
	"call=%u call_limit=%s reply=%u reply_limit=%s"
#define RPCRDMA_INLINE_ARGS \
	__entry->client_send, __entry->client_recv, \
	__entry->server_send, __entry->server_recv, \
	__entry->call, rdma_show_label(__entry->call_limit, RPCRDMA_LIMITS), \
	__entry->reply, rdma_show_label(__entry->reply_limit, RPCRDMA_LIMITS)

//-
#endif /* _TRACE_MISC_RPCRDMA_H */
