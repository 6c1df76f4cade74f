/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model: the state of one host's connections, built from its events.
 */
#ifndef RDMATRACE_CORE_HOST_H
#define RDMATRACE_CORE_HOST_H

#include <sys/queue.h>

#include "core/event.h"
#include "core/wait.h"

struct conn;
struct finding;
struct host;
struct rule;
struct stock;

/* Markers that a live source writes into its trace. */
#define MARK_START	"rdmatrace: start host="
#define MARK_END	"rdmatrace: end"
#define MARK_WIPED	"rdmatrace: wiped"

enum {
	/* Without this event silence proves nothing; of stalls only, with EVENT_DATA. */
	EVENT_ESSENTIAL	= 1 << 0,
	/* Fires for each message, so it is on only when asked for. */
	EVENT_DATA	= 1 << 1,
};

struct handler {
	const char	*system;
	const char	*name;		/* a glob, if there is no handle() */
	void		(*handle)(struct host *host, const struct event *event);
	unsigned int	flags;
	const char	*busy;		/* for a dump: the filter that its samples pass */
	const char	*only;		/* the filter that all its records pass, live */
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
	/* The same every SAMPLE_INTERVAL, to see stalls without the data path. */
	void			(*sample)(void);
};

extern const struct subsystem xprtrdma_subsystem, svcrdma_subsystem;
extern const struct subsystem rds_subsystem, ipoib_subsystem;
extern const struct subsystem *const subsystems[];

unsigned int subsystem_bit(const struct subsystem *subsystem);

/* The client and the server of rpcrdma drain alike. */
void rpcrdma_on_drain(struct conn *conn, const struct event *event);
void rpcrdma_tick_teardown(struct conn *conn, bool final);

void xprtrdma_transport_changed(struct host *host, const struct event *event, bool up);
void xprtrdma_on_call(struct host *host, const struct event *event);
void xprtrdma_calls_dumped(struct host *host, const struct event *dump);

#define for_each_handler(handler, subsystem) \
	for (const struct handler *handler = (subsystem)->handlers; handler->name; handler++)

enum conn_phase {
	PHASE_UNKNOWN,
	PHASE_CONNECTING,
	PHASE_UP,
	PHASE_CLOSING,
};

#define CONN_MEMORY	24	/* more than the kinds of event in any subsystem */

/* A fact that the model has worked out.  It hides any field of that name. */
struct derived {
	const char		*name;
	char			*value;
};

struct conn {
	struct host		*host;
	const struct subsystem	*subsystem;
	u64			id;
	TAILQ_ENTRY(conn)	link;

	enum conn_phase		phase;
	u64			since;		/* the start of the current stage or step */
	bool			explained;	/* its failure has a finding */
	bool			counted;
	int64_t			transport;	/* what outlives a reconnect, or -1; */
						/* below that, one with no number */
	bool			stock;		/* it is the stock model's */
	struct finding		*pending;	/* what its silence has been taken for */
	struct wait		wait;
	void			*private;	/* the subsystem's, for free() */

	/* The latest event of each kind, newest first: the facts that rules read. */
	struct event		*memory[CONN_MEMORY];
	struct derived		*derived;
	size_t			nr_derived;
};

struct host {
	char			*name;
	struct tep_handle	*tep;
	unsigned int		serial;
	u64			now;
	bool			ended;
	bool			ours;		/* rdmatrace made the trace */
	bool			selective;	/* another recorder, which saved only what was on */
	bool			needs_data;
	bool			needs_series;	/* stock events will not do */
	bool			needs_dump;	/* of idle connections too */

	/* What is done with a wait that outlasts the limit, and with each gap. */
	u64			stall_limit;
	void			(*on_stall)(struct conn *conn, u64 duration,
					    enum stall_state state);
	void			(*on_gap)(struct conn *conn, u64 gap, const struct event *event);
	/* For commands that read every event, after the model has had it. */
	void			(*on_event)(struct host *host, const struct event *event);

	unsigned int		seen;		/* the bit of each subsystem with a connection */
	u64			nr_conns;	/* that pass the filters */
	u64			nr_undecided;	/* connects that the trace ends in */
	u64			nr_ownerless;	/* failures of CM ids that may be anyone's */
	u64			nr_lost;	/* at least */
	u64			blind_since;	/* the start of the latest loss, */
	u64			blind_until;	/* and its end */
	const char		*expected[4];	/* systems of transports that are in use */
	char			*offloaded;	/* an interface whose data path is hidden */

	struct route		*routes;	/* by event id */
	size_t			nr_routes;
	struct query		*queries;
	unsigned char		*fired;		/* by event id: anywhere in the file */
	unsigned int		stock_bits;	/* the subsystems that lack the series, */
	int			stock_epoch;	/* when there were this many formats */
	struct stock		*stock;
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
bool host_preview(struct host *host, struct tep_record *record);
void host_lost(struct host *host, u64 count, u64 until);
void host_tick(struct host *host, u64 now, bool final);
bool host_follows(const struct host *host, const char *system, const char *name);
bool host_is_stock(struct host *host, const struct subsystem *subsystem);
void host_hide(struct host *host, const char *netdev);
void host_expect(struct host *host, const char *system);
const char *host_missing_event(const struct host *host, const struct subsystem *subsystem);
const char *host_missing_evidence(const struct host *host, const struct subsystem *subsystem);

struct conn *conn_find(struct host *host, const struct subsystem *subsystem, u64 id);
struct conn *conn_get(struct host *host, const struct subsystem *subsystem, u64 id);
struct conn *conn_update(struct host *host, const struct subsystem *subsystem,
			 const struct event *event);
void conn_note(struct conn *conn, const struct event *event);
void conn_count(struct conn *conn);
void conn_forget(struct conn *conn);
void conn_forget_events(struct conn *conn);
void conn_remember(struct conn *conn, const struct event *event);
void conn_remember_as_older(struct conn *conn, const struct event *event);
void conn_derive(struct conn *conn, const char *name, const char *value);
const char *conn_derived(const struct conn *conn, const char *name);
const struct event *conn_recall(const struct conn *conn, const char *field);
bool conn_knows(const struct conn *conn, const char *field);
const char *conn_string(const struct conn *conn, const char *field);
char *conn_fact(const struct conn *conn, const char *field);
void conn_enter(struct conn *conn, enum conn_phase phase);
bool conn_is_stale(const struct conn *conn);
u64 conn_silence(const struct conn *conn);
bool conn_wanted(const struct conn *conn);
void conn_free(struct conn *conn);

#endif
