/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tree of things that are known by their subsystem and an id.
 */
#ifndef RDMATRACE_CORE_KEY_H
#define RDMATRACE_CORE_KEY_H

#include "lib/util.h"

struct key {
	const struct subsystem	*subsystem;
	u64			id;
};

/* The first member of such a thing.  It gives it a subsystem and an id. */
#define DECLARE_KEY(name) \
	union { struct key name; struct { const struct subsystem *subsystem; u64 id; }; }

void *key_find(void *const *tree, const struct subsystem *subsystem, u64 id);
void *key_new(void **tree, const struct subsystem *subsystem, u64 id, size_t size);
void key_remove(void **tree, const struct key *key);

#endif
