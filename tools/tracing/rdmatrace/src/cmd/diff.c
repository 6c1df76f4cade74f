// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace diff, and what it says of the limits of a comparison.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/diff/diff.h"
#include "cmd/commands.h"
#include "cmd/options.h"

#define MAX_NAMED	3

static void note_lacked(const struct side *side)
{
	size_t count = side->lacked.count, len;
	char *names;
	FILE *out;

	if (!count)
		return;
	out = must(open_memstream(&names, &len));
	for (size_t i = 0; i < count && i < MAX_NAMED; i++)
		fprintf(out, "%s%s", i ? ", " : "", side->lacked.at[i]);
	if (count > MAX_NAMED)
		fprintf(out, " and %zu more", count - MAX_NAMED);
	fclose(out);
	note("%s was recorded without %s.  Only the events that both could have are compared.",
	     side->path, (char *)must(names));
	free(names);
}

static void note_nothing(void)
{
	if (diff.pairs.count && (options.nr_peers || options.nr_devices || options.subsystems))
		note("cannot tell: no connection that both recordings have matches the filters.");
	else
		note("cannot tell: the recordings have no connection in common.  Repeat the same work under each: rdmatrace record -o FILE -- mount ...");
}

static void state_limits_of_both(enum status status)
{
	for (int i = 0; i < NR_SIDES; i++) {
		const struct side *side = &diff.sides[i];

		note_lacked(side);
		if (side->nr_lost)
			note("%s: at least %" PRIu64 " event%s lost, which can hide a difference or fake one.",
			     side->path, side->nr_lost, side->nr_lost == 1 ? " was" : "s were");
	}
	if (diff.shared.count)
		note("both recordings have the fault %s%s; see 'rdmatrace explain'",
		     diff.shared.at[0]->name, diff.shared.count > 1 ? ", among others" : "");
	if (status != STATUS_CANNOT_TELL)
		return;
	if (!diff.nr_compared && !diff.shared.count)
		note_nothing();
	else if (diff.nr_unfinished)
		note("cannot tell: a trace ends during a connect.  Trace for longer.");
	else
		note("cannot tell: %s.", doubt_of_loss() ?: "no difference is certain");
}

static enum status verdict(void)
{
	if (diff.nr_certain)
		return STATUS_FAULT;
	if ((!diff.nr_compared && !diff.shared.count) || diff.nr_doubtful || diff.nr_unfinished ||
	    doubt_of_loss())
		return STATUS_CANNOT_TELL;
	return STATUS_NO_FAULT;
}

int diff_main(int argc, char **argv)
{
	enum status status;

	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_PAIR,
		      "Line up the connections of two recordings, and show the first step at which they\n"
		      "part, the negotiated values that changed, and the faults that only one has.  The\n"
		      "status is 0 for no difference, 1 for a difference, and 2 if that cannot be told.");
	diff_read();
	build_tracks(&diff.sides[GOOD]);
	build_tracks(&diff.sides[BAD]);
	match_tracks();
	compare_pairs();
	compare_causes();
	status = verdict();
	output_diff(status);
	state_limits_of_both(status);
	return status;
}
