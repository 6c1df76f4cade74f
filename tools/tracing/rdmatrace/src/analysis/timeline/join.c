// SPDX-License-Identifier: GPL-2.0
/*
 * Find the end that each step belongs to.
 *
 * Each layer has its own name for a connection.  The events under one name make
 * an end, and an event that shows two names merges their ends.
 */
#include <arpa/inet.h>
#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/timeline/timeline.h"
#include "lib/address.h"

struct name {
	char		*key;
	struct end	*end;
	bool		shared;		/* by connections that were open together */
	struct step	*steps[2];	/* a task's latest; or a path's query and result */
};

static void *names;

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct name *)a)->key, ((const struct name *)b)->key);
}

static __printf(1, 2) struct name *name_of(const char *pattern, ...)
{
	char text[256];
	struct name key = { .key = text }, **found;
	va_list args;

	va_start(args, pattern);
	vsnprintf(text, sizeof(text), pattern, args);
	va_end(args);
	found = must(tsearch(&key, &names, compare));
	if (*found == &key) {
		*found = zalloc(sizeof(key));
		(*found)->key = format("%s", text);
	}
	(*found)->end = end_root((*found)->end);
	return *found;
}

static void name_free(void *name)
{
	free(((struct name *)name)->key);
	free(name);
}

static struct end *end_new(enum end_kind kind, const struct subsystem *subsystem)
{
	struct end *end = zalloc(sizeof(*end));

	end->recording = timeline.recordings.at[timeline.recordings.count - 1];
	end->kind = kind;
	end->subsystem = subsystem;
	end->cm_id = -1;
	list_add(&timeline.ends, end);
	return end;
}

static struct end *end_of(struct name *name, enum end_kind kind, const struct subsystem *subsystem)
{
	if (!name->end)
		name->end = end_new(kind, subsystem);
	return name->end;
}

static struct end *loose_end(const struct subsystem *subsystem)
{
	return end_of(name_of("loose %s", subsystem ? subsystem->name : ""), END_LOOSE, subsystem);
}

/* Returns what @end has become.  Two that cannot be one connection stay apart. */
static struct end *merge(struct end *end, struct end *other)
{
	struct end *into, *from;

	if (!other || other == end || other->kind == END_LOOSE ||
	    (end->kind == END_NAMED && other->kind == END_NAMED) ||
	    (end->local_id && other->local_id && end->local_id != other->local_id))
		return end;
	into = end->kind == END_NAMED ? end : other;
	from = into == end ? other : end;
	from->merged = into;
	into->subsystem = into->subsystem ?: from->subsystem;
	into->local_id = into->local_id ?: from->local_id;
	into->remote_id = into->remote_id ?: from->remote_id;
	return into;
}

static struct end *claim(struct end *end, struct name *name)
{
	name->end = merge(end, name->end);
	return name->end;
}

/* For a name that several connections can have at once, and that then tells nothing. */
static void claim_if_alone(struct end *end, struct name *name)
{
	if (name->end && name->end != end && name->end->kind == END_NAMED && !name->end->closed)
		name->shared = true;
	if (!name->shared)
		claim(end, name);
}

/* Each device counts its RDMA CM ids from 0, so the peer is part of the name. */
static struct name *cm_name(const struct event *event, const char *peer)
{
	char text[INET6_ADDRSTRLEN];
	struct address address;

	/* A listener has a wildcard for a peer. */
	if (!address_parse(peer, &address) || address_is_wildcard(&address))
		return NULL;
	return name_of("cm %" PRId64 " %s", event_number(event, "cm_id"),
		       inet_ntop(AF_INET6, &address.ip, text, sizeof(text)));
}

static struct name *transport_name(const char *host, unsigned int port)
{
	return name_of("transport %s %u", host, port);
}

static struct name *task_of(const struct event *event)
{
	return name_of("task %" PRId64, event_number(event, "common_pid"));
}

/* The end of this task's previous step, if that was one of the event @name. */
static struct end *called_from(const struct event *event, const char *name)
{
	struct step *previous = task_of(event)->steps[0];

	return previous && streq(previous->event, name) ? end_root(previous->end) : NULL;
}

static struct name *path_name(const struct event *event, const char *interface)
{
	return name_of("path %" PRId64 " %s", event_number(event, interface),
		       event_string(event, "peer"));
}

