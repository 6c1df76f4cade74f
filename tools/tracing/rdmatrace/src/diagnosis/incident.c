// SPDX-License-Identifier: GPL-2.0
/*
 * What an incident's findings say together.
 */
#include <stdio.h>
#include <sys/param.h>

#include "diagnosis/incident.h"
#include "lib/map.h"
#include "model/state.h"

/*
 * The name of the incident of @subject that began at @start.  All runs that know the start
 * to the second give the same name.  So do all runs that find the incident @older than
 * themselves, except a recorder, whose incidents must all have different names.
 */
struct short_text incident_name(const struct host *host, const char *subject, u64 start, bool older)
{
	bool undated = older && !host->records &&
		       (!host_has_state(host) || start <= host->state->first + SAMPLE_LIMIT);
	scoped_char *text = format("%s %llu", subject, undated ? 0 : start / SEC);
	struct short_text name;

	sprintf(name.str, "%08x",
		(uint32_t)(hash_bytes(text, strlen(text)) * 0x9e3779b97f4a7c15ULL >> 32));
	return name;
}

/* A connect that hung during an outage is a phase of it, though it succeeded in the end. */
static bool is_phase(const struct finding *finding)
{
	return finding_counts(finding) || (finding->kind == CONNECT_PENDING && !finding->hidden &&
					   finding->origin != FROM_RECORDER);
}

/*
 * Add @finding to @phase.  A trace and the state can tell of one stall, so stalls that
 * overlap are not summed.
 */
static void add_to(struct phase *phase, const struct finding *finding)
{
	bool is_same = is_stall(finding->kind) && finding->first <= phase->last;
	u64 count = finding->count ?: 1;

	if (!phase->latest || finding->last >= phase->last)
		phase->latest = finding;
	phase->first = phase->first ? MIN(phase->first, finding->first) : finding->first;
	phase->last = MAX(phase->last, finding->last);
	phase->count = is_same ? MAX(phase->count, count) : phase->count + count;
	phase->lasts |= finding_lasts(finding);
}

static struct phase *phase_for(struct phases *phases, const struct finding *finding)
{
	for (size_t i = 0; i < phases->count; i++)
		if (phases->at[i].latest->cause == finding->cause &&
		    phases->at[i].latest->subsystem == finding->subsystem)
			return &phases->at[i];
	return phases->count < MAX_PHASES ? &phases->at[phases->count++] : NULL;
}

/* The wait for a connection is no phase if something else tells why there is none. */
static bool hides_waits(const struct incident *incident)
{
	list_for_each(finding, &incident->findings)
		if (is_connect(finding->kind) && is_phase(finding))
			return true;
	return false;
}

static bool is_mere_wait(const struct finding *finding, const struct finding *lead, bool hidden)
{
	return finding->kind == RECONNECT_STALLED && lead->kind != RECONNECT_STALLED &&
	       (hidden || cause_is(finding->cause, CAUSE_VAGUE));
}

/* What is only inferred, as a steady loss is, keeps no other cause's incident going. */
static bool is_background(const struct incident *incident, const struct finding *finding)
{
	return finding != incident->lead && cause_is(finding->cause, CAUSE_INFERRED);
}

/* Whether @finding only tells of a harmless loss, and the trouble of @incident is over. */
bool finding_outlasts(const struct incident *incident, const struct finding *finding)
{
	return is_background(incident, finding) && !finding_is_fault(finding) &&
	       !incident_lasts(incident);
}

/* The phases of @incident, which must be shown. */
struct phases incident_phases(const struct incident *incident)
{
	const struct finding *lead = incident->lead;
	bool hidden = hides_waits(incident);
	struct phases phases = {};
	void *transports = NULL;

	list_for_each(finding, &incident->findings) {
		bool of_cause = finding->cause == lead->cause && finding->kind == lead->kind &&
				finding->service == lead->service;
		struct phase *phase;

		if (!is_phase(finding) || is_mere_wait(finding, lead, hidden) ||
		    (finding_outlasts(incident, finding) &&
		     finding->first > incident_end(incident)))
			continue;
		phase = phase_for(&phases, finding);
		if (phase)
			add_to(phase, finding);
		if (finding->reconnect && finding->count && finding != lead)
			add_to(&phases.reconnects, finding);
		else if (of_cause)
			add_to(&phases.cause, finding);
		if (of_cause && finding->transport >= 0 &&
		    map_add(&transports, "%jd", (intmax_t)finding->transport))
			phases.cause.nr_transports++;
	}
	map_free(&transports);
	return phases;
}

/* The mount points that @incident has hit.  Free the list's array, and not its texts. */
struct texts incident_mounts(const struct incident *incident)
{
	void *peers = NULL, *seen = NULL;
	struct texts mounts = {};

