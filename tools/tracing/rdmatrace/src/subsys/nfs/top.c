// SPDX-License-Identifier: GPL-2.0
/*
 * Measure the NFS/RDMA client, by transport: calls outlive a connection.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/top/top.h"
#include "subsys/nfs/nfs.h"

enum { READ_CHUNK, WRITE_CHUNK, REPLY_CHUNK, NR_CHUNKS };

/*
 * The stock chunk events name no transport.  But one thread registers a call's
 * chunks, traces its xid and sends it, with no other call in between.
 */
struct marshal {
	struct marshal	*next;
	int64_t		pid;
	u64		began;
	bool		finished;
	uint32_t	xid;
	u64		bytes[NR_CHUNKS];
};

static struct marshal **marshals_of(struct top *top)
{
	return (struct marshal **)&top->private[subsystem_index(&xprtrdma_subsystem)];
}

static struct marshal **find_marshal(struct top *top, const struct event *event)
{
	struct marshal **at = marshals_of(top);
	int64_t pid = *at ? event_number(event, "common_pid") : 0;

	while (*at && (*at)->pid != pid)
		at = &(*at)->next;
	return at;
}

static void forget_marshal(struct marshal **at)
{
	struct marshal *marshal = *at;

	if (marshal)
		*at = marshal->next;
	free(marshal);
}

static void forget_marshals(struct top *top)
{
	while (*marshals_of(top))
		forget_marshal(marshals_of(top));
}

static void add_segment(struct top *top, const struct event *event, int chunk)
{
	struct marshal **at = find_marshal(top, event), *marshal = *at;

	if (!marshal || marshal->finished) {
		forget_marshal(at);
		marshal = zalloc(sizeof(*marshal));
		marshal->pid = event_number(event, "common_pid");
		marshal->began = event->time;
		marshal->next = *marshals_of(top);
		*marshals_of(top) = marshal;
	}
	marshal->bytes[chunk] += event_number(event, "length");
}

static void on_read_chunk(void *top, const struct event *event)
{
	add_segment(top, event, READ_CHUNK);
}

static void on_write_chunk(void *top, const struct event *event)
{
	add_segment(top, event, WRITE_CHUNK);
}

static void on_reply_chunk(void *top, const struct event *event)
{
	add_segment(top, event, REPLY_CHUNK);
}

static void on_marshal(void *top, const struct event *event)
{
	struct marshal **at = find_marshal(top, event);

	if (*at && !(*at)->finished) {
		(*at)->finished = true;
		(*at)->xid = event_number(event, "xid");
	} else {
		forget_marshal(at);
	}
}

static void on_marshal_failed(void *top, const struct event *event)
{
	forget_marshal(find_marshal(top, event));
}

/* Returns the latencies that the call counts in. */
static unsigned int count_chunks(struct top *top, struct meter *meter,
				 const struct marshal *marshal, u64 xid)
{
	unsigned int measures = 0;

	if (!marshal || !marshal->finished || marshal->xid != xid || !meter->armed ||
	    marshal->began <= top->host->blind_until)
		return 0;
	for (int chunk = 0; chunk < NR_CHUNKS; chunk++) {
		if (marshal->bytes[chunk]) {
			counts_op(&meter->interval, chunk, marshal->bytes[chunk]);
			measures |= MEASURE_OP(chunk);
		}
	}
	return measures;
}

static struct meter *note_calls(struct top *top, const struct event *event)
{
	struct meter *meter = meter_get(top, &xprtrdma_probe, event);

	meter_gauge(top, meter, &meter->lane, event_number(event, "calls"));
	return meter;
}

static void on_sent(void *top, const struct event *event)
{
	struct work work = { event_number(event, "xid"), event->time, MEASURE_MESSAGE };
	struct marshal **marshal = find_marshal(top, event);
	struct meter *meter = note_calls(top, event);
	size_t index;

	if (queue_find(&meter->lane.queue, work.tag, &index)) {
		meter->interval.resent++;
	} else {
		meter_count(meter, SENT, 0, event_number(event, "len"));
		work.measures |= count_chunks(top, meter, *marshal, work.tag);
		meter_begin(top, meter, &meter->lane, work);
	}
	forget_marshal(marshal);
}

static void on_done(void *top, const struct event *event)
{
	struct meter *meter = note_calls(top, event);
	struct queue *queue = &meter->lane.queue;
	u64 len = event_number(event, "len");
	struct work work = {};
	size_t index;

	meter->armed = true;
	if (queue_find(queue, event_number(event, "xid"), &index))
		work = queue_take(queue, index);
	if (!len) {
		counts_drop(&meter->interval, DROP_MESSAGE, "given-up", 1);
		return;
	}
	meter_count(meter, RECEIVED, 0, len);
	meter_complete(meter, work, event->time);
}

static void on_name(void *top, const struct event *event)
{
	meter_named(top, &xprtrdma_probe, event);
}

