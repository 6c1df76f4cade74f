// SPDX-License-Identifier: GPL-2.0
/*
 * The events of an IB connection.
 */
#include "rds_single_path.h"
#include "ib.h"

#include <trace/events/rds_attempt.h>

#define CREATE_TRACE_POINTS
#include <trace/events/rds_ib_connect.h>

noinline unsigned int rds_ib_trace_device_room(const struct rdma_cm_id *id)
{
	return strlen(rdma_trace_device(id)) + 1;
}

noinline void rds_ib_trace_conn(struct rds_ib_record *record, const struct rds_ib_connection *ic,
				const struct rdma_cm_id *id)
{
	rds_trace_path(&record->path, ic->conn->c_path);
	snprintf((char *)record + (record->device & 0xffff), record->device >> 16, "%s",
		 rdma_trace_device(id));
	record->qpn = ic->i_qpn;
	record->cm_id = rdma_trace_cm_id(id);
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

	if (!trace_rds_accept_refused_enabled())
		return;

	local = rds_ib_mapped(&id->route.addr.src_addr);
	peer = rds_ib_mapped(&id->route.addr.dst_addr);
	trace_rds_accept_refused(&rds_ib_transport, &init_net, conn, &local, &peer,
				 refusal, error);
}
