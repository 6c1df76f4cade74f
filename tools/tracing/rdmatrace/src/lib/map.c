// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>

#include "lib/map.h"

struct item {
	char	*key;
	u64	value[];
};

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct item *)a)->key, ((const struct item *)b)->key);
}

/* Takes @key. */
static struct item *enter(void **map, char *key, size_t size)
{
	struct item wanted = { .key = key };
	struct item **found = must(tsearch(&wanted, map, compare));

	if (*found == &wanted)
		*found = memcpy(zalloc(sizeof(wanted) + size), &wanted, sizeof(wanted));
	else
		free(key);
	return *found;
}

void *map_enter(void **map, char *key, size_t size)
{
	return enter(map, key, size)->value;
}

void *map_look_up(void *const *map, char *key)
{
	struct item **found = tfind(&(struct item) { key }, map, compare);

	free(key);
	return found ? (*found)->value : NULL;
}

static void free_item(void *item)
{
	free(((struct item *)item)->key);
	free(item);
}

void map_free(void **map)
{
	tdestroy(*map, free_item);
	*map = NULL;
}

/* A printable copy, at the same address for the same text.  It lasts until the tool exits. */
const char *intern(const char *text)
{
	static void *texts;

	return enter(&texts, printable(text, strlen(text)), 0)->key;
}
