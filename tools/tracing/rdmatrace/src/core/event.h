/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_CORE_EVENT_H
#define RDMATRACE_CORE_EVENT_H

#include <event-parse.h>

#include "lib/words.h"

/* One record.  A field that is absent or out of bounds reads as 0 or "". */
struct event {
	struct tep_event	*type;
	u64			time;
	int			cpu;
	void			*data;
	size_t			size;
};

void event_forget_formats(void);
bool event_has(const struct event *event, const char *name);
int64_t event_number(const struct event *event, const char *name);
const char *event_string(const struct event *event, const char *name);
const char *event_label(const struct event *event, const char *name);
bool event_matches(const struct event *event, const char *name, const char *value);
bool event_passes(const struct event *event, const struct test *test);
const void *event_bytes(const struct event *event, const char *name, size_t *len);
const char *event_value(const struct event *event, const char *name, struct short_text *buffer);
char *event_text(const struct event *event);
struct event *event_copy(const struct event *event);

static inline bool event_is(const struct event *event, const char *name, const char *label)
{
	return streq(event_label(event, name), label);
}

/* TRACE_FLAG_HARDIRQ and TRACE_FLAG_SOFTIRQ, which no format file names. */
static inline bool event_in_interrupt(const struct event *event)
{
	return event_number(event, "common_flags") & 0x18;
}

#endif
