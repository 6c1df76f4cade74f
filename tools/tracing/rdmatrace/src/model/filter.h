/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the user asked to see.  Of several peers or devices, any one will do.
 */
#ifndef RDMATRACE_MODEL_FILTER_H
#define RDMATRACE_MODEL_FILTER_H

#include "lib/address.h"
#include "lib/span.h"
#include "model/subsystem.h"

/* All zeroes passes everything. */
struct filter {
	struct address	*peers;
	size_t		nr_peers;
	const char	**devices;
	size_t		nr_devices;
	const char	**skipped;	/* globs of devices whose drivers are not to be asked */
	size_t		nr_skipped;
	unsigned int	subsystems;	/* a bit for each */
	struct span	span;		/* limits what is shown; the model sees all events */
};

bool filter_subsystem(const struct filter *filter, const struct subsystem *subsystem);
bool filter_peer(const struct filter *filter, const char *peer);
bool filter_device(const struct filter *filter, const char *device);
bool filter_port(const struct filter *filter, const char *device, const char *netdev);
bool filter_passes(const struct filter *filter, const struct subsystem *subsystem,
		   const char *peer, const char *device, const char *netdev);

static inline bool filter_has_names(const struct filter *filter)
{
	return filter->nr_peers || filter->nr_devices;
}

static inline bool filter_is_set(const struct filter *filter)
{
	return filter_has_names(filter) || filter->subsystems;
}

#endif
