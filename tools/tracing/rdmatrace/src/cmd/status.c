// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace status.
 */
#include "analysis/status/status.h"
#include "cmd/commands.h"
#include "cmd/options.h"

static void print_findings(struct host *host, bool over)
{
	struct finding *finding;

	TAILQ_FOREACH(finding, &host->findings, link) {
		if (finding->parent || !finding_is_shown(finding) || finding->is_over != over)
			continue;
		finding->names_host = options.style.several;
		output_finding(&options.style, finding);
	}
}

static void start(struct host *host)
{
	host->wants_past = true;
}

static enum status finish(struct host *host)
{
	struct health health = health_of(host);
	enum status status;

	output_status(&options.style, &health);
	print_findings(host, false);
	print_findings(host, true);
	output_flush();
	status = conclude(health.verdict);
	output_summary(&options.style, host, &health.verdict, "fault", health.nr_conns);
	health_free(&health);
	return status;
}

int status_main(int argc, char **argv)
{
	struct session session = {
		.at_once = true, .any_clock = true, .start = start, .finish = finish,
	};

	options_parse(argc, argv, TAKES_ANALYSIS | TAKES_MOMENT,
		      "Say what is wrong now, without tracing: the RDMA ports, the connections with the sick\n"
		      "ones first, and the findings.  With -i, say that of the end of a recording, or of a copy\n"
		      "of /sys and /proc.  The status is 0 for no fault, 1 for a fault that lasts, and 2 if that\n"
		      "cannot be told.");
	return run(&session, options.filter);
}
