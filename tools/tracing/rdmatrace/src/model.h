/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model: the state of one host's connections, built from its events.
 */
#ifndef RDMATRACE_MODEL_H
#define RDMATRACE_MODEL_H

#include <sys/queue.h>

#include "event.h"

struct conn;
struct finding;
struct host;
struct rule;

/* Markers that a live source writes into its trace. */
#define MARK_START	"rdmatrace: start host="
#define MARK_END	"rdmatrace: end"
#define MARK_WIPED	"rdmatrace: wiped"

enum {
	/* Without this event, silence proves nothing. */
	EVENT_ESSENTIAL	= 1 << 0,
	/* Fires for each message, so it is on only when asked for. */
	EVENT_DATA	= 1 << 1,
};

struct handler {
	const char	*system;
	const char	*name;		/* a glob, if there is no handle() */
	void		(*handle)(struct host *host, const struct event *event);
	unsigned int	flags;
};

struct subsystem {
	const char		*name;
	const char		*title;
	const char		*transport;	/* the field that conn::transport is */
	const char		*module;
	bool			load_module;	/* it would load on demand, too late to trace */
	const struct handler	*handlers;
	const struct rule	*rules;
	/* Judge a connection by what has not happened to it. */
	void			(*tick)(struct conn *conn, bool final);
	/* Make the kernel trace its live connections. */
	void			(*dump)(void);
};

extern const struct subsystem xprtrdma_subsystem, svcrdma_subsystem;
extern const struct subsystem *const subsystems[];

unsigned int subsystem_bit(const struct subsystem *subsystem);

/* The client and the server of rpcrdma drain alike. */
void rpcrdma_on_drain(struct conn *conn, const struct event *event);
void rpcrdma_tick_teardown(struct conn *conn, bool final);

#define for_each_handler(handler, subsystem) \
	for (const struct handler *handler = (subsystem)->handlers; handler->name; handler++)

enum conn_phase {
	PHASE_UNKNOWN,
	PHASE_CONNECTING,
	PHASE_UP,
	PHASE_CLOSING,
};

#define CONN_MEMORY	24	/* more than the kinds of event in any subsystem */

struct conn {
	struct host		*host;
	const struct subsystem	*subsystem;
	u64			id;
	TAILQ_ENTRY(conn)	link;

	enum conn_phase		phase;
	u64			since;		/* the start of the current stage or step */
	bool			explained;	/* its failure has a finding */
	bool			counted;
	int64_t			transport;	/* what outlives a reconnect, or -1 */
	struct finding		*pending;	/* what its silence has been taken for */

	/* The latest event of each kind, newest first: the facts that rules read. */
	struct event		*memory[CONN_MEMORY];
};

struct host {
	char			*name;
	struct tep_handle	*tep;
	u64			now;

	unsigned int		seen;		/* a bit for each of subsystems[] with a connection */
	u64			nr_conns;	/* that pass the filters */
	u64			nr_undecided;	/* connects that the trace ends in */
	u64			nr_lost;	/* at least */
	u64			blind_until;	/* the end of the latest loss */

	struct route		*routes;	/* by event id */
	size_t			nr_routes;
	void			*conn_tree;
	TAILQ_HEAD(, conn)	conns;
	void			*finding_tree;
	void			*outage_tree;
	TAILQ_HEAD(, finding)	findings;

	/* Stock events that belong to no connection, kept until one claims them. */
	struct event		*autocloses[16];
	unsigned int		nr_autocloses;
};

struct host *host_new(const char *name, struct tep_handle *tep);
void host_free(struct host *host);
void host_record(struct host *host, struct tep_record *record, int buffer);
void host_lost(struct host *host, u64 count, u64 until);
void host_tick(struct host *host, u64 now, bool final);
const char *host_missing_event(const struct host *host, const struct subsystem *subsystem);

struct conn *conn_find(struct host *host, const struct subsystem *subsystem, u64 id);
struct conn *conn_get(struct host *host, const struct subsystem *subsystem, u64 id);
struct conn *conn_update(struct host *host, const struct subsystem *subsystem,
			 const struct event *event);
void conn_remember(struct conn *conn, const struct event *event);
const struct event *conn_recall(const struct conn *conn, const char *field);
const char *conn_string(const struct conn *conn, const char *field);
void conn_enter(struct conn *conn, enum conn_phase phase);
u64 conn_silence(const struct conn *conn);
bool conn_wanted(const struct conn *conn);
void conn_free(struct conn *conn);

#endif
