/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A timeline.  Each event becomes a step of one end of a connection, ends are
 * paired, and a pair or a lone end is a group.  It outlives the hosts that it
 * is built from, and all its strings are printable.
 */
#ifndef RDMATRACE_ANALYSIS_TIMELINE_H
#define RDMATRACE_ANALYSIS_TIMELINE_H

#include "core/host.h"
#include "lib/list.h"
#include "lib/words.h"

#define MAX_STEPS	2000000		/* about 500 MB */
#define MAX_DRAWN	10000		/* 200 screens */

struct recording {
	char			*name;
	size_t			index;
	size_t			first_step;
	bool			traces_receives;	/* its ib_cm has icm_receive */
	bool			placed;
	int64_t			shift;			/* to the common clock */
};

/* Bounds on the second of two clocks less the first. */
struct offset {
	int64_t			min, max;		/* INT64_MIN, INT64_MAX: none */
	unsigned int		nr_messages;
	bool			drifted;		/* no one offset fits them all */
};

struct clocks {
	struct recording	*first, *second;
	struct offset		offset;
};

/* What a heading says once, in this order. */
enum fact {
	FACT_LOCAL, FACT_PEER, FACT_CONN, FACT_PATH, FACT_ROLE, FACT_XPRT, FACT_TRANSPORT, FACT_TOS,
	FACT_NETNS, FACT_LOCAL_PORT, FACT_PEER_PORT, FACT_NETDEV, FACT_LINK, FACT_DEVICE, FACT_PORT,
	FACT_PKEY, FACT_QPN, FACT_PEER_QPN, FACT_CM_ID, FACT_LOCAL_ID, FACT_REMOTE_ID, NR_FACTS
};

extern const char *const fact_names[NR_FACTS];

enum end_kind {
	END_NAMELESS,		/* known from stock events alone */
	END_NAMED,		/* it has a subsystem's id */
	END_LOOSE,		/* holds the events that are of no one connection */
};

/* One host's side of one attempt to connect, and of what became of it. */
struct end {
	struct recording	*recording;
	const struct subsystem	*subsystem;	/* or NULL */
	enum end_kind		kind;
	u64			conn;
	unsigned int		path, attempt;
	uint32_t		local_id, remote_id;	/* of the IB CM, or 0 */
	int64_t			cm_id;			/* of the RDMA CM, or -1 */
	bool			begun, closed;
	struct end		*merged;	/* it turned out to be part of that one */

	struct step		*first, *last;
	char			*facts[NR_FACTS];
	struct end		*other;
	int64_t			shift;
	struct group		*group;
};

enum direction { INTERNAL, SENT, RECEIVED };

/* A message that an event stands for, where the IB CM does not trace it. */
struct implied {
	const char		*event, *field, *value;
	enum direction		direction;
	const char		*message;
	const char		*name;		/* without an IB CM; NULL: not there */
};

struct step {
	u64			time;
	size_t			serial;
	int			cpu;
	struct end		*end;
	struct step		*next;		/* of that end */
	const char		*event;
	char			*text;		/* as the kernel prints it */
	const char		*code;		/* the name of a positive error or status */

	enum direction		direction;
	const char		*message;
	const struct implied	*implied;
	struct step		*twin;		/* the same message at the other end */

	bool			routine;	/* shown only with --all */
	bool			echo;		/* routine, if its end has a name */
	bool			borrowed;	/* from the interface, by a connection */
	bool			aside;		/* its peer is not that of its end */
	struct mark		*mark;
};

/* A finding of the model. */
struct mark {
	const struct recording	*recording;
	const struct subsystem	*subsystem;
	const char		*cause;
	char			*summary, *peer, *device;
	bool			fault, fallout;
	bool			complete;	/* each occurrence has its step */
	const struct step	*first_shown;
};

struct group {
	unsigned int		number;
	struct end		*ends[2];	/* the second is NULL if it is not shown */
	DECLARE_LIST(struct step, steps);
};

struct timeline {
	DECLARE_LIST(struct recording, recordings);
	DECLARE_LIST(struct step, steps);
	DECLARE_LIST(struct end, ends);
	DECLARE_LIST(struct mark, marks);
	DECLARE_LIST(struct clocks, clocks);
	DECLARE_LIST(struct group, groups);
	DECLARE_LIST(struct step, shown);		/* in order of time */
	u64				nr_routine, nr_data;	/* left out */
};

extern struct timeline timeline;

void collect_start(struct host *host);
void collect_finish(struct host *host);

void join_step(struct step *step, const struct event *event, const struct subsystem *subsystem);
void join_finish(const struct recording *recording);

bool step_word(const struct step *step, const char *key, struct word *word);
void name_code(const struct step *step, struct word *word);
void learn_facts(const struct step *step);
char *step_details(const struct step *step);
const char *step_message(const struct step *step);
bool same_host(const char *a, const char *b);

void mark_findings(const struct host *host, const struct recording *recording);

void pair_ends(void);
char *clocks_text(const struct clocks *clocks);

void view_build(void);
bool view_may_hide(const struct mark *mark);
char *end_name(const struct end *end);
char *end_title(const struct end *end);
char *end_facts(const struct end *end);

void output_timeline(void);
void output_ladder(const char *path);

static inline struct end *end_root(struct end *end)
{
	while (end && end->merged)
		end = end->merged;
	return end;
}

/* A damaged time may wrap, which is harmless. */
static inline int64_t step_time(const struct step *step)
{
	return step->time + step->end->shift;
}

static inline u64 step_since(const struct step *origin, const struct step *step)
{
	return (u64)step_time(step) - step_time(origin);
}

#endif
