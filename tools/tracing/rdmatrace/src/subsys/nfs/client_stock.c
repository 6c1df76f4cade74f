// SPDX-License-Identifier: GPL-2.0
/*
 * The NFS/RDMA client, from the stock rpcrdma and sunrpc events.
 */
#include <errno.h>
#include <stdlib.h>

#include "subsys/nfs/nfs.h"

#define ERESTARTSYS	512

static struct conn *peer_named(struct host *host, const struct event *event)
{
	struct address address;

	if (!address_parse(event_string(event, "addr"), &address))
		return NULL;
	address.port = atoi(event_string(event, "port"));
	return stock_peer(host, &xprtrdma_subsystem, &address);
}

static struct conn *find(struct host *host, u64 key)
{
	struct conn *conn = conn_find(host, &xprtrdma_subsystem, key);

	return conn && conn->stock ? conn : NULL;
}

static void on_op_connect(void *host, const struct event *event)
{
	struct stock_task *task = stock_task(host, event);
	struct conn *peer = peer_named(host, event);

	if (!peer)
		return;
	peer_is_rdma(peer);
	peer_connecting(peer);
	stock_state(peer)->asked = true;
	peer->host->saw_connect = true;
	task->peer = peer->id;
	task->connect_at = event->time;

	report_wait_over(peer);
	conn_forget_events(peer);
	peer->counted = false;
	conn_note(peer, event);
	conn_derive(peer, "stage", "address");
	conn_enter(peer, PHASE_CONNECTING);
}

/* With no id to tell the stage, the error is all that there is. */
static void peer_failed(struct conn *peer, const struct event *event, int64_t error)
{
	conn_remember(peer, event);
	conn_derive(peer, "stage", "connect");
	conn_derive(peer, "reason", streq(event->type->name, "xprtrdma_device_removal") ?
				    "device-removal" : "none");
	stock_set_error(peer, error);
	stock_state(peer)->outcome_at = event->time;
	peer->explained = false;
	report(peer, CONNECT_FAILED, 0);
}

static void id_failed(struct conn *id, const struct event *event, int64_t error)
{
	conn_remember(id, event);
	stock_set_error(id, error);
	stock_id_failed(id);
}

/* This event fires only for a connect that got as far as a QP, in the task that made the QP. */
static void on_connect(void *host, const struct event *event)
{
	struct conn *id = find(host, stock_task(host, event)->id), *peer = peer_named(host, event);
	int64_t error = event_number(event, "rc");
	bool follows_cm = host_follows(host, "rdma_cma", "cm_event_handler");

	stock_task(host, event)->id = 0;
	if (!peer)
		return;
	peer_is_rdma(peer);
	if (!stock_state(peer)->asked && !follows_cm) {
		peer->counted = false;
		conn_count(peer);
	}
	if (!error) {
		if (!follows_cm)
			peer_connected(peer);
		return;
	}

	if (id && id->phase == PHASE_UP) {
		conn_derive(id, "stage", "setup");
		id_failed(id, event, error);
	} else if (id && follows_cm && !conn_is_stale(id)) {
		id_failed(id, event, error);
	} else if (!follows_cm || !stock_state(peer)->outcome_at ||
		   stock_state(peer)->outcome_at < peer->since) {
		peer_failed(peer, event, error);
	}
	peer_closed(peer);
}

/*
 * The RPC layer's own timeout leaves the connect running.  A network's error
 * comes with an id, or else is that of a TCP mount whose task shares the worker.
 */
static bool needs_no_id(const struct host *host, int64_t error)
{
	if (error == -ECONNREFUSED || error == -ECONNRESET || error == -ENETUNREACH ||
	    error == -EHOSTUNREACH)
		return !host_follows(host, "rdma_cma", "cm_id_destroy");
	return error != -ETIMEDOUT;
}

/* This event names no peer, but its task waits for the connection that the task asked for. */
static void on_connect_status(void *context, const struct event *event)
{
	struct host *host = context;
	struct stock_task *task = stock_task(host, event);
	struct conn *peer = find(host, task->peer), *id;
	int64_t error = event_number(event, "status");

	task->peer = 0;
	if (!peer || !error || error == -EAGAIN || error == -ERESTARTSYS ||
	    task->connect_at <= host->blind_until)
		return;
	id = find(host, stock_state(peer)->orphan);
	if (id && !id->explained && stock_state(id)->destroyed_at >= task->connect_at)
		id_failed(id, event, error);
	else if (needs_no_id(host, error) && stock_state(peer)->outcome_at < task->connect_at)
		peer_failed(peer, event, error);
}

