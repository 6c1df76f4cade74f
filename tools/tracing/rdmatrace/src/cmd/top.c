// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace top: cut the trace into intervals, and say what it cannot show.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/top/top.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "source/instance.h"

#define DEFAULT_INTERVAL	SEC
/* More intervals than this without an event are one: a damaged time can be years away. */
#define MAX_SILENT		100

static const struct probe *const probes[] = { &xprtrdma_probe, &rds_probe, &ipoib_probe };

#define for_each_tap(tap, probe) \
	for (const struct tap *tap = (probe)->taps; tap->name; tap++)

static struct top top;
static const struct tap *taps_by_id[UINT16_MAX + 1];

static struct {
	bool	running;
	u64	first, start;
	u64	nr_lost;
	bool	lossy;		/* the current interval */
} timer;

/* Not analysis::data, which would enable what "stalls" needs too. */
static void enable(struct instance *instance)
{
	static bool sized;

	if (!sized && tracefs_instance_set_buffer_size(instance->tracefs, DATA_BUFFER_KB, -1))
		die("cannot allocate %d KiB of trace buffer for each CPU", DATA_BUFFER_KB);
	sized = true;
	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		for_each_tap(tap, probes[i])
			if (filter_subsystem(probes[i]->subsystem) &&
			    !tep_find_event_by_name(instance->tep, tap->system, tap->name))
				instance_enable(instance, tap->system, tap->name);
}

static bool is_counted(const struct probe *probe, int direction)
{
	return host_follows(top.host, probe->taps->system, probe->counted_by[direction]);
}

static bool is_measured(const struct probe *probe)
{
	return filter_subsystem(probe->subsystem) &&
	       (is_counted(probe, SENT) || is_counted(probe, RECEIVED));
}

static bool is_listed(const struct meter *meter)
{
	return meter_wanted(meter) && (!meter->dormant || !counts_are_empty(&meter->total) ||
				       !counts_are_empty(&meter->interval));
}

/* A screen has room for the idle, and a log has not.  What is not visible may be busy. */
static bool is_in_interval(const struct meter *meter)
{
	return !counts_are_empty(&meter->interval) ||
	       (!meter->closed && (meter->offloaded || output_top_refreshes()));
}

static struct flow load_of(const struct row *row)
{
	struct flow sent = counts_flow(row->counts, SENT);
	struct flow received = counts_flow(row->counts, RECEIVED);

	return (struct flow) { sent.messages + received.messages, sent.bytes + received.bytes };
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;
	struct flow load_a = load_of(a), load_b = load_of(b);

	if (load_a.bytes != load_b.bytes)
		return load_a.bytes > load_b.bytes ? -1 : 1;
	if (load_a.messages != load_b.messages)
		return load_a.messages > load_b.messages ? -1 : 1;
	if (counts_are_empty(a->counts) != counts_are_empty(b->counts))
		return counts_are_empty(a->counts) ? 1 : -1;
	return a->meter->serial < b->meter->serial ? -1 : 1;
}

static void add_rows(struct report *report, const struct probe *probe)
{
	bool sent = is_counted(probe, SENT), received = is_counted(probe, RECEIVED);
	const struct meter *meter;

	TAILQ_FOREACH(meter, &top.meters, link) {
		if (meter->probe != probe || !is_listed(meter) ||
		    (!report->total && !is_in_interval(meter)))
			continue;
		report->rows = must(reallocarray(report->rows, report->nr_rows + 1,
						 sizeof(*report->rows)));
		report->rows[report->nr_rows++] = (struct row) {
			.meter = meter,
			.counts = report->total ? &meter->total : &meter->interval,
			.visible = { sent && !meter->offloaded, received && !meter->offloaded },
		};
	}
}

static void publish(struct report report)
{
	report.host = top.host;
	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		if (is_measured(probes[i]))
			add_rows(&report, probes[i]);

	/* Live, an empty interval shows that the tool is alive. */
	if (report.nr_rows)
		qsort(report.rows, report.nr_rows, sizeof(*report.rows), compare_rows);
	if (report.nr_rows || (!report.total && !options.nr_inputs))
		(options.json ? output_top_json : output_top)(&report);
	free(report.rows);
}

static void end_interval(u64 end)
{
	publish((struct report) { .start = timer.start, .end = end, .lossy = timer.lossy });
	meters_roll(&top);
	timer.start = end;
	timer.lossy = top.host->blind_until > end;
}

