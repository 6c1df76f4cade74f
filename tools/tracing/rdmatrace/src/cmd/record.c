// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "analysis/irqs/irqs.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "source/source.h"
#include "source/spool.h"

static struct analysis analysis;

static enum status finish(struct host *host)
{
	spool_save(analysis.spool);
	if (host->nr_lost)
		note("at least %" PRIu64 " events were lost", host->nr_lost);
	note("wrote %s, with %" PRIu64 " connection%s", options.output, host->nr_conns,
	     plural(host->nr_conns));
	return STATUS_NO_FAULT;
}

int record_main(int argc, char **argv)
{
	options.output = "trace.dat";
	options_parse(argc, argv, TAKES_RECORDING,
		      "Record RDMA connection events into a trace.dat, until Ctrl-C, --duration or the\n"
		      "end of COMMAND.");
	analysis.data = options.data;
	analysis.context = true;
	analysis.spool = spool_open(options.output);
	analysis.enable = options.data ? irqs_enable : NULL;
	analysis.conclude = options.data ? irqs_survey : NULL;
	analysis.finish = finish;
	return analyse(&analysis);
}
