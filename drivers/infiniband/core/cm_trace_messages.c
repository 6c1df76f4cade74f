// SPDX-License-Identifier: GPL-2.0
/*
 * The events of CM messages.
 */
#include <rdma/ib_cm.h>

#define CREATE_TRACE_POINTS
#include <trace/events/ib_cm_messages.h>
