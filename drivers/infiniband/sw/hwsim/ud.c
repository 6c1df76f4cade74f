// SPDX-License-Identifier: GPL-2.0
/*
 * Datagrams: address handles, multicast, and the way from one QP to another.
 * What cannot be delivered is dropped, and the sender never knows.
 */
#include "hwsim.h"

#define HWSIM_QKEY_CONTROLLED	BIT(31)

#define HWSIM_GRH_VERSION	6
#define HWSIM_GRH_NEXT_HEADER	0x1b
/* The base and datagram transport headers, and the invariant CRC. */
#define HWSIM_UD_OVERHEAD	24

struct hwsim_attachment {
	struct list_head node;
	union ib_gid mgid;
	u16 mlid;
};

static struct hwsim_attachment *hwsim_find_attachment(struct hwsim_qp *qp,
						      const union ib_gid *mgid,
						      u16 mlid)
{
	struct hwsim_attachment *group;

	list_for_each_entry(group, &qp->groups, node)
		if (group->mlid == mlid && !memcmp(&group->mgid, mgid, sizeof(*mgid)))
			return group;
	return NULL;
}

static struct hwsim_qp *hwsim_qp_at(struct hwsim_dev *dev, u32 qpn)
{
	struct hwsim_qp *qp = qpn == HWSIM_GSI_QPN ? dev->gsi : hwsim_find_qp(qpn);

	return qp && hwsim_qp_dev(qp) == dev ? qp : NULL;
}

/* QP1 is in every partition of its port, and any other QP in one. */
static int hwsim_admit(struct hwsim_qp *qp, const struct hwsim_datagram *datagram)
{
	if (qp->ibqp.qp_type == IB_QPT_RC || !hwsim_qp_receives(qp) ||
	    datagram->qkey != qp->attr.qkey)
		return -ENOENT;
	if (qp->ibqp.qp_type == IB_QPT_GSI)
		return hwsim_match_pkey(hwsim_qp_dev(qp), datagram->pkey);
	if (!hwsim_pkeys_match(hwsim_qp_pkey(qp), datagram->pkey))
		return -ENOENT;
	return qp->attr.pkey_index;
}

static void hwsim_deliver(struct hwsim_qp *qp, struct hwsim_datagram *datagram)
{
	struct ib_sge grh = hwsim_buffer(&datagram->grh, sizeof(datagram->grh));
	struct ib_sge data = hwsim_buffer(datagram->data, datagram->length);
	int pkey_index = hwsim_admit(qp, datagram);
	enum ib_wc_status status;
	struct hwsim_wqe *recv;

	if (pkey_index < 0)
		return;
	recv = hwsim_take_recv(qp);
	if (!recv)
		return;

	/* A receive leaves room for a GRH whether or not one comes. */
	recv->wc.byte_len = grh.length + data.length;
	recv->wc.wc_flags = datagram->wc_flags;
	recv->wc.ex.imm_data = datagram->imm_data;
	recv->wc.src_qp = datagram->src_qpn;
	recv->wc.slid = datagram->slid;
	recv->wc.sl = datagram->sl;
	recv->wc.pkey_index = pkey_index;

	status = hwsim_check_recv(qp, recv, recv->wc.byte_len);
	if (status == IB_WC_SUCCESS) {
		if (datagram->wc_flags & IB_WC_GRH)
			hwsim_copy(recv->sge, 0, &grh, grh.length);
		hwsim_copy(recv->sge, grh.length, &data, data.length);
	}
	hwsim_complete_recv(qp, recv, status, datagram->solicited);
	if (status != IB_WC_SUCCESS)
		hwsim_qp_error(qp);
}

/* Send back what @mad now holds, as if from where it was going. */
static void hwsim_answer_mad(struct hwsim_dev *dev, const struct hwsim_datagram *mad)
{
	struct hwsim_datagram answer = {
		.slid = mad->dlid,
		.sl = mad->sl,
		.pkey = mad->pkey | HWSIM_PKEY_FULL,
		.src_qpn = HWSIM_GSI_QPN,
		.qkey = IB_QP1_QKEY,
		.data = mad->data,
		.length = mad->length,
	};
	struct hwsim_qp *qp = hwsim_qp_at(dev, mad->src_qpn);

	if (qp)
		hwsim_deliver(qp, &answer);
}

/* The sender's own QP gets a copy too, if it is attached. */
static void hwsim_multicast(struct hwsim_datagram *datagram)
{
	struct hwsim_qp *qp;
	unsigned long index;

	if (datagram->dest_qpn != IB_MULTICAST_QPN || !(datagram->wc_flags & IB_WC_GRH) ||
	    datagram->length > READ_ONCE(hwsim_faults.group_mtu))
		return;

	xa_for_each(&hwsim_qps, index, qp)
		if (!hwsim_qp_dev(qp)->port_down &&
		    hwsim_find_attachment(qp, &datagram->grh.dgid, datagram->dlid))
			hwsim_deliver(qp, datagram);
}

static void hwsim_unicast(struct hwsim_dev *from, struct hwsim_datagram *datagram)
{
	struct hwsim_dev *to = hwsim_find_lid(datagram->dlid);
	enum hwsim_fate fate = HWSIM_DELIVERED;
	struct hwsim_qp *qp;

	if (datagram->length > READ_ONCE(hwsim_faults.path_mtu))
		return;

	if (datagram->dest_qpn == HWSIM_GSI_QPN) {
		if (datagram->length != IB_MGMT_MAD_SIZE)
			return;
		if (datagram->dlid == HWSIM_SM_LID)
			fate = hwsim_sa_receive(from, datagram);
		else if (to)
			fate = hwsim_cm_intercept(datagram);
	}

	qp = to ? hwsim_qp_at(to, datagram->dest_qpn) : NULL;
	if (fate == HWSIM_ANSWERED)
		hwsim_answer_mad(from, datagram);
	else if (fate == HWSIM_DELIVERED && qp)
		hwsim_deliver(qp, datagram);
}

