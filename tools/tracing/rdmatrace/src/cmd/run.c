// SPDX-License-Identifier: GPL-2.0
/*
 * What every command does: read its inputs, and end with a verdict.
 */
#include <sys/stat.h>

#include "cmd/commands.h"
#include "cmd/options.h"

static enum status read_input(const struct session *session, const char *path)
{
	struct stat st;

	if (session->at_once && !stat(path, &st) && S_ISDIR(st.st_mode))
		return read_state(session, path);
	return read_file(session, path);
}

/* A fault on any host is the answer, even if another's recording shows nothing. */
enum status run(struct session *session, struct filter filter)
{
	struct verdict all = {};

	session->filter = filter;
	session->duration = options.duration;
	session->command = options.command;
	session->owns_stdout = options.style.json;
	if (!options.nr_inputs)
		return session->at_once ? read_state(session, NULL) : read_live(session);

	for (size_t i = 0; i < options.nr_inputs; i++) {
		enum status one = read_input(session, options.inputs[i]);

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
	output_summary(&options.style, host, &verdict, noun, host->nr_conns);
	return status;
}
