/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TRACE_MISC_RDMA_DUMP_H
#define _TRACE_MISC_RDMA_DUMP_H

#include <linux/cred.h>

/* Anyone may read statistics, and could fill a trace buffer by doing so. */
#define rdma_dump_is_due(event) \
	(trace_##event##_enabled() && uid_eq(current_euid(), GLOBAL_ROOT_UID))

#endif /* _TRACE_MISC_RDMA_DUMP_H */
