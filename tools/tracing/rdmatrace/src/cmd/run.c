// SPDX-License-Identifier: GPL-2.0
#include "cmd/options.h"
#include "source/source.h"

/* Stock events tell of connects and teardowns, and nothing of what is between. */
bool analysis_needs_series(const struct analysis *analysis)
{
	return (analysis->data || analysis->lean) && !analysis->context;
}

struct host *analysis_host(const struct analysis *analysis, const char *name,
			   struct tep_handle *tep)
{
	struct host *host = host_new(name, tep);

	host->needs_data = analysis->data;
	host->needs_series = analysis_needs_series(analysis);
	if (analysis->start)
		analysis->start(host);
	return host;
}

/* A fault on any host is the answer, even if another's recording shows nothing. */
enum status analyse(const struct analysis *analysis)
{
	enum status status = STATUS_NO_FAULT;

	tep_set_loglevel(TEP_LOG_NONE);
	if (!options.nr_inputs)
		return analyse_live(analysis);

	for (size_t i = 0; i < options.nr_inputs; i++) {
		enum status one = analyse_file(analysis, options.inputs[i]);

		if (status != STATUS_FAULT && one != STATUS_NO_FAULT)
			status = one;
	}
	return status;
}
