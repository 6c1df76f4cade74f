/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sources feed a host's model from a recording or from the running kernel.
 */
#ifndef RDMATRACE_SOURCE_H
#define RDMATRACE_SOURCE_H

#include "core/host.h"

struct instance;
struct spool;

/* What a command does with a host. */
struct analysis {
	bool		data;		/* enable the data-path events */
	bool		context;	/* and those that only a reader needs */
	bool		lean;		/* or only the essential ones */
	bool		patient;	/* wait for a module, if none is loaded */
	struct spool	*spool;		/* keep the formats and the raw trace here */
	/* Live only: or take the trace a record at a time, once the model has had it. */
	void		(*keep)(const struct tep_record *record);
	void		(*start)(struct host *host);
	/* Live only, several times a second. */
	void		(*progress)(struct host *host);
	/* Live only: enable further events, as modules come; and have the last word. */
	void		(*enable)(struct instance *instance);
	void		(*conclude)(struct instance *instance);
	enum status	(*finish)(struct host *host);
};

struct host *analysis_host(const struct analysis *analysis, const char *name,
			   struct tep_handle *tep);
bool analysis_needs_series(const struct analysis *analysis);
enum status analyse(const struct analysis *analysis);
enum status analyse_file(const struct analysis *analysis, const char *path);
enum status analyse_live(const struct analysis *analysis);

#endif
