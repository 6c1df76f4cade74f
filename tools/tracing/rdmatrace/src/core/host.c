// SPDX-License-Identifier: GPL-2.0
/*
 * Hand each of a host's records to the subsystem that models it.
 */
#include <stdlib.h>

#include "subsys/cm/stock.h"

const struct subsystem *const subsystems[] = {
	&xprtrdma_subsystem,
	&svcrdma_subsystem,
	&rds_subsystem,
	&ipoib_subsystem,
	NULL
};

struct route {
	struct tep_event	*type;
	void			(*handle)(struct host *host, const struct event *event);
	const struct handler	*stock;
	unsigned int		stock_users;
	int			buffer;
};

/* What a name was found to be, when there were @nr_formats. */
struct query {
	const char		*system, *name;
	int			nr_formats;
	const struct tep_event	*type;
};

#define NR_QUERIES	128

unsigned int subsystem_bit(const struct subsystem *subsystem)
{
	int i = 0;

	while (subsystems[i] != subsystem)
		i++;
	return 1 << i;
}

struct host *host_new(const char *name, struct tep_handle *tep)
{
	struct host *host = zalloc(sizeof(*host));
	static unsigned int serial;

	host->name = printable(name, strlen(name));
	host->tep = tep;
	host->queries = zalloc(NR_QUERIES * sizeof(*host->queries));
	event_forget_formats();
	host->serial = ++serial;
	host->stall_limit = STALL_LIMIT;
	host->on_stall = stall_to_finding;
	TAILQ_INIT(&host->conns);
	TAILQ_INIT(&host->findings);
	return host;
}

void host_free(struct host *host)
{
	while (!TAILQ_EMPTY(&host->conns))
		conn_free(TAILQ_FIRST(&host->conns));
	findings_free(host);
	for (size_t i = 0; i < ARRAY_SIZE(host->autocloses); i++)
		free(host->autocloses[i]);
	free(host->offloaded);
	stock_free(host);
	free(host->fired);
	free(host->routes);
	free(host->queries);
	free(host->name);
	free(host);
}

static void on_marker(struct host *host, const struct event *event)
{
	const char *text = event_string(event, "buf");

	if (!strncmp(text, MARK_START, strlen(MARK_START))) {
		text += strlen(MARK_START);
		host->ours = true;
		host->stock_epoch = 0;
		free(host->name);
		host->name = printable(text, strcspn(text, "\n"));
	} else if (!strncmp(text, MARK_WIPED, strlen(MARK_WIPED))) {
		host_lost(host, 1, event->time);
	}
}

static struct route *find_route(struct host *host, size_t id, int buffer)
{
	struct route *route;

	if (id >= host->nr_routes) {
		host->routes = must(reallocarray(host->routes, id + 1, sizeof(*route)));
		memset(host->routes + host->nr_routes, 0,
		       (id + 1 - host->nr_routes) * sizeof(*route));
		host->nr_routes = id + 1;
	}
	route = &host->routes[id];
	if (route->type)
		return route;

	route->type = tep_find_event(host->tep, id);
	route->buffer = buffer;
	if (!route->type)
		return route;
	if (streq(route->type->system, "ftrace") && streq(route->type->name, "print"))
		route->handle = on_marker;
	for (int i = 0; subsystems[i]; i++)
		for_each_handler(handler, subsystems[i])
			if (handler->handle && streq(handler->name, route->type->name) &&
			    streq(handler->system, route->type->system))
				route->handle = handler->handle;
	for (const struct handler *handler = stock_handlers; handler->name; handler++) {
		if (streq(handler->name, route->type->name) &&
		    streq(handler->system, route->type->system)) {
			route->stock = handler;
			route->stock_users = stock_users(handler);
		}
	}
	return route;
}

/* Note that @record is in the file.  Returns false if rdmatrace made that, so no more is needed. */
bool host_preview(struct host *host, struct tep_record *record)
{
	struct event event = { .data = record->data, .size = record->size };
	uint16_t id;

	if (record->size < (int)sizeof(id))
		return true;
	id = tep_data_type(host->tep, record);
	host->fired = host->fired ?: zalloc(UINT16_MAX + 1);
	host->fired[id] = true;
	event.type = tep_find_event(host->tep, id);
	return !event.type || !streq(event.type->name, "print") ||
	       strncmp(event_string(&event, "buf"), MARK_START, strlen(MARK_START));
}

static bool has_series(const struct host *host, const struct subsystem *subsystem)
{
	for_each_handler(handler, subsystem)
		if (handler->flags == EVENT_ESSENTIAL &&
		    host_follows(host, handler->system, handler->name))
			return true;
	return false;
}

static unsigned int stock_bits(struct host *host)
{
	if (host->stock_epoch != tep_get_events_count(host->tep)) {
		host->stock_epoch = tep_get_events_count(host->tep);
		host->stock_bits = 0;
		for (int i = 0; subsystems[i]; i++)
			host->stock_bits |= !has_series(host, subsystems[i]) << i;
	}
	return host->needs_series ? 0 : host->stock_bits;
}

