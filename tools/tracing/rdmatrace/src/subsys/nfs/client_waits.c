// SPDX-License-Identifier: GPL-2.0
/*
 * The calls that an NFS/RDMA client is waiting on.
 */
#include "subsys/nfs/nfs.h"

/* Calls outlive a connection, so their wait belongs to the transport. */
#define ID_TRANSPORT	(1ULL << 63)

static struct conn *transport_of(struct host *host, const struct event *event)
{
	uint32_t xprt = event_number(event, "xprt");
	struct conn *transport = conn_get(host, &xprtrdma_subsystem, ID_TRANSPORT | xprt);

	transport->transport = xprt;
	return transport;
}

/* The wait goes on through a reconnect: only a reply is progress. */
void xprtrdma_transport_changed(struct host *host, const struct event *event, bool up)
{
	struct conn *transport = transport_of(host, event);

	if (up)
		wait_reconnected(transport);
	else if (transport->wait.kind)
		wait_for(transport, WAIT_RECONNECT, transport->wait.outstanding, event);
	conn_remember(transport, event);
}

void xprtrdma_on_call(void *host, const struct event *event)
{
	struct conn *transport = transport_of(host, event);
	enum wait_kind kind = WAIT_REPLY;

	if (!host_follows(host, "rpcrdma", "xprtrdma_call_done"))
		return;
	if (!conn_recall(transport, "peer") && streq(event->type->name, "xprtrdma_call_sent"))
		conn_count(transport);
	if (streq(event->type->name, "xprtrdma_call_done") && event_number(event, "len"))
		wait_end(transport);
	if (streq(event->type->name, "xprtrdma_call_waiting") ||
	    transport->wait.kind == WAIT_RECONNECT)
		kind = WAIT_RECONNECT;
	wait_for(transport, kind, event_number(event, "calls"), event);
}

void xprtrdma_calls_dumped(struct host *host, const struct event *dump)
{
	struct conn *transport = transport_of(host, dump);

	conn_remember(transport, dump);
	if (host_follows(host, "rpcrdma", "xprtrdma_call_done"))
		wait_sample(transport, event_is(dump, "state", "connected") ? WAIT_REPLY :
									      WAIT_RECONNECT,
			    event_number(dump, "calls"), dump, true);
}
