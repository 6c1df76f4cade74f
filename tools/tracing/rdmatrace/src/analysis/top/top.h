/* SPDX-License-Identifier: GPL-2.0 */
/*
 * rdmatrace top: a meter for each connection, read at the end of each interval.
 */
#ifndef RDMATRACE_ANALYSIS_TOP_H
#define RDMATRACE_ANALYSIS_TOP_H

#include "diagnosis/verdict.h"
#include "lib/hist.h"
#include "lib/queue.h"
#include "model/state.h"

#define TOP_PATHS	8	/* RDS_MPATH_WORKERS */
#define TOP_OPS		4	/* the most kinds of RDMA operation in a subsystem */

/* For work::measures. */
#define MEASURE_OP(op)	(1U << (op))
#define MEASURE_MESSAGE	MEASURE_OP(TOP_OPS)

struct flow {
	u64	messages, bytes;
};

struct op_counts {
	u64		count, bytes, largest;
	struct hist	latency;
};

/* A list in order of reason. */
struct drop {
	struct drop	*next;
	char		*reason;
	u64		count;
};

enum { SENT, RECEIVED, NR_DIRECTIONS };
enum { DROP_CONNECTION, DROP_MESSAGE, NR_DROP_KINDS };

struct counts {
	struct flow		flows[NR_DIRECTIONS][TOP_PATHS];
	u64			resent, reconnects;
	u64			peak;		/* of the work outstanding */
	struct hist		latency;
	struct op_counts	ops[TOP_OPS];
	struct drop		*drops[NR_DROP_KINDS];
};

/* The work on one path of a connection.  Only RDS over TCP has more than one. */
struct lane {
	struct queue	queue;
	u64		outstanding;
	bool		was_up;
	bool		down;
	struct flow	read[NR_DIRECTIONS];	/* from the counters, last */

	/* RDS */
	u64		backlog;
	u64		last_received;	/* one more than its sequence number, or 0 */
	u64		last_freed;	/* one more than its ring entry, or 0 */
};

struct meter {
	DECLARE_KEY(key);
	const struct probe	*probe;
	u64			serial;
	TAILQ_ENTRY(meter)	link;

	/* Printable, or NULL while not known. */
	char			*local, *peer, *device, *netdev, *transport, *role;
	int			tos;		/* or -1 */
	u64			interface;	/* IPoIB: its number, even for itself */

	bool			dormant;	/* not worth listing unless it counts something */
	bool			offloaded;
	bool			closed;
	u64			nr_folded;	/* the closed connections that it stands for */
	bool			armed;		/* its completions are known to be traced */
	bool			gauged;		/* lane::outstanding is known */

	/* On counters. */
	bool			sampled;	/* so its latency is that of a sample */
	bool			of_netdev;	/* they are the interface's own */
	bool			lacks_bytes;
	bool			retired;
	struct flow		read_ops[TOP_OPS];
	u64			read_resent;
	u64			latest_conn;	/* of a transport that has several */

	struct lane		lane;		/* that of the first path */
	struct lane		*more_lanes;	/* or NULL, until another is used */
	struct counts		interval, total;
};

/* The calls of one mounted export.  The texts are interned. */
struct mount_load {
	const char	*peer, *points;
	bool		seen;		/* in the current interval */
	struct flow	read[NR_DIRECTIONS], interval[NR_DIRECTIONS], total[NR_DIRECTIONS];
};

struct server_mounts {
	DECLARE_LIST(const char, points);
	DECLARE_LIST(const struct mount_load, loads);	/* none in a recording */
};

struct report;
struct top;

/* How one subsystem is measured. */
struct probe {
	const struct subsystem	*subsystem;
	const char		*id_field;
	const struct hook	*hooks;		/* their context is the struct top */
	const char		*counted_by[NR_DIRECTIONS];	/* in the first hook's system */
	const char		*op_names[TOP_OPS];
	/* The name of a meter that has a peer or an interface, for free(). */
	char			*(*describe)(const struct meter *meter);
	/* Free its top::private, if it has one: events were lost, or have ended. */
	void			(*forget)(struct top *top);
};

struct top {
	struct host		*host;
	u64			interval;
	bool			lists_idle;
	bool			sums;		/* one row for each client and server */
	bool			wants_latency;	/* so the user is told if there is none */
	bool			paced;		/* intervals end with readings, if there are any */
	void			(*publish)(const struct report *report);

	bool			running;
	u64			polled;		/* readings so far */
	u64			first, start;	/* of the trace, and of the current interval */
	u64			nr_lost;
	bool			lossy;		/* the current interval */

