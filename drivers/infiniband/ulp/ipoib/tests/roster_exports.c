// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into the module, when the tests are built, so that they can use these.
 */
#include "../ipoib_roster.h"

EXPORT_SYMBOL_GPL(ipoib_cm_roster_ops);
EXPORT_SYMBOL_GPL(ipoib_link_roster_ops);
EXPORT_SYMBOL_GPL(ipoib_remember_port);
EXPORT_SYMBOL_GPL(ipoib_remember_wc);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_send_timed);
EXPORT_TRACEPOINT_SYMBOL_GPL(ipoib_counted);
