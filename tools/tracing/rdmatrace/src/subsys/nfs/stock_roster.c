// SPDX-License-Identifier: GPL-2.0
/*
 * The client's counters on a kernel without the series: those of mountstats.
 */
#include "core/roster.h"
#include "lib/map.h"
#include "subsys/nfs/state.h"

void xprtrdma_stock_roster(roster_sink *sink, void *context)
{
	static void *numbers;
	static u64 last;
	struct servers servers = {};
	bool sees_calls;

	mounts_read(NULL, &servers);
	/* With neither, a stalled transport would pass for an idle one. */
	sees_calls = transports_read_sysfs(&servers) || transports_read_debugfs(&servers);
	list_for_each(server, &servers.all) {
		u64 *number = map_get(&numbers, u64, "%s", server->peer.str);

		*number = *number ?: ++last;
		if (server->has_statistics && sees_calls)
			sink(context, format("xprtrdma_state: conn=%ju xprt=%ju peer=%s state=%s calls=%ju sent=%ju sent_bytes=%ju received=%ju received_bytes=%ju",
					     *number, *number, server->peer.str,
					     server->nr_connected ? "connected" : "closed",
					     server->work ?: server->connecting, server->sends,
					     server->sent_bytes, server->replies,
					     server->received_bytes));
	}
	free(servers.all.at);
	map_free(&servers.by_peer);
}
