// SPDX-License-Identifier: GPL-2.0
#include "analysis/status/status.h"
#include "lib/map.h"
#include "trace/line.h"

/* An incident with more findings is one of a whole device, and says little of one row. */
#define MAX_SEARCHED	100
/* A device with more ports has one for each virtual function. */
#define MAX_REAL_PORTS	2

/* The key that matches a finding with its row.  The caller frees the result. */
static char *subject_of(const struct subsystem *subsystem, const char *peer, const char *netdev)
{
	if (has_trait(subsystem, TRAIT_INTERFACES))
		return service_key(subsystem, "", netdev);
	/* Each of a server's clients has a row for each of its ports. */
	if (has_trait(subsystem, TRAIT_SERVER))
		return format("%s %s", subsystem->name, peer);
	return service_key(subsystem, peer, "");
}

static void note_trouble(void **troubles, char *subject, const struct finding *finding)
{
	const struct finding **first = map_enter(troubles, subject, sizeof(*first));

	*first = *first ?: finding;
}

/* The findings that make a connection sick, by their subject or their device.  For map_free(). */
static void *troubles_of(const struct host *host)
{
	void *troubles = NULL;

	for_each_finding(finding, host) {
		if (!finding->count || finding->incident->is_over ||
		    finding->severity == SEVERITY_INFO)
			continue;
		note_trouble(&troubles, subject_of(finding->subsystem, finding->peer,
						   finding->netdev),
			     finding);
		if ((finding->reach == REACH_DEVICE || cause_is(finding->cause, CAUSE_INFERRED)) &&
		    is_known(finding->device))
			note_trouble(&troubles, format("device %s", finding->device), finding);
	}
	return troubles;
}

static const struct finding *fault_of(void *const *troubles, const struct conn_row *row)
{
	const struct event *line = row->line;
	const struct finding *const *found;
	const struct event *port;

	if (!*troubles || event_is(line, "state", "listening"))
		return NULL;
	found = map_look_up(troubles, subject_of(row->subsystem, event_string(line, "peer"),
						 event_string(line, "netdev")));
	if (found)
		return *found;
	found = map_find(troubles, "device %s", event_string(line, "device"));
	port = found ? port_of((*found)->host, "port", line, event_string(line, "device")) : NULL;
	/* The port that is down may be the device's other one. */
	if (port && port_is_active(port) && streq((*found)->cause->name, "port-down") &&
	    state_find((*found)->host, "port", "%s/2", event_string(line, "device")))
		return NULL;
	return found ? *found : NULL;
}

/* An interface is no one peer's, and a closed connection no one device's. */
static bool is_wanted(const struct host *host, const struct conn_row *row)
{
	const struct event *line = row->line;
	const char *device = event_string(line, "device");

	if (row->fault && !row->fault->hidden)
		return true;
	for_each_item(link, host, "link")
		if (event_is(link->line, "device", device) && !event_has(line, "netdev") &&
		    filter_passes(&host->filter, row->subsystem, event_string(line, "peer"), device,
				  event_string(link->line, "netdev")))
			return true;
	return filter_passes(&host->filter, row->subsystem, event_string(line, "peer"), device,
			     event_string(line, "netdev"));
}

static int compare_conns(const void *left, const void *right)
{
	const struct conn_row *a = *(struct conn_row *const *)left;
	const struct conn_row *b = *(struct conn_row *const *)right;

	return ORDER(!a->fault, !b->fault) ?: ORDER(b->waited, a->waited) ?:
	       ORDER(!event_number(a->line, "work"), !event_number(b->line, "work")) ?:
	       ORDER(a->serial, b->serial);
}

/* The row's work is older than this run.  A stall of @incident may know how much older. */
static u64 waited_in(const struct incident *incident, u64 since, u64 now)
{
	list_for_each(finding, &incident->findings)
		if (finding->first < since && finding_lasts(finding) &&
		    (is_stall(finding->kind) || finding_is_remembered(finding)))
			since = finding->first;
	return elapsed(since, now);
}

static void add_conns(struct health *health, const struct subsystem *subsystem,
		      void *const *troubles)
{
	const struct host *host = health->host;

	for_each_item(item, host, subsystem->row) {
		struct conn_row row = { subsystem, item->line, .serial = health->conns.count };
		u64 since = line_time(row.line, "since_ms");

		row.fault = fault_of(troubles, &row);
		row.waited = since ? elapsed(since, host->state->latest) : 0;
		if (row.waited && row.fault && row.fault->reach > REACH_ITSELF &&
		    event_number(row.line, "older") &&
		    row.fault->incident->findings.count < MAX_SEARCHED)
			row.waited = waited_in(row.fault->incident, since, host->state->latest);
		if (!is_wanted(host, &row))
			continue;
		*list_add_new(&health->conns) = row;
		health->nr_conns += !event_is(row.line, "state", "listening");
	}
}

static int compare_ports(const void *left, const void *right)
{
	const struct port_row *a = *(struct port_row *const *)left;
	const struct port_row *b = *(struct port_row *const *)right;

	return ORDER(b->sick, a->sick) ?: ORDER(a->idle, b->idle) ?: ORDER(a->serial, b->serial);
}

