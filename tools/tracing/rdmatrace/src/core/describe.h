/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The words of a finding: its names, its sentences and the text of its evidence.
 */
#ifndef RDMATRACE_CORE_DESCRIBE_H
#define RDMATRACE_CORE_DESCRIBE_H

#include "core/finding.h"

void finding_describe(struct finding *finding, const struct incident *incident,
		      const struct rule *rule, struct proof *proof);
void finding_forget_words(struct finding *finding);

#endif
