// SPDX-License-Identifier: GPL-2.0
#include "core/subsystem.h"

/* That of the common layer follows the last. */
unsigned int subsystem_index(const struct subsystem *subsystem)
{
	unsigned int i = 0;

	while (subsystems[i] && subsystems[i] != subsystem)
		i++;
	return i;
}

const struct subsystem *layer_after(const struct subsystem *layer)
{
	return layer == common_layer ? NULL :
				       subsystems[subsystem_index(layer) + 1] ?: common_layer;
}

bool subsystem_has_port(const struct subsystem *subsystem, unsigned int port)
{
	return port && (port == subsystem->ports[0] || port == subsystem->ports[1]);
}

/* The first with one of @traits, or NULL. */
const struct subsystem *subsystem_on_port(unsigned int port, unsigned int traits)
{
	for_each_subsystem(subsystem)
		if (has_trait(subsystem, traits) && subsystem_has_port(subsystem, port))
			return subsystem;
	return NULL;
}

const struct subsystem *subsystem_with_trait(unsigned int traits)
{
	for_each_subsystem(subsystem)
		if (has_trait(subsystem, traits))
			return subsystem;
	return NULL;
}

/* The bit of each subsystem that the stock events of @layer can be about. */
unsigned int stock_users(const struct subsystem *layer)
{
	unsigned int users = 0;

	for_each_subsystem(subsystem)
		if (subsystem == layer || (layer == common_layer && subsystem->cm))
			users |= subsystem_bit(subsystem);
	return users;
}
