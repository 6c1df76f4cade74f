// SPDX-License-Identifier: GPL-2.0
/*
 * What every command does: read its inputs, and end with a verdict.
 */
#include "cmd/commands.h"
#include "cmd/options.h"

/* A fault on any host is the answer, even if another's recording shows nothing. */
enum status run(struct session *session, struct filter filter)
{
	struct verdict all = {};

	session->filter = filter;
	session->duration = options.duration;
	session->command = options.command;
	session->owns_stdout = options.style.json;
	if (!options.nr_inputs)
		return read_live(session);

	for (size_t i = 0; i < options.nr_inputs; i++) {
		enum status one = read_file(session, options.inputs[i]);

		all.nr_faults += one == STATUS_FAULT;
		all.doubtful |= one == STATUS_CANNOT_TELL;
	}
	return verdict_status(&all);
}

/* Tell the user the verdict's limits, and free them. */
enum status conclude(struct verdict verdict)
{
	list_for_each(limit, &verdict.limits)
		note("%s", limit);
	list_free(&verdict.limits);
	return verdict_status(&verdict);
}

enum status conclude_host(const struct host *host, u64 nr_faults, const char *noun)
{
	struct verdict verdict = host_verdict(host, nr_faults);
	enum status status;

	output_flush();
	status = conclude(verdict);
	output_summary(&options.style, host, &verdict, noun);
	return status;
}
