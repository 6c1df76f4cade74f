// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into the module, when the tests are built, so that they can use these.
 */
#include "../roster.h"

EXPORT_SYMBOL_GPL(rds_note_drop);
EXPORT_SYMBOL_GPL(rds_note_stage);
EXPORT_SYMBOL_GPL(rds_note_state);
EXPORT_SYMBOL_GPL(rds_roster_ops);
EXPORT_TRACEPOINT_SYMBOL_GPL(rds_counted);