/* A path query is the interface's, but it begins the story of a connection. */
static void follow_path(struct step *step, struct end *end, const struct event *event)
{
	struct name *path;

	step->aside = event_has(event, "peer") && !event_has(event, "link");
	if (streq(step->event, "ipoib_path_query")) {
		path = path_name(event, "conn");
		path->steps[0] = step;
		path->steps[1] = NULL;
	} else if (streq(step->event, "ipoib_path_result") && !event_number(event, "error")) {
		path_name(event, "conn")->steps[1] = step;
	} else if (streq(step->event, "ipoib_cm_stage") && event_is(event, "role", "active")) {
		path = path_name(event, "link");
		if (!path->steps[1] || elapsed(path->steps[1]->time, step->time) > PATH_WINDOW)
			return;
		for (size_t i = 0; i < ARRAY_SIZE(path->steps); i++) {
			if (path->steps[i]) {
				path->steps[i]->end = end;
				path->steps[i]->borrowed = true;
			}
			path->steps[i] = NULL;
		}
	}
}

/* What the layers below call this end. */
static void claim_names(struct end *end, const struct event *event)
{
	struct name *name = cm_name(event, event_string(event, "peer"));
	const char *device = event_string(event, "device");
	uint32_t local_id = event_number(event, "local_id");

	/* Only once: by the time of its last events an id may be another's. */
	if (name && event_has(event, "cm_id") && !streq(device, "none") &&
	    end->cm_id != event_number(event, "cm_id")) {
		end->cm_id = event_number(event, "cm_id");
		claim(end, name);
	}
	if (local_id && !end->local_id) {
		end->local_id = local_id;
		claim(end, name_of("local %u", local_id));
	}
	if (event_number(event, "qpn") && *device && !end->closed)
		name_of("qp %s %" PRId64, device, event_number(event, "qpn"))->end = end;
	/* The stock events of rpcrdma's data path name a CQ, and not its device. */
	if (streq(event->type->system, "rpcrdma") && event_has(event, "send_cq") &&
	    !event_is(event, "state", "closed")) {
		claim_if_alone(end, name_of("cq %" PRId64, event_number(event, "send_cq")));
		claim_if_alone(end, name_of("cq %" PRId64, event_number(event, "recv_cq")));
	}
}

static struct end *join_named(struct step *step, const struct event *event,
			      const struct subsystem *subsystem)
{
	u64 conn = event_number(event, "conn");
	unsigned int path = event_number(event, "path"), attempt = 1;
	struct name *name = name_of("%s %" PRIu64 " %u", subsystem->name, conn, path);
	struct end *end = name->end;
	struct host_port peer;

	/* An RDS path keeps its id when it reconnects; the other end sees a new connection. */
	if (end && end->begun && subsystem == &rds_subsystem &&
	    event_is(event, "to", "connecting")) {
		attempt = end->attempt + 1;
		end = NULL;
	}
	if (!end) {
		end = end_new(END_NAMED, subsystem);
		end->conn = conn;
		end->path = path;
		end->attempt = attempt;
		name->end = end;
	}
	if (subsystem == &rds_subsystem) {
		end->begun |= event_has(event, "to");
	} else if (subsystem == &ipoib_subsystem) {
		follow_path(step, end, event);
	} else if (subsystem == &xprtrdma_subsystem && !end->begun &&
		   address_split(event_string(event, "peer"), &peer)) {
		end->begun = true;
		claim_if_alone(end, transport_name(peer.host, peer.port));
	}
	if (event_has(event, "peer") || event_has(event, "device"))
		claim_names(end, event);
	end->closed |= strstr(step->event, "_teardown") || strstr(step->event, "_connect_failed") ||
		       event_is(event, "state", "closed");
	return end;
}

/* Without the series, the first id that goes to a peer is that of the client's connect. */
static struct end *stock_attempt(const char *destination)
{
	struct host_port peer;
	struct end *end;

	if (!address_split(destination, &peer))
		return NULL;
	end = transport_name(peer.host, peer.port)->end;
	if (!end || end->kind != END_NAMELESS)
		return NULL;
	if (end->begun)
		end = end_new(END_NAMELESS, end->subsystem);
	end->begun = true;
	return end;
}

static struct end *join_rdma_cm(struct step *step, const struct event *event)
{
	struct name *name = NULL;
	struct word peer;
	struct end *end;

	/* An id is traced as it is attached, a moment before it has its number. */
	if (step_word(step, "dst", &peer) && !streq(step->event, "cm_id_attach"))
		name = cm_name(event, peer.value);
	if (!name)
		return loose_end(NULL);
	if (!name->end)
		name->end = stock_attempt(peer.value);
	end = end_of(name, END_NAMELESS, NULL);
	if (streq(step->event, "cm_id_destroy")) {
		name->end = NULL;
		end->closed |= end->kind == END_NAMELESS;
	}
	return end;
}

