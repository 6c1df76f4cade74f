// SPDX-License-Identifier: GPL-2.0
/*
 * Turn what a model reports into findings, with the retries of one failure in one.
 */
#include <inttypes.h>
#include <sys/param.h>

#include "diagnosis/demand.h"
#include "diagnosis/describe.h"
#include "diagnosis/incident.h"
#include "diagnosis/report.h"
#include "model/state.h"

#define MAX_STALLS	64

static struct service *service_of(const struct conn *conn)
{
	if (!conn->host->diagnosis->services)
		return NULL;
	return service_find(conn->host, conn->subsystem, conn_string(conn, "peer"),
			    conn_string(conn, "netdev"));
}

static bool is_outage(const struct service *service, u64 time)
{
	return service && time <= service->outage_until;
}

/* Whether a fault has brought down the work with @conn's peer, which is not connected again. */
bool report_is_outage(const struct conn *conn)
{
	return is_outage(service_of(conn), conn->host->now);
}

/* What tells a finding from others of its time.  For free(). */
static char *subject_of(const struct conn *conn, const struct rule *rule)
{
	scoped_char *service = service_key(conn->subsystem, conn_string(conn, "peer"), "");
	scoped_char *apart = rule->apart ? conn_fact(conn, rule->apart) : NULL;

	return format("%s %s %d %s", service, rule->cause, rule->info, apart ?: "");
}

/* Whether trouble that began at @start is more of @finding, and not of a new period. */
static bool continues(const struct finding *finding, u64 start)
{
	if (start <= finding_holds_until(finding) || finding->severity == SEVERITY_INFO)
		return true;
	if (finding->incident && incident_is_pending(finding->incident) &&
	    finding->incident->lead->own_cause == finding->own_cause)
		return true;
	if (finding_may_bounce(finding))
		return elapsed(finding->recovered, start) < BOUNCE_LIMIT;
	return finding->count && !finding->recovered && !finding->ended &&
	       elapsed(finding->last, start) < REPEAT_LIMIT;
}

/*
 * A stall that begins after work has moved may have another cause, and so gets a review of
 * its own.  An incident of very many stalls adds the rest to its latest.
 */
static bool is_another_stall(struct finding *finding, u64 start)
{
	if (!is_stall(finding->kind) || finding->nr_pending || !finding->has_state_facts ||
	    !finding->incident || start <= finding->last)
		return false;
	if (finding->incident->findings.count < MAX_STALLS)
		return true;
	finding->settled = true;
	return false;
}

static struct finding *finding_for(const struct occurrence *occurrence, const struct rule *rule,
				   enum origin origin)
{
	struct conn *conn = occurrence->conn;
	u64 start = elapsed(occurrence->age, occurrence->time);
	bool reconnect = is_connect(occurrence->kind) && is_outage(service_of(conn), start);
	scoped_char *subject = subject_of(conn, rule);
	char *key = format("%s %" PRId64 " %d %d %d", subject, conn->transport, reconnect, origin,
			   occurrence->kind == RECONNECT_STALLED);
	struct finding *finding = finding_latest(conn->host, key);

	if (finding && continues(finding, start) && !is_another_stall(finding, start)) {
		free(key);
		return finding;
	}
	finding = finding_new(conn->host, conn->subsystem, key, conn_string(conn, "peer"),
			      conn_string(conn, "netdev"));
	finding->subject = hash_bytes(subject, strlen(subject));
	finding->origin = origin;
	finding->transport = conn->transport;
	finding->reconnect = reconnect;
	return finding;
}

/* A wait is told of late, so occurrences do not come in the order of their times. */
static void extend(struct finding *finding, const struct occurrence *occurrence)
{
	u64 start = elapsed(occurrence->age, occurrence->time);
	struct service *service = finding->service;

	finding->host->diagnosis->ungrouped |= start < finding->first;
	finding->first = MIN(finding->first, start);
	finding->last = MAX(finding->last, occurrence->time);
	if (is_connect(occurrence->kind))
		service->failed_at = MAX(service->failed_at, occurrence->time);
	if (occurrence->kind == CONNECT_FAILED && !cause_is(finding->own_cause, CAUSE_SILENT))
		service->refused_at = MAX(service->refused_at, occurrence->time);
	if (finding->reconnect ||
	    (occurrence->kind == DROPPED && finding->severity == SEVERITY_FAULT))
		service->outage_until = MAX(service->outage_until, occurrence->time + RETRY_PAUSE);
}

static void ask_for_snapshot(struct host *host, enum snapshot_request request)
{
	host->needs_snapshot = MAX(host->needs_snapshot, request);
}

