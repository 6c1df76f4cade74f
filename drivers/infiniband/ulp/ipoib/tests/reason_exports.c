// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into ib_ipoib, when the tests are built, for reason_test.c.
 */
#include "../ipoib.h"
#include "../ipoib_trace.h"

EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_teardown);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_cm_wc_error);

EXPORT_SYMBOL_GPL(ipoib_cm_blame);
EXPORT_SYMBOL_GPL(ipoib_cm_trace_wc_error);