static struct end *join_ib_cm(struct step *step, const struct event *event)
{
	/* These two print the ids of the message that they answer. */
	bool swapped = !strncmp(step->event, "icm_issue_", strlen("icm_issue_"));
	uint32_t local = event_number(event, swapped ? "remote_id" : "local_id");
	uint32_t remote = event_number(event, swapped ? "local_id" : "remote_id");
	struct end *end, *owner;

	if (!local && !remote)
		return loose_end(NULL);
	end = end_of(local ? name_of("local %u", local) : name_of("remote %u", remote),
		     END_NAMELESS, NULL);
	end->local_id = end->local_id ?: local;
	if (remote) {
		end->remote_id = end->remote_id ?: remote;
		end = claim(end, name_of("remote %u", remote));
	}

	/* The RDMA CM traces cm_send_req, and calls what traces icm_send_req. */
	end = merge(end, called_from(event, streq(step->event, "icm_send_dreq") ? "cm_disconnect" :
										  step->event + 1));
	if (end->kind != END_NAMED && event_number(event, "qpn")) {
		owner = name_of("qp %s %" PRId64, event_string(event, "device"),
				event_number(event, "qpn"))->end;
		/* The number of a QP is soon used again. */
		if (owner && !owner->closed)
			end = merge(end, owner);
	}
	return end;
}

static struct end *stock_caller(const struct event *event)
{
	struct end *end = called_from(event, "xprtrdma_op_connect");

	return end && end->kind == END_NAMELESS ? end : NULL;
}

/* A completion names no peer, but the disconnect that it forces does. */
static void follow_stock(struct end *end, const struct step *step, const struct event *event)
{
	struct step *previous = task_of(event)->steps[0];

	if (streq(step->event, "xprt_disconnect_force") && previous &&
	    !strncmp(previous->event, "xprtrdma_wc_", strlen("xprtrdma_wc_")))
		previous->end = end;
	end->closed |= streq(step->event, "xprtrdma_disconnect");
}

/* A subsystem's event that has no id: a stock one, or one from before the connection. */
static struct end *join_unnamed(struct step *step, const struct event *event,
				const struct subsystem *subsystem)
{
	struct name *name = NULL;
	struct end *end;

	if (event_has(event, "cm_id") && event_has(event, "peer")) {
		name = cm_name(event, event_string(event, "peer"));
	} else if (event_has(event, "cq_id")) {
		name = name_of("cq %" PRId64, event_number(event, "cq_id"));
		if (!name->end)
			name = NULL;
	} else if (subsystem == &xprtrdma_subsystem && event_has(event, "port")) {
		name = transport_name(event_string(event, "addr"),
				      strtoul(event_string(event, "port"), NULL, 10));
		if (streq(step->event, "xprtrdma_op_connect") && name->end) {
			name->shared |= name->end->kind == END_NAMELESS && name->end->begun &&
					!name->end->closed;
			if (name->end->closed)
				name->end = NULL;
		}
		/* The RPC layer's events are also those of TCP. */
		if (!name->end && streq(event->type->system, "sunrpc")) {
			step->routine = true;
			name = NULL;
		}
	}
	if (streq(step->event, "rpc_connect_status"))
		return stock_caller(event) ?: loose_end(subsystem);
	if (streq(step->event, "rds_accept_refused"))
		return called_from(event, "rds_ib_request") ?: loose_end(subsystem);
	if (!name || name->shared)
		return loose_end(subsystem);
	end = end_of(name, END_NAMELESS, subsystem);
	end->subsystem = end->subsystem ?: subsystem;
	if (end->kind == END_NAMELESS)
		follow_stock(end, step, event);
	return end;
}

void join_step(struct step *step, const struct event *event, const struct subsystem *subsystem)
{
	if (streq(event->type->system, "ib_cma"))
		step->end = join_ib_cm(step, event);
	else if (!subsystem)
		step->end = join_rdma_cm(step, event);
	else if (event_number(event, "conn"))
		step->end = join_named(step, event, subsystem);
	else
		step->end = join_unnamed(step, event, subsystem);
	if (!event_in_interrupt(event))
		task_of(event)->steps[0] = step;
}

void join_finish(const struct recording *recording)
{
	tdestroy(names, name_free);
	names = NULL;
	for (size_t i = recording->first_step; i < timeline.steps.count; i++) {
		struct step *step = timeline.steps.at[i];
		struct end *end = end_root(step->end);

		step->end = end;
		*(end->last ? &end->last->next : &end->first) = step;
		end->last = step;
	}
}
