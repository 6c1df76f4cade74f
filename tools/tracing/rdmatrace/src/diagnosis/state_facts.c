// SPDX-License-Identifier: GPL-2.0
/*
 * What the state says of one finding, for the rules of a review: the lines of its
 * route, link, port and counters, and these facts.
 *
 *   down	admin, carrier, port, init, was or no: how this host's end was down
 *   answered	before, meanwhile, afterwards or no: when the next hop last answered ARP
 *   retried	choked, much, some or no: how counters of loss climbed meanwhile
 *   foreign_source  yes or no: whether the route's source is another interface's
 *   offers	what this host has in place of the route's interface
 */
#include "diagnosis/demand.h"
#include "diagnosis/review.h"

/* A port that loses one packet in this many gets little work done. */
#define PACKETS_A_HEAVY_LOSS	20
/* Where no large packet passes, little passes at all, and one packet in this many is lost. */
#define CHOKED_PACKETS_A_SECOND	100
#define CHOKED_PACKETS_A_LOSS	100

static const struct event *route_of(const struct host *host, const struct finding *finding)
{
	scoped_char *id = route_id(finding->subsystem, finding->peer, finding->local,
				   finding->netns);
	const struct event *route = id ? state_find(host, "route", "%s", id) : NULL;

	/* If this namespace could not have failed so, another did. */
	if (!route || !streq(finding->own_cause->name, "no-rdma-device") ||
	    !(event_number(route, "source_fits") || event_number(route, "route_error")))
		return route;
	for (unsigned int i = 1;; i++) {
		const struct event *other = state_find(host, "route", "%s#%u", id, i);

		if (!other || event_is(other, "via_device", "none"))
			return other ?: route;
	}
}

static int fit_of(const struct event *link, const struct finding *finding,
		  const struct event *route)
{
	if (finding->netns && (u64)event_number(link, "netns") != finding->netns)
		return 0;
	if (!streq(finding->device, "none") && !event_is(link, "device", finding->device))
		return 0;
	return 8 * event_is(link, "netdev", finding->netdev) +
	       4 * (route && event_is(route, "link", event_string(link, "id"))) +
	       2 * link_has_address(link, finding->local) +
	       (!streq(finding->device, "none") && !event_number(link, "enslaved"));
}

static const struct event *link_of(const struct host *host, const struct finding *finding,
				   const struct event *route)
{
	const struct event *best = NULL;
	int best_fit = 0;

	for_each_item(item, host, "link") {
		int fit = fit_of(item->line, finding, route);

		if (fit > best_fit) {
			best = item->line;
			best_fit = fit;
		}
	}
	return best;
}

/* Whether the link or port of @line was down when the trouble of @finding began. */
static bool was_down(const struct event *line, const struct finding *finding, bool is_down)
{
	u64 from = line_time(line, "down_ms"), until = line_time(line, "up_ms");

	if (!is_down && until < finding->first)
		return false;
	/* A snapshot sees the return late.  A stall that began only then has another cause. */
	if (!is_down && is_stall(finding->kind) && until < finding->first + SAMPLE_INTERVAL &&
	    elapsed(from, finding->first) > 2 * SAMPLE_INTERVAL)
		return false;
	/* A connect that was refused after the return says why the work still waits. */
	if (!is_down && finding->kind == RECONNECT_STALLED && finding->service->refused_at > until)
		return false;
	return from <= (finding->origin == FROM_STATE ? finding->last : finding->first);
}

static const char *how_down(const struct finding *finding, const struct event *link,
			    const struct event *port)
{
	const char *state = port ? event_string(port, "port_state") : "active";
	bool inactive = !is_among(state, "active|active-defer|unreadable");

	if (link) {
		bool up = event_number(link, "up");
		bool cut = !event_number(link, "ipoib") && !event_number(link, "carrier");

		if (was_down(link, finding, !up || cut))
			return !up ? "admin" : cut ? "carrier" : "was";
	}
	if (!port || (link && !event_is(port, "fabric", "ib")) ||
	    !was_down(port, finding, inactive))
		return "no";
	return !inactive ? "was" : is_among(state, "init|armed") ? "init" : "port";
}

static const char *when_answered(const struct finding *finding, const struct event *route)
{
	u64 time = route ? line_time(route, "confirmed_ms") : 0;

	if (!time)
		return "no";
	if (time > finding->last)
		return "afterwards";
	if (time >= finding->first)
		return "meanwhile";
	/* After a drop, an answer from before says nothing of now. */
	return elapsed(time, finding->first) < NEIGHBOUR_WINDOW &&
	       !finding->reconnect && !finding->older &&
	       (finding->kind == CONNECT_FAILED || finding->kind == CONNECT_PENDING) ?
	       "before" : "no";
}

static const char *how_retried(const struct finding *finding, const struct event *loss)
{
	u64 lost, packets, span;

	if (!loss || line_time(loss, "until_ms") < finding->first)
		return "no";
	lost = event_number(loss, "sequence") + event_number(loss, "repeats");
	packets = event_number(loss, "sent") + event_number(loss, "received");
	span = elapsed(line_time(loss, "from_ms"), line_time(loss, "until_ms"));
	if (lost * CHOKED_PACKETS_A_LOSS >= packets &&
	    packets < span / (SEC / CHOKED_PACKETS_A_SECOND))
		return "choked";
	return lost * PACKETS_A_HEAVY_LOSS >= packets ? "much" : "some";
}

/* The interfaces that RDMA would work on, or else one that it might. */
static void add_offers(struct conn *conn, const struct event *route)
{
	struct offers offers = offers_in(conn->host, event_string(route, "where"));
	const struct event *idle = offers.idle, *bare = offers.bare;
	scoped_char *usable = offers.usable;

	if (usable) {
		conn_derive(conn, "offers", "usable");
		conn_derive(conn, "usable", usable);
	} else if (idle) {
		conn_derive(conn, "offers", "idle");
		conn_derive(conn, "idle", event_string(idle, "netdev"));
		conn_derive(conn, "idle_device", event_string(idle, "device"));
		conn_derive(conn, "idle_up", event_string(idle, "up"));
		conn_derive(conn, "idle_state", event_number(idle, "up") ? "has no address" :
			    event_is(idle, "addresses", "none") ? "is down and has no address" :
								  "is down");
	} else if (bare) {
		conn_derive(conn, "offers", event_is(bare, "fabric", "ib") ? "bare-ib" : "bare");
		conn_derive(conn, "idle_device", event_string(bare, "device"));
	} else {
		conn_derive(conn, "offers", "nothing");
	}
}

/* Give @conn the route, link, port and loss counters below @finding, for the REVIEWED rules. */
void add_state_facts(struct conn *conn, const struct finding *finding)
{
	const struct host *host = conn->host;
	const struct event *route = route_of(host, finding), *link = link_of(host, finding, route);
	const struct event *port = port_of(host, "port", link, finding->device);
	const struct event *loss = port_of(host, "loss", link, finding->device);
	const struct event *lines[] = {
		link ? state_find(host, "interface", "%s", event_string(link, "id")) : NULL,
		loss, port, route, link,
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		if (lines[i])
			conn_remember(conn, lines[i]);
	conn_derive(conn, "down", how_down(finding, link, port));
	conn_derive(conn, "answered", when_answered(finding, route));
	conn_derive(conn, "retried", how_retried(finding, loss));
	if (!route)
		return;
	conn_derive(conn, "foreign_source", event_is(route, "source_netdev", "none") ||
		    event_is(route, "source_netdev", event_string(route, "via")) ? "no" : "yes");
	add_offers(conn, route);
}
