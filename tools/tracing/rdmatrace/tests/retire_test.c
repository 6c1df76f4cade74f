// SPDX-License-Identifier: GPL-2.0
/*
 * Replay each recording over and over, each time as new connections and
 * transports, and count what the model holds.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "diagnosis/judge.h"
#include "diagnosis/retire.h"
#include "model/state.h"
#include "property.h"
#include "recorder_test.h"

#define LIMIT		8
/* A recording with one connection overflows the limit three times. */
#define LAPS		(2 * LIMIT)

struct census {
	size_t	conns, incidents, findings;
	u64	faults, occurrences;
};

static struct census retired;

/* Which incident a fault is in depends on which others are still held. */
static void tally(struct census *census, const struct incident *incident)
{
	list_for_each(finding, &incident->findings) {
		census->faults += finding_is_fault(finding);
		census->occurrences += finding->kind == CONNECT_PENDING ? 0 : finding->count;
	}
}

static void last_word(struct incident *incident)
{
	tally(&retired, incident);
}

/* An incident that a connection still waits on is not retired. */
static struct census take_census(const struct host *host)
{
	struct census census = { .conns = host->conn_keys.count };

	for_each_incident(incident, host) {
		tally(&census, incident);
		if (incident_is_pending(incident))
			continue;
		census.incidents++;
		census.findings += incident->findings.count;
	}
	return census;
}

static void renumber(struct event *event, const char *name, unsigned int lap)
{
	const struct tep_format_field *field = tep_find_field(event->type->format, name);
	u64 number = event_number(event, name);

	/* The recordings are little-endian. */
	for (int i = 0; number && i < field->size; i++)
		((char *)event->data)[field->offset + i] = (number + lap * 100000) >> 8 * i;
}

static void play_lap(struct host *host, const struct recording *recording, unsigned int lap)
{
	u64 delay = lap * 3600 * SEC;

	for (size_t i = 0; i < recording->nr_records; i++) {
		struct tep_record record = recording->records[i];
		struct tep_event *format = tep_find_event_by_record(recording->tep, &record);
		struct event_type type = record_type(format);
		struct event event = {
			&type, .size = record.size,
			.data = memcpy(zalloc(record.size), record.data, record.size),
		};

		renumber(&event, "conn", lap);
		renumber(&event, "xprt", lap);
		record.data = event.data;
		record.ts += delay;
		record_deliver(host, &record, 0);
		free(event.data);
	}
	host_tick(host, host->now, false);
}

void storms_stay_bounded(void)
{
	struct census unbounded = {}, bounded = {};

	for (const struct recording *recording = recordings; recording->path; recording++) {
		struct host *all = host_for(recording, "all");
		struct host *few = host_for(recording, "few");
		struct census a, b;

		retired = (struct census) {};
		for (unsigned int lap = 0; recording->nr_records < 500 && lap < LAPS; lap++) {
			play_lap(all, recording, lap);
			play_lap(few, recording, lap);
			unbounded.conns += retire_conns(all, LIMIT);
			retire_conns(few, LIMIT);
			host_tick(few, few->now, false);
			retire_incidents(few, LIMIT, last_word);
			host_tick(all, all->now, false);
			b = take_census(few);
			expect(b.conns <= LIMIT && b.incidents <= LIMIT,
			       "%s: %zu connections and %zu incidents are held", recording->path,
			       b.conns, b.incidents);
		}
		a = take_census(all);
		b = take_census(few);
		/* A finding that recurs after it was retired is counted again. */
		expect(b.faults + retired.faults >= a.faults &&
		       b.occurrences + retired.occurrences == a.occurrences,
		       "%s: %ju of %ju faults and %ju of %ju failures are counted",
		       recording->path, b.faults + retired.faults, a.faults,
		       b.occurrences + retired.occurrences, a.occurrences);
		unbounded.conns += a.conns;
		unbounded.findings += a.findings;
		bounded.conns += b.conns;
		bounded.findings += b.findings;
		host_free(all);
		host_free(few);
	}
	printf("# held: %zu of %zu connections, and %zu of %zu findings\n", bounded.conns,
	       unbounded.conns, bounded.findings, unbounded.findings);
	expect(bounded.conns < unbounded.conns && bounded.findings < unbounded.findings,
	       "the storm was too weak to retire anything");
}
