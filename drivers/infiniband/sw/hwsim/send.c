// SPDX-License-Identifier: GPL-2.0
/* The send queue: posting to it, and working through it. */
#include "hwsim.h"

#define HWSIM_RETRY_INTERVAL	msecs_to_jiffies(10)

static void hwsim_run_sends(struct hwsim_qp *qp)
{
	enum ib_wc_status status;
	struct hwsim_wqe *wqe;

	if (hwsim_flushes_sends(qp))
		hwsim_flush_sends(qp);

	while (!list_empty(&qp->sends)) {
		wqe = list_first_entry(&qp->sends, struct hwsim_wqe, node);
		status = qp->fail_send;
		qp->fail_send = IB_WC_SUCCESS;

		if (status != IB_WC_SUCCESS) {
			hwsim_complete_send(qp, wqe, status);
		} else if (qp->ibqp.qp_type != IB_QPT_RC) {
			hwsim_ud_send(qp, wqe);
		} else if (!hwsim_rc_send(qp, wqe)) {
			timer_reduce(&qp->retry_timer, jiffies + HWSIM_RETRY_INTERVAL);
			break;
		}
	}
}

void hwsim_retry_sends(struct timer_list *timer)
{
	unsigned long flags;

	spin_lock_irqsave(&hwsim_lock, flags);
	hwsim_run_sends(container_of(timer, struct hwsim_qp, retry_timer));
	spin_unlock_irqrestore(&hwsim_lock, flags);
}

static int hwsim_parse_ud(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
			  const struct ib_send_wr *wr)
{
	const struct ib_ud_wr *ud = ud_wr(wr);

	/* ib_drain_sq() posts an RDMA write to a QP of any type. */
	if (qp->attr.qp_state == IB_QPS_ERR)
		return 0;
	if ((wr->opcode != IB_WR_SEND && wr->opcode != IB_WR_SEND_WITH_IMM) || !ud->ah)
		return -EINVAL;

	wqe->wc.opcode = IB_WC_SEND;
	wqe->ud.ah = to_hwsim_ah(ud->ah)->attr;
	wqe->ud.qpn = ud->remote_qpn;
	wqe->ud.qkey = ud->remote_qkey;
	wqe->ud.pkey_index = qp->ibqp.qp_type == IB_QPT_GSI ? ud->pkey_index :
							      qp->attr.pkey_index;
	wqe->dlid = rdma_ah_get_dlid(&wqe->ud.ah);
	return wqe->ud.pkey_index < HWSIM_MAX_PKEYS ? 0 : -EINVAL;
}

static int hwsim_parse_rdma(struct hwsim_wqe *wqe, const struct ib_send_wr *wr,
			    enum ib_wc_opcode opcode)
{
	wqe->wc.opcode = opcode;
	wqe->remote.addr = rdma_wr(wr)->remote_addr;
	wqe->remote.rkey = rdma_wr(wr)->rkey;
	return opcode == IB_WC_RDMA_READ && wr->num_sge > HWSIM_MAX_SGE_RD ? -EINVAL : 0;
}

/* A plain atomic is a masked one with a single field of 64 bits. */
static int hwsim_parse_atomic(struct hwsim_wqe *wqe, const struct ib_send_wr *wr,
			      enum ib_wc_opcode opcode)
{
	const struct ib_atomic_wr *atomic = atomic_wr(wr);

	wqe->wc.opcode = opcode;
	wqe->remote.addr = atomic->remote_addr;
	wqe->remote.rkey = atomic->rkey;
	wqe->remote.compare_add = atomic->compare_add;
	wqe->remote.swap = atomic->swap;
	if (opcode == IB_WC_COMP_SWAP) {
		wqe->remote.compare_add_mask = U64_MAX;
		wqe->remote.swap_mask = U64_MAX;
	} else if (opcode != IB_WC_FETCH_ADD) {
		wqe->remote.compare_add_mask = atomic->compare_add_mask;
		wqe->remote.swap_mask = atomic->swap_mask;
	}
	return wqe->length == sizeof(u64) ? 0 : -EINVAL;
}

