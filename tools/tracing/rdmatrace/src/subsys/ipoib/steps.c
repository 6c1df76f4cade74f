// SPDX-License-Identifier: GPL-2.0
/*
 * IPoIB in a timeline.
 */
#include <inttypes.h>

#include "analysis/timeline/join.h"
#include "subsys/ipoib/ipoib.h"

static struct name *path_name(const struct event *event, const char *interface)
{
	return name_of("path %" PRId64 " %s", event_number(event, interface),
		       event_string(event, "peer"));
}

/* A path query is the interface's, but it begins the story of a connection. */
static void follow_path(struct step *step, const struct event *event)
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
				path->steps[i]->end = step->end;
				path->steps[i]->borrowed = true;
			}
			path->steps[i] = NULL;
		}
	}
}

static const struct step_rule rules[] = {
	{ "ipoib_cm_rx_step", "", ROLE_ROUTINE },
	{ "ipoib_neigh_free", "queued=0", ROLE_ROUTINE },
	{ "ipoib_mcast_leave", "", ROLE_ROUTINE },

	{ "ipoib_cm_event", "event=REQ_RECEIVED", ROLE_REPEATS, RECEIVED, "REQ" },
	{ "ipoib_cm_event", "event=REP_RECEIVED", ROLE_REPEATS, RECEIVED, "REP" },
	{ "ipoib_cm_event", "event=RTU_RECEIVED", ROLE_REPEATS, RECEIVED, "RTU" },
	{ "ipoib_cm_event", "event=REJ_RECEIVED", ROLE_REPEATS, RECEIVED, "REJ" },
	{ "ipoib_cm_event", "event=DREQ_RECEIVED", ROLE_REPEATS, RECEIVED, "DREQ" },
	{ "ipoib_cm_event", "event=DREP_RECEIVED", ROLE_REPEATS, RECEIVED, "DREP" },
	{}
};

const struct step_ops ipoib_steps = { .rules = rules, .joined = follow_path };
