// SPDX-License-Identifier: GPL-2.0
#include <search.h>

#include "core/key.h"
#include "core/subsystem.h"

static int compare(const void *left, const void *right)
{
	const struct key *a = left, *b = right;

	return ORDER(a->id, b->id) ?: ORDER(a->subsystem, b->subsystem);
}

void *key_find(void *const *tree, const struct subsystem *subsystem, u64 id)
{
	void **found = tfind(&(struct key) { subsystem, id }, tree, compare);

	return found ? *found : NULL;
}

/* A thing of @size, for free(), which is zeroes but for its key.  @tree must not have that. */
void *key_new(void **tree, const struct subsystem *subsystem, u64 id, size_t size)
{
	struct key *key = zalloc(size);

	*key = (struct key) { subsystem, id };
	must(tsearch(key, tree, compare));
	return key;
}

void key_remove(void **tree, const struct key *key)
{
	tdelete(key, tree, compare);
}
