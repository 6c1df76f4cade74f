// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the data path.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_data.h>
