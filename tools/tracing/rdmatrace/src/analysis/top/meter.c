// SPDX-License-Identifier: GPL-2.0
/*
 * The meters: one for each connection, from its first event to the total.
 */
#include <stdlib.h>

#include "analysis/top/top.h"
#include "lib/map.h"

/* Closed connections beyond this many share one row of the total for each subsystem. */
#define MAX_CLOSED	256

static struct meter *meter_add(struct top *top, const struct probe *probe, struct meter *meter)
{
	meter->probe = probe;
	meter->serial = top->nr_meters++;
	meter->tos = -1;
	TAILQ_INSERT_TAIL(&top->meters, meter, link);
	return meter;
}

/* The open meter of the connection whose id is in @event, or NULL. */
struct meter *meter_find(struct top *top, const struct probe *probe, const struct event *event)
{
	return key_find(&top->open, probe->subsystem, event_number(event, probe->id_field));
}

/* As meter_find(), and add a meter if the connection has none. */
struct meter *meter_get(struct top *top, const struct probe *probe, const struct event *event)
{
	return meter_find(top, probe, event) ?:
	       meter_add(top, probe, key_new(&top->open, probe->subsystem,
					     event_number(event, probe->id_field),
					     sizeof(struct meter)));
}

/* The outstanding work of @meter on @path, which must be below TOP_PATHS. */
struct lane *meter_lane(struct meter *meter, unsigned int path)
{
	if (!path)
		return &meter->lane;
	meter->more_lanes = meter->more_lanes ?: zalloc((TOP_PATHS - 1) * sizeof(struct lane));
	return &meter->more_lanes[path - 1];
}

static void learn(char **fact, const struct event *event, const char *field)
{
	struct short_text buffer;
	const char *value = event_value(event, field, &buffer);

	if (!*value || streq(value, "none"))
		return;
	free(*fact);
	*fact = printable(value, strlen(value));
}

/* As meter_get(), and learn the addresses and devices that @event gives for the connection. */
struct meter *meter_named(struct top *top, const struct probe *probe, const struct event *event)
{
	struct meter *meter = meter_get(top, probe, event);

	learn(&meter->local, event, "local");
	learn(&meter->peer, event, "peer");
	learn(&meter->device, event, "device");
	learn(&meter->netdev, event, "netdev");
	learn(&meter->transport, event, "transport");
	if (event_has(event, "tos"))
		meter->tos = (uint8_t)event_number(event, "tos");
	if (event_has(event, "link"))
		learn(&meter->role, event, "role");
	meter->armed = true;
	return meter;
}

static void forget_work(struct meter *meter)
{
	for (int path = 0; path < (meter->more_lanes ? TOP_PATHS : 1); path++) {
		struct lane *lane = meter_lane(meter, path);

		queue_clear(&lane->queue);
		lane->outstanding = 0;
		lane->last_received = 0;
		lane->last_freed = 0;
	}
}

/* Close @meter, which keeps its counts.  Its id may now be given to another connection. */
void meter_close(struct top *top, struct meter *meter)
{
	key_remove(&top->open, &meter->key);
	forget_work(meter);
	meter->closed = true;
}

/* Whether @meter passes the user's filters.  A sum of closed connections always does. */
bool meter_wanted(const struct top *top, const struct meter *meter)
{
	return meter->nr_folded ||
	       filter_passes(&top->host->filter, meter->probe->subsystem, meter->peer ?: "",
			     meter->device ?: "", meter->netdev ?: "");
}

/* Count one message of @bytes in @direction on @path, in the current interval. */
void meter_count(struct meter *meter, int direction, unsigned int path, u64 bytes)
{
	meter->interval.flows[direction][path].messages++;
	meter->interval.flows[direction][path].bytes += bytes;
}

/* Count one drop of @kind, whose reason is the label in @field of @event. */
void meter_drop(struct meter *meter, int kind, const struct event *event, const char *field)
{
	const char *label = event_label(event, field);
	scoped_char *reason = printable(label, strlen(label));

	counts_drop(&meter->interval, kind, *reason ? reason : "unknown", 1);
}

