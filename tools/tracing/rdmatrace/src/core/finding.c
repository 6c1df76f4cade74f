// SPDX-License-Identifier: GPL-2.0
/*
 * Fold incidents into findings: retries into one, and fallout into its cause.
 */
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#include "core/finding.h"

/* A transport that a fault brought down, and that is not up again. */
struct outage {
	DECLARE_KEY(key);	/* the id is the transport */
	struct finding	*cause;
};

static struct finding *outage_cause(const struct conn *conn)
{
	struct outage *outage = key_find(&conn->host->outage_tree, conn->subsystem,
					 conn->transport);

	return outage ? outage->cause : NULL;
}

static void end_outage(struct host *host, const struct subsystem *subsystem, int64_t transport)
{
	struct outage *outage = key_find(&host->outage_tree, subsystem, transport);

	if (outage)
		key_remove(&host->outage_tree, &outage->key);
	free(outage);
}

static void begin_outage(struct host *host, struct finding *cause)
{
	struct outage *outage = key_new(&host->outage_tree, cause->subsystem, cause->transport,
					sizeof(*outage));

	outage->cause = cause;
}

static int compare_findings(const void *a, const void *b)
{
	return strcmp(((const struct finding *)a)->key, ((const struct finding *)b)->key);
}

static int compare_times(const void *left, const void *right)
{
	const struct event *a = *(const struct event **)left, *b = *(const struct event **)right;

	return ORDER(a->time, b->time);
}

static char *stage_of(const struct incident *incident, const struct rule *rule)
{
	if (rule->stage)
		return format("%s", rule->stage);
	if (incident->kind == TEARDOWN_STUCK)
		return format("teardown");
	if (incident->kind == DROPPED || incident->kind >= NOTICED)
		return format("connected");
	return conn_knows(incident->conn, "stage") ? conn_fact(incident->conn, "stage") :
						     format("connect");
}

static void forget_words(struct finding *finding)
{
	free(finding->peer);
	free(finding->local);
	free(finding->device);
	free(finding->stage);
	free(finding->summary);
	free(finding->advice);
	for (size_t i = 0; i < finding->nr_evidence; i++) {
		free(finding->evidence[i].name);
		free(finding->evidence[i].text);
	}
}

static void describe(struct finding *finding, const struct incident *incident,
		     const struct rule *rule, struct proof *proof)
{
	const struct event *tos = conn_recall(incident->conn, "tos");

	forget_words(finding);
	finding->rule = rule;
	finding->peer = conn_fact(incident->conn, "peer");
	finding->local = conn_fact(incident->conn, "local");
	finding->device = conn_fact(incident->conn, "device");
	finding->tos = tos ? event_number(tos, "tos") : -1;
	finding->stage = stage_of(incident, rule);
	finding->summary = template_fill(rule->summary, incident, proof, false);
	finding->advice = template_fill(rule->advice, incident, proof, true);

	qsort(proof->events, proof->count, sizeof(proof->events[0]), compare_times);
	finding->nr_evidence = proof->count;
	for (size_t i = 0; i < proof->count; i++) {
		const struct event *event = proof->events[i];

		finding->evidence[i].time = event->time;
		finding->evidence[i].name = printable(event->type->name, strlen(event->type->name));
		finding->evidence[i].text = event_text(event);
	}
}

static void keep_grounds(struct finding *finding, const struct proof *proof)
{
	for (size_t i = 0; i < CONN_MEMORY; i++) {
		free(finding->grounds[i]);
		finding->grounds[i] = i < proof->count ? event_copy(proof->events[i]) : NULL;
	}
}

static char *key_of(const struct conn *conn, const struct rule *rule, const struct finding *parent)
{
	scoped_char *apart = rule->apart ? conn_fact(conn, rule->apart) : NULL;
	struct host_port peer = {};

	/* A client has a new port for each attempt. */
	address_split(conn_string(conn, "peer"), &peer);
	if (has_trait(conn->subsystem, TRAIT_SERVER))
		peer.port = 0;
	return format("%s %s %d %s %u %" PRId64 " %u %s", conn->subsystem->name, rule->cause,
		      rule->info, peer.host, peer.port, conn->transport, parent ? parent->id : 0,
		      apart ?: "");
}

static struct finding *finding_for(struct conn *conn, const struct rule *rule,
				   struct finding *parent)
{
	static unsigned int last_id;
	struct finding key = { .key = key_of(conn, rule, parent) }, *finding;
	struct finding **found = must(tsearch(&key, &conn->host->finding_tree, compare_findings));

	if (*found != &key) {
		free(key.key);
		return *found;
	}
	finding = zalloc(sizeof(*finding));
	finding->key = key.key;
	finding->id = ++last_id;
	finding->host = conn->host;
	finding->subsystem = conn->subsystem;
	finding->transport = conn->transport;
	finding->parent = parent;
	TAILQ_INSERT_TAIL(&conn->host->findings, finding, link);
	*found = finding;
	return finding;
}

static void touch(struct finding *finding)
{
	finding = finding->parent ?: finding;
	finding->changed = finding->changed ?: finding->host->now;
}

/* A wait is told of late, so incidents do not come in the order of their times. */
static void extend(struct finding *finding, const struct incident *incident)
{
	u64 start = elapsed(incident->age, incident->time);

	if (start < finding->first)
		finding->first = start;
	if (incident->time > finding->last)
		finding->last = incident->time;
}

