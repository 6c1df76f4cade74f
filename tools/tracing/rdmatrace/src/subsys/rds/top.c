// SPDX-License-Identifier: GPL-2.0
/*
 * Measure RDS.
 *
 * Over IB a peer acknowledges only when asked to, so there it is the ring that
 * is timed.  TCP has no completions, and acknowledges everything.
 */
#include "analysis/top/top.h"
#include "subsys/rds/rds.h"

/* RDS_FLAG_PROBE_PORT: from here the kernel pings port 0, to agree on paths. */
#define PROBE_PORT	1

static struct meter *meter_of(struct top *top, const struct event *event)
{
	return meter_get(top, &rds_probe, event);
}

static unsigned int path_of(const struct event *event)
{
	return (u64)event_number(event, "path") % TOP_PATHS;
}

static bool is_ib(const struct meter *meter)
{
	return meter->transport && streq(meter->transport, "ib");
}

static bool is_handshake(const struct event *event)
{
	return event_number(event, "sport") + event_number(event, "dport") == PROBE_PORT;
}

static struct lane *note_backlog(struct top *top, struct meter *meter, const struct event *event)
{
	struct lane *lane = meter_lane(meter, path_of(event));

	lane->backlog = event_number(event, "queued") + event_number(event, "unacked");
	if (meter->transport && (!is_ib(meter) || lane->down))
		meter_gauge(top, meter, lane, lane->backlog);
	return lane;
}

static void on_name(void *top, const struct event *event)
{
	meter_named(top, &rds_probe, event);
}

static void on_path_state(void *top, const struct event *dump)
{
	struct meter *meter = meter_named(top, &rds_probe, dump);
	struct lane *lane = meter_lane(meter, path_of(dump));

	lane->down = !event_is(dump, "state", "up");
	lane->was_up |= !lane->down;
	note_backlog(top, meter, dump);
	meter_read(top, meter, dump);
}

static void on_counted(void *top, const struct event *event)
{
	meter_read(top, meter_of(top, event), event);
}

static void on_timed(void *top, const struct event *event)
{
	unsigned int measures = MEASURE_MESSAGE;

	for (int op = 0; op < TOP_OPS; op++)
		if (event_is(event, "op", rds_probe.op_names[op]))
			measures = MEASURE_OP(op);
	meter_sample(top, meter_of(top, event), event, measures);
}

static void on_state_change(void *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &rds_probe, event);
	struct lane *lane = meter_lane(meter, path_of(event));

	lane->down = !event_is(event, "to", "up");
	lane->was_up |= event_is(event, "from", "up");
	if (!lane->down) {
		meter->interval.reconnects += lane->was_up;
		lane->was_up = true;
	}
	meter_gauge(top, meter, lane, is_ib(meter) && !lane->down ? 0 : lane->backlog);

	/* A new QP has a new ring. */
	if (is_ib(meter) && event_is(event, "to", "connecting")) {
		queue_clear(&lane->queue);
		lane->last_freed = 0;
	}
}

static void on_drop(void *top, const struct event *event)
{
	struct meter *meter = meter_named(top, &rds_probe, event);

	if (event_number(event, "first") && !event_is(event, "reason", "destroyed"))
		meter_drop(meter, DROP_CONNECTION, event, "reason");
}

static void on_destroy(void *top, const struct event *event)
{
	meter_retire(top, meter_named(top, &rds_probe, event));
}

static void on_queued(void *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);
	struct lane *lane = note_backlog(top, meter, event);
	struct work work = { .tag = event_number(event, "seq"), .time = event->time };

	if (!is_handshake(event)) {
		meter_count(meter, SENT, path_of(event), event_number(event, "len"));
		work.measures = MEASURE_MESSAGE;
	}
	if (meter->transport && !is_ib(meter))
		meter_begin(top, meter, lane, work);
}

static void on_acked(void *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);
	struct lane *lane = note_backlog(top, meter, event);
	size_t last;

	if (is_ib(meter) || !queue_find(&lane->queue, event_number(event, "seq"), &last))
		return;
	for (size_t i = 0; i <= last; i++)
		meter_complete(meter, queue_take(&lane->queue, 0), event->time);
}

static void on_send_dropped(void *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);
	struct lane *lane = note_backlog(top, meter, event);
	size_t index;

	meter_drop(meter, DROP_MESSAGE, event, "reason");
	if (!is_ib(meter) && queue_find(&lane->queue, event_number(event, "seq"), &index))
		queue_take(&lane->queue, index);
}

static void on_requeued(void *top, const struct event *event)
{
	note_backlog(top, meter_of(top, event), event);
}

static void on_retransmit(void *top, const struct event *event)
{
	meter_of(top, event)->interval.resent += !is_handshake(event);
}

static void on_received(void *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);
	unsigned int path = path_of(event);

	if (is_handshake(event))
		return;
	meter_count(meter, RECEIVED, path, event_number(event, "len"));
	meter_lane(meter, path)->last_received = (u64)event_number(event, "seq") + 1;
}

