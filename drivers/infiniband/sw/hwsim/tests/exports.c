// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into ib_hwsim, when the tests are built, so that they can call these.
 */
#include "../hwsim.h"

EXPORT_SYMBOL_GPL(hwsim_atomic_result);
EXPORT_SYMBOL_GPL(hwsim_pkeys_match);
EXPORT_SYMBOL_GPL(hwsim_rnr_us);
