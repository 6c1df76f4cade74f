// SPDX-License-Identifier: GPL-2.0
/* Posting to receive queues: a QP's own, and shared ones. */
#include "hwsim.h"

static int hwsim_queue_recvs(struct hwsim_rq *rq, const struct ib_recv_wr *wr,
			     const struct ib_recv_wr **bad_wr)
{
	struct hwsim_wqe *wqe;

	for (; wr; wr = wr->next) {
		if (wr->num_sge < 0 || wr->num_sge > rq->max_sge) {
			*bad_wr = wr;
			return -EINVAL;
		}

		wqe = NULL;
		if (rq->count < rq->max_wr)
			wqe = hwsim_alloc_wqe(wr->wr_id, wr->sg_list, wr->num_sge);
		if (!wqe) {
			*bad_wr = wr;
			return -ENOMEM;
		}

		wqe->wc.opcode = IB_WC_RECV;
		list_add_tail(&wqe->node, &rq->wqes);
		rq->count++;
	}
	return 0;
}

static int hwsim_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
			   const struct ib_recv_wr **bad_wr)
{
	struct hwsim_qp *qp = to_hwsim_qp(ibqp);
	unsigned long flags;
	int err = -EINVAL;

	spin_lock_irqsave(&hwsim_lock, flags);
	if (ibqp->srq || qp->attr.qp_state == IB_QPS_RESET)
		*bad_wr = wr;
	else
		err = hwsim_queue_recvs(&qp->rq, wr, bad_wr);
	if (qp->attr.qp_state == IB_QPS_ERR)
		hwsim_flush_recvs(qp);
	spin_unlock_irqrestore(&hwsim_lock, flags);
	return err;
}

const struct ib_device_ops hwsim_recv_ops = {
	.post_recv = hwsim_post_recv,
};

static int hwsim_create_srq(struct ib_srq *ibsrq, struct ib_srq_init_attr *init,
			    struct ib_udata *udata)
{
	struct hwsim_rq *rq = hwsim_shared_rq(ibsrq);

	if (init->srq_type != IB_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (!init->attr.max_wr || init->attr.max_wr > HWSIM_MAX_WR ||
	    init->attr.max_sge > HWSIM_MAX_SGE)
		return -EINVAL;

	INIT_LIST_HEAD(&rq->wqes);
	rq->max_wr = init->attr.max_wr;
	rq->max_sge = init->attr.max_sge;
	return 0;
}

static int hwsim_destroy_srq(struct ib_srq *ibsrq, struct ib_udata *udata)
{
	spin_lock_irq(&hwsim_lock);
	hwsim_free_wqes(&hwsim_shared_rq(ibsrq)->wqes);
	spin_unlock_irq(&hwsim_lock);
	return 0;
}

static int hwsim_post_srq_recv(struct ib_srq *ibsrq, const struct ib_recv_wr *wr,
			       const struct ib_recv_wr **bad_wr)
{
	unsigned long flags;
	int err;

	spin_lock_irqsave(&hwsim_lock, flags);
	err = hwsim_queue_recvs(hwsim_shared_rq(ibsrq), wr, bad_wr);
	spin_unlock_irqrestore(&hwsim_lock, flags);
	return err;
}

const struct ib_device_ops hwsim_srq_ops = {
	.create_srq = hwsim_create_srq,
	.destroy_srq = hwsim_destroy_srq,
	.post_srq_recv = hwsim_post_srq_recv,

	INIT_RDMA_OBJ_SIZE(ib_srq, hwsim_srq, ibsrq),
};
