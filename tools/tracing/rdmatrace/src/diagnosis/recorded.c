// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "diagnosis/recorded.h"
#include "model/state.h"

const char *const trouble_names[] = {
	[0] = "none",
	[CONNECT_FAILED] = "connect-failed",
	[CONNECT_PENDING] = "connect-pending",
	[CONNECT_SLOW] = "connect-slow",
	[DROPPED] = "dropped",
	[TEARDOWN_STUCK] = "teardown-stuck",
	[NO_CARRIER] = "no-carrier",
	[STATE_SHOWS] = "state",
	[REVIEWED] = "reviewed",
	[NOTICED] = "noticed",
	[LOGGED] = "logged",
	[SEND_STALLED] = "send-stalled",
	[CREDITS_EXHAUSTED] = "no-credits",
	[PORT_CONGESTED] = "port-congested",
	[PORT_UNREAD] = "port-unread",
	[REPLY_STALLED] = "reply-stalled",
	[RECONNECT_STALLED] = "reconnect-stalled",
	NULL
};

static enum trouble kind_of(const struct event *line)
{
	for (enum trouble kind = CONNECT_FAILED; trouble_names[kind]; kind++)
		if (event_is(line, "trouble", trouble_names[kind]))
			return kind;
	return NOTICED;
}

static const struct subsystem *subsystem_of(const struct event *line)
{
	for_each_subsystem(subsystem)
		if (event_is(line, "subsystem", subsystem->name))
			return subsystem;
	return NULL;
}

static char *word_of(const struct event *line, const char *field)
{
	return format("%s", *event_string(line, field) ? event_string(line, field) : "none");
}

static char *sentence_of(const struct host *host, const char *kind, const struct event *line,
			 const char *otherwise)
{
	const struct event *words = state_find(host, kind, "%s", event_string(line, "id"));

	return format("%s", words ? event_string(words, "text") : otherwise);
}

static void describe(struct finding *finding, const struct event *line, const struct cause *cause)
{
	int64_t reach = event_number(line, "reach");

	finding->origin = FROM_RECORDER;
	finding->kind = kind_of(line);
	finding->cause = cause;
	finding->own_cause = cause;
	finding->severity = SEVERITY_FAULT;
	finding->reach = reach >= REACH_ITSELF && reach <= REACH_DEVICE ? reach : cause->reach;
	finding->layer = layer_named(event_string(line, "layer")) ?: cause->layer;
	finding->subject = strtoull(event_string(line, "subject"), NULL, 16);
	finding->peer = word_of(line, "peer");
	finding->local = word_of(line, "local");
	finding->device = word_of(line, "device");
	finding->netdev = word_of(line, "netdev");
	finding->stage = word_of(line, "stage");
	finding->mount = word_of(line, "mount");
	finding->user = word_of(line, "user");
	finding->netns = event_number(line, "netns");
	finding->transport = event_number(line, "transport");
	finding->tos = event_number(line, "tos");
	finding->summary = sentence_of(finding->host, "recorded_summary", line,
				       "The recorder's description of this incident is missing.");
	finding->advice = sentence_of(finding->host, "recorded_advice", line, cause->advice);
	finding->evidence[finding->nr_evidence++] = (struct evidence) {
		line->time, format("%s", line->type->name), event_text(line)
	};
	finding->older = event_number(line, "older");
	finding->incident_start = line_time(line, "start_ms");
	finding->leads = event_number(line, "lead");
	finding->reconnect = event_number(line, "reconnect");
	finding->reviewed = true;
	finding->has_state_facts = true;
	snprintf(finding->incident_name.str, sizeof(finding->incident_name), "%.16s",
		 event_string(line, "incident"));
	if (is_known(event_string(line, "saved")))
		finding->saved = word_of(line, "saved");
}

