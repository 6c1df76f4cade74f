// SPDX-License-Identifier: GPL-2.0
/*
 * Read the markers of source/survey.c.
 */
#include <json.h>
#include <stdio.h>

#include "analysis/irqs/irqs.h"

/* Only drivers that are known to count so: mlx5_sf_comp3, for one, is not vector 3. */
static int64_t vector_by_name(const char *name)
{
	unsigned int vector;
	int end = 0;

	if (sscanf(name, "mlx5_comp%5u@%n", &vector, &end) != 1 &&
	    sscanf(name, "hwsim_comp%5u@%n", &vector, &end) != 1)
		return -1;
	return end ? (int64_t)vector : -1;
}

static const char *get_string(struct json_object *object, const char *key)
{
	const char *text = json_object_get_string(json_object_object_get(object, key));

	return text ? intern(text) : NULL;
}

void irqs_on_marker(void *context, const struct event *event)
{
	struct irq_map *map = context;
	const char *text = event_string(event, "buf");
	struct json_object *object, *value;

	if (strncmp(text, MARK_SURVEY, strlen(MARK_SURVEY)))
		return;
	object = json_tokener_parse(text + strlen(MARK_SURVEY));

	if (json_object_object_get_ex(object, "cpus", &value) && json_object_get_int(value) > 0)
		map->nr_online = json_object_get_int(value);
	if (get_string(object, "software"))
		map_add(&map->software, "%s", get_string(object, "software"));
	if (json_object_object_get_ex(object, "irq", &value) && get_string(object, "name")) {
		struct irq *irq = irq_get(map, json_object_get_int(value),
					  get_string(object, "name"));

		irq->vector = vector_by_name(irq->name);
		irq->device = get_string(object, "device");
		irq->affinity = get_string(object, "affinity");
		irq->effective = get_string(object, "effective");
	}
	json_object_put(object);
}