/* The work that is outstanding on all the paths of @meter together. */
u64 meter_outstanding(const struct meter *meter)
{
	u64 sum = meter->lane.outstanding;

	for (int i = 0; meter->more_lanes && i < TOP_PATHS - 1; i++)
		sum += meter->more_lanes[i].outstanding;
	return sum;
}

/*
 * Set the @outstanding work of @lane, and raise the interval's peak.  Events give the
 * whole amount, so the first one after a loss makes the figure true again.
 */
void meter_gauge(struct top *top, struct meter *meter, struct lane *lane, u64 outstanding)
{
	u64 sum;

	lane->outstanding = outstanding;
	sum = meter_outstanding(meter);
	if (sum > meter->interval.peak)
		meter->interval.peak = sum;
	meter->gauged = !top_is_blind(top);
	if (!meter->gauged)
		lane->outstanding = 0;
}

/*
 * Queue @work on @lane to time it, unless its completion may be missed and that of later
 * work taken for it.  That can happen during a loss, and while the events are being
 * enabled.
 */
void meter_begin(struct top *top, struct meter *meter, struct lane *lane, struct work work)
{
	if (meter->armed && !top_is_blind(top))
		queue_push(&lane->queue, work);
}

/* Add the latency of @work, which completed at @time, to each histogram that it counts in. */
void meter_complete(struct meter *meter, struct work work, u64 time)
{
	u64 latency = elapsed(work.time, time);

	if (work.measures & MEASURE_MESSAGE)
		hist_add(&meter->interval.latency, latency);
	for (int op = 0; op < TOP_OPS; op++)
		if (work.measures & MEASURE_OP(op))
			hist_add(&meter->interval.ops[op].latency, latency);
}

static void forget_private(struct top *top)
{
	for_each_subsystem(subsystem)
		if (subsystem->top && subsystem->top->forget)
			subsystem->top->forget(top);
}

/* Forget the outstanding work of every meter, because events were lost. */
void meters_blind(struct top *top)
{
	struct meter *meter;

	TAILQ_FOREACH(meter, &top->meters, link) {
		forget_work(meter);
		meter->gauged = meter->gauged && meter->closed;
	}
	forget_private(top);
}

static void meter_free(struct top *top, struct meter *meter)
{
	if (!meter->closed)
		meter_close(top, meter);
	TAILQ_REMOVE(&top->meters, meter, link);
	counts_clear(&meter->interval);
	counts_clear(&meter->total);
	free(meter->local);
	free(meter->peer);
	free(meter->device);
	free(meter->netdev);
	free(meter->transport);
	free(meter->role);
	free(meter->more_lanes);
	free(meter);
}

/* The meter that stands for those that were folded. */
static struct meter *sum_of(struct top *top, const struct probe *probe)
{
	struct meter *sum;

	TAILQ_FOREACH(sum, &top->meters, link)
		if (sum->nr_folded && sum->probe == probe)
			return sum;
	sum = meter_add(top, probe, zalloc(sizeof(*sum)));
	sum->closed = true;
	return sum;
}

static void fold(struct top *top, struct meter *meter)
{
	if (meter_wanted(top, meter)) {
		struct meter *sum = sum_of(top, meter->probe);

		sum->nr_folded++;
		counts_move(&sum->total, &meter->total);
	}
	meter_free(top, meter);
}

/* Add each meter's interval to its total, and sum up the oldest closed meters if there are many. */
void meters_roll(struct top *top)
{
	struct meter *meter, *next;
	size_t nr_closed = 0;

	TAILQ_FOREACH(meter, &top->meters, link) {
		if (!counts_are_empty(&meter->interval))
			counts_move(&meter->total, &meter->interval);
		meter->interval.peak = meter_outstanding(meter);
		nr_closed += meter->closed && !meter->nr_folded;
	}
	for (meter = TAILQ_FIRST(&top->meters); nr_closed > MAX_CLOSED; meter = next) {
		next = TAILQ_NEXT(meter, link);
		if (meter->closed && !meter->nr_folded) {
			fold(top, meter);
			nr_closed--;
		}
	}
}

/* Free all that @top has gathered, but not the structure itself. */
void meters_free(struct top *top)
{
	while (!TAILQ_EMPTY(&top->meters))
		meter_free(top, TAILQ_FIRST(&top->meters));
	list_free(&top->mounts);
	map_free(&top->mounts_by_id);
	forget_private(top);
}