/* Whether this run takes the recorder's word for @line: it came too late, or traces nothing. */
static bool is_adopted(const struct host *host, const struct event *line)
{
	if (host->state->nr_snapshots > 1)
		return host->wants_past && !host->types.count;
	return host->wants_past || host->records || event_number(line, "open");
}

/*
 * What this run can see for itself it does not count twice.  Such a finding gets no
 * count, and only gives its incident the recorder's name and start.
 */
static void take(struct host *host, const struct event *line)
{
	const struct cause *cause = cause_named(event_string(line, "cause"));
	const struct subsystem *subsystem = subsystem_of(line);
	scoped_char *key = format("recorded %s", event_string(line, "id"));
	struct finding *finding = finding_latest(host, key);

	if (!cause || !subsystem || !host_wants(host, subsystem) || (finding && finding->count))
		return;
	if (!finding && !is_adopted(host, line) &&
	    (!event_number(line, "lead") || host->state->nr_snapshots == 1))
		return;
	if (!finding) {
		finding = finding_new(host, subsystem, format("%s", key),
				      event_string(line, "peer"), event_string(line, "netdev"));
		describe(finding, line, cause);
		finding->service->recorded = true;
		finding->first = line_time(line, "first_ms");
		finding->count = is_adopted(host, line) ? event_number(line, "count") : 0;
		finding_touch(finding);
	}
	finding->last = line_time(line, "last_ms");
	finding->recovered = line_time(line, "recovered_ms");
	finding->ended = !event_number(line, "lasts");
	finding->incident_until = line_time(line, "until_ms");
	finding->incident_open = event_number(line, "open");
}

/* A run sees for itself a port that cannot be read, but not how long an interface was silent. */
static bool wants_limit(const struct host *host, const struct event *line)
{
	const char *netdev = event_string(line, "netdev");

	if (!is_known(netdev))
		return !filter_is_set(&host->filter);
	return host_wants(host, subsystem_with_trait(TRAIT_INTERFACES)) &&
	       filter_port(&host->filter, event_string(line, "device"), netdev);
}

/* Make findings and limits of the recorder's lines in the latest snapshot. */
void recorded_take(struct host *host)
{
	for_each_item(item, host, "recorded")
		take(host, item->line);
	for_each_item(item, host, "recorded_limit")
		if (host->wants_past &&
		    elapsed(line_time(item->line, "at_ms"), host->now) < RECENT_LIMIT &&
		    wants_limit(host, item->line))
			limit_add(host, LIMIT_OF_SNAPSHOT, "%s", event_string(item->line, "text"));
}

/* Whether the recorder saw @failure, which the kernel remembers too. */
bool recorded_covers(const struct host *host, const struct subsystem *subsystem,
		     const struct event *failure)
{
	const struct service *service = service_find(host, subsystem, event_string(failure, "peer"),
						     event_string(failure, "netdev"));
	u64 time = line_time(failure, "last_ms");

	if (!service || !service->recorded)
		return false;
	for_each_finding(finding, host)
		if (finding->service == service && finding->origin == FROM_RECORDER &&
		    finding->count && finding->first <= time + SNAPSHOT_SLACK &&
		    time <= finding_end(finding) + SNAPSHOT_SLACK &&
		    (finding_lasts(finding) || !event_number(failure, "lasts") ||
		     time < finding->last))
			return true;
	return false;
}

/* The line of the recorder's open incident that covers a wait of @conn from @since, or NULL. */
const struct event *recorded_incident_of(const struct conn *conn, u64 since)
{
	const char *peer = conn_string(conn, "peer");

	for_each_item(item, conn->host, "recorded")
		if (subsystem_of(item->line) == conn->subsystem &&
		    event_number(item->line, "open") &&
		    since < line_time(item->line, "until_ms") + RECENT_LIMIT &&
		    (is_known(peer) ? same_peer_host(peer, event_string(item->line, "peer")) :
				      event_is(item->line, "netdev", conn_string(conn, "netdev"))))
			return item->line;
	return NULL;
}
