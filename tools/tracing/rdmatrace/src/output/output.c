// SPDX-License-Identifier: GPL-2.0
/*
 * What every command's output has in common: JSON lines and the verdict.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cmd/options.h"
#include "output/output.h"

void json_add_evidence(struct json_object *list, u64 time, const char *name, const char *text)
{
	struct json_object *item = json_append_object(list);

	json_put_seconds(item, "time", time);
	json_put_string(item, "event", name);
	json_put_string(item, "text", text);
}

void output_flush(void)
{
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
}

static void explain_blindness(const struct host *host)
{
	bool patched = false, stock = !host->needs_series &&
				      (host_follows(host, "rdma_cma", "cm_event_handler") ||
				       host_follows(host, "rpcrdma", "xprtrdma_op_connect"));

	for (int i = 0; subsystems[i]; i++)
		patched |= filter_subsystem(subsystems[i]) &&
			   !host_missing_event(host, subsystems[i]);

	if (!patched && !stock)
		note("%s: cannot tell: the trace lacks the events that are needed.  Record with 'rdmatrace record'%s.",
		     host->name, host->needs_series ?
		     ", on a kernel or modules that carry the rdmatrace series" : "");
	else if (!patched && !options.nr_peers && !options.nr_devices)
		note("%s: cannot tell: the trace lacks the events of the rdmatrace series%s, and the stock events show no connect or teardown.  Repeat what fails while the trace runs.  Older connections, RDS over TCP and IPoIB take the series.",
		     host->name, options.subsystems ? " for that subsystem" : "");
	else if (options.nr_peers || options.nr_devices || options.subsystems)
		note("%s: cannot tell: no connection in the trace matches the filters.",
		     host->name);
	else
		note("%s: cannot tell: no RDMA connection was recorded.  Repeat what fails while the trace runs: rdmatrace explain -- mount ...",
		     host->name);
}

/* The subsystems whose connections were judged from stock events. */
static unsigned int seen_as_stock(const struct host *host)
{
	return host->stock ? host->seen & host->stock_bits : 0;
}

static bool state_stock_limits(const struct host *host)
{
	const struct finding *finding;
	bool complete = !host->nr_ownerless;

	if (seen_as_stock(host) & ~subsystem_bit(&rds_subsystem))
		note("%s: NFS/RDMA was judged from stock events.  The rdmatrace series would add the step of each failure, the reason for each teardown, QP events, each side's inline limit, and stalls.",
		     host->name);
	if (seen_as_stock(host) & subsystem_bit(&rds_subsystem))
		note("%s: RDS was judged from the connection manager's events alone.  The rdmatrace series would add the reason for each drop, completion errors, congestion, stalls, and RDS over TCP.",
		     host->name);
	if (host->nr_ownerless)
		note("%s: %" PRIu64 " RDMA connect%s failed, and the trace does not show whose.  Record the rpcrdma events too; 'rdmatrace timeline' shows the connects.",
		     host->name, host->nr_ownerless, plural(host->nr_ownerless));
	TAILQ_FOREACH(finding, &host->findings, link)
		complete &= !finding->count || !finding->rule->thin;
	return complete;
}

/* Say what the trace cannot show.  Returns whether its silence can be trusted. */
bool state_limits(const struct host *host)
{
	bool complete = host->nr_conns && !host->nr_lost && !host->nr_undecided;

	if (!host->nr_conns)
		explain_blindness(host);
	complete &= state_stock_limits(host);
	if (host->nr_lost)
		note("%s: at least %" PRIu64 " event%s lost.  Faults may be missing and counts too low, and nothing is concluded from a silence that spans the loss.",
		     host->name, host->nr_lost, host->nr_lost == 1 ? " was" : "s were");
	if (host->offloaded) {
		note("%s: the datagram path of %s is in the adapter's driver, and is not visible: its sends, completions and errors are not in the trace.",
		     host->name, host->offloaded);
		/* That is no reason to doubt what is known of other subsystems. */
		complete &= host->seen != subsystem_bit(&ipoib_subsystem);
	}
	if (host->nr_undecided)
		note("%s: the trace ends during %" PRIu64 " connect%s, too early to tell the outcome.  Trace for longer.",
		     host->name, host->nr_undecided, plural(host->nr_undecided));

	for (int i = 0; subsystems[i]; i++) {
		const char *missing = host_missing_evidence(host, subsystems[i]);

		if (missing && host->seen & (1 << i)) {
			note("%s: %s was not recorded, so %s of %s may be missing.%s",
			     host->name, missing, host->needs_data ? "stalls" : "faults",
			     subsystems[i]->name,
			     host->needs_data ? "  Record with 'rdmatrace record --data'." : "");
			complete = false;
		}
	}
	return complete;
}

enum status output_verdict(const struct host *host, u64 nr_faults, const char *noun)
{
	bool complete;

	output_flush();
	complete = state_limits(host);
	if (!options.json && (nr_faults || complete)) {
		if (options.nr_inputs > 1)
			printf("%s: ", host->name);
		if (nr_faults)
			printf("%" PRIu64 " %s%s", nr_faults, noun, plural(nr_faults));
		else
			printf("No %s", noun);
		printf(" in %" PRIu64 " connection%s%s.\n", host->nr_conns, plural(host->nr_conns),
		       seen_as_stock(host) ? ", as far as stock events show" : "");
		output_flush();
	}
	if (nr_faults)
		return STATUS_FAULT;
	return complete ? STATUS_NO_FAULT : STATUS_CANNOT_TELL;
}
