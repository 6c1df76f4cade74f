// SPDX-License-Identifier: GPL-2.0
/*
 * The events that the map of interrupts is made from.
 */
#include "analysis/irqs/irqs.h"

void irqs_on_up(void *user, const struct event *event)
{
	qp_describe(user, event, true);
}

void irqs_on_state(void *user, const struct event *event)
{
	if (event_is(event, "state", "connected") || event_number(event, "up") ||
	    event_number(event, "ready"))
		qp_describe(user, event, true);
	else
		qp_close(user, event, false);
}

void irqs_on_teardown(void *user, const struct event *event)
{
	qp_close(user, event, true);
}

static const struct hook hooks[] = {
	/* The exit is enabled first, so that no handler seems to go on for ever. */
	{ "irq", "irq_handler_exit", irqs_on_exit },
	{ "irq", "irq_handler_entry", irqs_on_entry },
	{ "ftrace", "print", irqs_on_marker },
	{}
};

static struct irq_user *user_of(struct irq_map *map, const struct subsystem *subsystem)
{
	if (!map)
		return NULL;
	map->users[subsystem_index(subsystem)] = (struct irq_user) { map, subsystem };
	return &map->users[subsystem_index(subsystem)];
}

void irqs_subscribe(struct host *host, struct irq_map *map)
{
	if (map) {
		*map = (struct irq_map) { .host = host };
		TAILQ_INIT(&map->qps);
		TAILQ_INIT(&map->irqs);
	}
	host_subscribe(host, NULL, hooks, map);
	for_each_subsystem(owner)
		if (owner->irqs)
			host_subscribe(host, owner, owner->irqs->callbacks, user_of(map, owner));
	for_each_subsystem(owner)
		if (owner->irqs)
			host_subscribe(host, owner, owner->irqs->hooks, user_of(map, owner));
}

void irqs_free(struct irq_map *map)
{
	irqs_free_qps(map);
	irqs_free_watch(map);
	map_free(&map->software);
	map_free(&map->drivers);
	list_free(&map->imbalances);
}