static void report_stray(struct host *host)
{
	struct conn *conn = stock_conn(host, &xprtrdma_subsystem, 0);
	struct stock *stock = stock_of(host);

	stock_set_completion(conn, stock->stray);
	conn_count(conn);
	report_at(conn, DROPPED, 0, stock->stray->time);
	conn_free(conn);
	free(stock->stray);
	stock->stray = NULL;
}

static void tick_stray(struct host *host, bool final)
{
	const struct event *stray = stock_of(host)->stray;

	if (stray && (final || elapsed(stray->time, host->now) > UNCLAIMED_LIMIT))
		report_stray(host);
	xprtrdma_tick_stock_calls(host, final);
}

static bool is_flush(const struct event *completion)
{
	return event_is(completion, "status", "WR_FLUSH_ERR");
}

static void on_completion(void *context, const struct event *event)
{
	struct host *host = context;
	struct stock_task *task;
	struct stock *stock;

	if (!event_number(event, "status"))
		return;
	task = stock_task(host, event);
	stock = stock_of(host);
	free(task->completion);
	task->completion = event_copy(event);
	if (is_flush(event))
		return;
	if (stock->stray && elapsed(stock->stray->time, event->time) > TEARDOWN_WINDOW)
		report_stray(host);
	if (!stock->stray && (!stock->error_at ||
			      elapsed(stock->error_at, event->time) > CALL_WINDOW))
		stock->stray = event_copy(event);
}

/* The first failed completion of a QP forces the disconnect, and so gets a peer. */
static void on_force(struct conn *peer, const struct event *event)
{
	struct stock *stock = stock_of(peer->host);
	struct event *completion = stock_task(peer->host, event)->completion;

	/* A connect that fails flushes its Receives too. */
	if (event_matches(event, "state", "CONNECTING"))
		return;
	if (completion && !event_in_interrupt(event) && elapsed(completion->time, event->time) <
	    (stock_state(peer)->rdma ? CALL_WINDOW : STRICT_CALL_WINDOW)) {
		peer_is_rdma(peer);
		if (stock->stray && stock->stray->time == completion->time) {
			free(stock->stray);
			stock->stray = NULL;
		}
		peer_hint(peer, HINT_FORCED, event);
		peer_hint(peer, is_flush(completion) ? HINT_FLUSHED : HINT_COMPLETION, completion);
		free(completion);
		stock_task(peer->host, event)->completion = NULL;
	} else if (stock_state(peer)->hint == HINT_TIMER) {
		peer_confirm(peer, event);
	} else if (event_matches(event, "state", "CONNECTED")) {
		peer_hint(peer, HINT_FORCED, event);
	}
}

/* Only an idle close comes without CLOSE_WAIT. */
static void on_autoclose(struct conn *peer, const struct event *event)
{
	if (!event_matches(event, "state", "CONNECTED") && !stock_state(peer)->hint)
		return;
	peer_hint(peer, event_matches(event, "state", "CLOSE_WAIT") ? HINT_FORCED : HINT_IDLE,
		  event);
	peer_confirm(peer, event);
}

/* The events that name a transport's peer. */
static void on_transport(void *host, const struct event *event)
{
	struct conn *peer = peer_named(host, event);
	const char *name = event->type->name;

	if (!peer)
		return;
	if (streq(event->type->system, "rpcrdma"))
		peer_is_rdma(peer);

	if (streq(name, "xprtrdma_op_inject_dsc")) {
		peer_hint(peer, HINT_INJECTED, event);
	} else if (streq(name, "xprtrdma_disconnect")) {
		/* A connect that failed is torn down too. */
		if (event_number(event, "connect_status") && peer->phase != PHASE_CONNECTING)
			peer_hint(peer, HINT_CLOSED, event);
	} else if (streq(name, "xprt_timer")) {
		peer_hint(peer, HINT_TIMER, event);
	} else if (streq(name, "xprt_disconnect_force")) {
		on_force(peer, event);
	} else if (streq(name, "xprt_disconnect_auto")) {
		on_autoclose(peer, event);
	} else if (streq(name, "xprt_disconnect_done")) {
		peer_judge(peer);
	} else if (streq(name, "xprt_destroy")) {
		peer_judge(peer);
		peer_closed(peer);
	}
}

