// SPDX-License-Identifier: GPL-2.0
/*
 * The NFS/RDMA client.  Each attempt to connect is a connection of its own.
 */
#include <stdlib.h>

#include "subsys/nfs/nfs.h"

static struct conn *update(struct host *host, const struct event *event)
{
	return conn_update(host, &xprtrdma_subsystem, event);
}

/* As update(), for an event that proves that the transport has been connected. */
static struct conn *update_transport(struct host *host, const struct event *event)
{
	struct conn *conn = update(host, event);

	conn->transport = event_number(event, "xprt");
	return conn;
}

static void on_fact(void *host, const struct event *event)
{
	update(host, event);
}

/*
 * A mount makes a new transport for each try, so those are not told apart.
 * Transports that have been up, such as those of nconnect, are.
 */
static void on_stage(void *host, const struct event *event)
{
	struct conn *conn = update(host, event);
	u64 waited = conn->phase == PHASE_CONNECTING ? conn_silence(conn) : 0;

	client_of(host)->first_conn = client_of(host)->first_conn ?:
				      event_is(event, "stage", "address") ? conn->id : 0;
	if (event_number(event, "connects"))
		conn->transport = event_number(event, "xprt");
	xprtrdma_transport_changed(host, event, false);
	if (conn->explained)
		return;

	report_wait_over(conn);
	conn_derive(conn, "slow", waited > HANDSHAKE_LIMIT && event_is(event, "stage", "route") ?
				  "address" : "none");
	if (waited > HANDSHAKE_LIMIT && is_among(event_label(event, "stage"), "route|setup"))
		report(conn, CONNECT_SLOW, waited);
	conn_enter(conn, PHASE_CONNECTING);
}

static void on_failed(void *host, const struct event *event)
{
	struct conn *conn = update(host, event);

	if (conn_silence(conn) > HANDSHAKE_LIMIT)
		conn_derive(conn, "slow", "none");
	report(conn, CONNECT_FAILED, conn->phase == PHASE_CONNECTING ? conn_silence(conn) : 0);
	conn_enter(conn, PHASE_UNKNOWN);
	/* There is no endpoint yet, so no drain will follow. */
	if (event_is(event, "stage", "address") || event_is(event, "stage", "route"))
		conn_free(conn);
}

static void on_established(void *host, const struct event *event)
{
	struct conn *conn = update_transport(host, event);

	if (conn->explained)
		return;
	report_wait_over(conn);
	report_connected(conn);
	xprtrdma_connected(conn);
	xprtrdma_transport_changed(host, event, true);
	conn_enter(conn, PHASE_UP);
}

static void on_notice(void *host, const struct event *event)
{
	report(update(host, event), NOTICED, 0);
}

/* Whether the trace has shown the whole of that connection, which may be over by now. */
static bool was_followed(struct host *host, const struct event *event)
{
	u64 first = client_of(host)->first_conn;

	return first && !host->nr_lost && (u64)event_number(event, "conn") >= first;
}

/* The latest line of the roster for the teardown of @conn, if no event tells of it; or NULL. */
static const struct event *only_listed(const struct conn *conn)
{
	const struct event *line = conn_recall_event(conn, "xprtrdma_state");

	if (conn->phase != PHASE_CLOSING || conn_recall_event(conn, "xprtrdma_teardown") ||
	    conn_recall(conn, "step") || conn_recall(conn, "name"))
		return NULL;
	return line && event_is(line, "state", "closing") ? line : NULL;
}

static void on_state(void *host, const struct event *event)
{
	struct conn *conn = conn_find(host, &xprtrdma_subsystem, event_number(event, "conn"));

	xprtrdma_calls_dumped(host, event);
	if (conn && only_listed(conn) && event_is(event, "state", "closing"))
		conn_remember(conn, event);
	if (conn || event_is(event, "state", "closed") || was_followed(host, event))
		return;

	conn = update_transport(host, event);
	if (event_is(event, "state", "connected")) {
		conn_enter(conn, PHASE_UP);
	} else if (event_is(event, "state", "closing")) {
		conn_enter(conn, PHASE_CLOSING);
	} else if (event_number(event, "age_ms") * MSEC > HANDSHAKE_LIMIT) {
		conn_enter(conn, PHASE_CONNECTING);
		conn->since = elapsed(event_number(event, "age_ms") * MSEC, conn->since);
	} else {
		/* So young that the id may still be that of the attempt before. */
		conn_free(conn);
	}
}

static void on_autoclose(void *host, const struct event *event)
{
	struct client *kept = client_of(host);
	struct event **slot = &kept->autocloses[kept->nr_autocloses++ % MAX_AUTOCLOSES];

	free(*slot);
	*slot = event_copy(event);
}