/* The source tells of a loss as it begins, so it belongs to the interval that is open. */
static void catch_up(struct host *host)
{
	u64 due;

	if (!timer.running) {
		timer.running = true;
		timer.first = host->now;
		timer.start = host->now;
	}
	if (timer.nr_lost != host->nr_lost) {
		timer.nr_lost = host->nr_lost;
		timer.lossy = true;
		meters_blind(&top);
	}
	if (host->now - timer.start < options.interval)
		return;
	end_interval(timer.start + options.interval);

	due = (host->now - timer.start) / options.interval;
	if (due > MAX_SILENT)
		end_interval(timer.start + due * options.interval);
	else
		while (due--)
			end_interval(timer.start + options.interval);
}

static const struct tap *find_tap(const struct tep_event *type)
{
	static const struct tap none;

	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		for_each_tap(tap, probes[i])
			if (filter_subsystem(probes[i]->subsystem) &&
			    streq(tap->name, type->name) && streq(tap->system, type->system))
				return tap;
	return &none;
}

static void on_event(struct host *host, const struct event *event)
{
	const struct tap **tap = &taps_by_id[(uint16_t)event->type->id];

	catch_up(host);
	if (!*tap)
		*tap = find_tap(event->type);
	if ((*tap)->read)
		(*tap)->read(&top, event);
}

static void start(struct host *host)
{
	top = (struct top) { .host = host };
	TAILQ_INIT(&top.meters);
	memset(&timer, 0, sizeof(timer));
	memset(taps_by_id, 0, sizeof(taps_by_id));
	host->stall_limit = UINT64_MAX;
	host->on_event = on_event;
}

static void explain_emptiness(const struct host *host)
{
	bool patched = false;

	for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
		patched |= filter_subsystem(probes[i]->subsystem) &&
			   !host_missing_event(host, probes[i]->subsystem);
	if (!patched)
		note("%s: cannot tell: the trace lacks the events that are needed.  Record with 'rdmatrace record --data', on a kernel or modules that carry the rdmatrace series.",
		     host->name);
	else if (options.nr_peers || options.nr_devices || options.subsystems)
		note("%s: cannot tell: no connection in the trace matches the filters.",
		     host->name);
	else
		note("%s: cannot tell: the trace has no connection of RDS, IPoIB or the NFS/RDMA client.",
		     host->name);
}

/* Returns whether the figures are whole. */
static bool state_limits(const struct host *host)
{
	bool listed = false, visible = false, whole = !host->nr_lost;
	const struct meter *meter;

	for (size_t i = 0; i < ARRAY_SIZE(probes); i++) {
		bool measured = is_measured(probes[i]), used = false;

		TAILQ_FOREACH(meter, &top.meters, link) {
			if (meter->probe != probes[i] || !is_listed(meter))
				continue;
			used = true;
			visible |= !meter->offloaded;
			if (meter->offloaded && measured)
				note("%s: the datagram path of %s is in the adapter's driver, and is not visible.  Try 'ethtool -S'.",
				     host->name, meter->netdev ?: "an interface");
		}
		listed |= used;
		if (used && !measured) {
			note("%s: cannot tell: the data path of %s was not recorded.  Record with 'rdmatrace record --data'.",
			     host->name, probes[i]->subsystem->name);
			whole = false;
		}
	}
	if (!listed)
		explain_emptiness(host);
	if (host->nr_lost)
		note("%s: at least %" PRIu64 " event%s lost.  Counts are too low, and work that spans a loss has no latency.",
		     host->name, host->nr_lost, host->nr_lost == 1 ? " was" : "s were");
	return visible && whole;
}

static enum status finish(struct host *host)
{
	bool whole;

	catch_up(host);
	end_interval(host->now);
	publish((struct report) {
		.total = true, .start = timer.first, .end = host->now, .lossy = host->nr_lost,
	});
	whole = state_limits(host);
	meters_free(&top);
	return whole ? STATUS_NO_FAULT : STATUS_CANNOT_TELL;
}

int top_main(int argc, char **argv)
{
	const struct analysis analysis = {
		.lean = true, .enable = enable,
		.start = start, .progress = catch_up, .finish = finish,
	};

	options.interval = DEFAULT_INTERVAL;
	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_INTERVALS,
		      "Show each connection's rates, latency, drops and reconnects, and then its totals: in a\n"
		      "recording made with --data, or live until Ctrl-C, --duration or the end of COMMAND.\n"
		      "The status is 0 if the figures are whole, and 2 if there are none or some are missing.");
	if (options.subsystems == subsystem_bit(&svcrdma_subsystem))
		die("top cannot measure the NFS server: choose from xprtrdma, rds, ipoib");
	return analyse(&analysis);
}