/* Whether the trace has none of the series' events of @subsystem, and stock ones stand in. */
bool host_is_stock(struct host *host, const struct subsystem *subsystem)
{
	return stock_bits(host) & subsystem_bit(subsystem);
}

/* An event that was on in several buffers is read from the first to show it. */
void host_record(struct host *host, struct tep_record *record, int buffer)
{
	struct event event = {
		.time = record->ts, .cpu = record->cpu, .data = record->data, .size = record->size,
	};
	struct route *route;

	if (record->size < (int)sizeof(uint16_t))
		return;
	if (record->ts > host->now)
		host->now = record->ts;

	route = find_route(host, (uint16_t)tep_data_type(host->tep, record), buffer);
	if (!route->type || route->buffer != buffer)
		return;
	event.type = route->type;
	if (route->handle)
		route->handle(host, &event);
	if (route->stock && route->stock_users & stock_bits(host))
		route->stock->handle(host, &event);
	if (host->on_event)
		host->on_event(host, &event);
}

/* Events are missing between now and @until. */
void host_lost(struct host *host, u64 count, u64 until)
{
	struct conn *conn;

	host->nr_lost += count;
	host->needs_dump = true;
	if (host->now > host->blind_until) {
		/* Only the latest loss is kept, so settle what the one before hid. */
		TAILQ_FOREACH(conn, &host->conns, link)
			wait_review(conn);
		host->blind_since = host->now;
	}
	if (until > host->blind_until)
		host->blind_until = until;
}

void host_tick(struct host *host, u64 now, bool final)
{
	struct conn *conn;

	if (now > host->now)
		host->now = now;
	host->ended = final;
	for (int i = 0; subsystems[i]; i++) {
		if (host_missing_event(host, subsystems[i]))
			continue;
		TAILQ_FOREACH(conn, &host->conns, link)
			if (conn->subsystem == subsystems[i] && !conn->stock)
				conn->subsystem->tick(conn, final);
	}
	stock_tick(host, final);
	TAILQ_FOREACH(conn, &host->conns, link)
		wait_tick(conn);
}

/*
 * Whether silence of this event means that it did not happen.  A file that has
 * every format does not say which were on, so there one must have fired.
 * @system and @name must be constants.
 */
bool host_follows(const struct host *host, const char *system, const char *name)
{
	struct query *query = &host->queries[hash_pointers(system, name) % NR_QUERIES];
	int nr_formats = tep_get_events_count(host->tep);

	if (query->name != name || query->system != system || query->nr_formats != nr_formats)
		*query = (struct query) {
			system, name, nr_formats, tep_find_event_by_name(host->tep, system, name)
		};
	return query->type && (host->ours || host->selective ||
			       (host->fired && host->fired[(uint16_t)query->type->id]));
}

void host_hide(struct host *host, const char *netdev)
{
	if (!host->offloaded)
		host->offloaded = printable(netdev, strlen(netdev));
}

/* A connection uses the transport whose events are in @system. */
void host_expect(struct host *host, const char *system)
{
	for (size_t i = 0; i < ARRAY_SIZE(host->expected); i++) {
		host->expected[i] = host->expected[i] ?: system;
		if (streq(host->expected[i], system))
			return;
	}
}

static bool is_missing(const struct host *host, const struct handler *handler)
{
	return handler->flags & EVENT_ESSENTIAL &&
	       !tep_find_event_by_name(host->tep, handler->system, handler->name);
}

/* An essential event of the subsystem's own module that the trace cannot hold. */
const char *host_missing_event(const struct host *host, const struct subsystem *subsystem)
{
	for_each_handler(handler, subsystem)
		if (!(handler->flags & EVENT_DATA) &&
		    streq(handler->system, subsystem->handlers->system) &&
		    is_missing(host, handler))
			return handler->name;
	return NULL;
}

/* The same, counting the transports in use, and the data path if that is needed. */
const char *host_missing_evidence(const struct host *host, const struct subsystem *subsystem)
{
	if (host->stock_bits & subsystem_bit(subsystem) && !host->needs_series) {
		for (const struct handler *handler = stock_handlers; handler->name; handler++)
			if (handler->flags & EVENT_ESSENTIAL &&
			    stock_users(handler) & subsystem_bit(subsystem) &&
			    !host_follows(host, handler->system, handler->name))
				return handler->name;
		return NULL;
	}
	for_each_handler(handler, subsystem) {
		bool expected = streq(handler->system, subsystem->handlers->system);

		for (size_t i = 0; i < ARRAY_SIZE(host->expected) && host->expected[i]; i++)
			expected |= streq(host->expected[i], handler->system);
		if (expected && (host->needs_data || !(handler->flags & EVENT_DATA)) &&
		    is_missing(host, handler))
			return handler->name;
	}
	return NULL;
}
