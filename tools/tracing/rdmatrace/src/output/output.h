/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_OUTPUT_H
#define RDMATRACE_OUTPUT_H

#include "core/finding.h"
#include "lib/json.h"

void output_finding(const struct finding *finding);
void output_stall(const struct conn *conn, u64 duration, enum stall_state state);
void output_gap(const struct conn *conn, unsigned int id, u64 gap, const struct event *completion);
bool state_limits(const struct host *host);
enum status output_verdict(const struct host *host, u64 nr_faults, const char *noun);

void json_add_evidence(struct json_object *list, u64 time, const char *name, const char *text);
void output_flush(void);

#endif
