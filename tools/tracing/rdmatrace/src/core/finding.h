/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_CORE_FINDING_H
#define RDMATRACE_CORE_FINDING_H

#include "core/rule.h"

struct evidence {
	u64		time;
	char		*name;
	char		*text;
};

/* One cause, with all its retries.  Its strings are printable. */
struct finding {
	char			*key;
	unsigned int		id;
	TAILQ_ENTRY(finding)	link;

	const struct host	*host;
	const struct subsystem	*subsystem;
	const struct rule	*rule;
	char			*peer, *local, *device, *stage;
	char			*summary, *advice;
	int64_t			transport;	/* or -1 */
	int			tos;		/* or -1 */
	struct evidence		evidence[CONN_MEMORY];
	size_t			nr_evidence;

	u64			count;		/* 0: it was pending, and came to nothing */
	u64			first, last;
	u64			nr_pending;	/* occurrences that have not ended */
	bool			ended;		/* it was a wait, and is over */

	/* Reconnects that fail after a drop are its fallout, not faults of their own. */
	struct finding		*parent;
	struct finding		*fallout;	/* the latest kind */
	u64			failed_reconnects;
	u64			recovered;	/* when it was last up again, or 0 */

	u64			changed;	/* when, if since it was last printed */
	u64			printed;	/* when, or 0 */
	bool			announced;
	bool			retiring;

	/* With --save. */
	u64			unsaved;	/* the first occurrence that no file has, or 0 */
	u64			tried, hold;	/* the latest save, and the time to the next */
	char			*saved;		/* the latest file that has it */
	struct event		*grounds[CONN_MEMORY];	/* of the latest occurrence's cause */

	/* For output. */
	bool			names_host;
	const char		*input;		/* if there are several */
};

void report(struct conn *conn, enum incident_kind kind, u64 age);
void report_at(struct conn *conn, enum incident_kind kind, u64 age, u64 time);
void report_times(struct conn *conn, u64 times);
void report_waiting(struct conn *conn, enum incident_kind kind, u64 age);
void report_wait_over(struct conn *conn);
void report_wait_ended(struct conn *conn);
void report_wait_dropped(struct conn *conn);
bool report_is_outage(const struct conn *conn);
void report_recovery(struct conn *conn);
void report_new_transport(struct host *host, const struct subsystem *subsystem,
			  int64_t transport);
void stall_to_finding(struct conn *conn, u64 duration, enum stall_state state);
void finding_remove(struct host *host, struct finding *finding);
void findings_free(struct host *host);

static inline bool finding_is_fault(const struct finding *finding)
{
	return finding->count && !finding->rule->info;
}

static inline bool finding_is_unsaved(const struct finding *finding)
{
	return finding->unsaved && !finding->parent && finding_is_fault(finding);
}

#endif