/* A duplicate has just been counted, for the second time. */
static void on_recv_dropped(void *top, const struct event *event)
{
	struct meter *meter = meter_of(top, event);
	unsigned int path = path_of(event);
	struct flow *flow = &meter->interval.flows[RECEIVED][path];

	meter_drop(meter, DROP_MESSAGE, event, "reason");
	if (!event_is(event, "reason", "duplicate") ||
	    meter_lane(meter, path)->last_received != (u64)event_number(event, "seq") + 1)
		return;
	meter_lane(meter, path)->last_received = 0;
	if (!flow->messages)
		flow = &meter->total.flows[RECEIVED][path];
	flow->messages--;
	flow->bytes -= event_number(event, "len");
}

static struct lane *note_ring(struct top *top, struct meter *meter, const struct event *event)
{
	if (!meter->lane.down)
		meter_gauge(top, meter, &meter->lane, event_number(event, "ring_used"));
	return &meter->lane;
}

static void on_ib_state(void *top, const struct event *dump)
{
	struct meter *meter = meter_named(top, &rds_probe, dump);

	meter->lane.down = false;
	note_ring(top, meter, dump);
	meter_read(top, meter, dump);
}

static void on_post(void *top, const struct event *event)
{
	struct work work = { event_number(event, "wr_id"), event->time, MEASURE_MESSAGE };
	struct meter *meter = meter_of(top, event);
	const char *name = event_label(event, "op");

	for (int op = 0; op < TOP_OPS; op++) {
		if (streq(name, rds_probe.op_names[op])) {
			counts_op(&meter->interval, op, event_number(event, "len"));
			work.measures = MEASURE_OP(op);
		}
	}
	if (is_ib(meter))
		meter_begin(top, meter, &meter->lane, work);
	note_ring(top, meter, event);
}

static void on_post_failed(void *top, const struct event *event)
{
	struct lane *lane = note_ring(top, meter_of(top, event), event);

	if (lane->queue.count)
		queue_take(&lane->queue, lane->queue.count - 1);
}

/* One completion frees the entries up to its own, and so ends each post that they held. */
static void on_done(void *top, const struct event *event)
{
	u64 last = event_number(event, "wr_id"), count = event_number(event, "wrs");
	struct meter *meter = meter_of(top, event);
	struct lane *lane = note_ring(top, meter, event);
	bool wraps = count > last + 1;

	/* Only the completion before tells where in the ring this one began. */
	if (wraps && !lane->last_freed)
		queue_clear(&lane->queue);
	while (lane->queue.count) {
		struct work work = *queue_at(&lane->queue, 0);

		if (work.tag <= last ? last - work.tag >= count :
				       !wraps || work.tag < lane->last_freed)
			break;
		queue_take(&lane->queue, 0);
		if (!event_number(event, "status"))
			meter_complete(meter, work, event->time);
		if (work.tag == last)
			break;
	}
	lane->last_freed = top_is_blind(top) ? 0 : last + 1;
}

static char *describe(const struct meter *meter)
{
	return format("rds/%s %s > %s tos %d", meter->transport ?: "?", meter->local ?: "?",
		      meter->peer ?: "?", meter->tos);
}

static const struct hook hooks[] = {
	{ "rds", "rds_conn_create", on_name },
	{ "rds", "rds_conn_destroy", on_destroy },
	{ "rds", "rds_state_change", on_state_change },
	{ "rds", "rds_drop", on_drop },
	{ "rds", "rds_path_state", on_path_state },
	{ "rds", "rds_send_timed", on_timed, EVENT_TIMED },
	{ "rds", "rds_counted", on_counted, EVENT_TIMED },
	{ "rds", "rds_send_acked", on_acked, EVENT_DATA },
	{ "rds", "rds_send_dropped", on_send_dropped },
	{ "rds", "rds_send_requeued", on_requeued },
	{ "rds", "rds_send_retransmit", on_retransmit },
	{ "rds", "rds_send_queued", on_queued, EVENT_DATA },
	{ "rds", "rds_recv_dropped", on_recv_dropped },
	{ "rds", "rds_recv_message", on_received, EVENT_DATA },
	{ "rds_rdma", "rds_ib_cm_event", on_name },
	{ "rds_rdma", "rds_ib_state", on_ib_state },
	{ "rds_rdma", "rds_ib_send_done", on_done, EVENT_DATA },
	{ "rds_rdma", "rds_ib_post_failed", on_post_failed, EVENT_DATA },
	{ "rds_rdma", "rds_ib_post_send", on_post, EVENT_DATA },
	{}
};

const struct probe rds_probe = {
	.subsystem = &rds_subsystem,
	.id_field = "conn",
	.hooks = hooks,
	.counted_by = { "rds_send_queued", "rds_recv_message" },
	.op_names = { "rdma-read", "rdma-write", "compare-swap", "fetch-add" },
	.describe = describe,
};
