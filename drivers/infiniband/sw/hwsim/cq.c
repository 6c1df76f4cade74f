// SPDX-License-Identifier: GPL-2.0
/* Completion queues. */
#include "hwsim.h"

/* An overrun is the end of the CQ, and of every QP that uses it. */
static void hwsim_cq_overrun(struct work_struct *work)
{
	struct ib_cq *ibcq = &container_of(work, struct hwsim_cq, overrun_work)->ibcq;
	struct ib_event event = {
		.device = ibcq->device,
		.element.cq = ibcq,
		.event = IB_EVENT_CQ_ERR,
	};
	struct hwsim_qp *qp;
	unsigned long index;

	dev_warn(&ibcq->device->dev, "a CQ of %d entries overran\n", ibcq->cqe);
	if (ibcq->event_handler)
		ibcq->event_handler(&event, ibcq->cq_context);

	spin_lock_irq(&hwsim_lock);
	xa_for_each(&hwsim_qps, index, qp)
		if (qp->ibqp.send_cq == ibcq || qp->ibqp.recv_cq == ibcq)
			hwsim_qp_fatal(qp);
	spin_unlock_irq(&hwsim_lock);
}

static int hwsim_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			   struct uverbs_attr_bundle *attrs)
{
	struct hwsim_dev *dev = to_hwsim_dev(ibcq->device);
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);

	if (attr->flags)
		return -EOPNOTSUPP;
	if (!attr->cqe || attr->cqe > HWSIM_MAX_CQE ||
	    attr->comp_vector >= dev->ibdev.num_comp_vectors)
		return -EINVAL;

	/* Adapters round up, and consumers have only been tried with that slack. */
	ibcq->cqe = roundup_pow_of_two(attr->cqe + 1) - 1;
	cq->vector = &dev->vectors[attr->comp_vector];
	INIT_LIST_HEAD(&cq->entries);
	INIT_LIST_HEAD(&cq->vector_node);
	INIT_WORK(&cq->overrun_work, hwsim_cq_overrun);
	return 0;
}

/* Its QPs have gone, and took their entries with them. */
static int hwsim_destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);

	spin_lock_irq(&hwsim_lock);
	list_del_init(&cq->vector_node);
	spin_unlock_irq(&hwsim_lock);

	hwsim_sync_vector(cq->vector);
	cancel_work_sync(&cq->overrun_work);
	return 0;
}

static int hwsim_poll_cq(struct ib_cq *ibcq, int num_entries, struct ib_wc *wc)
{
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);
	struct hwsim_wqe *wqe;
	unsigned long flags;
	int n;

	spin_lock_irqsave(&hwsim_lock, flags);
	for (n = 0; n < num_entries && cq->count; n++) {
		wqe = list_first_entry(&cq->entries, struct hwsim_wqe, node);
		list_del(&wqe->node);
		cq->count--;
		to_hwsim_qp(wqe->wc.qp)->slots_used -= wqe->slots;
		wc[n] = wqe->wc;
		kfree(wqe);
	}
	spin_unlock_irqrestore(&hwsim_lock, flags);
	return n;
}

static int hwsim_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags notify)
{
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);
	unsigned long flags;
	int missed;

	spin_lock_irqsave(&hwsim_lock, flags);
	cq->armed |= notify & IB_CQ_SOLICITED_MASK;
	missed = (notify & IB_CQ_REPORT_MISSED_EVENTS) && cq->count;
	spin_unlock_irqrestore(&hwsim_lock, flags);
	return missed;
}

const struct ib_device_ops hwsim_cq_ops = {
	.create_cq = hwsim_create_cq,
	.destroy_cq = hwsim_destroy_cq,
	.poll_cq = hwsim_poll_cq,
	.req_notify_cq = hwsim_req_notify_cq,

	INIT_RDMA_OBJ_SIZE(ib_cq, hwsim_cq, ibcq),
};
