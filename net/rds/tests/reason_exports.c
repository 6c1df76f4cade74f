// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into rds, when the tests are built, for reason_test.c.
 */
#include "../rds.h"
#include "../trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(rds_drop);
