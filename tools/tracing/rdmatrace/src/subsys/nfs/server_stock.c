// SPDX-License-Identifier: GPL-2.0
/*
 * The NFS/RDMA server, from the stock events.  Each of these tells a whole story.
 */
#include "subsys/cm/stock.h"

enum { KEY_DROP, KEY_OTHER };

static void tell(struct conn *conn, enum incident_kind kind, const struct event *event)
{
	conn_remember(conn, event);
	if (!(conn->host->seen & subsystem_bit(&svcrdma_subsystem)))
		conn_count(conn);
	conn->explained = false;
	report(conn, kind, 0);
	conn_forget(conn);
}

void stock_on_accept_error(struct host *host, const struct event *event)
{
	struct conn *conn = stock_conn(host, &svcrdma_subsystem, KEY_OTHER);
	struct address peer;

	if (address_parse(event_string(event, "addr"), &peer))
		stock_name(conn, "peer", &peer);
	conn_derive(conn, "reason", event->type->name);
	stock_set_error(conn, event_number(event, "status"));
	tell(conn, CONNECT_FAILED, event);
	host->stock->refused_at = event->time;
}

/* Most of the accept's failures have no event of their own. */
void stock_server_refused(struct conn *id)
{
	u64 told = id->host->stock->refused_at;

	if (told && elapsed(told, id->host->now) < TEARDOWN_WINDOW)
		return;
	conn_derive(id, "error", "none");
	report(id, CONNECT_FAILED, 0);
}

void stock_on_listen_error(struct host *host, const struct event *event)
{
	struct address local;
	struct conn *conn;

	if (!streq(event_string(event, "protocol"), "rdma"))
		return;
	conn = stock_conn(host, &svcrdma_subsystem, KEY_OTHER);
	if (event_address(event, "addr", &local))
		stock_name(conn, "local", &local);
	else
		conn_derive(conn, "local", event_string(event, "addr"));
	tell(conn, NOTICED, event);
}

/* One failure can raise a QP event and fail a completion, and neither names the other. */
void stock_server_dropped(struct host *host, const struct event *event, const char *reason,
			  const struct address *peer)
{
	struct conn *conn = stock_conn(host, &svcrdma_subsystem, KEY_DROP);

	if (conn->since && elapsed(conn->since, event->time) < TEARDOWN_WINDOW / 10)
		return;
	conn->since = event->time;
	if (peer)
		stock_name(conn, "peer", peer);
	if (event_has(event, "name"))
		conn_derive(conn, "device", event_string(event, "name"));
	conn_derive(conn, "reason", reason);
	if (event_has(event, "cq_id"))
		stock_set_completion(conn, event);
	tell(conn, DROPPED, event);
}

void stock_on_server_error(struct host *host, const struct event *event)
{
	struct address peer;

	if (event_has(event, "cq_id"))
		stock_server_dropped(host, event, "completion-error", NULL);
	else if (streq(event->type->name, "svcrdma_device_removal"))
		stock_server_dropped(host, event, "device-removal",
				     event_address(event, "addr", &peer) ? &peer : NULL);
	else if (!event_is(event, "event", "PATH_MIG") && !event_is(event, "event", "COMM_EST") &&
		 !event_is(event, "event", "SQ_DRAINED") &&
		 !event_is(event, "event", "QP_LAST_WQE_REACHED"))
		stock_server_dropped(host, event, "qp-error",
				     address_parse(event_string(event, "addr"), &peer) ?
				     &peer : NULL);
}
