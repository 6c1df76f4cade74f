// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <sys/param.h>

#include "diagnosis/demand.h"
#include "diagnosis/describe.h"
#include "diagnosis/log.h"
#include "diagnosis/review.h"
#include "model/state.h"

static void replace(char **text, const char *value)
{
	if (!is_known(value))
		return;
	free(*text);
	*text = printable(value, strlen(value));
}

/* Whether no snapshot has been taken since its latest occurrence. */
static bool finding_awaits_snapshot(const struct finding *finding)
{
	const struct host *host = finding->host;

	if (!host_has_state(host))
		return finding->count;
	return finding->count && !host->ended && !host->state->last &&
	       host->state->latest_detailed < finding->told;
}

/* Whether the snapshot that may change @incident's cause is still worth waiting for. */
bool incident_awaits_snapshot(const struct incident *incident)
{
	const struct finding *lead = incident->lead;

	return finding_awaits_snapshot(lead) && !lead->has_state_facts &&
	       elapsed(incident->changed, incident->host->now) < SNAPSHOT_PATIENCE;
}

static void derive_facts(struct conn *conn, const struct finding *finding)
{
	bool at_once = finding->count == 1 && finding->recovered &&
		       elapsed(finding->last, finding->recovered) < RECONNECT_WINDOW;
	const struct event *path = finding_path_row(finding);

	conn_derive(conn, "cause", finding->own_cause->name);
	conn_derive(conn, "carried_by", path ? event_string(path, "transport") : "none");
	conn_derive(conn, "silent", cause_is(finding->own_cause, CAUSE_SILENT) ? "yes" : "no");
	conn_derive(conn, "subsystem", finding->subsystem->name);
	conn_derive(conn, "stage", finding->stage);
	conn_derive(conn, "peer", finding->peer);
	conn_derive(conn, "local", finding->local);
	conn_derive(conn, "said", finding->own_summary);
	conn_derive(conn, "waits", finding->kind == RECONNECT_STALLED ? "yes" : "no");
	conn_derive(conn, "after_outage",
		    finding->reconnect || finding->kind == RECONNECT_STALLED ? "yes" : "no");
	conn_derive(conn, "reconnect", finding->reconnect ? "yes" : "no");
	conn_derive(conn, "repeated", finding->count > 1 ? "yes" : "no");
	conn_derive(conn, "bounces", finding_bounces(finding) ? "yes" : "no");
	/* An interface learns the MTU of each path from the subnet administrator. */
	conn_derive(conn, "path_has_mtu",
		    has_trait(finding->subsystem, TRAIT_INTERFACES) ? "yes" : "no");
	conn_derive(conn, "recovered", at_once ? "at-once" : finding->recovered ? "yes" : "no");
}

/*
 * Whether each of the last two connections lost packets, and moved no work.  A port's
 * counters alone may have risen for another reason, before those connections were made.
 */
static bool each_lost_packets(const struct conn *conn, struct finding *finding)
{
	const struct event *loss = conn_recall_event(conn, STATE_PREFIX "loss");

	if (!finding_awaits_snapshot(finding)) {
		if (loss && line_time(loss, "until_ms") >= finding->came_up)
			finding->lossy = finding->count;
		else
			finding->spared = finding->count;
	}
	return finding->lossy >= finding->spared + 2;
}

/* The symptoms that say why nothing came back.  The rules of a review date the others. */
#define EXPLAINS_SILENCE \
	"unreadable|no-qp1|bond-stuck|address-lost|no-address|own-duplicate|contested|table-full"

/*
 * Walk the layers below @finding, as the first snapshot after it shows them.  What breaks
 * later did not cause it.  Returns whether a broken layer has given it its cause.
 */
static bool revise_by_layers(struct host *host, struct finding *finding)
{
	const struct event *row = state_row(host, finding->subsystem, finding->peer);
	struct demand demand = {
		finding->subsystem, .peer = finding->peer, .local = finding->local,
		.device = finding->device, .netns = finding->netns,
		.footing = ON_ROUTE,
	};
	struct conn facts = conn_loose(host, finding->subsystem);
	struct occurrence occurrence = {
		STATE_SHOWS, &facts, elapsed(finding->first, finding->last), finding->last
	};
	struct address local;
	enum layer layer;
	struct proof proof;

	if (!cause_is(finding->own_cause, CAUSE_SILENT | CAUSE_VAGUE) || !is_known(finding->peer) ||
	    is_among(finding->own_cause->name, "no-route|no-rdma-device"))
		return false;
	if (address_parse(finding->local, &local) && !address_is_wildcard(&local) &&
	    is_known(finding->device) && !is_connect(finding->kind) &&
	    finding->kind != RECONNECT_STALLED)
		demand.footing = ON_CONNECTION;
	demand.title = row && is_known(event_string(row, "mount")) ? "the mount of {peer_host}" :
								     "the work with {peer_host}";
	layers_walk(host, &demand);
	layer = demand_broken_layer(&demand);
	if (!layer || !is_among(demand.steps[layer].symptom, EXPLAINS_SILENCE))
		return false;
	demand_give_facts(&facts, &demand);
	finding_revise(finding, &occurrence, rule_match(&occurrence, &proof), &proof);
	replace(&finding->netdev, conn_string(&facts, "netdev"));
	replace(&finding->device, conn_string(&facts, "device"));
	conn_clear(&facts);
	return true;
}

