// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into ib_cm, when the tests are built, so that they can fire these.
 */
#include <rdma/ib_cm.h>

#include "../cm_trace_messages.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(icm_id_create);
EXPORT_TRACEPOINT_SYMBOL_GPL(icm_receive);
EXPORT_TRACEPOINT_SYMBOL_GPL(icm_send_done);
EXPORT_TRACEPOINT_SYMBOL_GPL(icm_timewait_exit);