/* Whether the trouble lasts until the same is tried again, and succeeds. */
static bool awaits_success(const struct occurrence *occurrence, const struct finding *finding)
{
	if (occurrence->kind == NOTICED)
		return conn_recall(occurrence->conn, "answer");
	return is_known(finding->peer) &&
	       (occurrence->kind == CONNECT_FAILED || occurrence->kind == DROPPED);
}

static struct finding *add(const struct occurrence *occurrence, enum origin origin)
{
	struct conn *conn = occurrence->conn;
	struct host *host = conn->host;
	struct finding *finding;
	const struct rule *rule;
	struct proof proof;

	rule = rule_match(occurrence, &proof);
	if (!rule || !rule->cause || !conn_may_be_wanted(conn))
		return NULL;
	finding = finding_for(occurrence, rule, conn->from_state ? FROM_STATE : origin);
	finding->streak = finding_may_bounce(finding) ? finding->streak + 1 : 0;
	finding->came_up = finding->recovered;
	if (finding->service->moved_at >= finding->came_up)
		finding->spared = finding->count + 1;
	/* The first occurrence speaks for all. */
	if (!finding->count++) {
		finding->rule = finding->own_rule;
		finding->told = 0;
		finding->has_state_facts = false;
		finding->settled = false;
		finding_describe(finding, occurrence, rule, &proof);
		finding->first = finding->first ?: occurrence->time;
	}
	finding_keep_events(finding, &proof);
	extend(finding, occurrence);
	ask_for_snapshot(host, finding->told ? SNAPSHOT_SOON : SNAPSHOT_NOW);
	/* A snapshot that begins at this moment was taken too early to ask for its route. */
	finding->told = conn->from_state ? host->state->begun : host->now + 1;
	if (!finding->awaiting && awaits_success(occurrence, finding)) {
		list_add(&finding->service->awaiting, finding);
		finding->awaiting = true;
	}
	finding->recovered = 0;
	finding->ended = false;
	finding->unsaved = finding->unsaved ?: host->now;
	finding_touch(finding);
	return finding;
}

/*
 * Report trouble of @kind on @conn, after a wait of @age.  Only a connection's first
 * failure counts.
 */
void report(struct conn *conn, enum trouble kind, u64 age)
{
	report_at(conn, kind, age, conn->host->now);
}

/* As report(), for what happened at an earlier @time. */
void report_at(struct conn *conn, enum trouble kind, u64 age, u64 time)
{
	bool fatal = kind == CONNECT_FAILED || kind == DROPPED;

	if (fatal)
		report_wait_over(conn);
	if (fatal && conn->explained)
		return;
	conn->explained |= fatal;
	add(&(struct occurrence) { kind, conn, age, time }, FROM_EVENTS);
}

/* Report that @conn had the same NOTICED trouble @times times, which is at least once. */
void report_times(struct conn *conn, u64 times)
{
	struct occurrence occurrence = { NOTICED, conn, 0, conn->host->now };
	struct finding *finding = add(&occurrence, FROM_EVENTS);

	if (finding)
		finding->count += times - 1;
}

/* Report a failure that the kernel remembers, whose fields are the facts of @conn. */
void report_past(struct conn *conn, enum trouble kind, const struct past *past)
{
	struct occurrence occurrence = { kind, conn, elapsed(past->first, past->last), past->last };
	struct finding *finding = add(&occurrence, FROM_KERNEL);

	if (!finding)
		return;
	finding->lasts |= past->lasts;
	finding->ended = past->ended;
	finding->recovered = past->recovered;
	finding->count += past->count - 1;
	if (kind == DROPPED && (past->recovered || past->lasts))
		finding->service->outage_until = past->recovered ?: UINT64_MAX;
}

static bool is_same_trouble(const struct finding *finding, const struct occurrence *occurrence,
			    const struct rule *rule)
{
	return rule && rule->cause && streq(rule->cause, finding->own_cause->name) &&
	       rule->info == finding->own_rule->info &&
	       (occurrence->kind == RECONNECT_STALLED) == (finding->kind == RECONNECT_STALLED);
}

/* Report that @conn has waited for @age, as a pending finding.  Call again as the age grows. */
void report_waiting(struct conn *conn, enum trouble kind, u64 age)
{
	u64 time = is_stall(kind) ? conn->wait.since + age : conn->host->now;
	struct occurrence occurrence = { kind, conn, age, time };
	const struct rule *rule = NULL;
	struct finding *finding;
	struct proof proof;

	/* What is known by now may point to another cause. */
	if (conn->pending) {
		rule = rule_match(&occurrence, &proof);
		if (!is_same_trouble(conn->pending, &occurrence, rule))
			report_wait_over(conn);
	}
	finding = conn->pending;
	if (!finding) {
		conn->pending = add(&occurrence, FROM_EVENTS);
		if (conn->pending)
			conn->pending->nr_pending++;
		return;
	}
	extend(finding, &occurrence);
	ask_for_snapshot(conn->host, SNAPSHOT_SOON);
	if (!finding->incident || elapsed(finding->incident->printed, conn->host->now) > STALE_AGE)
		finding->changed = true;
	if (finding->count == finding->nr_pending)
		finding_describe(finding, &occurrence, rule, &proof);
}