static void hwsim_add_grh(struct hwsim_datagram *datagram, struct hwsim_dev *from,
			  const struct ib_global_route *route)
{
	datagram->wc_flags |= IB_WC_GRH;
	datagram->grh = (struct ib_grh){
		.version_tclass_flow = cpu_to_be32(HWSIM_GRH_VERSION << 28 |
						   route->traffic_class << 20 |
						   (route->flow_label & IB_GRH_FLOWLABEL_MASK)),
		.paylen = cpu_to_be16(ALIGN(datagram->length, 4) + HWSIM_UD_OVERHEAD),
		.next_hdr = HWSIM_GRH_NEXT_HEADER,
		.hop_limit = route->hop_limit,
		.sgid = from->gid,
		.dgid = route->dgid,
	};
}

void hwsim_ud_send(struct hwsim_qp *qp, struct hwsim_wqe *wqe)
{
	/* One is enough under hwsim_lock. */
	static u8 wire[HWSIM_PORT_MTU] __aligned(8);
	struct ib_sge payload = hwsim_buffer(wire, sizeof(wire));
	struct hwsim_dev *dev = hwsim_qp_dev(qp);
	struct hwsim_datagram datagram = {
		.slid = dev->lid,
		.dlid = wqe->dlid,
		.sl = rdma_ah_get_sl(&wqe->ud.ah),
		.pkey = dev->pkeys[wqe->ud.pkey_index],
		.src_qpn = qp->ibqp.qp_num,
		.dest_qpn = wqe->ud.qpn,
		.qkey = wqe->ud.qkey & HWSIM_QKEY_CONTROLLED ? qp->attr.qkey : wqe->ud.qkey,
		.solicited = wqe->flags & IB_SEND_SOLICITED,
		.data = wire,
		.length = wqe->length,
	};

	if (wqe->length > sizeof(wire)) {
		hwsim_complete_send(qp, wqe, IB_WC_LOC_LEN_ERR);
		return;
	}
	if (!hwsim_may_access(qp->ibqp.pd, wqe->sge, wqe->num_sge, 0)) {
		hwsim_complete_send(qp, wqe, IB_WC_LOC_PROT_ERR);
		return;
	}

	hwsim_copy(&payload, 0, wqe->sge, wqe->length);
	if (rdma_ah_get_ah_flags(&wqe->ud.ah) & IB_AH_GRH)
		hwsim_add_grh(&datagram, dev, rdma_ah_read_grh(&wqe->ud.ah));
	if (wqe->opcode == IB_WR_SEND_WITH_IMM) {
		datagram.wc_flags |= IB_WC_WITH_IMM;
		datagram.imm_data = wqe->imm_data;
	}
	hwsim_complete_send(qp, wqe, IB_WC_SUCCESS);

	if (dev->port_down)
		return;
	if (datagram.dlid >= be16_to_cpu(IB_MULTICAST_LID_BASE))
		hwsim_multicast(&datagram);
	else
		hwsim_unicast(dev, &datagram);
}

static int hwsim_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init,
			   struct ib_udata *udata)
{
	struct hwsim_ah *ah = to_hwsim_ah(ibah);

	/* The reference to the GID entry is the core's. */
	ah->attr = *init->ah_attr;
	ah->attr.grh.sgid_attr = NULL;
	return 0;
}

static int hwsim_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = to_hwsim_ah(ibah)->attr;
	return 0;
}

/* A send takes a copy of its address, so nothing points here. */
static int hwsim_destroy_ah(struct ib_ah *ibah, u32 flags)
{
	return 0;
}

static int hwsim_attach_mcast(struct ib_qp *ibqp, union ib_gid *mgid, u16 mlid)
{
	struct hwsim_attachment *group = kmalloc(sizeof(*group), GFP_KERNEL);

	if (!group)
		return -ENOMEM;

	group->mgid = *mgid;
	group->mlid = mlid;
	spin_lock_irq(&hwsim_lock);
	list_add(&group->node, &to_hwsim_qp(ibqp)->groups);
	spin_unlock_irq(&hwsim_lock);
	return 0;
}

static int hwsim_detach_mcast(struct ib_qp *ibqp, union ib_gid *mgid, u16 mlid)
{
	struct hwsim_attachment *group;

	spin_lock_irq(&hwsim_lock);
	group = hwsim_find_attachment(to_hwsim_qp(ibqp), mgid, mlid);
	if (group)
		list_del(&group->node);
	spin_unlock_irq(&hwsim_lock);

	if (!group)
		return -EINVAL;
	kfree(group);
	return 0;
}

void hwsim_detach_all(struct hwsim_qp *qp)
{
	struct hwsim_attachment *group, *next;

	list_for_each_entry_safe(group, next, &qp->groups, node) {
		list_del(&group->node);
		kfree(group);
	}
}

const struct ib_device_ops hwsim_ud_ops = {
	.create_ah = hwsim_create_ah,
	.query_ah = hwsim_query_ah,
	.destroy_ah = hwsim_destroy_ah,
	.attach_mcast = hwsim_attach_mcast,
	.detach_mcast = hwsim_detach_mcast,

	INIT_RDMA_OBJ_SIZE(ib_ah, hwsim_ah, ibah),
};
