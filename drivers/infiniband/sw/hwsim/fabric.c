// SPDX-License-Identifier: GPL-2.0
/* What all the adapters share. */
#include "hwsim.h"

DEFINE_SPINLOCK(hwsim_lock);
struct hwsim_dev *hwsim_devs[HWSIM_MAX_ADAPTERS];
struct workqueue_struct *hwsim_wq;

struct hwsim_faults hwsim_faults = {
	.path_mtu = HWSIM_PORT_MTU,
	.group_mtu = 2048,
};

/*
 * The adapters share one range of numbers, so a number is enough to name a QP.
 * Entries are erased under hwsim_lock, which interrupts take.
 */
DEFINE_XARRAY_FLAGS(hwsim_qps, XA_FLAGS_ALLOC | XA_FLAGS_LOCK_IRQ);

/* Never a QP1, as each adapter has one. */
struct hwsim_qp *hwsim_find_qp(u32 qpn)
{
	struct hwsim_qp *qp = xa_load(&hwsim_qps, qpn);

	lockdep_assert_held(&hwsim_lock);
	return qp && qp->ibqp.qp_num == qpn ? qp : NULL;
}
