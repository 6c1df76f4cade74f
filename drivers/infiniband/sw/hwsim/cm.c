// SPDX-License-Identifier: GPL-2.0
/*
 * Faults in connection management.  The protocol itself needs nothing here:
 * its messages are datagrams from one QP1 to another.
 */
#include <rdma/ib_cm.h>
#include <rdma/ibta_vol1_c12.h>

#include "hwsim.h"

/* Turn the REQ into its own REJ, which keeps the transaction id. */
static void hwsim_reject(const struct hwsim_datagram *mad, u16 reason)
{
	struct cm_req_msg *req = mad->data;
	struct cm_rej_msg *rej = mad->data;
	u32 comm_id = IBA_GET(CM_REQ_LOCAL_COMM_ID, req);

	/* Zero also says that it is a REQ that is rejected. */
	memset(mad->data + sizeof(rej->hdr), 0, mad->length - sizeof(rej->hdr));
	rej->hdr.attr_id = CM_REJ_ATTR_ID;
	rej->hdr.attr_mod = 0;
	IBA_SET(CM_REJ_REMOTE_COMM_ID, rej, comm_id);
	IBA_SET(CM_REJ_REASON, rej, reason);
}

enum hwsim_fate hwsim_cm_intercept(const struct hwsim_datagram *mad)
{
	struct ib_mad_hdr *header = mad->data;
	u16 type = be16_to_cpu(header->attr_id) - be16_to_cpu(CM_REQ_ATTR_ID);
	u16 reason = READ_ONCE(hwsim_faults.reject_req);

	if (header->mgmt_class != IB_MGMT_CLASS_CM)
		return HWSIM_DELIVERED;
	if (type < BITS_PER_LONG && test_bit(type, &hwsim_faults.drop_cm))
		return HWSIM_LOST;
	if (header->attr_id != CM_REQ_ATTR_ID || !reason)
		return HWSIM_DELIVERED;

	hwsim_reject(mad, reason);
	return HWSIM_ANSWERED;
}
