/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names by which steps find their ends, for the step_ops of a subsystem.
 */
#ifndef RDMATRACE_ANALYSIS_TIMELINE_JOIN_H
#define RDMATRACE_ANALYSIS_TIMELINE_JOIN_H

#include "analysis/timeline/timeline.h"

struct name {
	struct end	*end;
	bool		shared;		/* by connections that were open together */
	struct step	*steps[2];	/* a task's latest; or a path's query and result */
};

__printf(1, 2) struct name *name_of(const char *pattern, ...);
struct end *end_new(enum end_kind kind, const struct subsystem *subsystem);
struct end *end_of(struct name *name, enum end_kind kind, const struct subsystem *subsystem);
struct end *loose_end(const struct subsystem *subsystem);
struct end *end_merge(struct end *end, struct end *other);
struct end *end_claim(struct end *end, struct name *name);
void end_claim_if_alone(struct end *end, struct name *name);
struct name *cm_name(const struct event *event, const char *peer);
struct name *transport_name(const char *host, unsigned int port);
struct name *cq_name(const struct event *event, const char *field);
struct name *task_of(const struct event *event);
struct end *called_from(const struct event *event, const char *name);
struct name *name_in(const struct event *event);
struct end *join_by(struct name *name, const struct subsystem *subsystem);
void join_step(struct step *step, const struct event *event, const struct subsystem *subsystem);
void join_finish(const struct recording *recording);

#endif
