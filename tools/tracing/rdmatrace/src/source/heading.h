/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What comes before an event's own text, in each program's way of printing it.
 */
#ifndef RDMATRACE_SOURCE_HEADING_H
#define RDMATRACE_SOURCE_HEADING_H

#include "lib/util.h"

#define MAX_TEXT_CPUS	8192	/* the kernel's greatest NR_CPUS */

struct heading {
	u64			time;
	bool			relative;	/* to the first event, as perf trace's is */
	bool			ticks;		/* the clock does not count time */
	int			cpu;		/* or -1 */
	int			pid;
	unsigned int		flags;		/* as common_flags */
	unsigned int		buffer;		/* a hash of the instance's name, or 0 */
	char			task[16];
	struct short_text	system, name;	/* either may be "" */
	size_t			body;		/* where the event's text begins */
};

bool heading_parse(const char *line, struct heading *heading);
u64 heading_loss(const char *line, int *cpu);

#endif
