// SPDX-License-Identifier: GPL-2.0
/*
 * The demands of IPoIB: why an interface has no carrier, or hears nobody.
 */
#include <sys/param.h>

#include "diagnosis/advice.h"
#include "diagnosis/demand.h"
#include "diagnosis/log.h"
#include "diagnosis/symptom.h"
#include "lib/map.h"
#include "subsys/ipoib/ipoib.h"
#include "trace/line.h"

/* The kernel logs no more refusals of one group. */
#define MAX_LOGGED	20

/* The pause between tries doubles.  Refusals that have stopped are not why there is no carrier. */
static bool is_current(const struct host *host, const struct logged *refusal,
		       const struct event *line)
{
	u64 pause = MIN(2 * elapsed(refusal->first, refusal->last) + 3 * SEC, REJOIN_LIMIT);

	if (!event_number(refusal->line, "dated"))
		return true;
	return (refusal->count >= MAX_LOGGED ||
		elapsed(refusal->last, host->state->latest) <= pause) &&
	       (event_number(line, "older") || refusal->last > line_time(line, "dark_ms"));
}

/* The kernel warns of a join that is refused, and not of one that is unanswered. */
static u64 search_log(const struct host *host, struct demand *demand)
{
	const struct event *line = demand->line;
	const char *netdev = event_string(line, "netdev"), *found = "silent";
	const struct logged *refusal = log_latest(host, "broadcast-refused", "netdev", netdev);
	const struct logged *attach = log_latest(host, "attach-failed", "netdev", netdev);

	if (event_has(line, "log"))
		return line_time(line, "refused_ms");
	if (refusal && !is_current(host, refusal, line))
		refusal = NULL;
	if (refusal)
		found = attach && attach->last + LOG_SLACK > refusal->last ? "attach" : "refused";
	else if (state_find(host, "unseen", UNSEEN_LOG))
		found = "unreadable";
	demand->fact = (typeof(demand->fact)) { "log", demand->ground.port ? found : "unknown" };
	return refusal ? MIN(refusal->first, host->state->latest) : 0;
}

/* When the port was last down or lacked the P_Key, in this time without carrier; or 0. */
static u64 last_cut_off(struct host *host, const struct event *line, bool is_cut_off)
{
	struct conn *memory;

	if (!is_cut_off && !state_has_symptom(host, &ipoib_subsystem, line, "was-cut-off"))
		return 0;
	memory = state_symptom(host, &ipoib_subsystem, line, "was-cut-off");
	if (is_cut_off)
		memory->since = host->state->latest;
	return memory->since;
}

/* Returns false until a detailed snapshot has read the table of P_Keys. */
static bool find_why_dark(struct host *host, struct demand *demand)
{
	const struct event *line = demand->line, *port = port_of(host, "port", line, "");
	bool of_port = event_is(line, "membership", "none") || (port && !port_is_active(port));
	u64 since = line_time(line, "dark_ms"), refused, cut_off;

	if (host->state->latest_detailed < since) {
		host->needs_snapshot = SNAPSHOT_NOW;
		return false;
	}
	demand->ground.port = port;
	refused = search_log(host, demand);
	refused = of_port ? 0 : refused;
	demand->since = refused ?: since;
	demand->older = !refused && event_number(line, "older");
	demand->patience = refused ? 0 : PORT_LIMIT;
	cut_off = last_cut_off(host, line, of_port);
	/* The interface can ask to join only once its port is mended, and pauses between tries. */
	if (cut_off && !of_port && refused <= cut_off) {
		demand->since = cut_off;
		demand->older = false;
		demand->patience = PORT_LIMIT + SAMPLE_LIMIT;
	}
	/* The series' events tell of what begins during the trace. */
	demand->told = !event_number(line, "older") && host_traces(host, &ipoib_subsystem);
	step_broken(demand, of_port ? LAYER_PORT : LAYER_LINK, of_port ? "cut-off" : "dark",
		    "{netdev} has no carrier.");
	return port || !is_known(event_string(line, "device"));
}

static void note_unheard(struct host *host, const struct event *line)
{
	const char *netdev = event_string(line, "netdev"), *device = event_string(line, "device");
	struct limit *limit;

	if (!filter_port(&host->filter, device, netdev))
		return;
	limit = limit_add(host, LIMIT_OF_SNAPSHOT,
			  "%s has been sending for %s, and has received nothing.  The traffic may be one-way, or the peer may be gone or have a new LID: nothing acknowledges a datagram.",
			  netdev,
			  duration_text(elapsed(line_time(line, "unheard_ms"), host->now)).str);
	if (limit) {
		limit->device = intern(device);
		limit->netdev = intern(netdev);
	}
}

/* An interface that nothing uses matters only if it has a cable, and the host has no other. */
static void list_unused(struct walk *walk, struct demand *demand)
{
	const struct event *port = port_of(walk->host, "port", demand->line, "");

	if (!port || !port_is_active(port) || !walk->host->wants_past)
		return;
	for_each_item(item, walk->host, "link")
		if (is_known(event_string(item->line, "device")) &&
		    is_known(event_string(item->line, "addresses")) &&
		    event_is(item->line, "netns", event_string(demand->line, "netns")))
			return;
	demand->footing = ON_PORT;
	step_broken(demand, LAYER_ADDRESS, "unaddressed",
		    "{netdev} is up on an active port, and no RDMA interface of this host has an IP address.");
	demand_add(walk, demand);
}

