// SPDX-License-Identifier: GPL-2.0
#include "core/rule.h"

void proof_add(struct proof *proof, const struct event *event)
{
	for (size_t i = 0; i < proof->count; i++)
		if (proof->events[i] == event)
			return;
	proof->events[proof->count++] = event;
}

/* Whether @derived, or else @field, is among the alternatives "a|b" at the start of @list. */
static bool is_one_of(const char *derived, const struct event *event, const char *field,
		      const char *list)
{
	for (;; list++) {
		size_t len = strcspn(list, "| ");
		struct short_text value = {};

		memcpy(value.str, list, len);
		if (derived ? streq(derived, value.str) : event_matches(event, field, value.str))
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
	const char *derived;

	memcpy(field.str, test, len);
	derived = conn_derived(conn, field.str);
	event = derived ? NULL : conn_recall(conn, field.str);
	if (!derived && !event)
		return false;
	if (event)
		proof_add(proof, event);
	return negated != is_one_of(derived, event, field.str, test + len + negated + 1);
}

static const struct rule *rules_of(const struct conn *conn)
{
	if (!conn->stock)
		return conn->subsystem->rules;
	return conn->subsystem == &svcrdma_subsystem ? stock_server_rules : stock_client_rules;
}

const struct rule *rule_match(const struct incident *incident, struct proof *proof)
{
	const struct conn *conn = incident->conn;

	for (const struct rule *rule = rules_of(conn); rule->kind; rule++) {
		const char *test = rule->when;

		if (rule->kind != incident->kind)
			continue;
		proof->count = 0;
		proof_add(proof, conn->memory[0]);
		/* A stock event says little, so the one before it is shown too. */
		if (conn->stock && conn->memory[1])
			proof_add(proof, conn->memory[1]);
		while (*test && holds(test, conn, proof)) {
			test = strchrnul(test, ' ');
			test += *test == ' ';
		}
		if (!*test)
			return rule;
	}
	return NULL;
}
