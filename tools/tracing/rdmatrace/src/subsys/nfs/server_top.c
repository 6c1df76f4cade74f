// SPDX-License-Identifier: GPL-2.0
/*
 * Measure the NFS/RDMA server, by client.  It has only counters, and timed replies.
 */
#include "analysis/top/top.h"
#include "subsys/nfs/nfs.h"

static void on_name(void *top, const struct event *event)
{
	if (top_counts(top, &svcrdma_probe))
		meter_named(top, &svcrdma_probe, event);
}

static void on_state(void *top, const struct event *line)
{
	struct meter *meter;

	if (!top_counts(top, &svcrdma_probe))
		return;
	meter = meter_named(top, &svcrdma_probe, line);
	meter_read(top, meter, line);
	meter_gauge(top, meter, &meter->lane, event_number(line, "outstanding"));
}

static void on_timed(void *top, const struct event *event)
{
	meter_sample(top, meter_get(top, &svcrdma_probe, event), event, MEASURE_MESSAGE);
}

static void on_counted(void *top, const struct event *event)
{
	struct meter *meter = meter_get(top, &svcrdma_probe, event);

	meter_read(top, meter, event);
	meter_retire(top, meter);
}

/* An unmount looks like any other disconnect. */
static void on_teardown(void *top, const struct event *event)
{
	if (top_counts(top, &svcrdma_probe) &&
	    !is_among(event_label(event, "reason"), "peer|closed|accept-failed"))
		meter_drop(meter_named(top, &svcrdma_probe, event), DROP_CONNECTION, event, "reason");
}

static char *describe(const struct meter *meter)
{
	return format("svcrdma client %s", meter->peer ?: "?");
}

static const struct hook hooks[] = {
	{ "rpcrdma", "svcrdma_accepted", on_name },
	{ "rpcrdma", "svcrdma_teardown", on_teardown },
	{ "rpcrdma", "svcrdma_state", on_state },
	{ "rpcrdma", "svcrdma_send_timed", on_timed },
	{ "rpcrdma", "svcrdma_counted", on_counted },
	{}
};

const struct probe svcrdma_probe = {
	.subsystem = &svcrdma_subsystem,
	.id_field = "conn",
	.hooks = hooks,
	.describe = describe,
};
