// SPDX-License-Identifier: GPL-2.0
/*
 * The events of CM messages.
 */
#include <rdma/ib_cm.h>

#define CREATE_TRACE_POINTS
#include "cm_trace_messages.h"

/*
 * Each message of a connection begins as a REJ does: the sender's id, then the
 * receiver's.  A SIDR_REP has only the requester's id, and has it first.
 */
noinline u32 icm_trace_sender(const struct ib_mad_hdr *mad)
{
	if (mad->attr_id == CM_SIDR_REP_ATTR_ID)
		return 0;
	return IBA_GET(CM_REJ_LOCAL_COMM_ID, (const struct cm_rej_msg *)mad);
}

noinline u32 icm_trace_receiver(const struct ib_mad_hdr *mad)
{
	if (mad->attr_id == CM_REQ_ATTR_ID || mad->attr_id == CM_SIDR_REQ_ATTR_ID)
		return 0;
	if (mad->attr_id == CM_SIDR_REP_ATTR_ID)
		return IBA_GET(CM_SIDR_REP_REQUESTID, (const struct cm_sidr_rep_msg *)mad);
	return IBA_GET(CM_REJ_REMOTE_COMM_ID, (const struct cm_rej_msg *)mad);
}

/* The sender's QP, in the messages that name it. */
noinline u32 icm_trace_qpn(const struct ib_mad_hdr *mad)
{
	if (mad->attr_id == CM_REQ_ATTR_ID)
		return IBA_GET(CM_REQ_LOCAL_QPN, (const struct cm_req_msg *)mad);
	if (mad->attr_id == CM_REP_ATTR_ID)
		return IBA_GET(CM_REP_LOCAL_QPN, (const struct cm_rep_msg *)mad);
	return 0;
}

noinline u32 icm_trace_reject(const struct ib_mad_hdr *mad)
{
	if (mad->attr_id != CM_REJ_ATTR_ID)
		return 0;
	return IBA_GET(CM_REJ_REASON, (const struct cm_rej_msg *)mad);
}