/* If the trace has ended during the connect of @conn, add a limit that says so. */
void report_undecided(const struct conn *conn)
{
	if (conn->host->ended && conn_wanted(conn))
		limit_add(conn->host, LIMIT_OF_TRACE,
			  "the trace ends during a connect, too early to tell the outcome.  Trace for longer.");
}

/*
 * Judge @conn, which is connecting, by its silence.  @kernel_gives_up: in this stage the
 * kernel times out and says why, which is worth waiting for.  @outcome_shows: the trace
 * would show the outcome, without which silence proves nothing.
 */
void report_connecting(struct conn *conn, bool kernel_gives_up, bool outcome_shows)
{
	u64 limit = kernel_gives_up && !conn->host->ended ? RESOLVE_LIMIT : HANDSHAKE_LIMIT;

	if (outcome_shows && conn_silence(conn) > limit)
		report_waiting(conn, CONNECT_PENDING, conn_silence(conn));
	else
		report_undecided(conn);
}

static struct finding *end_pending(struct conn *conn)
{
	struct finding *finding = conn->pending;

	conn->pending = NULL;
	if (finding) {
		finding->nr_pending--;
		finding_touch(finding);
	}
	return finding;
}

/* End @conn's pending finding, which an outcome replaces.  A stall of work stays a fault. */
void report_wait_over(struct conn *conn)
{
	struct finding *finding = end_pending(conn);

	if (finding && is_stall(finding->kind))
		finding->ended = true;
	else if (finding)
		finding->count--;
}

/* End @conn's pending finding, and keep it as a fault in its own right. */
void report_wait_ended(struct conn *conn)
{
	struct finding *finding = end_pending(conn);

	if (finding)
		finding->ended = true;
}

/* Report the wait of @conn as a stall.  This is host::on_stall for "explain" and "status". */
void report_stall(struct conn *conn, u64 duration, enum stall_state state)
{
	static const enum trouble kinds[NR_WAIT_KINDS] = {
		[WAIT_COMPLETIONS]	= SEND_STALLED,
		[WAIT_CREDITS]		= CREDITS_EXHAUSTED,
		[WAIT_ACK]		= SEND_STALLED,
		[WAIT_CONGESTION]	= PORT_CONGESTED,
		[WAIT_RECONNECT]	= RECONNECT_STALLED,
		[WAIT_REPLY]		= REPLY_STALLED,
		[WAIT_READER]		= PORT_UNREAD,
	};

	conn_remember(conn, conn->wait.evidence);
	conn->older = conn->wait.older;
	report_waiting(conn, kinds[conn->wait.kind], duration);
	if (state != STALL_ONGOING)
		report_wait_ended(conn);
}

/* Free @conn, whose work is gone with it.  A stall stays a fault. */
void report_gone(struct conn *conn)
{
	wait_end(conn);
	report_wait_ended(conn);
	conn_free(conn);
}

/* @conn has come up, which ends the drops and the failed connects with its peer. */
void report_connected(const struct conn *conn)
{
	struct service *service = service_of(conn);

	program_note_connected(conn);
	if (!service || !service->awaiting.count)
		return;
	list_for_each(finding, &service->awaiting) {
		finding->awaiting = false;
		finding->recovered = conn->host->now;
		finding->easy_recovery = service->failed_at <= finding->last;
		finding_touch(finding);
	}
	free(service->awaiting.at);
	service->awaiting = (typeof(service->awaiting)) {};
	service->outage_until = 0;
	/* It will show whether work moves. */
	ask_for_snapshot(conn->host, SNAPSHOT_SOON);
}

/* The subnet administrator has granted @query, which ends its earlier failures. */
void report_answered(const struct conn *query)
{
	struct service *service = service_of(query);

	if (!service)
		return;
	list_for_each(finding, &service->awaiting) {
		if (finding->kind != NOTICED || finding->ended)
			continue;
		finding->ended = true;
		finding->last = query->host->now;
		finding_touch(finding);
	}
}

/* Note that work of @subsystem that waited for @peer has been seen to complete. */
void report_progress(struct host *host, const struct subsystem *subsystem, const char *peer)
{
	struct service *service = service_find(host, subsystem, peer, "");

	if (service)
		service->moved_at = host->now;
}
