// SPDX-License-Identifier: GPL-2.0
/*
 * Count the faults among the steps that are shown.
 */
#include "analysis/timeline/timeline.h"

/* Whether an occurrence of @mark that has no step could be of an end that is shown. */
static bool may_hide(const struct mark *mark)
{
	if (mark->complete)
		return false;
	list_for_each(end, &timeline.ends)
		if (end->group && end->recording == mark->recording &&
		    end->subsystem == mark->subsystem &&
		    (streq(mark->peer, "none") || !end->facts[FACT_PEER] ||
		     same_host(mark->peer, end->facts[FACT_PEER])))
			return true;
	return false;
}

struct verdict view_verdict(const struct view *view)
{
	bool filtered = view->nr_conns || filter_has_names(view->filter);
	struct verdict verdict = {};
	u64 nr_fallouts = 0;

	list_for_each(mark, &timeline.marks) {
		if (!mark->fault)
			continue;
		if (mark->first_shown || !filtered) {
			verdict.nr_faults += !mark->fallout;
			nr_fallouts += mark->fallout;
		}
		if (!mark->first_shown && (!filtered || may_hide(mark)))
			verdict_doubt(&verdict, "%s: %s, peer %s, could not be put on a step; see 'rdmatrace explain'",
				      mark->recording->name, mark->cause, mark->peer);
	}
	verdict.nr_faults = verdict.nr_faults ?: nr_fallouts;
	return verdict;
}
