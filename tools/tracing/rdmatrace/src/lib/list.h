/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A list of pointers.  All zeroes is empty.
 */
#ifndef RDMATRACE_LIB_LIST_H
#define RDMATRACE_LIB_LIST_H

#include <stdlib.h>

#include "lib/util.h"

#define DECLARE_LIST(type, name)	struct { typeof(type) **at; size_t count; } name

#define list_add(list, item) ({						\
	typeof(list) _list = (list);					\
									\
	_list->at = list_grow(_list->at, _list->count);			\
	_list->at[_list->count++] = (item);				\
})

/* With its items. */
#define list_free(list) ({						\
	while ((list)->count)						\
		free((list)->at[--(list)->count]);			\
	free((list)->at);						\
})

/* Room for one more in an array of @count pointers, which doubles as it fills. */
static inline void *list_grow(void *array, size_t count)
{
	if (count & (count - 1))
		return array;
	return must(reallocarray(array, 2 * count + 1, sizeof(void *)));
}

#endif
