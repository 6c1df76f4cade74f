/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The failures that the kernel remembers, from before anyone looked.
 */
#ifndef RDMATRACE_CORE_PAST_H
#define RDMATRACE_CORE_PAST_H

#include "core/look.h"

void past_read(struct look *look);
void past_judge(struct host *host);

#endif
