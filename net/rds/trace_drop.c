// SPDX-License-Identifier: GPL-2.0
/*
 * The event that says why a path was dropped.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rds_drop.h>
