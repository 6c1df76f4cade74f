// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the IB transport's data path.
 */
#include "ib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_ib_data.h>