static void review(struct host *host, struct finding *finding)
{
	struct conn facts = conn_loose(host, finding->subsystem), *conn = &facts;
	struct occurrence occurrence = {
		REVIEWED, conn, elapsed(finding->first, finding->last), finding->last
	};
	const struct event *row = state_row(host, finding->subsystem, finding->peer);
	bool had_facts = finding->has_state_facts;
	const struct rule *rule;
	struct proof proof;

	if (row) {
		replace(&finding->mount, event_string(row, "mount"));
		if (!is_known(finding->device))
			replace(&finding->device, event_string(row, "device"));
	}
	derive_facts(conn, finding);
	conn->older = finding->older;
	/* What was so before the fault may not be so now. */
	if (finding->origin == FROM_KERNEL && !finding->lasts) {
		finding->has_state_facts = true;
	} else if (!finding_awaits_snapshot(finding) || finding->has_state_facts) {
		add_state_facts(conn, finding);
		conn_derive(conn, "each_lost", each_lost_packets(conn, finding) ? "yes" : "no");
		if (!is_known(finding->device))
			replace(&finding->device, conn_string(conn, "device"));
		if (!is_known(finding->netdev))
			replace(&finding->netdev, conn_string(conn, "netdev"));
		finding->has_state_facts = true;
		if (!had_facts)
			finding->settled = revise_by_layers(host, finding);
	}
	conn_derive(conn, "device", finding->device);
	/* The host may have been mended since, so a rule stands until another replaces it. */
	rule = finding->settled ? NULL : rule_match(&occurrence, &proof);
	if (rule)
		finding_revise(finding, &occurrence, rule, &proof);
	finding->settled = finding->settled || log_revise(host, finding);
	conn_clear(conn);
	host->diagnosis->ungrouped |= finding->has_state_facts != had_facts;
	finding->reviewed = !finding_awaits_snapshot(finding) || !host_has_state(host);
}

/* Whether @name could be @finding's device or interface, of which only one may be known. */
static bool may_be_on(const struct finding *finding, const char *name)
{
	const struct host *host = finding->host;
	bool is_device = host_knows_device(host, name);

	for_each_item(item, host, "port")
		is_device |= !strcasecmp(event_string(item->line, "device"), name);
	if (is_device)
		return !is_known(finding->device);
	for_each_item(item, host, "link")
		if (!strcasecmp(event_string(item->line, "netdev"), name))
			return !is_known(finding->netdev) &&
			       (!is_known(finding->device) ||
				event_is(item->line, "device", finding->device));
	return !is_known(finding->netdev);
}

/* A filter hides only what it is known not to match. */
static void apply_filter(struct finding *finding)
{
	const struct filter *filter = &finding->host->filter;
	bool on_device = filter_port(filter, finding->device, finding->netdev);
	bool of_peer = filter_peer(filter, finding->peer), may_be = on_device;
	bool was_hidden = finding->hidden;

	for (size_t i = 0; !may_be && i < filter->nr_devices; i++)
		may_be = may_be_on(finding, filter->devices[i]);
	/* --peer with an address of this host must not match a finding that has no peer. */
	finding->hidden = !may_be ||
			  (!of_peer && (is_known(finding->peer) ||
					filter_peer(filter, finding->local)));
	finding->unmatched = !of_peer ? "peer" : !on_device ? "interface" : NULL;
	if (finding->hidden != was_hidden)
		finding_touch(finding);
}

/* Revise the findings that have changed by the host's state and log, and apply the filters. */
void review_findings(struct host *host)
{
	for_each_finding(finding, host) {
		if (finding->count && finding->origin != FROM_RECORDER && finding->kind != LOGGED &&
		    (!finding->reviewed || finding->nr_pending ||
		     (!finding->has_state_facts && host_has_state(host))))
			review(host, finding);
		if (filter_has_names(&host->filter))
			apply_filter(finding);
	}
}