static void on_state(void *top, const struct event *dump)
{
	struct meter *meter;

	/* With no counts to wait for, a meter closes before its transport leaves the roster. */
	if (!top_counts(top, &xprtrdma_probe) && event_is(dump, "state", "closing") &&
	    !event_number(dump, "calls") && !meter_find(top, &xprtrdma_probe, dump))
		return;
	meter = meter_get(top, &xprtrdma_probe, dump);
	/* The line was read before its transport's number went to a new transport. */
	if ((u64)event_number(dump, "conn") < meter->latest_conn)
		return;
	meter_named(top, &xprtrdma_probe, dump);
	meter->lane.was_up |= event_is(dump, "state", "connected");
	/* An idle transport is closed on purpose. */
	meter->lane.down = event_is(dump, "state", "connecting");
	note_calls(top, dump);
	meter_read(top, meter, dump);
}

static void on_timed(void *top, const struct event *event)
{
	static const char *const chunks[] = { "read_chunk", "write_chunk", "reply_chunk" };
	struct meter *meter = meter_get(top, &xprtrdma_probe, event);
	unsigned int measures = MEASURE_MESSAGE;

	for (int chunk = 0; chunk < NR_CHUNKS; chunk++)
		measures |= event_number(event, chunks[chunk]) ? MEASURE_OP(chunk) : 0;
	if (!event_number(event, "given_up"))
		meter_sample(top, meter, event, measures);
	else if (top_counts(top, &xprtrdma_probe))
		counts_drop(&meter->interval, DROP_MESSAGE, "given-up", 1);
}

static void on_counted(void *top, const struct event *event)
{
	struct meter *meter;

	if (!top_counts(top, &xprtrdma_probe))
		return;
	meter = meter_get(top, &xprtrdma_probe, event);
	meter_read(top, meter, event);
	meter_retire(top, meter);
}

/* A transport that is destroyed while it has no connection leaves no event. */
static void on_stage(void *top, const struct event *event)
{
	struct meter *meter = meter_get(top, &xprtrdma_probe, event);
	bool again = event_number(event, "connects");

	if (!again && (meter->lane.was_up || meter->retired ||
		       (meter->peer && !streq(meter->peer, event_string(event, "peer")))))
		meter_close(top, meter);
	meter = meter_named(top, &xprtrdma_probe, event);
	meter->lane.was_up = again;
	meter->latest_conn = again ? meter->latest_conn : (u64)event_number(event, "conn");
}

static void on_established(void *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &xprtrdma_probe, event);

	meter->interval.reconnects += meter->lane.was_up;
	meter->lane.was_up = true;
	meter->lane.down = false;
}

static void on_failed(void *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &xprtrdma_probe, event);

	meter->lane.down = !event_is(event, "reason", "closed");
	meter_drop(meter, DROP_CONNECTION, event, "reason");
}

/* The last counts come only after the disconnect, which can outlast a reading of the rosters. */
static void on_destroyed(struct top *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &xprtrdma_probe, event);

	if (!top_counts(top, &xprtrdma_probe) ||
	    !host_follows(top->host, "rpcrdma", "xprtrdma_counted"))
		meter_retire(top, meter);
}

static void on_teardown(void *top, const struct event *event)
{
	if (event_is(event, "reason", "destroyed"))
		on_destroyed(top, event);
	else if (!event_is(event, "reason", "connect-failed"))
		on_failed(top, event);
}

static char *describe(const struct meter *meter)
{
	return format("xprtrdma %s xprt %" PRIu64, meter->peer ?: "?", meter->id);
}

static const struct hook hooks[] = {
	{ "rpcrdma", "xprtrdma_connect_stage", on_stage },
	{ "rpcrdma", "xprtrdma_connect_device", on_name },
	{ "rpcrdma", "xprtrdma_connect_failed", on_failed },
	{ "rpcrdma", "xprtrdma_established", on_established },
	{ "rpcrdma", "xprtrdma_teardown", on_teardown },
	{ "rpcrdma", "xprtrdma_state", on_state },
	{ "rpcrdma", "xprtrdma_call_timed", on_timed, EVENT_TIMED },
	{ "rpcrdma", "xprtrdma_counted", on_counted, EVENT_TIMED },
	{ "rpcrdma", "xprtrdma_marshal", on_marshal, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_marshal_failed", on_marshal_failed, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_chunk_read", on_read_chunk, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_chunk_write", on_write_chunk, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_chunk_reply", on_reply_chunk, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_call_done", on_done, EVENT_DATA },
	{ "rpcrdma", "xprtrdma_call_sent", on_sent, EVENT_DATA },
	{}
};

const struct probe xprtrdma_probe = {
	.subsystem = &xprtrdma_subsystem,
	.id_field = "xprt",
	.hooks = hooks,
	.counted_by = { "xprtrdma_call_sent", "xprtrdma_call_done" },
	.op_names = { "read-chunk", "write-chunk", "reply-chunk" },
	.describe = describe,
	.forget = forget_marshals,
};
