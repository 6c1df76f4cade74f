// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace status.
 */
#include "analysis/status/status.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "output/prometheus.h"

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

static enum status finish_metrics(struct host *host)
{
	struct health health = health_of(host);
	struct metrics metrics = metrics_of(&health);
	enum status status;

	output_prometheus(&metrics, options.textfile);
	metrics_free(&metrics);
	/* The verdict is in the file.  A timer would log its limits at every run. */
	if (options.textfile)
		list_free(&health.verdict.limits);
	status = conclude(health.verdict);
	health_free(&health);
	return options.textfile ? STATUS_NO_FAULT : status;
}

static void check_metrics_options(void)
{
	if (options.textfile && !*options.textfile)
		die("--textfile needs a file name");
	if (options.style.json)
		die("--json does not go with --prometheus or --textfile");
	if (options.nr_inputs > 1)
		die("metrics are those of one host, so give -i once");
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
	if (options.prometheus || options.textfile) {
		check_metrics_options();
		session.finish = finish_metrics;
	}
	return run(&session, options.filter);
}