static int hwsim_parse_rc(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
			  const struct ib_send_wr *wr)
{
	wqe->dlid = rdma_ah_get_dlid(&qp->attr.ah_attr);

	switch (wr->opcode) {
	case IB_WR_SEND:
	case IB_WR_SEND_WITH_IMM:
	case IB_WR_SEND_WITH_INV:
		wqe->wc.opcode = IB_WC_SEND;
		return 0;
	case IB_WR_RDMA_WRITE:
	case IB_WR_RDMA_WRITE_WITH_IMM:
		return hwsim_parse_rdma(wqe, wr, IB_WC_RDMA_WRITE);
	case IB_WR_RDMA_READ:
		return hwsim_parse_rdma(wqe, wr, IB_WC_RDMA_READ);
	case IB_WR_ATOMIC_CMP_AND_SWP:
		return hwsim_parse_atomic(wqe, wr, IB_WC_COMP_SWAP);
	case IB_WR_ATOMIC_FETCH_AND_ADD:
		return hwsim_parse_atomic(wqe, wr, IB_WC_FETCH_ADD);
	case IB_WR_MASKED_ATOMIC_CMP_AND_SWP:
		return hwsim_parse_atomic(wqe, wr, IB_WC_MASKED_COMP_SWAP);
	case IB_WR_MASKED_ATOMIC_FETCH_AND_ADD:
		return hwsim_parse_atomic(wqe, wr, IB_WC_MASKED_FETCH_ADD);
	case IB_WR_LOCAL_INV:
		wqe->wc.opcode = IB_WC_LOCAL_INV;
		return 0;
	case IB_WR_REG_MR:
		wqe->wc.opcode = IB_WC_REG_MR;
		wqe->reg.key = reg_wr(wr)->key;
		wqe->reg.access = reg_wr(wr)->access;
		return (wqe->reg.key ^ reg_wr(wr)->mr->lkey) >> HWSIM_KEY_SHIFT ? -EINVAL : 0;
	default:
		return -EINVAL;
	}
}

static int hwsim_queue_send(struct hwsim_qp *qp, const struct ib_send_wr *wr)
{
	struct hwsim_wqe *wqe;
	int err;

	if ((qp->attr.qp_state != IB_QPS_RTS && !hwsim_flushes_sends(qp)) ||
	    wr->num_sge < 0 || wr->num_sge > qp->attr.cap.max_send_sge ||
	    (wr->send_flags & IB_SEND_INLINE))
		return -EINVAL;
	if (qp->slots_used == qp->attr.cap.max_send_wr)
		return -ENOMEM;

	wqe = hwsim_alloc_wqe(wr->wr_id, wr->sg_list, wr->num_sge);
	if (!wqe)
		return -ENOMEM;

	wqe->opcode = wr->opcode;
	wqe->flags = wr->send_flags;
	wqe->imm_data = wr->ex.imm_data;
	wqe->invalidate_rkey = wr->ex.invalidate_rkey;
	if (qp->ibqp.qp_type == IB_QPT_RC)
		err = hwsim_parse_rc(qp, wqe, wr);
	else
		err = hwsim_parse_ud(qp, wqe, wr);
	if (err) {
		kfree(wqe);
		return err;
	}

	list_add_tail(&wqe->node, &qp->sends);
	qp->slots_used++;
	return 0;
}

static int hwsim_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
			   const struct ib_send_wr **bad_wr)
{
	struct hwsim_qp *qp = to_hwsim_qp(ibqp);
	unsigned long flags;
	int err = 0;

	spin_lock_irqsave(&hwsim_lock, flags);
	for (; wr; wr = wr->next) {
		err = hwsim_queue_send(qp, wr);
		if (err) {
			*bad_wr = wr;
			break;
		}
	}
	hwsim_run_sends(qp);
	spin_unlock_irqrestore(&hwsim_lock, flags);
	return err;
}

const struct ib_device_ops hwsim_send_ops = {
	.post_send = hwsim_post_send,
};