static void release(void *kept)
{
	for (size_t i = 0; i < MAX_AUTOCLOSES; i++)
		free(((struct client *)kept)->autocloses[i]);
	for (size_t i = 0; i < CALL_SLOTS; i++)
		free(((struct client *)kept)->calls[i]);
}

/*
 * Inside rpcrdma an idle close looks like any other.  The RPC layer has just
 * traced the transport's state in the same task, and only an idle close comes
 * without CLOSE_WAIT: the rules see that as a remembered state.
 */
static void recall_autoclose(struct conn *conn, const struct event *teardown)
{
	struct host *host = conn->host;
	const struct client *kept = client_of(host);

	for (unsigned int age = 1; age <= MAX_AUTOCLOSES; age++) {
		const struct event *event =
			kept->autocloses[(kept->nr_autocloses - age) % MAX_AUTOCLOSES];

		if (event && elapsed(event->time, teardown->time) < TEARDOWN_WINDOW &&
		    event->time > host->blind_until &&
		    event_number(event, "common_pid") == event_number(teardown, "common_pid")) {
			conn_remember(conn, event);
			return;
		}
	}
}

/*
 * If @teardown blames a QP event, put the event @name in front of the CM's later events.
 * The kernel blames a QP event only after the drain.
 */
void rpcrdma_recall_qp_event(struct conn *conn, const struct event *teardown, const char *name)
{
	if (!event_is(teardown, "reason", "qp-error"))
		return;
	conn_bring_forward(conn, name);
	conn_remember(conn, teardown);
}

static void on_teardown(void *host, const struct event *event)
{
	struct conn *conn = update(host, event);

	rpcrdma_recall_qp_event(conn, event, "xprtrdma_qp_event");
	if (!event_is(event, "reason", "connect-failed"))
		conn->transport = event_number(event, "xprt");
	if (event_is(event, "reason", "closed"))
		recall_autoclose(conn, event);
	xprtrdma_transport_changed(host, event, false);
	if (conn->phase == PHASE_CONNECTING && !conn_is_stale(conn) &&
	    event_is(event, "reason", "device-removal"))
		report(conn, CONNECT_FAILED, conn_silence(conn));
	else
		report(conn, DROPPED, 0);
	conn_enter(conn, PHASE_CLOSING);
}

/* Note a step in the teardown of a client's or a server's @conn.  The last step frees @conn. */
void rpcrdma_on_drain(struct conn *conn, const struct event *event)
{
	report_wait_over(conn);
	conn_enter(conn, PHASE_CLOSING);
	if (event_is(event, "step", "free"))
		conn_free(conn);
}

static void on_drain(void *host, const struct event *event)
{
	rpcrdma_on_drain(update(host, event), event);
}

/* Device removal waits until every connection on the device is freed. */
static void on_removal_wait(void *context, const struct event *event)
{
	struct host *host = context;
	struct conn *conn;

	TAILQ_FOREACH(conn, &host->conns, link) {
		if (conn->phase != PHASE_CLOSING ||
		    (conn->subsystem != &xprtrdma_subsystem &&
		     conn->subsystem != &svcrdma_subsystem) ||
		    !streq(conn_string(conn, "device"), event_string(event, "name")))
			continue;
		conn_remember(conn, event);
		conn_enter(conn, PHASE_CLOSING);
	}
}

/* Report the teardown of @conn as stuck, if one of its steps has taken too long. */
void rpcrdma_tick_teardown(struct conn *conn)
{
	const struct event *step = conn_recall(conn, "step");
	u64 waited = conn_silence(conn), limit = DRAIN_LIMIT;
	/* A dead peer or an NFSv4 lease makes this step last a minute, harmlessly. */
	const char *lingers = conn->subsystem == &xprtrdma_subsystem ? "wait-cm" : "disconnect";

	if (conn->phase != PHASE_CLOSING ||
	    !host_follows(conn->host, "rpcrdma", conn->subsystem == &xprtrdma_subsystem ?
			  "xprtrdma_drain" : "svcrdma_drain"))
		return;
	if (conn_recall(conn, "name"))
		limit = REMOVAL_LIMIT;
	else if (step && event_is(step, "step", lingers))
		return;
	if (waited > limit)
		report_waiting(conn, TEARDOWN_STUCK, waited);
}

/* A file may not say whether an event that never fired was on. */
static bool would_show_outcome(const struct conn *conn)
{
	const struct event *stage = conn_recall(conn, "stage");

	if (event_is(conn->memory[0], "stage", "handshake") &&
	    host_follows(conn->host, "rpcrdma", "xprtrdma_cm_event"))
		return true;
	return host_follows(conn->host, "rpcrdma", "xprtrdma_connect_failed") &&
	       ((stage && !event_is(stage, "stage", "setup")) ||
		host_follows(conn->host, "rpcrdma", "xprtrdma_established"));
}

/*
 * The last step of a teardown can wait some seconds for the peer, and no event follows that
 * step.  The roster must still list the teardown, which it does each time from format 3 on.
 */
