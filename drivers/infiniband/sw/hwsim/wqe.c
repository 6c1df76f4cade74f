// SPDX-License-Identifier: GPL-2.0
/*
 * How a work request becomes a CQ entry.  A failed request puts its QP into the
 * error state, which in turn ends the QP's other requests.
 */
#include "hwsim.h"

struct hwsim_wqe *hwsim_alloc_wqe(u64 wr_id, const struct ib_sge *sge,
				  int num_sge)
{
	struct hwsim_wqe *wqe;
	int i;

	wqe = kzalloc(struct_size(wqe, sge, num_sge), GFP_ATOMIC);
	if (!wqe)
		return NULL;

	wqe->wc.wr_id = wr_id;
	wqe->wc.port_num = HWSIM_PORT;
	wqe->num_sge = num_sge;
	for (i = 0; i < num_sge; i++) {
		wqe->sge[i] = sge[i];
		wqe->length += sge[i].length;
	}
	return wqe;
}

void hwsim_free_wqes(struct list_head *list)
{
	struct hwsim_wqe *wqe, *next;

	list_for_each_entry_safe(wqe, next, list, node)
		kfree(wqe);
	INIT_LIST_HEAD(list);
}

static void hwsim_cq_add(struct ib_cq *ibcq, struct hwsim_wqe *wqe, bool solicited)
{
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);

	lockdep_assert_held(&hwsim_lock);
	if (cq->count == ibcq->cqe && !cq->overrun) {
		cq->overrun = true;
		queue_work(hwsim_wq, &cq->overrun_work);
	}
	if (cq->overrun) {
		kfree(wqe);
		return;
	}

	list_add_tail(&wqe->node, &cq->entries);
	cq->count++;

	if ((cq->armed & IB_CQ_NEXT_COMP) ||
	    (cq->armed && (solicited || wqe->wc.status != IB_WC_SUCCESS))) {
		cq->armed = 0;
		hwsim_interrupt(cq);
	}
}

/* No completion may point to a QP that was reset or destroyed. */
void hwsim_cq_forget(struct ib_cq *ibcq, struct hwsim_qp *qp)
{
	struct hwsim_cq *cq = to_hwsim_cq(ibcq);
	struct hwsim_wqe *wqe, *next;

	list_for_each_entry_safe(wqe, next, &cq->entries, node) {
		if (wqe->wc.qp != &qp->ibqp)
			continue;
		list_del(&wqe->node);
		cq->count--;
		kfree(wqe);
	}
}

static struct hwsim_wqe *hwsim_dequeue(struct hwsim_rq *rq)
{
	struct hwsim_wqe *wqe;

	lockdep_assert_held(&hwsim_lock);
	wqe = list_first_entry_or_null(&rq->wqes, struct hwsim_wqe, node);
	if (wqe) {
		list_del(&wqe->node);
		rq->count--;
	}
	return wqe;
}

/* The next receive, which the caller must complete, or NULL. */
struct hwsim_wqe *hwsim_take_recv(struct hwsim_qp *qp)
{
	return hwsim_dequeue(qp->ibqp.srq ? hwsim_shared_rq(qp->ibqp.srq) : &qp->rq);
}

/* How a receive ends that is to take @length bytes. */
enum ib_wc_status hwsim_check_recv(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
				   u64 length)
{
	struct ib_pd *pd = qp->ibqp.srq ? qp->ibqp.srq->pd : qp->ibqp.pd;
	enum ib_wc_status status = qp->fail_recv;

	qp->fail_recv = IB_WC_SUCCESS;
	if (status != IB_WC_SUCCESS)
		return status;
	if (length > wqe->length)
		return IB_WC_LOC_LEN_ERR;
	if (length && !hwsim_may_access(pd, wqe->sge, wqe->num_sge, IB_ACCESS_LOCAL_WRITE))
		return IB_WC_LOC_PROT_ERR;
	return IB_WC_SUCCESS;
}

/* After a failure the caller also moves the QP to the error state. */
void hwsim_complete_recv(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
			 enum ib_wc_status status, bool solicited)
{
	if (status == IB_WC_SUCCESS)
		qp->received++;
	wqe->wc.qp = &qp->ibqp;
	wqe->wc.status = status;
	hwsim_cq_add(qp->ibqp.recv_cq, wqe, solicited);
}

