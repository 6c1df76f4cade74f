/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_OUTPUT_H
#define RDMATRACE_OUTPUT_H

#include <json.h>

#include "core/finding.h"

void output_finding(const struct finding *finding);
void output_stall(const struct conn *conn, u64 duration, enum stall_state state);
void output_gap(const struct conn *conn, unsigned int id, u64 gap, const struct event *completion);
bool state_limits(const struct host *host);
enum status output_verdict(const struct host *host, u64 nr_faults, const char *noun);

void json_put_string(struct json_object *object, const char *key, const char *value);
void json_put_number(struct json_object *object, const char *key, int64_t value);
void json_put_seconds(struct json_object *object, const char *key, u64 time);
void json_put_bool(struct json_object *object, const char *key, bool value);
void json_add_evidence(struct json_object *list, u64 time, const char *name, const char *text);
void json_print(struct json_object *object);
void output_flush(void);

#endif
