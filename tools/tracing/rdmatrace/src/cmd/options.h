/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_CMD_OPTIONS_H
#define RDMATRACE_CMD_OPTIONS_H

#include "lib/address.h"

struct subsystem;

/* The options that a command takes, beyond those that all do. */
enum {
	TAKES_ANALYSIS	= 1 << 0,	/* -i, --json, --peer, --device */
	TAKES_RECORDING	= 1 << 1,	/* -o, --data */
	TAKES_THRESHOLD	= 1 << 2,	/* --threshold, --gaps */
	TAKES_TIMELINE	= 1 << 3,	/* --conn, --sequence, --all, --data, --svg */
	TAKES_INTERVALS	= 1 << 4,	/* --interval, --hist */
	TAKES_PAIR	= 1 << 5,	/* two recordings, in place of -i and a live trace */
	TAKES_SAVE	= 1 << 6,	/* --save, --ring, --max-files */
};

struct options {
	const char	**inputs;
	size_t		nr_inputs;
	const char	*output;
	u64		duration;
	char		**command;
	bool		json;
	bool		data;
	u64		threshold;
	bool		gaps;
	bool		sequence;
	bool		all;
	const char	*svg;
	u64		interval;
	bool		hist;
	const char	*save;
	u64		ring_size;
	u64		max_files;

	/* Filters.  Each may be repeated, and then any one of its values matches. */
	struct address	*peers;
	size_t		nr_peers;
	const char	**devices;
	size_t		nr_devices;
	u64		*conns;
	size_t		nr_conns;
	unsigned int	subsystems;	/* a bit for each of subsystems[] */
};

extern struct options options;

void options_parse(int argc, char **argv, unsigned int takes, const char *usage);
bool duration_parse(const char *text, u64 bare_unit, u64 *duration);
bool size_parse(const char *text, u64 *size);
bool filter_subsystem(const struct subsystem *subsystem);
bool filter_peer(const char *peer);
bool filter_device(const char *device);

#endif
