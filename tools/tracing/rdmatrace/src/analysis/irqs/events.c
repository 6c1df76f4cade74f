// SPDX-License-Identifier: GPL-2.0
/*
 * The events that the map of interrupts is made from.
 */
#include "analysis/irqs/irqs.h"
#include "cmd/options.h"
#include "source/instance.h"

static void on_up(struct irq_map *map, const struct subsystem *subsystem, const struct event *event)
{
	qp_describe(map, subsystem, event, true);
}

/* The server names its CQs before it knows whether the accept will work. */
static void on_create(struct irq_map *map, const struct subsystem *subsystem,
		      const struct event *event)
{
	qp_describe(map, subsystem, event, false);
}

static void on_state(struct irq_map *map, const struct subsystem *subsystem,
		     const struct event *event)
{
	if (event_is(event, "state", "connected") || event_number(event, "up") ||
	    event_number(event, "ready"))
		qp_describe(map, subsystem, event, true);
	else
		qp_close(map, subsystem, event, false);
}

static void on_teardown(struct irq_map *map, const struct subsystem *subsystem,
			const struct event *event)
{
	qp_close(map, subsystem, event, true);
}

static void on_rds_change(struct irq_map *map, const struct subsystem *subsystem,
			  const struct event *event)
{
	if (!event_is(event, "to", "up"))
		qp_close(map, subsystem, event, false);
}

static void on_link_change(struct irq_map *map, const struct subsystem *subsystem,
			   const struct event *event)
{
	if (event_is(event, "change", "closed") || event_is(event, "change", "destroyed"))
		qp_close(map, subsystem, event, false);
}

static const struct {
	const struct subsystem	*subsystem;
	const char		*system, *name;
	void			(*handle)(struct irq_map *map, const struct subsystem *subsystem,
					  const struct event *event);
} events[] = {
	/* The exit is enabled first, so that no handler seems to go on for ever. */
	{ NULL, "irq", "irq_handler_exit", irqs_on_exit },
	{ NULL, "irq", "irq_handler_entry", irqs_on_entry },

	{ &xprtrdma_subsystem, "rdma_core", "cq_schedule", irqs_on_callback },
	{ &svcrdma_subsystem, "rdma_core", "cq_schedule", irqs_on_callback },
	{ &rds_subsystem, "rds_rdma", "rds_ib_send_callback", irqs_on_callback },
	{ &rds_subsystem, "rds_rdma", "rds_ib_recv_callback", irqs_on_callback },
	{ &ipoib_subsystem, "ipoib", "ipoib_send_callback", irqs_on_callback },
	{ &ipoib_subsystem, "ipoib", "ipoib_recv_callback", irqs_on_callback },

	{ &xprtrdma_subsystem, "rpcrdma", "xprtrdma_teardown", on_teardown },
	{ &xprtrdma_subsystem, "rpcrdma", "xprtrdma_established", on_up },
	{ &xprtrdma_subsystem, "rpcrdma", "xprtrdma_state", on_state },
	{ &svcrdma_subsystem, "rpcrdma", "svcrdma_teardown", on_teardown },
	{ &svcrdma_subsystem, "rpcrdma", "svcrdma_accepted", on_up },
	{ &svcrdma_subsystem, "rpcrdma", "svcrdma_create_qp", on_create },
	{ &rds_subsystem, "rds", "rds_state_change", on_rds_change },
	{ &rds_subsystem, "rds_rdma", "rds_ib_negotiated", on_up },
	{ &rds_subsystem, "rds_rdma", "rds_ib_state", on_up },
	{ &ipoib_subsystem, "ipoib", "ipoib_link_change", on_link_change },
	{ &ipoib_subsystem, "ipoib", "ipoib_state", on_state },
	{ &ipoib_subsystem, "ipoib", "ipoib_cm_teardown", on_teardown },
	{ &ipoib_subsystem, "ipoib", "ipoib_cm_established", on_up },
	{ &ipoib_subsystem, "ipoib", "ipoib_cm_state", on_state },

	{ NULL, "ftrace", "print", irqs_on_marker },
};

void irqs_enable(struct instance *instance)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (!events[i].subsystem || filter_subsystem(events[i].subsystem))
			instance_enable(instance, events[i].system, events[i].name);
}

void irqs_read(struct irq_map *map, const struct event *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (streq(events[i].name, event->type->name) &&
		    streq(events[i].system, event->type->system)) {
			events[i].handle(map, events[i].subsystem, event);
			return;
		}
	}
}
