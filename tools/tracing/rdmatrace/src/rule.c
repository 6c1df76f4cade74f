// SPDX-License-Identifier: GPL-2.0
#include "rule.h"

void proof_add(struct proof *proof, const struct event *event)
{
	for (size_t i = 0; i < proof->count; i++)
		if (proof->events[i] == event)
			return;
	proof->events[proof->count++] = event;
}

/* Whether @field is among the alternatives "a|b" at the start of @list. */
static bool is_one_of(const struct event *event, const char *field, const char *list)
{
	for (;; list++) {
		size_t len = strcspn(list, "| ");
		struct short_text value = {};

		memcpy(value.str, list, len);
		if (event_matches(event, field, value.str))
			return true;
		list += len;
		if (*list != '|')
			return false;
	}
}

static bool holds(const char *test, const struct conn *conn, struct proof *proof)
{
	size_t len = strcspn(test, "!=");
	bool negated = test[len] == '!';
	struct short_text field = {};
	const struct event *event;

	memcpy(field.str, test, len);
	event = conn_recall(conn, field.str);
	if (!event)
		return false;
	proof_add(proof, event);
	return negated != is_one_of(event, field.str, test + len + negated + 1);
}

const struct rule *rule_match(const struct incident *incident, struct proof *proof)
{
	const struct conn *conn = incident->conn;

	for (const struct rule *rule = conn->subsystem->rules; rule->kind; rule++) {
		const char *test = rule->when;

		if (rule->kind != incident->kind)
			continue;
		proof->count = 0;
		proof_add(proof, conn->memory[0]);
		while (*test && holds(test, conn, proof)) {
			test = strchrnul(test, ' ');
			test += *test == ' ';
		}
		if (!*test)
			return rule;
	}
	return NULL;
}
