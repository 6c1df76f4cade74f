// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace diff, which reads each recording twice.
 */
#include "analysis/diff/diff.h"
#include "cmd/commands.h"
#include "cmd/options.h"

enum { SURVEY, READING, NR_PASSES };

static struct side *side;
static int pass;

static void start(struct host *host)
{
	side->path = intern(options.inputs[side - diff.sides]);
	(pass == SURVEY ? survey_start : reading_start)(host, side);
}

static enum status finish(struct host *host)
{
	if (pass == SURVEY)
		survey_finish(host, side++);
	else
		reading_finish(host, side++);
	return STATUS_NO_FAULT;
}

/* Names wait until the pairs are known: one side may have another address. */
static void read_both(void)
{
	struct session session = { .needs_all = true, .start = start, .finish = finish };

	diff.filter = &options.filter;
	for (pass = 0; pass < NR_PASSES; pass++) {
		side = diff.sides;
		session.quiet = pass == SURVEY;
		run(&session, (struct filter) { .subsystems = options.filter.subsystems });
	}
}

int diff_main(int argc, char **argv)
{
	struct verdict verdict;

	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_PAIR,
		      "Line up the connections of two recordings, and show the first step at which they\n"
		      "part, the negotiated values that changed, and the faults that only one has.  The\n"
		      "status is 0 for no difference, 1 for a difference, and 2 if that cannot be told.");
	read_both();
	build_tracks(&diff.sides[GOOD]);
	build_tracks(&diff.sides[BAD]);
	match_tracks();
	compare_pairs();
	compare_causes();
	verdict = diff_verdict();
	output_diff(&options.style, verdict_status(&verdict));
	return conclude(verdict);
}
