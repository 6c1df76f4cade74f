/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Standard output as a terminal of some size, or as a pipe without one.
 */
#ifndef RDMATRACE_OUTPUT_SCREEN_H
#define RDMATRACE_OUTPUT_SCREEN_H

#include "lib/util.h"

struct screen {
	size_t	width, height;	/* SIZE_MAX if there is no limit */
	bool	refresh;
	size_t	nr_lines;	/* offered so far, whether or not they fitted */
};

bool screen_can_refresh(void);
struct screen screen_open(bool refresh);
__printf(2, 3) void screen_line(struct screen *screen, const char *format, ...);
void screen_close(struct screen *screen);

#endif
