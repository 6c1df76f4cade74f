// SPDX-License-Identifier: GPL-2.0
/*
 * The events of groups, paths and neighbours.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_sa.h>