static void add_port(struct health *health, const struct event *port)
{
	const char *device = event_string(port, "device");
	const struct host *host = health->host;
	struct port_row row = {
		port, state_find(host, "device", "%s", device),
		.counters = state_find(host, "counters", "%s", event_string(port, "id")),
		.serial = health->ports.count,
	};
	bool wanted = filter_port(&host->filter, device, event_string(port, "port_netdev"));

	for_each_item(item, host, "link") {
		if (!event_is(item->line, "device", device) ||
		    !event_is(item->line, "port", event_string(port, "port")))
			continue;
		wanted |= filter_device(&host->filter, event_string(item->line, "netdev"));
		if (!row.link || event_is(row.link, "addresses", "none"))
			row.link = item->line;
	}
	for_each_incident(incident, host)
		row.sick |= incident_is_fault(incident) && streq(incident->lead->device, device) &&
			    (incident->lead->reach >= REACH_INTERFACE ||
			     cause_is(incident->lead->cause, CAUSE_INFERRED)) &&
			    (incident->lead->cause->layer != LAYER_PORT || !port_is_active(port) ||
			     !state_find(host, "port", "%s/2", device));
	row.idle = event_number(port, "port") > MAX_REAL_PORTS && event_is(port, "port_state", "down");
	if (wanted)
		*list_add_new(&health->ports) = row;
}

/* RDS goes on connecting a path for ever, also one that no message waits for. */
static bool is_unused_path(const struct conn_row *row)
{
	return has_trait(row->subsystem, TRAIT_PATHS) && !event_number(row->line, "work");
}

static void judge(struct health *health)
{
	struct verdict *verdict = &health->verdict;
	const struct host *host = health->host;
	bool has_work = false, has_active = false, only_tcp = health->conns.count;

	verdict->nr_faults = incidents_count_faults(host);
	list_for_each(row, &health->conns)
		has_work |= event_number(row->line, "work");
	for_each_item(item, host, "port")
		has_active |= port_is_active(item->line);
	list_for_each(row, &health->conns)
		only_tcp &= is_among(event_label(row->line, "transport"), "tcp|loop");
	if (host->from_log)
		verdict->doubtful = true;
	else if (!host_has_state(host) && host->filter.span.until.kind)
		verdict_doubt(verdict, "%s: cannot tell: the recording has no reading of the host's state before --until.",
			      host->name);
	else if (!host_has_state(host))
		verdict_doubt(verdict, "%s: the recording does not hold the host's state, so there are no ports or connections to list.  'rdmatrace explain' reads its events.",
			      host->name);
	else if (TAILQ_EMPTY(state_items(host, "port")) && !health->conns.count &&
		 !verdict->nr_faults && !state_find(host, "unseen", UNSEEN_NETWORK) &&
		 !state_find(host, "unseen", UNSEEN_PORTS))
		verdict_doubt(verdict, "%s: cannot tell: there is no RDMA device%s.  Is the adapter's RDMA driver loaded?",
			      host->name, host->filter.nr_skipped ? " that is not skipped" : "");
	else if (health->walks.count && !health->conns.count && !verdict->nr_faults &&
		 health->walks.at[0]->rungs[LAYER_ROUTE].state == STEP_OK)
		verdict_doubt(verdict, "%s: cannot tell: nothing is connected to that peer, and only a connect would show whether the peer accepts.  To trace a connect: rdmatrace explain -- COMMAND",
			      host->name);
	else if (filter_is_set(&host->filter) && !health->conns.count && !verdict->nr_faults &&
		 (!health->ports.count || !host->filter.nr_devices))
		verdict_doubt(verdict, "%s: cannot tell: nothing matches the filters.", host->name);
	else if (health->ports.count && !has_active && !verdict->nr_faults && !only_tcp)
		verdict_doubt(verdict, "%s: cannot tell: no RDMA port is active.  If a port should be active, check its cable and its interface.",
			      host->name);
	else if (has_work && host->state->nr_snapshots < 2)
		verdict_doubt(verdict, "%s: work is outstanding, and one reading cannot tell whether the work makes progress.",
			      host->name);
	list_for_each(row, &health->conns)
		if (!row->fault && !is_unused_path(row) &&
		    is_among(event_label(row->line, "state"), "connecting|resolving|unknown")) {
			verdict_doubt(verdict, "%s: a connect is under way, or a connection's state cannot be seen.  To see the outcome: rdmatrace explain --duration 10s",
				      host->name);
			break;
		}
	verdict_note_source(verdict, host);
	verdict_note_limits(verdict, host);
	verdict_note_text(verdict, host->name, host->from_text);
}

/*
 * Gather the ports, connections and verdict of @host at its latest moment, and mark the
 * incidents that are over.  Free the result with health_free().
 */
struct health health_of(struct host *host)
{
	struct health health = { host };
	void *troubles;

	for_each_incident(incident, host)
		incident->is_over = incident->findings.count && !incident_lasts(incident);
	troubles = troubles_of(host);
	for_each_subsystem(subsystem)
		if (subsystem->row && host_wants(host, subsystem))
			add_conns(&health, subsystem, &troubles);
	map_free(&troubles);
	for_each_item(item, host, "port")
		add_port(&health, item->line);
	list_sort(&health.conns, compare_conns);
	list_sort(&health.ports, compare_ports);
	walks_collect(&health);
	judge(&health);
	return health;
}

/* Free the rows of @health.  The host and the verdict's limits are left alone. */
void health_free(struct health *health)
{
	walks_free(health);
	list_free(&health->ports);
	list_free(&health->conns);
}
