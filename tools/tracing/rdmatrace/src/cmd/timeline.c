// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace timeline.  Nothing is printed until the last host has been read:
 * an event may be what tells whose the earlier ones were.
 */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/timeline/timeline.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "output/output.h"
#include "source/source.h"

static void start(struct host *host)
{
	/* A recording without the data path still shows every fault that "explain" would. */
	host->needs_data = false;
	collect_start(host);
}

static enum status finish(struct host *host)
{
	collect_finish(host);
	return state_limits(host) ? STATUS_NO_FAULT : STATUS_CANNOT_TELL;
}

/* Better to learn this before a live trace than after it. */
static void check_svg(const char *path)
{
	char *copy = format("%s", path);
	int error = access(dirname(copy), W_OK | X_OK) ? errno : 0;
	struct stat st;

	free(copy);
	if (!lstat(path, &st))
		die("%s exists.  Remove it, or give --svg another name.", path);
	if (error || !*path)
		die("cannot create %s: %s", path, strerror(error ?: ENOENT));
}

/* The model sees all connections, since an end that fails a filter may yet be shown. */
static enum status collect(void)
{
	const struct analysis analysis = {
		.data = options.data, .context = true, .start = start, .finish = finish,
	};
	const struct options asked = options;
	enum status status;

	options.nr_peers = 0;
	options.nr_devices = 0;
	status = analyse(&analysis);
	options = asked;
	return status;
}

static enum status verdict(enum status status)
{
	bool filtered = options.nr_conns || options.nr_peers || options.nr_devices;
	u64 nr_faults = 0, nr_fallouts = 0;

	for (size_t i = 0; i < timeline.marks.count; i++) {
		const struct mark *mark = timeline.marks.at[i];

		if (!mark->fault)
			continue;
		if (mark->first_shown || !filtered) {
			nr_faults += !mark->fallout;
			nr_fallouts += mark->fallout;
		}
		if (!mark->first_shown && (!filtered || view_may_hide(mark))) {
			note("%s: %s, peer %s, could not be put on a step; see 'rdmatrace explain'",
			     mark->recording->name, mark->cause, mark->peer);
			status = STATUS_CANNOT_TELL;
		}
	}
	nr_faults = nr_faults ?: nr_fallouts;
	if (options.json)
		return nr_faults ? STATUS_FAULT : status;

	if (nr_faults)
		printf("%" PRIu64 " fault%s.  ", nr_faults, plural(nr_faults));
	else if (status == STATUS_NO_FAULT)
		printf("No fault.  ");
	printf("%zu event%s", timeline.shown.count, plural(timeline.shown.count));
	if (timeline.nr_routine)
		printf("; --all shows %" PRIu64 " more", timeline.nr_routine);
	if (timeline.nr_data)
		printf("; --data shows the data path");
	puts(".");
	return nr_faults ? STATUS_FAULT : status;
}

int timeline_main(int argc, char **argv)
{
	enum status status;

	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_TIMELINE,
		      "Show each connection's events in order: from a recording, from those of both hosts,\n"
		      "or live until Ctrl-C, --duration or the end of COMMAND.  The status is 0 for no\n"
		      "fault, 1 for a fault, and 2 if that cannot be told.");
	if (options.svg)
		check_svg(options.svg);
	status = collect();
	pair_ends();
	view_build();
	if (!timeline.shown.count) {
		if (status == STATUS_NO_FAULT || timeline.steps.count)
			note("cannot tell: no event in the trace matches the filters%s.",
			     timeline.nr_routine || timeline.nr_data ?
			     ", short of --all or --data" : "");
		return STATUS_CANNOT_TELL;
	}

	if (options.svg && timeline.shown.count > MAX_DRAWN)
		die("a diagram holds at most %d events, and there are %zu.  Choose with --conn or --peer.",
		    MAX_DRAWN, timeline.shown.count);
	output_timeline();
	status = verdict(status);
	output_flush();
	if (options.svg)
		output_ladder(options.svg);
	return status;
}
