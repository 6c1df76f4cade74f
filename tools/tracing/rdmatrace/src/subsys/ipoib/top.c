// SPDX-License-Identifier: GPL-2.0
/*
 * Measure IPoIB: each interface's datagrams, and each direction of connected mode.
 */
#include "analysis/top/top.h"
#include "subsys/ipoib/ipoib.h"

/* A datagram's Receive begins with room for one, whether or not it came with one. */
#define GRH_BYTES	40

static struct meter *meter_of(struct top *top, const struct event *event)
{
	return meter_get(top, &ipoib_probe, event);
}

static bool is_interface(const struct meter *meter)
{
	return meter->netdev && !meter->role;
}

static void strip_headers(struct flow *flow)
{
	flow->bytes = elapsed(flow->messages * GRH_BYTES, flow->bytes);
}

static struct meter *interface_of(struct top *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);

	/* What came before its name was not known to be datagrams. */
	if (!meter->netdev && !meter->sampled) {
		strip_headers(meter->interval.flows[RECEIVED]);
		strip_headers(meter->total.flows[RECEIVED]);
		meter->dormant = true;
	}
	meter_named(top, &ipoib_probe, event);
	meter->interface = meter->id;
	meter->offloaded = event_number(event, "offloaded");
	return meter;
}

static void on_state(void *top, const struct event *dump)
{
	struct meter *meter = interface_of(top, dump);

	meter->dormant &= !event_number(dump, "up");
	meter->lane.was_up |= event_number(dump, "carrier");
	meter_read(top, meter, dump);
	if (!event_has(dump, "of_netdev"))
		meter_gauge(top, meter, &meter->lane, event_number(dump, "outstanding"));
}

static void on_link_change(void *top, const struct event *event)
{
	struct meter *meter = interface_of(top, event);

	if (event_is(event, "change", "opened")) {
		meter->dormant = false;
	} else if (event_is(event, "change", "started")) {
		/* What a dead adapter never completed was abandoned. */
		queue_clear(&meter->lane.queue);
	} else if (event_is(event, "change", "carrier-on")) {
		meter->interval.reconnects += meter->lane.was_up;
		meter->lane.was_up = true;
	} else if (event_is(event, "change", "destroyed")) {
		meter_retire(top, meter);
	}
}

static struct meter *connection_of(struct top *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &ipoib_probe, event);

	meter->interface = event_number(event, "link");
	return meter;
}

static void on_cm_state(void *top, const struct event *dump)
{
	struct meter *meter = connection_of(top, dump);

	meter->lane.was_up |= event_number(dump, "ready");
	meter_read(top, meter, dump);
	meter_gauge(top, meter, &meter->lane, event_number(dump, "outstanding"));
}

static bool same(const char *a, const char *b)
{
	return a && b && streq(a, b);
}

/* A connection is never used again: another takes its place. */
static void on_cm_established(void *context, const struct event *event)
{
	struct top *top = context;
	struct meter *meter = connection_of(top, event), *other;

	TAILQ_FOREACH(other, &top->meters, link) {
		if (other != meter && other->probe == &ipoib_probe && other->lane.was_up &&
		    other->interface == meter->interface && same(other->peer, meter->peer) &&
		    same(other->role, meter->role)) {
			meter->interval.reconnects++;
			break;
		}
	}
	meter->lane.was_up = true;
	meter_gauge(top, meter, &meter->lane, meter->lane.outstanding);
}

static void on_cm_teardown(void *top, const struct event *event)
{
	meter_drop(connection_of(top, event), DROP_CONNECTION, event, "reason");
}

static void on_cm_free(void *top, const struct event *event)
{
	meter_retire(top, connection_of(top, event));
}

static struct meter *note_ring(struct top *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);

	meter_gauge(top, meter, &meter->lane, event_number(event, "outstanding"));
	return meter;
}

static void on_post(void *top, const struct event *event)
{
	struct work work = { event_number(event, "wr_id"), event->time, MEASURE_MESSAGE };
	struct meter *meter = note_ring(top, event);

	meter_count(meter, SENT, 0, event_number(event, "len"));
	meter_begin(top, meter, &meter->lane, work);
}

static void on_post_failed(void *top, const struct event *event)
{
	struct meter *meter = note_ring(top, event);
	struct queue *queue = &meter->lane.queue;

	counts_drop(&meter->interval, DROP_MESSAGE, "post-failed", 1);
	if (queue->count)
		queue_take(queue, queue->count - 1);
}

static void on_done(void *top, const struct event *event)
{
	struct meter *meter = note_ring(top, event);
	struct queue *queue = &meter->lane.queue;
	struct work work = {};
	size_t last;

	meter->armed = true;
	if (queue_find(queue, event_number(event, "wr_id"), &last))
		for (size_t i = 0; i <= last; i++)
			work = queue_take(queue, 0);
	if (event_number(event, "status"))
		meter_drop(meter, DROP_MESSAGE, event, "status");
	else
		meter_complete(meter, work, event->time);
}

static void on_received(void *top, const struct event *event)
{
	u64 len = event_number(event, "len");
	struct meter *meter;

	if (event_number(event, "status"))
		return;
	meter = meter_of(top, event);
	meter_count(meter, RECEIVED, 0, is_interface(meter) ? elapsed(GRH_BYTES, len) : len);
}

static void on_timed(void *top, const struct event *event)
{
	if (!event_number(event, "status"))
		meter_sample(top, meter_of(top, event), event, MEASURE_MESSAGE);
	else if (top_counts(top, &ipoib_probe))
		meter_drop(meter_of(top, event), DROP_MESSAGE, event, "status");
}

static void on_counted(void *top, const struct event *event)
{
	if (top_counts(top, &ipoib_probe))
		meter_read(top, meter_of(top, event), event);
}

static void on_drop(void *top, const struct event *event)
{
	meter_drop(meter_of(top, event), DROP_MESSAGE, event, "reason");
}

static char *describe(const struct meter *meter)
{
	if (meter->of_netdev && !meter->offloaded)
		return format("ipoib %s", meter->netdev ?: "?");
	if (!meter->role)
		return format("ipoib %s datagram", meter->netdev ?: "?");
	return format("ipoib %s %s %s", meter->netdev ?: "?",
		      streq(meter->role, "active") ? "to" : "from", meter->peer ?: "?");
}

static const struct hook hooks[] = {
	{ "ipoib", "ipoib_link_change", on_link_change },
	{ "ipoib", "ipoib_state", on_state },
	{ "ipoib", "ipoib_cm_state", on_cm_state },
	{ "ipoib", "ipoib_cm_established", on_cm_established },
	{ "ipoib", "ipoib_cm_teardown", on_cm_teardown },
	{ "ipoib", "ipoib_cm_free", on_cm_free },
	{ "ipoib", "ipoib_send_timed", on_timed, EVENT_TIMED },
	{ "ipoib", "ipoib_counted", on_counted, EVENT_TIMED },
	{ "ipoib", "ipoib_send_done", on_done, EVENT_DATA },
	{ "ipoib", "ipoib_post_failed", on_post_failed },
	{ "ipoib", "ipoib_post_send", on_post, EVENT_DATA },
	{ "ipoib", "ipoib_recv_done", on_received, EVENT_DATA },
	{ "ipoib", "ipoib_drop", on_drop },
	{}
};

const struct probe ipoib_probe = {
	.subsystem = &ipoib_subsystem,
	.id_field = "conn",
	.hooks = hooks,
	.counted_by = { "ipoib_post_send", "ipoib_recv_done" },
	.describe = describe,
};
