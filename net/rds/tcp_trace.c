// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the TCP transport.
 */
#include "rds.h"

#define CREATE_TRACE_POINTS
#include "tcp_trace.h"
