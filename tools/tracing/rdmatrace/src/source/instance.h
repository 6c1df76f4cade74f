/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tool's private trace instance, which it removes when it exits.
 */
#ifndef RDMATRACE_SOURCE_INSTANCE_H
#define RDMATRACE_SOURCE_INSTANCE_H

#include <tracefs.h>

#include "source/source.h"

/* For each CPU.  The kernel's default holds only a few ms of the data path. */
#define DATA_BUFFER_KB	8192

struct instance {
	struct tracefs_instance	*tracefs;
	struct tep_handle	*tep;
	const struct analysis	*analysis;
	struct stream		**streams;	/* by CPU */
	size_t			nr_cpus;
	char			**systems;	/* whose events are on */
};

struct instance *instance_open(const struct analysis *analysis);
void instance_close(void);
void instance_mark(struct instance *instance, const char *marker, const char *detail);
void instance_enable(struct instance *instance, const char *system, const char *name);
bool instance_follow_modules(struct instance *instance);
void instance_filter_dumps(struct instance *instance, bool busy_only);
const char *instance_unloaded_system(struct instance *instance);

struct stream *cpu_stream_open(struct instance *instance, int cpu);
void cpu_stream_close(struct stream *stream);

#endif
