// SPDX-License-Identifier: GPL-2.0
/*
 * Weigh the hints that a peer's connection was dropped, and its refusals.
 */
#include <stdlib.h>

#include "subsys/cm/stock.h"

static const char *const reasons[] = {
	[HINT_CLOSED]		= "closed",
	[HINT_FORCED]		= "forced",
	[HINT_FLUSHED]		= "flushed",
	[HINT_TIMER]		= "rpc-timeout",
	[HINT_DISCONNECTED]	= "peer",
	[HINT_IDLE]		= "idle",
	[HINT_COMPLETION]	= "completion-error",
	[HINT_REMOVAL]		= "device-removal",
	[HINT_ADDRESS_CHANGE]	= "address-change",
	[HINT_INJECTED]		= "injected",
};

/* Note that @peer is reached over RDMA, since the RPC layer's events are those of TCP too. */
void peer_is_rdma(struct conn *peer)
{
	if (!stock_state(peer)->rdma && has_trait(peer->subsystem, TRAIT_CLIENT))
		stock_of(peer->host)->nr_servers++;
	stock_state(peer)->rdma = true;
}

/* Note that @peer's connection is closing, so that its teardown is not taken for a new drop. */
void peer_closed(struct conn *peer)
{
	stock_state(peer)->hint = HINT_NONE;
	stock_state(peer)->closing = true;
	stock_state(peer)->closed_at = peer->host->now;
}

/* A failed completion always drops its connection, which with only one server must be @peer's. */
static void claim_stray(struct conn *peer)
{
	struct stock *stock = stock_of(peer->host);
	struct stock_state *state = stock_state(peer);

	if (!stock->stray || stock->nr_servers != 1 || !has_trait(peer->subsystem, TRAIT_CLIENT) ||
	    state->hint == HINT_TIMER || state->hint > HINT_DISCONNECTED ||
	    elapsed(stock->stray->time, state->hint_at) > TEARDOWN_WINDOW ||
	    elapsed(state->hint_at, stock->stray->time) > TEARDOWN_WINDOW)
		return;
	state->hint = HINT_COMPLETION;
	stock_set_completion(peer, stock->stray);
	free(stock->stray);
	stock->stray = NULL;
}

static void judge(struct conn *peer, bool reconnects)
{
	struct stock_state *state = stock_state(peer);
	const struct host *host = peer->host;
	bool doubtful;

	if (!state->hint || !state->rdma)
		return;
	claim_stray(peer);
	/* What tells the others from a close by this side may have been lost. */
	doubtful = state->hint <= HINT_DISCONNECTED && host->blind_until &&
		   state->hint_at <= host->blind_until + TEARDOWN_WINDOW;
	if (state->hint == HINT_COMPLETION)
		stock_of(peer->host)->error_at = host->now;

	conn_derive(peer, "reason", reasons[state->hint]);
	/* Without it, an IB disconnect proves no more than an iWARP one. */
	if (!host_follows(host, "rdma_cma", "cm_disconnect"))
		conn_derive(peer, "fabric", "none");
	if (state->hint == HINT_DISCONNECTED && !state->confirmed) {
		conn_derive(peer, "reason", "disconnected");
		/* The client would have reacted, so the id was another program's. */
		doubtful |= !state->asked && peer->subsystem->cm->would_react &&
			    peer->subsystem->cm->would_react(host);
	}
	/* An unmount closes and flushes too, but nothing comes of it. */
	if (!doubtful && (state->confirmed || state->hint >= HINT_DISCONNECTED ||
			  (state->hint == HINT_CLOSED && reconnects))) {
		peer->explained = false;
		if (!(host->seen & subsystem_bit(peer->subsystem)))
			conn_count(peer);
		report_at(peer, DROPPED, 0, state->hint_at);
	}
	peer_closed(peer);
}

/* Report the drop that @peer's hint points to, unless the hint is only a close by this side. */
void peer_judge(struct conn *peer)
{
	/* Whether a close was an unmount shows only later. */
	if (stock_state(peer)->hint != HINT_CLOSED)
		judge(peer, false);
}

/*
 * Note @event as a sign that @peer's connection was dropped.  A stronger @hint replaces a
 * weaker.
 */
