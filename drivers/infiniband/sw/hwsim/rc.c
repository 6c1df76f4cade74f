// SPDX-License-Identifier: GPL-2.0
/*
 * Reliable connections: a work request as the requester and the responder see
 * it.  Each responder function returns the status for the requester.
 */
#include "hwsim.h"

#define HWSIM_RNR_FOREVER	7

/*
 * IPoIB and NFS/RDMA allow no RNR retry, and count on the receiver to keep up.
 * An emulated CPU can be away for longer than any real one, so wait for it.
 */
#define HWSIM_RNR_GRACE_US	(250 * USEC_PER_MSEC)

/* The RNR timer's codes stand for 655360, 10, 20, 30, 40, 60, 80, 120... us. */
u32 hwsim_rnr_us(u8 code)
{
	if (code == 1)
		return 10;
	if (!code)
		code = 32;
	return (code & 1 ? 15 : 10) << (code / 2);
}

/* Whether the first send has waited for @reason for more than @us. */
static bool hwsim_waited(struct hwsim_qp *qp, enum hwsim_wait reason, u64 us)
{
	if (qp->wait != reason) {
		qp->wait = reason;
		qp->wait_start = jiffies;
	}
	return jiffies64_to_nsecs(jiffies - qp->wait_start) > us * NSEC_PER_USEC;
}

static bool hwsim_out_of_retries(struct hwsim_qp *qp)
{
	u64 us = div_u64(4096ULL << qp->attr.timeout, NSEC_PER_USEC);

	/* A timeout of 0 means none. */
	return hwsim_waited(qp, HWSIM_WAIT_ACK, us * (qp->attr.retry_cnt + 1)) &&
	       qp->attr.timeout;
}

static bool hwsim_out_of_rnr_retries(struct hwsim_qp *qp, struct hwsim_qp *peer)
{
	u64 us = qp->attr.rnr_retry * hwsim_rnr_us(peer->attr.min_rnr_timer);

	return hwsim_waited(qp, HWSIM_WAIT_RNR, us + HWSIM_RNR_GRACE_US) &&
	       qp->attr.rnr_retry != HWSIM_RNR_FOREVER;
}

static bool hwsim_points_at(struct hwsim_qp *qp, struct hwsim_qp *peer)
{
	return qp->attr.dest_qp_num == peer->ibqp.qp_num &&
	       hwsim_find_lid(rdma_ah_get_dlid(&qp->attr.ah_attr)) == hwsim_qp_dev(peer);
}

/* The QP that would answer @wqe, or NULL if the request or the answer is lost. */
static struct hwsim_qp *hwsim_responder(struct hwsim_qp *qp, struct hwsim_wqe *wqe)
{
	u64 packet = min_t(u64, wqe->length, ib_mtu_enum_to_int(qp->attr.path_mtu));
	struct hwsim_qp *peer = hwsim_find_qp(qp->attr.dest_qp_num);

	if (!peer || peer->ibqp.qp_type != IB_QPT_RC || !hwsim_qp_receives(peer) ||
	    !hwsim_points_at(qp, peer) || !hwsim_points_at(peer, qp) ||
	    !hwsim_pkeys_match(hwsim_qp_pkey(qp), hwsim_qp_pkey(peer)) ||
	    packet > READ_ONCE(hwsim_faults.path_mtu))
		return NULL;
	return peer;
}

static enum ib_wc_status hwsim_finish_recv(struct hwsim_qp *peer,
					   struct hwsim_wqe *recv,
					   struct hwsim_wqe *wqe,
					   enum ib_wc_status status)
{
	recv->wc.byte_len = wqe->length;
	recv->wc.src_qp = peer->attr.dest_qp_num;
	recv->wc.slid = rdma_ah_get_dlid(&peer->attr.ah_attr);
	if (wqe->opcode == IB_WR_SEND_WITH_INV) {
		recv->wc.wc_flags = IB_WC_WITH_INVALIDATE;
		recv->wc.ex.invalidate_rkey = wqe->invalidate_rkey;
	} else if (wqe->opcode != IB_WR_SEND) {
		recv->wc.wc_flags = IB_WC_WITH_IMM;
		recv->wc.ex.imm_data = wqe->imm_data;
	}
	hwsim_complete_recv(peer, recv, status, wqe->flags & IB_SEND_SOLICITED);

	/* The responder can only say which of three kinds of NAK it was. */
	switch (status) {
	case IB_WC_SUCCESS:
		return IB_WC_SUCCESS;
	case IB_WC_LOC_LEN_ERR:
	case IB_WC_REM_INV_REQ_ERR:
		return IB_WC_REM_INV_REQ_ERR;
	case IB_WC_LOC_ACCESS_ERR:
		return IB_WC_REM_ACCESS_ERR;
	default:
		return IB_WC_REM_OP_ERR;
	}
}