static void list_interface(struct walk *walk, const struct event *line)
{
	struct demand demand = { &ipoib_subsystem, line, .footing = ON_INTERFACE };

	if (event_is(line, "used", "0")) {
		list_unused(walk, &demand);
		return;
	}
	if (event_has(line, "dark_ms")) {
		if (!find_why_dark(walk->host, &demand))
			return;
	} else if (event_is(line, "heard", "0") && !event_is(line, "silent", "none")) {
		step_broken(&demand, LAYER_PORT, "limited", "The port is only a limited member.");
	} else if (event_has(line, "stale_pkey")) {
		demand.patience = PORT_LIMIT;
		step_broken(&demand, LAYER_LINK, "stale-groups",
			    "The P_Key of {netdev} has changed to {pkey}, and its IPv6 groups still have {stale_pkey}.  The interface has joined none of those groups, so peers cannot find it by IPv6.");
	}
	if (walk->judges && event_has(line, "unheard_ms"))
		note_unheard(walk->host, line);
	demand_add(walk, &demand);
}

/* List each interface that has an address or is in a bond. */
void ipoib_list_demands(struct walk *walk)
{
	for_each_item(item, walk->host, "interface")
		list_interface(walk, item->line);
}

#define OF_CARRIER	.stage = "link", .apart = "id"

const struct rule ipoib_state_rules[] = {
	{ STATE_SHOWS, "symptom=cut-off port_state=init|armed", "port-down",
	  "Port {port} of {device} has a link, but no subnet manager has made it active ({port_state}).  {netdev} has had no carrier for {age}.",
	  CHECK_SM, OF_CARRIER },
	{ STATE_SHOWS, "symptom=cut-off port_state!=active|active-defer", "port-down",
	  "Port {port} of {device} is down ({physical}).  {netdev} has had no carrier for {age}.",
	  CHECK_PORT, OF_CARRIER },
	{ STATE_SHOWS, "symptom=cut-off membership=none", "pkey-missing",
	  "Port {port} of {device} does not have {pkey}, the P_Key of {netdev}.  The interface has had no carrier for {age}.",
	  CHECK_PARTITION, OF_CARRIER, NO_GROUP },
	{ STATE_SHOWS, "symptom=dark log=attach", "driver-error",
	  "{netdev} has had no carrier for {age}.  The subnet administrator granted its join, and {device} could not attach the QP to the group.",
	  OF_CARRIER, NO_GROUP },
	{ STATE_SHOWS, "symptom=dark log=refused membership=limited", "join-refused",
	  "The subnet administrator has refused for {age} to let {netdev} join its broadcast group, so the interface has no carrier.  The port is only a limited member of that partition ({limited_pkey}).  The port is a full member of: {full_pkeys}.",
	  "If {netdev} is meant for one of those partitions, create the interface again with that P_Key.  "
	  CHECK_JOIN, OF_CARRIER, NO_GROUP },
	{ STATE_SHOWS, "symptom=dark log=refused", "join-refused",
	  "The subnet administrator has refused for {age} to let {netdev} join its broadcast group, so the interface has no carrier.  The port is active, and has the P_Key.",
	  CHECK_JOIN, OF_CARRIER, NO_GROUP },
	{ STATE_SHOWS, "symptom=dark log=silent", "sa-unanswered",
	  "{netdev} has had no carrier for {age}, though its port is active and has the P_Key.  The interface has therefore not joined its broadcast group, and the kernel's log has no recent refusal.",
	  CHECK_SM, OF_CARRIER, NO_GROUP },
	{ STATE_SHOWS, "symptom=dark device=none", "port-down",
	  "{netdev} has had no carrier for {age}.  Its RDMA device belongs to its own network namespace, and cannot be seen from this namespace.",
	  "Run 'rdmatrace status' in that namespace.", OF_CARRIER, NO_GROUP, .layer = LAYER_LINK },
	{ STATE_SHOWS, "symptom=dark", "connect-error",
	  "{netdev} has had no carrier for {age}, though its port is active and has the P_Key.  The interface's join of the broadcast group was therefore refused or not answered.",
	  "Run rdmatrace as root, so that it can read the kernel's log.  " CHECK_SM,
	  OF_CARRIER, NO_GROUP, .layer = LAYER_LINK },
	{ STATE_SHOWS, "symptom=stale-groups", "stale-groups", "{found}", OF_CARRIER },
	{ STATE_SHOWS, "symptom=unaddressed", "address-missing",
	  "{found}  Having no address is fine only if programs set up their QPs without the RDMA CM.",
	  "Give {netdev} an address.  If the address should come from DHCP, check that the DHCP client works over InfiniBand.",
	  .info = true, .inconclusive = true, .stage = "address", .apart = "id",
	  .reach = REACH_ITSELF },
	{ STATE_SHOWS, "symptom=limited", "pkey-limited",
	  "No peer answers ARP on {netdev}; {silent} is one peer that was asked.  " LIMITED_MEMBER,
	  MAKE_FULL_MEMBER, .stage = "link", .apart = "id" },
	{}
};
