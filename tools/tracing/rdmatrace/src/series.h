/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The names of the files that are saved: fault.dat, fault.1.dat, fault.2.dat...
 */
#ifndef RDMATRACE_SERIES_H
#define RDMATRACE_SERIES_H

#include "util.h"

struct series {
	const char	*path;
	u64		next;		/* no number is used twice in a run */
};

char *series_directory(const struct series *series);
char *series_peek(const struct series *series, u64 *nr_files);
void series_advance(struct series *series, const char *path);

#endif
