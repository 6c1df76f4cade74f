/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an RPC-over-RDMA client connects.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM rpcrdma

#if !defined(_TRACE_RPCRDMA_CONNECT_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RPCRDMA_CONNECT_H

#include <linux/tracepoint.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rpcrdma_shape.h>

RDMA_TRACE_EXPORT_REJECTS

TRACE_EVENT(xprtrdma_op_setport,
	TP_PROTO(const struct rpc_xprt *xprt, u16 port),

	TP_ARGS(xprt, port),

	TP_STRUCT__entry(
		__field(u32, xprt)
		__field(u32, netns)
		__field(u16, port)
		__sockaddr_string(peer, &xprt->addr)
	),

	TP_fast_assign(
		__entry->xprt = xprt->id;
		__entry->netns = xprt->xprt_net->ns.inum;
		__entry->port = port;
		__assign_sockaddr_string(peer, &xprt->addr);
	),

	TP_printk("xprt=%u peer=%s port=%u netns=%u",
		  __entry->xprt, __get_str(peer), __entry->port, __entry->netns)
);

TRACE_EVENT(xprtrdma_connect_stage,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct rpc_xprt *xprt,
		 enum xprtrdma_stage stage),

	TP_ARGS(ident, xprt, stage),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__field(unsigned int, stage)
		__field(unsigned long, connects)
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		__entry->stage = stage;
		__entry->connects = xprt->stat.connect_count;
	),

	XPRTRDMA_CONN_PRINTK("stage=%s connects=%lu",
		rpcrdma_show_label(__entry->stage, XPRTRDMA_STAGES),
		__entry->connects)
);

TRACE_EVENT(xprtrdma_connect_device,
	TP_PROTO(const struct rpcrdma_ident *ident),

	TP_ARGS(ident),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		__array(char, netdev, IFNAMSIZ)
		__field(unsigned int, fabric)
		__field(u32, port)
		__field(int, max_qp_wr)
		__field(int, max_send_sge)
		__field(unsigned int, max_frwr_pages)
	),

	TP_fast_assign(
		const struct rdma_cm_id *id = ident->ri_id;
		const struct ib_device *dev = id ? id->device : NULL;

		XPRTRDMA_CONN_ASSIGN(ident);
		rdma_trace_netdev(__entry->netdev, id);
		__entry->fabric = rdma_trace_fabric(id);
		__entry->port = dev ? id->port_num : 0;
		__entry->max_qp_wr = dev ? dev->attrs.max_qp_wr : 0;
		__entry->max_send_sge = dev ? dev->attrs.max_send_sge : 0;
		__entry->max_frwr_pages = dev ? dev->attrs.max_fast_reg_page_list_len : 0;
	),

	XPRTRDMA_CONN_PRINTK("netdev=%s fabric=%s port=%u max_qp_wr=%d max_send_sge=%d max_frwr_pages=%u",
		__entry->netdev,
		rpcrdma_show_label(__entry->fabric, RDMA_TRACE_FABRICS),
		__entry->port, __entry->max_qp_wr, __entry->max_send_sge,
		__entry->max_frwr_pages)
);

/* The handler ignores these three.  The rdma_cma events show them. */
TRACE_EVENT_CONDITION(xprtrdma_cm_event,
	TP_PROTO(const struct rpcrdma_ident *ident, const struct rdma_cm_event *event),

	TP_ARGS(ident, event),

	TP_CONDITION(event->event != RDMA_CM_EVENT_TIMEWAIT_EXIT &&
		     event->event != RDMA_CM_EVENT_CONNECT_RESPONSE &&
		     event->event != RDMA_CM_EVENT_DEVICE_REMOVAL),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(ident)
		RDMA_TRACE_CM_FIELDS
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(ident);
		RDMA_TRACE_CM_ASSIGN;
	),

	XPRTRDMA_CONN_PRINTK(RDMA_TRACE_CM_FORMAT, RDMA_TRACE_CM_ARGS)
);

TRACE_EVENT(xprtrdma_inline_offers,
	TP_PROTO(const struct rpcrdma_ep *ep, unsigned int server_send,
		 unsigned int server_recv),

	TP_ARGS(ep, server_send, server_recv),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(&ep->re_ident)
		RPCRDMA_INLINE_FIELDS
	),

	TP_fast_assign(
		struct rpcrdma_inline_offers offers;

		offers.client_send = ep->re_inline_send;
		offers.client_recv = ep->re_inline_recv;
		offers.server_send = server_send;
		offers.server_recv = server_recv;
		XPRTRDMA_CONN_ASSIGN(&ep->re_ident);
		RPCRDMA_INLINE_ASSIGN(&offers);
	),

	XPRTRDMA_CONN_PRINTK(RPCRDMA_INLINE_FORMAT, RPCRDMA_INLINE_ARGS)
);

TRACE_EVENT(xprtrdma_established,
	TP_PROTO(const struct rpcrdma_ep *ep),

	TP_ARGS(ep),

	TP_STRUCT__entry(
		XPRTRDMA_CONN_FIELDS(&ep->re_ident)
		__field(unsigned int, max_requests)
		RPCRDMA_CQ_FIELDS
	),

	TP_fast_assign(
		XPRTRDMA_CONN_ASSIGN(&ep->re_ident);
		__entry->max_requests = ep->re_max_requests;
		RPCRDMA_CQ_ASSIGN(ep->re_attr.send_cq, ep->re_attr.recv_cq);
	),

	XPRTRDMA_CONN_PRINTK("max_requests=%u " RPCRDMA_CQ_FORMAT,
		__entry->max_requests, RPCRDMA_CQ_ARGS)
);

#endif /* _TRACE_RPCRDMA_CONNECT_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE rpcrdma_connect
#include <trace/define_trace.h>
