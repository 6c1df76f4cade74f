// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into the module, when the tests are built, so that they can use these.
 */
#include "../ib_roster.h"

EXPORT_SYMBOL_GPL(rds_ib_note_cm_event);
EXPORT_SYMBOL_GPL(rds_ib_note_wc);
EXPORT_SYMBOL_GPL(rds_ib_path_show);
