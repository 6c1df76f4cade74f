// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace explain, and when it prints a finding.
 *
 * A run that has an end prints each finding there, once and complete.  One
 * that has none prints it when it has settled, and again if it goes on.  What
 * is still pending is printed at once by both, since the user is waiting too.
 */
#include "commands.h"
#include "options.h"
#include "output.h"
#include "source.h"

#define SETTLE_TIME	(2 * SEC)
#define UPDATE_INTERVAL	(60 * SEC)

static bool is_news(const struct finding *finding)
{
	return finding->changed && !finding->parent && (finding->count || finding->printed);
}

static void print(struct finding *finding)
{
	output_finding(finding);
	finding->printed = finding->host->now;
	finding->changed = 0;
}

static bool is_due(const struct finding *finding)
{
	bool bounded = options.command || options.duration;
	u64 now = finding->host->now;

	if (finding->printed)
		return !bounded && (!finding->count ||
				    elapsed(finding->printed, now) > UPDATE_INTERVAL);
	if (finding->nr_pending || (finding->fallout && finding->fallout->nr_pending))
		return true;
	return !bounded && elapsed(finding->changed, now) > SETTLE_TIME;
}

static void progress(struct host *host)
{
	struct finding *finding;

	TAILQ_FOREACH(finding, &host->findings, link) {
		if (!is_news(finding))
			continue;
		if (is_due(finding)) {
			print(finding);
		} else if (finding_is_fault(finding) && !finding->printed && !finding->announced &&
			   elapsed(finding->changed, host->now) > SETTLE_TIME) {
			note("%s, peer %s; the details follow when the trace ends",
			     finding->rule->cause, finding->peer);
			finding->announced = true;
		}
	}
}

static enum status finish(struct host *host)
{
	struct finding *finding;
	u64 nr_faults = 0;

	TAILQ_FOREACH(finding, &host->findings, link) {
		if (is_news(finding))
			print(finding);
		nr_faults += !finding->parent && finding_is_fault(finding);
	}
	return output_verdict(host, nr_faults, "fault");
}

int explain_main(int argc, char **argv)
{
	const struct analysis analysis = { .progress = progress, .finish = finish };

	options_parse(argc, argv, TAKES_ANALYSIS,
		      "Say why RDMA connections failed, dropped or stalled: in a recording, or live until\n"
		      "Ctrl-C, --duration or the end of COMMAND.  The status is 0 for no fault, 1 for a\n"
		      "fault, and 2 if that cannot be told.");
	return analyse(&analysis);
}