static struct finding *add_incident(const struct incident *incident)
{
	struct finding *parent = NULL, *finding;
	struct conn *conn = incident->conn;
	struct host *host = conn->host;
	const struct rule *rule;
	struct proof proof;

	rule = rule_match(incident, &proof);
	if (!rule || !rule->cause || !conn_wanted(conn))
		return NULL;

	if (incident->kind == CONNECT_FAILED || incident->kind == CONNECT_PENDING)
		parent = outage_cause(conn);

	/* The first occurrence speaks for all. */
	finding = finding_for(conn, rule, parent);
	if (!finding->count++) {
		describe(finding, incident, rule, &proof);
		finding->first = incident->time;
		finding->last = 0;
	}
	keep_grounds(finding, &proof);
	extend(finding, incident);
	finding->recovered = 0;
	finding->ended = false;
	finding->unsaved = finding->unsaved ?: host->now;
	touch(finding);

	if (parent) {
		parent->fallout = finding;
		parent->failed_reconnects++;
	} else if (conn->transport != -1 && incident->kind == DROPPED) {
		end_outage(host, conn->subsystem, conn->transport);
		if (!rule->info)
			begin_outage(host, finding);
	}
	return finding;
}

/* Something happened to @conn.  A connection fails once, however it is told. */
void report(struct conn *conn, enum incident_kind kind, u64 age)
{
	report_at(conn, kind, age, conn->host->now);
}

void report_at(struct conn *conn, enum incident_kind kind, u64 age, u64 time)
{
	struct incident incident = { .kind = kind, .conn = conn, .age = age, .time = time };
	bool fatal = kind == CONNECT_FAILED || kind == DROPPED;

	if (fatal)
		report_wait_over(conn);
	if (fatal && conn->explained)
		return;
	conn->explained |= fatal;
	add_incident(&incident);
}

/* The same was noticed of @conn that many @times, which is at least one. */
void report_times(struct conn *conn, u64 times)
{
	struct incident incident = { .kind = NOTICED, .conn = conn, .time = conn->host->now };
	struct finding *finding = add_incident(&incident);

	if (finding)
		finding->count += times - 1;
}

/* Nothing has happened to @conn for @age.  Call again as that grows. */
void report_waiting(struct conn *conn, enum incident_kind kind, u64 age)
{
	u64 time = kind > NOTICED ? conn->wait.since + age : conn->host->now;
	struct incident incident = { .kind = kind, .conn = conn, .age = age, .time = time };
	struct finding *finding = conn->pending;
	const struct rule *rule;
	struct proof proof;

	/* What is known by now may point to another cause. */
	rule = finding ? rule_match(&incident, &proof) : NULL;
	if (finding && (!rule || !rule->cause || !streq(rule->cause, finding->rule->cause))) {
		report_wait_over(conn);
		finding = NULL;
	}
	if (!finding) {
		conn->pending = add_incident(&incident);
		if (conn->pending)
			conn->pending->nr_pending++;
		return;
	}
	extend(finding, &incident);
	if (elapsed(finding->printed, conn->host->now) > STALE_AGE)
		touch(finding);
	if (finding->count == 1)
		describe(finding, &incident, rule, &proof);
}

/* The wait has an outcome now, which replaces the finding about the wait. */
void report_wait_over(struct conn *conn)
{
	struct finding *finding = conn->pending;

	if (!finding)
		return;
	report_wait_dropped(conn);
	finding->count--;
	if (finding->parent)
		finding->parent->failed_reconnects--;
	touch(finding);
}

/* The wait is over, and was a fault in itself. */
void report_wait_ended(struct conn *conn)
{
	if (!conn->pending)
		return;
	conn->pending->ended = true;
	touch(conn->pending);
	report_wait_dropped(conn);
}

/* The wait is no longer followed.  It was a fault, and may still be one. */
void report_wait_dropped(struct conn *conn)
{
	if (conn->pending)
		conn->pending->nr_pending--;
	conn->pending = NULL;
}

bool report_is_outage(const struct conn *conn)
{
	return outage_cause(conn);
}

void report_recovery(struct conn *conn)
{
	struct finding *cause = outage_cause(conn);

	if (!cause)
		return;
	cause->recovered = conn->host->now;
	touch(cause);
	end_outage(conn->host, conn->subsystem, conn->transport);
}

/* The kernel has reused @transport's number, so its past is another's. */
void report_new_transport(struct host *host, const struct subsystem *subsystem, int64_t transport)
{
	end_outage(host, subsystem, transport);
}

static void finding_free(void *node)
{
	struct finding *finding = node;

	forget_words(finding);
	keep_grounds(finding, &(struct proof) {});
	free(finding->saved);
	free(finding->key);
	free(finding);
}

/* It must not be pending, and its parent and its fallout must go too. */
void finding_remove(struct host *host, struct finding *finding)
{
	struct outage *outage = key_find(&host->outage_tree, finding->subsystem,
					 finding->transport);

	if (outage && outage->cause == finding)
		end_outage(host, finding->subsystem, finding->transport);
	tdelete(finding, &host->finding_tree, compare_findings);
	TAILQ_REMOVE(&host->findings, finding, link);
	finding_free(finding);
}

void findings_free(struct host *host)
{
	tdestroy(host->finding_tree, finding_free);
	tdestroy(host->outage_tree, free);
}