static enum ib_wc_status hwsim_respond_send(struct hwsim_qp *peer,
					    struct hwsim_wqe *wqe)
{
	struct hwsim_wqe *recv = hwsim_take_recv(peer);
	enum ib_wc_status status;

	if (!recv)
		return IB_WC_RNR_RETRY_EXC_ERR;

	status = hwsim_check_recv(peer, recv, wqe->length);
	if (status == IB_WC_SUCCESS) {
		hwsim_copy(recv->sge, 0, wqe->sge, wqe->length);
		if (wqe->opcode == IB_WR_SEND_WITH_INV &&
		    !hwsim_invalidate(peer->ibqp.pd, wqe->invalidate_rkey))
			status = IB_WC_REM_INV_REQ_ERR;
	}
	return hwsim_finish_recv(peer, recv, wqe, status);
}

static struct ib_sge hwsim_remote_sge(struct hwsim_wqe *wqe)
{
	return (struct ib_sge){ wqe->remote.addr, wqe->length, wqe->remote.rkey };
}

static bool hwsim_peer_allows(struct hwsim_qp *peer, struct ib_sge *remote, int access)
{
	return (peer->attr.qp_access_flags & access) &&
	       hwsim_may_access(peer->ibqp.pd, remote, 1, access);
}

/* With no receive to complete, the responder's consumer hears by an event. */
static enum ib_wc_status hwsim_nak(struct hwsim_qp *peer, enum ib_wc_status status)
{
	hwsim_qp_event(peer, status == IB_WC_REM_ACCESS_ERR ? IB_EVENT_QP_ACCESS_ERR :
							      IB_EVENT_QP_REQ_ERR);
	return status;
}

static enum ib_wc_status hwsim_respond_write(struct hwsim_qp *peer,
					     struct hwsim_wqe *wqe)
{
	struct ib_sge remote = hwsim_remote_sge(wqe);

	if (!hwsim_peer_allows(peer, &remote, IB_ACCESS_REMOTE_WRITE))
		return hwsim_nak(peer, IB_WC_REM_ACCESS_ERR);

	hwsim_copy(&remote, 0, wqe->sge, wqe->length);
	return IB_WC_SUCCESS;
}

static enum ib_wc_status hwsim_respond_write_imm(struct hwsim_qp *peer,
						 struct hwsim_wqe *wqe)
{
	struct hwsim_wqe *recv = hwsim_take_recv(peer);
	struct ib_sge remote = hwsim_remote_sge(wqe);
	enum ib_wc_status status = IB_WC_LOC_ACCESS_ERR;

	if (!recv)
		return IB_WC_RNR_RETRY_EXC_ERR;

	if (hwsim_peer_allows(peer, &remote, IB_ACCESS_REMOTE_WRITE))
		status = hwsim_check_recv(peer, recv, 0);
	if (status == IB_WC_SUCCESS)
		hwsim_copy(&remote, 0, wqe->sge, wqe->length);
	recv->wc.opcode = IB_WC_RECV_RDMA_WITH_IMM;
	return hwsim_finish_recv(peer, recv, wqe, status);
}

static enum ib_wc_status hwsim_respond_read(struct hwsim_qp *peer,
					    struct hwsim_wqe *wqe)
{
	struct ib_sge remote = hwsim_remote_sge(wqe);

	if (!peer->attr.max_dest_rd_atomic)
		return hwsim_nak(peer, IB_WC_REM_INV_REQ_ERR);
	if (!hwsim_peer_allows(peer, &remote, IB_ACCESS_REMOTE_READ))
		return hwsim_nak(peer, IB_WC_REM_ACCESS_ERR);

	hwsim_copy(wqe->sge, 0, &remote, wqe->length);
	return IB_WC_SUCCESS;
}

u64 hwsim_atomic_result(struct hwsim_wqe *wqe, u64 old)
{
	u64 operand = wqe->remote.compare_add;
	u64 mask = wqe->remote.compare_add_mask;

	/* The mask marks the top bit of each field, from which nothing carries. */
	if (wqe->wc.opcode == IB_WC_FETCH_ADD || wqe->wc.opcode == IB_WC_MASKED_FETCH_ADD)
		return ((old & ~mask) + (operand & ~mask)) ^ ((old ^ operand) & mask);

	if ((old ^ operand) & mask)
		return old;
	return (old & ~wqe->remote.swap_mask) | (wqe->remote.swap & wqe->remote.swap_mask);
}

