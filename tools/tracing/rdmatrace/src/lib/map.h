/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Maps whose keys are formatted text.  They last until the tool exits.
 */
#ifndef RDMATRACE_LIB_MAP_H
#define RDMATRACE_LIB_MAP_H

#include "lib/util.h"

__printf(2, 3) void **map_slot(void **map, const char *pattern, ...);
__printf(2, 3) void *map_find(void *const *map, const char *pattern, ...);
const char *intern(const char *text);

#endif
