/* SPDX-License-Identifier: GPL-2.0 */
/*
 * KUnit helper: fire a tracepoint, and see what tracefs would print for it.
 */
#ifndef _KUNIT_TRACE_EVENT_H
#define _KUNIT_TRACE_EVENT_H

#include <kunit/test.h>

void __kunit_trace_event_begin(struct kunit *test, const char *system, const char *event);
const char *__kunit_trace_event_end(struct kunit *test);

/**
 * kunit_trace_event_text() - Fire a tracepoint and format its record
 * @test: the test context
 * @system: the event's TRACE_SYSTEM, unquoted
 * @event: the event's name, unquoted
 * @args: the tracepoint's arguments
 *
 * The record goes through a ring buffer, and is formatted by the event's own
 * output function.  The test fails if the event's format names an enum that
 * lacks TRACE_DEFINE_ENUM(), which the kernel's own text would hide.
 *
 * Return: the text between "@event: " and the newline, or NULL if nothing was
 * recorded.  It is valid until the test ends.
 */
#define kunit_trace_event_text(test, system, event, args...) \
({ \
	__kunit_trace_event_begin(test, #system, #event); \
	trace_##event(args); \
	__kunit_trace_event_end(test); \
})

/**
 * KUNIT_EXPECT_TRACE_EVENT() - Expect a tracepoint to print exactly this
 * @test: the test context
 * @expected: the text, as for kunit_trace_event_text()
 * @system: the event's TRACE_SYSTEM, unquoted
 * @event: the event's name, unquoted
 * @args: the tracepoint's arguments
 */
#define KUNIT_EXPECT_TRACE_EVENT(test, expected, system, event, args...) \
do { \
	const char *text = kunit_trace_event_text(test, system, event, args); \
	\
	KUNIT_EXPECT_STREQ(test, text ?: "(nothing was recorded)", expected); \
} while (0)

#endif /* _KUNIT_TRACE_EVENT_H */
