/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A table whose columns are as wide as their cells.
 */
#ifndef RDMATRACE_OUTPUT_TABLE_H
#define RDMATRACE_OUTPUT_TABLE_H

#include "lib/list.h"

struct grid {
	size_t	nr_columns;
	DECLARE_LIST(char, cells);	/* row by row, the headings first */
};

#define grid_cell(grid, ...)	list_add(&(grid)->cells, format(__VA_ARGS__))

struct grid grid_open(const char *headings);
void grid_print(struct grid *grid);

#endif
