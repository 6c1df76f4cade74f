/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A finding is one cause, with its repeats during one period of trouble.  The user
 * sees it as a part of an incident.
 */
#ifndef RDMATRACE_DIAGNOSIS_FINDING_H
#define RDMATRACE_DIAGNOSIS_FINDING_H

#include "diagnosis/rule.h"

struct evidence {
	u64		time;
	char		*name;
	char		*text;
};

enum severity {
	SEVERITY_INFO,
	SEVERITY_INCONCLUSIVE,	/* info, but only for want of evidence */
	SEVERITY_FAULT,
};

enum origin {
	FROM_EVENTS,
	FROM_STATE,
	FROM_KERNEL,		/* the kernel remembers it from before anyone looked */
	FROM_RECORDER,		/* the recorder remembers it */
};

/* One subsystem's work with one peer, from the time at which it first had trouble. */
struct service {
	char			*key;
	unsigned int		nr_findings;
	bool			recorded;	/* some are FROM_RECORDER */
	u64			failed_at;	/* when a connect last failed */
	u64			refused_at;	/* the same, of causes other than silence */
	u64			moved_at;	/* when work was last seen to complete */
	u64			outage_until;	/* a connect before then follows a drop */
	DECLARE_LIST(struct finding, awaiting);	/* findings that the next connection ends */
};

/* The strings are printable, and a name that is not known is "none". */
struct finding {
	TAILQ_ENTRY(finding)	link;
	unsigned int		id;
	char			*key;		/* its later occurrences have the same */
	u64			subject;	/* the same in every run, whatever the origin */
	const struct host	*host;		/* NULL once a kept finding has outlived it */
	const struct subsystem	*subsystem;
	struct service		*service;
	struct incident		*incident;	/* as of the latest grouping, or NULL */
	enum origin		origin;
	enum trouble		kind;

	const struct cause	*own_cause;	/* that its own records prove */
	const struct cause	*cause;		/* the same, or a review's */
	const struct rule	*own_rule, *rule;
	enum severity		severity;
	enum reach		reach;
	enum layer		layer;

	char			*peer, *local, *device, *netdev, *stage, *mount, *user;
	u64			netns;		/* or 0 */
	int64_t			transport;	/* or -1 */
	int			tos;		/* or -1 */
	char			*own_summary, *summary, *advice;
	struct evidence		evidence[CONN_MEMORY];
	size_t			nr_evidence, nr_own_evidence;

	u64			count;		/* 0: it was pending, and came to nothing */
	u64			nr_pending;	/* occurrences that have not ended */
	u64			first, last;
	u64			recovered;	/* when the peer was next connected, or 0 */
	bool			older;		/* it began before @first */
	bool			ended;		/* it was a wait, and is over */
	bool			lasts;		/* the kernel says that the trouble goes on */
	bool			reconnect;	/* it is a connect that follows a drop */
	bool			awaiting;	/* it is in its service's list */
	bool			easy_recovery;	/* no connect failed before @recovered */
	unsigned int		streak;		/* drops in a row after easy recoveries */
	u64			came_up;	/* when the latest connection to drop was made */
	/* Values of @count.  The connections after @spared, up to @lossy, only lost packets. */
	u64			spared, lossy;

	u64			told;		/* when the latest occurrence was reported */
	bool			changed, reviewed, has_state_facts;
	bool			settled;	/* a broken layer or the log has given its cause */
	bool			hidden;		/* by the filters */
	const char		*unmatched;	/* what the filters test, if it is not known */

	/* Of the recorder's incident, if it is FROM_RECORDER. */
	struct short_text	incident_name;
	u64			incident_start;
	/* its end, or if it is open the latest word of it */
	u64			incident_until;
	bool			leads, incident_open;
	char			*saved;

	/* With --save. */
	u64			unsaved;	/* the first occurrence that no file has, or 0 */
	struct event		*evidence_events[CONN_MEMORY];	/* of the latest occurrence */
	bool			kept;		/* see finding_keep() */
};

#define MAX_CONNECTED	16

/* All that has been concluded of a host. */
struct diagnosis {
	TAILQ_HEAD(, finding)	findings;
	TAILQ_HEAD(, incident)	incidents;	/* by their start */
	/* a finding has changed since the latest grouping */
	bool			ungrouped;
	/* by key, the finding that an occurrence may join */
	void			*latest;
	void			*services;
	void			*symptoms;
	DECLARE_LIST(struct logged, log);	/* as of the latest snapshot */
	/* when the latest of the retired findings was last heard of, or 0 */
	u64			retired_until;
	struct {
		struct short_text	peer;
		u64			time;
	} connected[MAX_CONNECTED];		/* the latest connects that succeeded */
	unsigned int		nr_connected;
	/* What probes saw programs do through the verbs. */
	const char		*opened;	/* the first device; interned, or NULL */
	bool			opened_active;	/* some device that was opened has an active port */
	bool			qp_addressed, qp_refused;
};

#define for_each_finding(each, host) \
	for (struct finding *each = TAILQ_FIRST(&(host)->diagnosis->findings); each; \
	     each = TAILQ_NEXT(each, link))

char *service_key(const struct subsystem *subsystem, const char *peer, const char *netdev);
struct service *service_find(const struct host *host, const struct subsystem *subsystem,
			     const char *peer, const char *netdev);
struct finding *finding_new(struct host *host, const struct subsystem *subsystem, char *key,
			    const char *peer, const char *netdev);
struct finding *finding_latest(const struct host *host, const char *key);
void finding_touch(struct finding *finding);
void finding_keep_events(struct finding *finding, const struct proof *proof);
u64 finding_end(const struct finding *finding);
u64 finding_holds_until(const struct finding *finding);
bool finding_may_bounce(const struct finding *finding);
bool finding_bounces(const struct finding *finding);
const struct event *finding_path_row(const struct finding *finding);
bool finding_lasts(const struct finding *finding);
const struct finding *finding_keep(struct finding *finding);
void finding_remove(struct host *host, struct finding *finding);

/* Whether @finding happened, and passes the filters. */
static inline bool finding_counts(const struct finding *finding)
{
	return finding->count && !finding->hidden;
}

static inline bool finding_is_fault(const struct finding *finding)
{
	return finding_counts(finding) && finding->severity == SEVERITY_FAULT;
}

static inline bool finding_is_remembered(const struct finding *finding)
{
	return finding->origin >= FROM_KERNEL;
}

/* A reconnect that fails is no reason for another file. */
static inline bool finding_is_unsaved(const struct finding *finding)
{
	return finding->unsaved && !finding->reconnect && finding_is_fault(finding);
}

#endif