	list_for_each(finding, &incident->findings) {
		if (!is_known(finding->mount) || finding->hidden)
			continue;
		if (map_add(&seen, "%s", finding->mount))
			list_add(&mounts, finding->mount);
		if (finding->reach > REACH_ITSELF)
			map_add(&peers, "%s", finding->peer);
	}
	if (peers)
		for_each_item(item, incident->host, "rdma_mount")
			if (map_find(&peers, "%s", event_string(item->line, "peer")) &&
			    map_add(&seen, "%s", event_string(item->line, "id")))
				list_add(&mounts, event_string(item->line, "id"));
	map_free(&peers);
	map_free(&seen);
	return mounts;
}

/* How many peers or services @incident has hit, beside that of its lead. */
unsigned int incident_other_peers(const struct incident *incident)
{
	unsigned int count = 0;
	void *seen = NULL;

	list_for_each(finding, &incident->findings)
		count += finding_counts(finding) && is_known(finding->peer) &&
			 finding->service != incident->lead->service &&
			 map_add(&seen, "%s", finding->service->key);
	map_free(&seen);
	return count;
}

/* Whether @phase is a stall that began after the incident's connection was mended, and lasts. */
bool phase_outlives_cause(const struct incident *incident, const struct phase *phase)
{
	const struct finding *lead = incident->lead;

	return phase->lasts && is_stall(phase->latest->kind) && lead->kind == DROPPED &&
	       phase->latest->kind != RECONNECT_STALLED && lead->recovered &&
	       phase->first >= lead->recovered && !cause_is(lead->cause, CAUSE_OF_LOSS);
}

/* The next step for @incident: the lead's, unless a later failure is now what blocks recovery. */
const char *incident_advice(const struct incident *incident, const struct phases *phases)
{
	const struct finding *lead = incident->lead, *latest = lead;

	for (size_t i = 0; i < phases->count; i++) {
		const struct finding *finding = phases->at[i].latest;

		if (finding_is_fault(finding) && is_connect(finding->kind) && !finding->recovered &&
		    finding->last >= latest->last && !cause_is(finding->cause, CAUSE_VAGUE) &&
		    finding->cause != lead->cause)
			latest = finding;
	}
	for (size_t i = 0; i < phases->count; i++)
		if (phase_outlives_cause(incident, &phases->at[i]))
			latest = phases->at[i].latest;
	if (lead->reach >= REACH_INTERFACE && cause_is(latest->cause, CAUSE_SILENT))
		return lead->advice;
	return latest->advice;
}

/* Whether a wait of @incident has not ended. */
bool incident_is_pending(const struct incident *incident)
{
	list_for_each(finding, &incident->findings)
		if ((finding->nr_pending && !is_background(incident, finding)) ||
		    (finding_is_remembered(finding) && finding_lasts(finding)))
			return true;
	return false;
}

/* What is only worth knowing keeps no other cause's incident going. */
static bool prolongs(const struct incident *incident, const struct finding *finding)
{
	return is_phase(finding) && finding->severity >= incident->lead->severity &&
	       !is_background(incident, finding);
}

/* Whether the trouble of @incident goes on at its host's latest moment. */
bool incident_lasts(const struct incident *incident)
{
	list_for_each(finding, &incident->findings)
		if (prolongs(incident, finding) && finding_lasts(finding))
			return true;
	return false;
}

/* When @incident ended, or 0 if it lasts. */
u64 incident_end(const struct incident *incident)
{
	u64 end = incident->start;

	if (incident_lasts(incident))
		return 0;
	list_for_each(finding, &incident->findings)
		if (prolongs(incident, finding))
			end = MAX(end, finding_end(finding));
	return end;
}

/* How long @incident has lasted so far. */
u64 incident_age(const struct incident *incident)
{
	return elapsed(incident->start, incident_end(incident) ?: incident->host->now);
}

/* Whether any part of @incident is within --since and --until. */
bool incident_in_span(const struct incident *incident)
{
	const struct host *host = incident->host;

	return !span_is_set(&host->filter.span) ||
	       host_in_span(host, incident->start, incident_end(incident) ?: host->now);
}

/* How many of @host's incidents are faults, within --since and --until. */
u64 incidents_count_faults(const struct host *host)
{
	u64 count = 0;

	for_each_incident(incident, host)
		count += incident_is_fault(incident) && incident_in_span(incident);
	return count;
}

/* Free @incident, and not its findings. */
void incident_remove(struct host *host, struct incident *incident)
{
	TAILQ_REMOVE(&host->diagnosis->incidents, incident, link);
	free(incident->findings.at);
	free(incident->saved);
	free(incident);
}
