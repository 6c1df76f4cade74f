/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A roster is a module's list of its connections, in debugfs.  Its lines go to
 * hooks as events do.  So do the events of the same names in older recordings.
 *
 * In a trace each reading is a marker "poll: ...", one for each line, and "polled:".
 */
#ifndef RDMATRACE_MODEL_ROSTER_H
#define RDMATRACE_MODEL_ROSTER_H

#include "model/host.h"

#define ROSTER_SYSTEM	"roster"
#define ROSTER_PATH	"/sys/kernel/debug/%s/%s"
#define ROSTER_ADVICE	"Mount debugfs, or if it is mounted, load patched modules that have CONFIG_RDMA_ROSTER"

/* Takes @line, which is "NAME: key=value...". */
typedef void roster_sink(void *context, char *line);

bool roster_is_readable(const struct subsystem *subsystem);
const struct hook *roster_hook(const struct subsystem *subsystem, const char *line);
void roster_take_line(struct host *host, u64 time, const char *text);

/* Whether @subsystem's counters are read often, and its sends are timed. */
static inline bool host_counts(const struct host *host, const struct subsystem *subsystem)
{
	return host->roster.counted & subsystem_bit(subsystem);
}

#endif
