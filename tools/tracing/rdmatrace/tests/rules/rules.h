/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_TESTS_RULES_H
#define RDMATRACE_TESTS_RULES_H

#include "source/record.h"

/* written.c */
void written_adopt(struct host *host);
void written_deliver(struct host *host, const char *line, const char *defaults);

/* irqs.c */
bool irqs_play(struct host *host, const char *line);

/* cases.c */
bool cases_run(const char *path);

#endif
