// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading the fabric. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/module.h>

#include "hwsim.h"

static unsigned int adapters = 2;
module_param(adapters, uint, 0444);
MODULE_PARM_DESC(adapters, "Number of adapters, 1 to 16 (default 2)");

static unsigned int vectors = 4;
module_param(vectors, uint, 0444);
MODULE_PARM_DESC(vectors, "Completion vectors of each adapter, 1 to 16 (default 4)");

static bool srq = true;
module_param(srq, bool, 0444);
MODULE_PARM_DESC(srq, "Offer shared receive queues (default Y)");

DEFINE_SPINLOCK(hwsim_lock);
struct hwsim_dev *hwsim_devs[HWSIM_MAX_ADAPTERS];
struct workqueue_struct *hwsim_wq;

struct hwsim_faults hwsim_faults = {
	.path_mtu = HWSIM_PORT_MTU,
	.group_mtu = 2048,
};

/* Stop holding completions, and say whether a QP that only sends is left. */
static bool hwsim_senders_remain(void)
{
	struct hwsim_qp *qp;
	unsigned long index;
	bool found = false;

	spin_lock_irq(&hwsim_lock);
	xa_for_each(&hwsim_qps, index, qp) {
		qp->hold = false;
		hwsim_release_sends(qp);
		found |= qp->ibqp.qp_type == IB_QPT_RC &&
			 !qp->attr.cap.max_recv_wr && qp->attr.cap.max_send_wr > 1;
	}
	spin_unlock_irq(&hwsim_lock);
	return found;
}

/*
 * IPoIB destroys its connected-mode transmit QPs from a work item, and does
 * not wait for that before it frees their CQs when an adapter goes.  A port
 * that goes down first has it close them in good time.
 */
static void hwsim_close_ports(void)
{
	unsigned long deadline = jiffies + 10 * HZ;
	int i;

	WRITE_ONCE(hwsim_faults.drop_cm, 0);
	for (i = 0; i < adapters && hwsim_devs[i]; i++)
		hwsim_port_leave(hwsim_devs[i]);
	while (hwsim_senders_remain() && time_before(jiffies, deadline))
		msleep(20);
}

static void hwsim_remove_fabric(void)
{
	int i;

	hwsim_close_ports();
	for (i = adapters - 1; i >= 0; i--)
		if (hwsim_devs[i])
			hwsim_remove_adapter(hwsim_devs[i]);
	destroy_workqueue(hwsim_wq);
}

static int __init hwsim_init(void)
{
	unsigned int i;
	int err;

	if (!adapters || adapters > HWSIM_MAX_ADAPTERS) {
		pr_err("adapters must be 1 to %d\n", HWSIM_MAX_ADAPTERS);
		return -EINVAL;
	}
	if (!vectors || vectors > HWSIM_MAX_VECTORS) {
		pr_err("vectors must be 1 to %d\n", HWSIM_MAX_VECTORS);
		return -EINVAL;
	}

	/* Storage transports wait for QP events while they reconnect. */
	/* Or a consumer can see the flushes, and destroy its QP, before the event. */
	hwsim_wq = alloc_ordered_workqueue("ib_hwsim", WQ_MEM_RECLAIM | WQ_HIGHPRI);
	if (!hwsim_wq)
		return -ENOMEM;

	for (i = 0; i < adapters; i++) {
		err = hwsim_add_adapter(i, vectors, srq);
		if (err) {
			hwsim_remove_fabric();
			return err;
		}
	}
	hwsim_debugfs_init();
	return 0;
}

/* When built in, wait for the RDMA core's own clients. */
late_initcall(hwsim_init);

static void __exit hwsim_exit(void)
{
	hwsim_debugfs_exit();
	hwsim_remove_fabric();
}
module_exit(hwsim_exit);

MODULE_DESCRIPTION("Simulated InfiniBand fabric for testing");
MODULE_LICENSE("GPL");