	struct keys		open;		/* the meters that are not closed */
	TAILQ_HEAD(, meter)	meters;
	u64			nr_meters;	/* ever */
	DECLARE_LIST(struct mount_load, mounts);
	void			*mounts_by_id;
	void			*private[MAX_PARTS];
};

/* What is printed of a meter, or of all the meters between a client and a server. */
struct row {
	const struct meter	*meter;		/* the first */
	const struct counts	*counts;
	struct counts		*sum;		/* the same as @counts, or NULL if it is no sum */
	u64			nr_open, nr_down, outstanding;
	bool			gauged;		/* @outstanding is known */
	bool			listed;
	bool			visible[NR_DIRECTIONS];
};

/* An interval, or the whole trace. */
struct report {
	const struct host	*host;
	bool			total;
	u64			start, end;
	bool			lossy;
	DECLARE_LIST(struct row, rows);		/* the busiest first */
	void			*mounts;	/* by peer; see report_mounts() */
};

static inline bool meter_is_down(const struct meter *meter)
{
	return meter->lane.down && !meter->closed;
}

/* The first mount point that uses @meter; NULL if there is none, or the trace does not say. */
static inline const char *report_mount(const struct report *report, const struct meter *meter)
{
	return meter->peer ? state_mount(report->host, meter->probe->subsystem, meter->peer) : NULL;
}

/* The name by which a mount calls the peer of @meter, or NULL. */
static inline const char *report_peer_name(const struct report *report, const struct meter *meter)
{
	return state_peer_name(report->host, meter->probe->subsystem, meter->peer ?: "");
}

/* A stock kernel's counters tell nothing of resends, drops or reconnects. */
static inline bool report_is_stock(const struct report *report, const struct meter *meter)
{
	return report->host->roster.stock & subsystem_bit(meter->probe->subsystem);
}

/* intervals.c */
void top_start(struct top *top);
void top_catch_up(struct top *top);
void top_finish(struct top *top);
bool top_is_counted(const struct top *top, const struct probe *probe, int direction);
bool top_measures(const struct top *top, const struct probe *probe);
bool top_lists(const struct top *top, const struct meter *meter);

/* rows.c */
void report_fill(const struct top *top, struct report *report);
void report_release(struct report *report);

/* mounts.c */
void mounts_on_line(void *context, const struct event *line);
void mounts_roll(struct top *top);
void mounts_gather(const struct top *top, struct report *report);
const struct server_mounts *report_mounts(const struct report *report, const struct meter *meter);
void mounts_release(struct report *report);

/* counters.c */
bool top_follows_data(const struct top *top, const struct probe *probe);
bool top_counts(const struct top *top, const struct probe *probe);
void meter_read(struct top *top, struct meter *meter, const struct event *reading);
void meter_sample(struct top *top, struct meter *meter, const struct event *timed,
		  unsigned int measures);
void meter_retire(struct top *top, struct meter *meter);
void meters_polled(struct top *top);

/* verdict.c */
struct verdict top_verdict(const struct top *top);

/* counts.c */
struct flow counts_flow(const struct counts *counts, int direction);
u64 counts_drops(const struct counts *counts);
bool counts_are_empty(const struct counts *counts);
void counts_drop(struct counts *counts, int kind, const char *reason, u64 count);
void counts_op(struct counts *counts, int op, u64 bytes);
void counts_add(struct counts *into, const struct counts *from);
void counts_move(struct counts *into, struct counts *from);
void counts_clear(struct counts *counts);

/* meter.c */
struct meter *meter_find(struct top *top, const struct probe *probe, const struct event *event);
struct meter *meter_get(struct top *top, const struct probe *probe, const struct event *event);
struct meter *meter_named(struct top *top, const struct probe *probe, const struct event *event);
struct lane *meter_lane(struct meter *meter, unsigned int path);
void meter_close(struct top *top, struct meter *meter);
bool meter_wanted(const struct top *top, const struct meter *meter);
void meter_count(struct meter *meter, int direction, unsigned int path, u64 bytes);
void meter_drop(struct meter *meter, int kind, const struct event *event, const char *field);
void meter_gauge(struct top *top, struct meter *meter, struct lane *lane, u64 outstanding);
u64 meter_outstanding(const struct meter *meter);
void meter_begin(struct top *top, struct meter *meter, struct lane *lane, struct work work);
void meter_complete(struct meter *meter, struct work work, u64 time);
void meters_blind(struct top *top);
void meters_roll(struct top *top);
void meters_free(struct top *top);

static inline bool meter_is_hidden(const struct meter *meter)
{
	return meter->offloaded && !meter->of_netdev;
}

/* Whether events that follow this one may be missing. */
static inline bool top_is_blind(const struct top *top)
{
	return top->host->now <= top->host->blind_until;
}

#endif