/* What is in an SRQ stays there for the other QPs. */
void hwsim_flush_recvs(struct hwsim_qp *qp)
{
	struct hwsim_wqe *wqe;

	while ((wqe = hwsim_dequeue(&qp->rq)))
		hwsim_complete_recv(qp, wqe, IB_WC_WR_FLUSH_ERR, false);
}

static bool hwsim_is_held(struct hwsim_qp *qp, struct hwsim_wqe *wqe)
{
	struct hwsim_dev *to;

	if (qp->event_due)
		return true;

	/* A consumer must be able to drain a QP, and the CM to replace it. */
	if (hwsim_flushes_sends(qp) || qp->ibqp.qp_type == IB_QPT_GSI)
		return false;

	to = hwsim_find_lid(wqe->dlid);
	return qp->hold || (to && to->hold_towards);
}

/* Completions keep their order, so one that is held holds those behind it. */
void hwsim_release_sends(struct hwsim_qp *qp)
{
	struct hwsim_wqe *wqe, *next;

	list_for_each_entry_safe(wqe, next, &qp->done, node) {
		if (hwsim_is_held(qp, wqe))
			break;
		list_del(&wqe->node);
		hwsim_cq_add(qp->ibqp.send_cq, wqe, false);
	}
}

static void hwsim_retire(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
			 enum ib_wc_status status)
{
	list_del(&wqe->node);
	qp->wait = HWSIM_WAIT_NONE;

	/* Its slot stays taken until a later completion is polled. */
	if (status == IB_WC_SUCCESS && !qp->signal_all &&
	    !(wqe->flags & IB_SEND_SIGNALED)) {
		qp->unsignalled++;
		kfree(wqe);
		return;
	}

	wqe->wc.qp = &qp->ibqp;
	wqe->wc.status = status;
	wqe->wc.byte_len = wqe->length;
	wqe->slots = qp->unsignalled + 1;
	qp->unsignalled = 0;
	list_add_tail(&wqe->node, &qp->done);
}

void hwsim_flush_sends(struct hwsim_qp *qp)
{
	struct hwsim_wqe *wqe, *next;

	list_for_each_entry_safe(wqe, next, &qp->sends, node)
		hwsim_retire(qp, wqe, IB_WC_WR_FLUSH_ERR);
	hwsim_release_sends(qp);
}

/* The caller may not use @wqe afterwards. */
void hwsim_complete_send(struct hwsim_qp *qp, struct hwsim_wqe *wqe,
			 enum ib_wc_status status)
{
	hwsim_retire(qp, wqe, status);

	if (status == IB_WC_SUCCESS) {
		qp->sent++;
		hwsim_release_sends(qp);
	} else if (qp->ibqp.qp_type == IB_QPT_RC) {
		if (READ_ONCE(hwsim_faults.event_first)) {
			qp->event_due = true;
			hwsim_qp_event(qp, IB_EVENT_QP_ACCESS_ERR);
		}
		hwsim_qp_error(qp);
	} else {
		qp->attr.qp_state = IB_QPS_SQE;
		hwsim_flush_sends(qp);
	}
}

void hwsim_qp_event(struct hwsim_qp *qp, enum ib_event_type type)
{
	set_bit(type, &qp->events);
	queue_work(hwsim_wq, &qp->event_work);
}

void hwsim_qp_error(struct hwsim_qp *qp)
{
	lockdep_assert_held(&hwsim_lock);
	if (qp->attr.qp_state == IB_QPS_ERR)
		return;

	qp->attr.qp_state = IB_QPS_ERR;
	hwsim_flush_sends(qp);
	hwsim_flush_recvs(qp);
	if (qp->ibqp.srq)
		hwsim_qp_event(qp, IB_EVENT_QP_LAST_WQE_REACHED);
}

/* The flushes follow the event, or a consumer could destroy its QP and never see that. */
void hwsim_qp_fatal(struct hwsim_qp *qp)
{
	if (qp->attr.qp_state != IB_QPS_RESET && qp->attr.qp_state != IB_QPS_ERR)
		hwsim_qp_event(qp, IB_EVENT_QP_FATAL);
}
