// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the IB transport, and what their fields are made of.
 */
#include "ib.h"
//+ rds-remember-the-last-failures-of-each-path
#include "ib_roster.h"
//-
#include "trace.h"
//+ rds-ib-trace-how-a-connection-is-made-and-torn-down

#define CREATE_TRACE_POINTS
#include "ib_trace.h"

/* Each event would have copies of the next functions. */
noinline int rds_ib_trace_addr(char *buf, size_t size, const void *addr)
{
	return rdma_trace_sockaddr(buf, size, addr);
}

noinline u32 rds_ib_trace_cm_id(const struct rdma_cm_id *id)
{
	return rdma_trace_cm_id(id);
}

noinline int rds_ib_trace_device(char *buf, size_t size, const struct rdma_cm_id *id)
{
	return snprintf(buf, size, "%s", rdma_trace_device(id));
}

/* For each completion that did not succeed, before it drops the connection. */
void rds_ib_wc_failed(struct rds_ib_connection *ic, enum rds_ib_queue queue,
		      const struct ib_wc *wc)
{
	trace_rds_ib_wc_error(ic, queue, wc);
//+ rds-remember-the-last-failures-of-each-path
	rds_ib_note_wc(ic, wc);
//+ rds-ib-trace-how-a-connection-is-made-and-torn-down
}

/**
 * rds_ib_trace_request - Trace the version that a connect request offers
 * @id: the request's CM id
 * @event: the request, whose private data may be too short
 * @isv6: which listener it came to
 * @agreed: the version that this side chose, or zero
 */
void rds_ib_trace_request(const struct rdma_cm_id *id, const struct rdma_cm_event *event,
			  bool isv6, u32 agreed)
{
	const union rds_ib_conn_priv *dp = event->param.conn.private_data;
	const struct rds_ib_conn_priv_cmn *cmn;

	if (!trace_rds_ib_request_enabled())
		return;

	if (event->param.conn.private_data_len <
	    (isv6 ? sizeof(dp->ricp_v6) : sizeof(dp->ricp_v4))) {
		trace_rds_ib_request(id, 0, agreed, 0);
		return;
	}
	cmn = isv6 ? &dp->ricp_v6.dp_cmn : &dp->ricp_v4.dp_cmn;
	trace_rds_ib_request(id, RDS_PROTOCOL(cmn->ricpc_protocol_major, cmn->ricpc_protocol_minor),
			     agreed, cmn->ricpc_dp_toss);
}
//-

static struct in6_addr rds_ib_mapped(const struct sockaddr_storage *ss)
{
	struct in6_addr addr;

	if (ss->ss_family == AF_INET6)
		return ((const struct sockaddr_in6 *)ss)->sin6_addr;
	ipv6_addr_set_v4mapped(((const struct sockaddr_in *)ss)->sin_addr.s_addr, &addr);
	return addr;
}

/**
 * rds_ib_trace_refusal - Say why a connect request is about to be rejected
 * @id: the request's CM id
 * @conn: the connection that it was for, if that is known
 * @refusal: why
 * @error: the errno behind @refusal, or zero
 */
void rds_ib_trace_refusal(const struct rdma_cm_id *id, const struct rds_connection *conn,
			  enum rds_refusal refusal, int error)
{
	struct in6_addr local, peer;

	local = rds_ib_mapped(&id->route.addr.src_addr);
	peer = rds_ib_mapped(&id->route.addr.dst_addr);
	rds_trace_accept_refused(&rds_ib_transport, &init_net, conn, &local, &peer,
				 refusal, error);
}
//+ rds-ib-trace-how-a-connection-is-made-and-torn-down

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void rds_trace_ib_drain(const struct rds_ib_connection *ic, enum rds_ib_drain_step step)
{
	trace_rds_ib_drain(ic, step);
}