static enum ib_wc_status hwsim_respond_atomic(struct hwsim_qp *peer,
					      struct hwsim_wqe *wqe)
{
	struct ib_sge remote = hwsim_remote_sge(wqe);
	u64 old = 0, new;
	struct ib_sge old_sge = hwsim_buffer(&old, sizeof(old));
	struct ib_sge new_sge = hwsim_buffer(&new, sizeof(new));

	if (!peer->attr.max_dest_rd_atomic || !IS_ALIGNED(remote.addr, sizeof(u64)))
		return hwsim_nak(peer, IB_WC_REM_INV_REQ_ERR);
	if (!hwsim_peer_allows(peer, &remote, IB_ACCESS_REMOTE_ATOMIC))
		return hwsim_nak(peer, IB_WC_REM_ACCESS_ERR);

	hwsim_copy(&old_sge, 0, &remote, sizeof(old));
	new = hwsim_atomic_result(wqe, old);
	if (new != old)
		hwsim_copy(&remote, 0, &new_sge, sizeof(new));
	hwsim_copy(wqe->sge, 0, &old_sge, sizeof(old));
	return IB_WC_SUCCESS;
}

static enum ib_wc_status hwsim_respond(struct hwsim_qp *peer, struct hwsim_wqe *wqe)
{
	/* This is how a consumer learns of a connection whose RTU was lost. */
	if (peer->attr.qp_state == IB_QPS_RTR && !peer->established) {
		peer->established = true;
		hwsim_qp_event(peer, IB_EVENT_COMM_EST);
	}

	switch (wqe->opcode) {
	case IB_WR_SEND:
	case IB_WR_SEND_WITH_IMM:
	case IB_WR_SEND_WITH_INV:
		return hwsim_respond_send(peer, wqe);
	case IB_WR_RDMA_WRITE:
		return hwsim_respond_write(peer, wqe);
	case IB_WR_RDMA_WRITE_WITH_IMM:
		return hwsim_respond_write_imm(peer, wqe);
	case IB_WR_RDMA_READ:
		return hwsim_respond_read(peer, wqe);
	default:
		return hwsim_respond_atomic(peer, wqe);
	}
}

static enum ib_wc_status hwsim_check_request(struct hwsim_qp *qp,
					     struct hwsim_wqe *wqe)
{
	bool fetches = wqe->wc.opcode != IB_WC_SEND && wqe->wc.opcode != IB_WC_RDMA_WRITE;

	if (wqe->length > HWSIM_MAX_MESSAGE)
		return IB_WC_LOC_LEN_ERR;
	if (!hwsim_may_access(qp->ibqp.pd, wqe->sge, wqe->num_sge,
			      fetches ? IB_ACCESS_LOCAL_WRITE : 0))
		return IB_WC_LOC_PROT_ERR;
	return IB_WC_SUCCESS;
}

static bool hwsim_rc_request(struct hwsim_qp *qp, struct hwsim_wqe *wqe)
{
	enum ib_wc_status status = hwsim_check_request(qp, wqe);
	struct hwsim_qp *peer;

	if (status != IB_WC_SUCCESS) {
		hwsim_complete_send(qp, wqe, status);
		return true;
	}

	peer = hwsim_responder(qp, wqe);
	if (!peer) {
		if (!hwsim_out_of_retries(qp))
			return false;
		hwsim_complete_send(qp, wqe, IB_WC_RETRY_EXC_ERR);
		return true;
	}

	status = hwsim_respond(peer, wqe);
	if (status == IB_WC_RNR_RETRY_EXC_ERR && !hwsim_out_of_rnr_retries(qp, peer))
		return false;

	/* The requester first: a QP can be its own peer, and would flush @wqe. */
	hwsim_complete_send(qp, wqe, status);
	if (status != IB_WC_SUCCESS && status != IB_WC_RNR_RETRY_EXC_ERR)
		hwsim_qp_error(peer);
	return true;
}

/* Complete @wqe, or return false to be called for it again later. */
bool hwsim_rc_send(struct hwsim_qp *qp, struct hwsim_wqe *wqe)
{
	bool ok;

	if (wqe->opcode == IB_WR_REG_MR)
		ok = hwsim_register(qp->ibqp.pd, wqe->reg.key, wqe->reg.access);
	else if (wqe->opcode == IB_WR_LOCAL_INV)
		ok = hwsim_invalidate(qp->ibqp.pd, wqe->invalidate_rkey);
	else
		return hwsim_rc_request(qp, wqe);

	hwsim_complete_send(qp, wqe, ok ? IB_WC_SUCCESS : IB_WC_MW_BIND_ERR);
	return true;
}
