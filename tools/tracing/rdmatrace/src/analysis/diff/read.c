// SPDX-License-Identifier: GPL-2.0
/*
 * Read both recordings twice: to learn which events each could have, and then
 * to make a timeline of those that both could.  Without the series' events a
 * patched kernel's connections fall into the same ends as a stock kernel's.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/diff/diff.h"
#include "cmd/options.h"
#include "core/finding.h"
#include "source/source.h"

struct diff diff = { .sides = { [GOOD] = { .name = "GOOD" }, [BAD] = { .name = "BAD" } } };

static DECLARE_LIST(struct reading, readings);	/* by the serial of their steps */
static void (*collect_event)(struct host *host, const struct event *event);
static struct side *side, *other;

struct reading *reading_of(const struct step *step)
{
	return readings.at[step->serial];
}

/* What the series adds to the IB CM.  One of them fires whenever that does anything. */
static bool is_added_to_cm(const char *event)
{
	return streq(event, "icm_id_create") || streq(event, "icm_receive") ||
	       streq(event, "icm_send_done") || streq(event, "icm_timewait_exit");
}

/* Events that are turned on together: a system's stock ones, or those of the series. */
static const char *family_of(struct tep_event *type)
{
	char *text = format("%s %d", type->system,
			    tep_find_field(type, "conn") || is_added_to_cm(type->name));
	const char *family = intern(text);

	free(text);
	return family;
}

static void note_fired(struct host *host, const struct event *event)
{
	void **slot = map_slot(&side->fired, "%s", event->type->name);

	if (!*slot)
		*map_slot(&side->families, "%s", family_of(event->type)) = side;
	*slot = side;
}

static void start_survey(struct host *host)
{
	host->on_event = note_fired;
}

static enum status finish_survey(struct host *host)
{
	struct tep_event **types = tep_list_events(host->tep, TEP_EVENT_SORT_ID);

	/* "trace-cmd extract" saves every format, and "record" those that it was given. */
	side->indiscriminate = !host->ours && tep_find_event_by_name(host->tep, NULL, "sched_switch");
	for (; types && *types; types++) {
		const char *name = (*types)->name;
		bool unsure = side->indiscriminate || (!host->ours && is_added_to_cm(name));

		if (!unsure || map_find(&side->families, "%s", family_of(*types)))
			*map_slot(&side->possible, "%s", name) = side;
	}
	return STATUS_NO_FAULT;
}

static bool could_have(const struct side *recording, const char *event)
{
	return map_find(&recording->possible, "%s", event);
}

static void leave_out(const struct event *event)
{
	void **slot = map_slot(&other->left_out, "%s", event->type->name);

	if (!*slot)
		list_add(&other->lacked, intern(event->type->name));
	*slot = side;
}

static void on_event(struct host *host, const struct event *event)
{
	struct reading *reading;

	if (!could_have(other, event->type->name)) {
		if (event_matters(event))
			leave_out(event);
		return;
	}
	collect_event(host, event);
	if (readings.count == timeline.steps.count)
		return;
	reading = zalloc(sizeof(*reading));
	reading->step = timeline.steps.at[readings.count];
	list_add(&readings, reading);
	read_step(reading, event);
}

static void start(struct host *host)
{
	collect_start(host);
	collect_event = host->on_event;
	host->on_event = on_event;
}

static void keep_finding(const struct finding *finding)
{
	bool comparable = true;
	struct cause *cause;

	for (size_t i = 0; i < finding->nr_evidence; i++) {
		*map_slot(&side->evidence, "%" PRIu64, finding->evidence[i].time) = side;
		comparable &= could_have(other, finding->evidence[i].name);
	}
	if (!finding_is_fault(finding))
		return;
	cause = zalloc(sizeof(*cause));
	cause->subsystem = finding->subsystem;
	cause->name = finding->rule->cause;
	cause->peer = format("%s", finding->peer);
	cause->device = format("%s", finding->device);
	cause->summary = format("%s", finding->summary);
	cause->advice = format("%s", finding->advice);
	cause->count = finding->count;
	cause->side = side - diff.sides;
	cause->comparable = comparable;
	list_add(&side->causes, cause);
}

static enum status finish(struct host *host)
{
	const struct finding *finding;
	struct host unmarked = *host;

	/* Marks are of no use here, and each finding would search the steps for its own. */
	TAILQ_INIT(&unmarked.findings);
	collect_finish(&unmarked);

	side->recording = timeline.recordings.at[timeline.recordings.count - 1];
	side->end = host->now;
	side->nr_lost = host->nr_lost;
	TAILQ_FOREACH(finding, &host->findings, link)
		if (finding->count && !streq(finding->rule->cause, "connect-race"))
			keep_finding(finding);
	return STATUS_NO_FAULT;
}

static void read_both(const struct analysis *analysis)
{
	for (int i = 0; i < NR_SIDES; i++) {
		side = &diff.sides[i];
		other = &diff.sides[!i];
		side->path = intern(options.inputs[i]);
		analyse_file(analysis, options.inputs[i]);
	}
}

/* Filters wait until the pairs are known: one side may have another address. */
void diff_read(void)
{
	const struct analysis first = { .start = start_survey, .finish = finish_survey };
	const struct analysis second = { .start = start, .finish = finish };
	const struct options asked = options;

	tep_set_loglevel(TEP_LOG_NONE);
	options.nr_peers = 0;
	options.nr_devices = 0;
	read_both(&first);
	read_both(&second);
	options = asked;
}