void peer_hint(struct conn *peer, enum drop_hint hint, const struct event *event)
{
	struct stock_state *state = stock_state(peer);

	if (state->hint && elapsed(state->hint_at, event->time) > TEARDOWN_WINDOW)
		judge(peer, false);
	if (state->closing && elapsed(state->closed_at, event->time) < TEARDOWN_WINDOW)
		return;
	/* Once this side has begun to close, the CM reports its end too. */
	if (state->hint >= hint || state->hint == HINT_TIMER ||
	    (state->hint && hint == HINT_DISCONNECTED && state->tearing_down))
		return;

	if (!state->hint) {
		state->hint_at = event->time;
		state->confirmed = false;
		state->tearing_down = false;
		conn_forget_events(peer);
	}
	state->hint = hint;
	state->tearing_down |= hint == HINT_CLOSED;
	conn_remember(peer, event);
	if (hint == HINT_COMPLETION)
		stock_set_completion(peer, event);
	if (hint >= HINT_IDLE)
		judge(peer, false);
}

/* Confirm @peer's hint: this side's teardown, @event, began after it and so was not the cause. */
void peer_confirm(struct conn *peer, const struct event *event)
{
	struct stock_state *state = stock_state(peer);

	if (state->hint <= HINT_CLOSED || state->confirmed)
		return;
	state->confirmed = true;
	state->tearing_down = true;
	conn_remember_as_older(peer, event);
	/* iWARP can report the disconnect before the failed completion that led to it. */
	if (state->hint == HINT_TIMER)
		judge(peer, false);
}

/*
 * A new connect to @peer begins: judge the last drop, which a prompt reconnect shows was
 * unwanted.
 */
void peer_connecting(struct conn *peer)
{
	struct stock_state *state = stock_state(peer);

	judge(peer, elapsed(state->hint_at, peer->host->now) < RECONNECT_WINDOW);
	state->closing = false;
}

static void review_refusals(struct conn *peer)
{
	struct stock_state *state = stock_state(peer);
	bool race = state->request_at && state->request_at + RACE_LIMIT > state->refused_since;

	if (!state->refusals || conn_is_stale(peer) ||
	    (!state->refusing && elapsed(state->refused_since, peer->host->now) <
				 (race ? RACE_LIMIT : REFUSAL_LIMIT)))
		return;
	for (u64 time = state->refused_since; state->refusals; state->refusals--) {
		peer->explained = false;
		report_at(peer, CONNECT_FAILED, 0, time);
		time = state->outcome_at;
	}
	state->refusing = true;
}

/*
 * Count a refusal of the connect @id, and report refusals that persist.  RDS also gives up
 * on a connect, or is rejected, when both sides connect at once.
 */
void peer_refused(struct conn *peer, const struct conn *id)
{
	struct stock_state *state = stock_state(peer);
	const struct host *host = peer->host;

	if (!state->refusals++) {
		state->refused_since = host->now;
		peer->since = host->now;
		conn_forget_events(peer);
		conn_remember(peer, id->memory[0]);
		conn_derive(peer, "local", conn_string(id, "local"));
		conn_derive(peer, "stage", conn_string(id, "stage"));
		conn_derive(peer, "error", conn_knows(id, "error") ? conn_string(id, "error") : "none");
	}
	state->outcome_at = host->now;
	review_refusals(peer);
}

/* Mark @peer as connected, which settles its last drop and ends its refusals and its outage. */
void peer_connected(struct conn *peer)
{
	struct stock_state *state = stock_state(peer);

	peer_connecting(peer);
	state->refusals = 0;
	state->refusing = false;
	state->outcome_at = peer->host->now;
	report_wait_over(peer);
	report_connected(peer);
	if (peer->subsystem->cm->connected)
		peer->subsystem->cm->connected(peer);
	conn_enter(peer, PHASE_UP);
}

/* Whether the latest connect to @peer has neither succeeded nor failed yet. */
bool peer_awaits_outcome(struct conn *peer)
{
	return peer->phase == PHASE_CONNECTING && stock_state(peer)->outcome_at < peer->since;
}

/* The client has asked for a connection, and no id has come of it. */
static void tick_connect(struct conn *peer)
{
	report_connecting(peer, true,
			  host_follows(peer->host, "rdma_cma", "cm_event_handler") &&
			  host_follows(peer->host, "sunrpc", "rpc_connect_status"));
}

/* Judge the drop, refusals or connect of @peer that are due.  A peer not on RDMA may be freed. */
void stock_tick_peer(struct conn *peer, bool final)
{
	struct stock_state *state = stock_state(peer);
	bool awaited = state->hint == HINT_DISCONNECTED && !state->confirmed;
	u64 now = peer->host->now;

	if (final || elapsed(state->hint_at, now) > (awaited ? CLOSE_LIMIT : RECONNECT_WINDOW))
		judge(peer, false);
	review_refusals(peer);
	if (state->refusals)
		report_undecided(peer);

	if (peer_awaits_outcome(peer)) {
		if (!state->nr_ids)
			tick_connect(peer);
	} else if (!state->rdma && elapsed(state->hint_at, now) > RECONNECT_WINDOW) {
		conn_free(peer);
	}
}
