// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "model/filter.h"

/* Whether @subsystem passes --subsystem.  NULL passes only if the option was not given. */
bool filter_subsystem(const struct filter *filter, const struct subsystem *subsystem)
{
	return !filter->subsystems || (subsystem && filter->subsystems & subsystem_bit(subsystem));
}

/* Whether the address @peer passes --peer.  A filter with no port fits any port. */
bool filter_peer(const struct filter *filter, const char *peer)
{
	struct address address;

	if (!filter->nr_peers)
		return true;
	if (!address_parse(peer, &address))
		return false;
	for (size_t i = 0; i < filter->nr_peers; i++)
		if (IN6_ARE_ADDR_EQUAL(&address.ip, &filter->peers[i].ip) &&
		    (!filter->peers[i].port || filter->peers[i].port == address.port))
			return true;
	return false;
}

/* Whether the device or interface @device passes --device, in any letter case. */
bool filter_device(const struct filter *filter, const char *device)
{
	for (size_t i = 0; i < filter->nr_devices; i++)
		if (!strcasecmp(device, filter->devices[i]))
			return true;
	return !filter->nr_devices;
}

/* Whether --device names the RDMA device @device or the interface @netdev, or is not given. */
bool filter_port(const struct filter *filter, const char *device, const char *netdev)
{
	return filter_device(filter, device) || filter_device(filter, netdev);
}

/* Whether a connection passes all the filters. */
bool filter_passes(const struct filter *filter, const struct subsystem *subsystem,
		   const char *peer, const char *device, const char *netdev)
{
	return filter_subsystem(filter, subsystem) && filter_peer(filter, peer) &&
	       filter_port(filter, device, netdev);
}