static bool may_have_closed(const struct conn *conn)
{
	const struct event *line = only_listed(conn);

	return line && conn->host->roster.listed && conn->host->format != 2 &&
	       elapsed(conn->since, line->time) < DRAIN_LIMIT;
}

static void tick(struct conn *conn, bool final)
{
	const struct event *stage = conn_recall(conn, "stage");
	bool handshake = stage && event_is(stage, "stage", "handshake");

	if (may_have_closed(conn))
		return;
	if (conn->phase != PHASE_CONNECTING)
		rpcrdma_tick_teardown(conn);
	else
		report_connecting(conn, !handshake, conn->memory[0] && would_show_outcome(conn));
}

/* The enum trouble of a @failure that the kernel remembers: a drop, or a failed connect. */
int rpcrdma_recall(const struct event *failure)
{
	return event_is(failure, "stage", "connected") ? DROPPED : CONNECT_FAILED;
}

static const struct hook hooks[] = {
	{ "rpcrdma", "xprtrdma_connect_stage", on_stage, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_connect_failed", on_failed, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_established", on_established, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_teardown", on_teardown, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_drain", on_drain, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_connect_device", on_fact },
	{ "rpcrdma", "xprtrdma_cm_event", on_fact, .field = "conn" },
	{ "rpcrdma", "xprtrdma_qp_event", on_fact, .field = "conn" },
	{ "rpcrdma", "xprtrdma_inline_offers", on_notice },
	{ "rpcrdma", "xprtrdma_cb_error", on_notice, EVENT_WITNESS },
	{ "rpcrdma", "xprtrdma_state", on_state, .waits = "calls" },
	{ "rpcrdma", "xprtrdma_call_timed", xprtrdma_on_timed, EVENT_TIMED },
	{ "rpcrdma", "rpcrdma_client_wait_on", on_removal_wait },
	{ "sunrpc", "xprt_disconnect_auto", on_autoclose },
	{ "rpcrdma", "xprtrdma_call_sent", xprtrdma_on_call, EVENT_DATA | EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_call_waiting", xprtrdma_on_call, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_call_done", xprtrdma_on_call, EVENT_DATA | EVENT_ESSENTIAL },

	/* For whoever reads the recording. */
	{ "rpcrdma", "xprtrdma_op_*" },
	{ "rpcrdma", "xprtrdma_*connect" },
	{ "rpcrdma", "xprtrdma_*_err" },
	{ "rpcrdma", "xprtrdma_cb_*" },
	{ "rpcrdma", "xprtrdma_inline_thresh" },
	{ "rpcrdma", "xprtrdma_device_removal" },
	{ "rpcrdma", "rpcrdma_client_remove_*" },
	{ "sunrpc", "xprt_disconnect_*" },
	{ "sunrpc", "xprt_timer" },
	{ "sunrpc", "rpc_connect_status" },
	{ "rdma_cma", "cm_*" },
	{ "ib_cma", "icm_*" },
	{ "rpcrdma", "xprtrdma_*", NULL, EVENT_DATA },
	{}
};

const struct subsystem xprtrdma_subsystem = {
	.name = "xprtrdma",
	.title = "NFS/RDMA client",
	.transport = "xprt",
	.work = "call",
	.module = "rpcrdma",
	.load_module = true,
	.traits = TRAIT_CLIENT | TRAIT_PORTS,
	.ports = { NFS_RDMA_PORT },
	.hooks = hooks,
	.rules = xprtrdma_rules,
	.tick = tick,
	.release = release,
	.cm = &xprtrdma_cm,
	.print_forms = nfs_print_forms,
	.stock_hooks = xprtrdma_stock_hooks,
	.stock_rules = stock_client_rules,
	.stock_limits = NFS_STOCK_LIMITS,
	.read_state = xprtrdma_read_state,
	.follow_state = xprtrdma_follow_state,
	.list_demands = xprtrdma_list_demands,
	.state_rules = xprtrdma_state_rules,
	.row = "server",
	.recall = rpcrdma_recall,
	.kprobes = xprtrdma_kprobes,
	.stock_roster = xprtrdma_stock_roster,
	.mount_roster = xprtrdma_mount_roster,
	.stock_counters = "NFS/RDMA was measured by the counters of a stock kernel.  Those counters are for each server and for the client only, and have no latency, chunks, drops or reconnects.  A stall is timed only as closely as the counters are read.",
	.aliases = (const struct alias[]) {
		{ "rpcrdma|rpcrdma6|xprtrdma", "rpcrdma", "rdma_cm" }, {}
	},
	.wanted_by_config = xprtrdma_wanted_by_config,
	.top = &xprtrdma_probe,
	.irqs = &xprtrdma_irqs,
	.steps = &xprtrdma_steps,
	.diff = &xprtrdma_diff,
};