static void on_removal(void *host, const struct event *event)
{
	struct address address;
	struct conn *peer;

	if (!event_address(event, "addr", &address))
		return;
	peer = stock_peer(host, &xprtrdma_subsystem, &address);
	peer_is_rdma(peer);
	conn_derive(peer, "device", event_string(event, "name"));
	if (peer_awaits_outcome(peer) && !conn_is_stale(peer) &&
	    host_follows(host, "rdma_cma", "cm_event_handler")) {
		peer_failed(peer, event, -ENODEV);
		peer_closed(peer);
	} else {
		peer_hint(peer, HINT_REMOVAL, event);
	}
}

/* Device removal waits until every connection on the device is freed. */
static void on_removal_wait(void *host, const struct event *event)
{
	struct address name = { .port = UINT16_MAX + 1 };
	const char *device = event_string(event, "name");
	struct conn *removal;

	memcpy(&name.ip, device, strnlen(device, sizeof(name.ip)));
	removal = stock_conn(host, &xprtrdma_subsystem, stock_key(&name, 0));
	if (streq(event->type->name, "rpcrdma_client_wait_on")) {
		conn_derive(removal, "device", device);
		conn_remember(removal, event);
		conn_enter(removal, PHASE_CLOSING);
	} else {
		report_wait_over(removal);
		conn_free(removal);
	}
}

static void tick_removal(struct conn *removal)
{
	if (removal->phase == PHASE_CLOSING && conn_silence(removal) > REMOVAL_LIMIT &&
	    host_follows(removal->host, "rpcrdma", "rpcrdma_client_remove_one_done"))
		report_waiting(removal, TEARDOWN_STUCK, conn_silence(removal));
}

/* An id that is seen to begin, and that the client did not ask for, is another program's. */
static bool is_foreign(struct host *host, const struct event *event, u64 key)
{
	struct stock *stock = stock_of(host);
	u64 *slot = &stock->foreign[key % ARRAY_SIZE(stock->foreign)];

	if ((event_has(event, "devname") || event_is(event, "event", "ADDR_RESOLVED")) &&
	    host_follows(host, "rpcrdma", "xprtrdma_op_connect"))
		*slot = key;
	return *slot == key;
}

static bool owns(struct host *host, const struct event *event, const struct address *local,
		 const struct address *remote)
{
	struct conn *peer = find(host, stock_key(remote, 0));

	return (peer && stock_state(peer)->rdma) ||
	       (remote->port == NFS_RDMA_PORT && host_is_stock(host, &xprtrdma_subsystem) &&
		!is_foreign(host, event, stock_key(remote, local->port)));
}

static bool would_react(const struct host *host)
{
	return host_follows(host, "sunrpc", "xprt_disconnect_auto");
}

const struct cm_user xprtrdma_cm = {
	.ids = &peer_ids,
	.owns = owns,
	.connected = xprtrdma_connected,
	.would_react = would_react,
	.tick_other = tick_removal,
	.tick_host = tick_stray,
};

/* These fire for each message, so a live trace has the kernel leave out successes. */
#define COMPLETION(name)	{ "rpcrdma", name, on_completion, .only = "status != 0" }

const struct hook xprtrdma_stock_hooks[] = {
	{ "rpcrdma", "xprtrdma_op_connect", on_op_connect, EVENT_ESSENTIAL },
	{ "rpcrdma", "xprtrdma_connect", on_connect },
	{ "rpcrdma", "xprtrdma_disconnect", on_transport },
	{ "rpcrdma", "xprtrdma_op_inject_dsc", on_transport },
	{ "rpcrdma", "xprtrdma_device_removal", on_removal },
	{ "rpcrdma", "rpcrdma_client_wait_on", on_removal_wait },
	{ "rpcrdma", "rpcrdma_client_remove_one_done", on_removal_wait },
	{ "rpcrdma", "xprtrdma_marshal", xprtrdma_on_stock_call, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_reply", xprtrdma_on_stock_call, EVENT_DATA },
	COMPLETION("xprtrdma_wc_send"),
	COMPLETION("xprtrdma_wc_receive"),
	COMPLETION("xprtrdma_wc_fastreg"),
	COMPLETION("xprtrdma_wc_li"),
	COMPLETION("xprtrdma_wc_li_wake"),
	COMPLETION("xprtrdma_wc_li_done"),

	{ "sunrpc", "rpc_connect_status", on_connect_status, EVENT_ESSENTIAL },
	{ "sunrpc", "xprt_timer", on_transport },
	{ "sunrpc", "xprt_disconnect_force", on_transport },
	{ "sunrpc", "xprt_disconnect_auto", on_transport },
	{ "sunrpc", "xprt_disconnect_done", on_transport },
	{ "sunrpc", "xprt_destroy", on_transport },
	{}
};
