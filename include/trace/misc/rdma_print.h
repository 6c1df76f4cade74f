/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Labels and strings for the trace events of RDMA's upper layers.
 */
#ifndef _TRACE_MISC_RDMA_PRINT_H
#define _TRACE_MISC_RDMA_PRINT_H

#include <linux/build_bug.h>
#include <linux/socket.h>
#include <linux/sprintf.h>

/*
 * A table is a macro that applies its argument to each (number, constant,
 * label).  A format that holds the numbers needs no TRACE_DEFINE_ENUM().  They
 * start at 1, because "perf trace" hides fields that are zero.
 */
#define __RDMA_TRACE_ENUM(number, constant, ...)		constant = number,
#define __RDMA_TRACE_LABEL(number, constant, label, ...)	{ number, label },

#define RDMA_TRACE_ENUM(name, table) \
	enum name { name##_none, table(__RDMA_TRACE_ENUM) }
#define rdma_show_label(x, table) \
	__print_symbolic(x, table(__RDMA_TRACE_LABEL) { 0, "none" })

/* For a table of constants that are defined elsewhere. */
#define __RDMA_TRACE_CHECK(number, constant, ...)	static_assert(constant == number);
#define RDMA_TRACE_CHECK(table)				table(__RDMA_TRACE_CHECK)

/* A string that @print makes of @args.  @print begins and returns as snprintf() does. */
#define __printed_string(item, print, args...) \
	__dynamic_array(char, item, print(NULL, 0, args) + 1)
#define __assign_printed_string(item, print, args...) \
	print(__get_str(item), __get_dynamic_array_len(item), args)

/*
 * Addresses are recorded as text.  Text is the one form that tracefs, trace-cmd
 * and both modes of "perf trace" print alike, and that a filter can match.
 */
static inline int rdma_trace_sockaddr(char *buf, size_t size, const void *addr)
{
	const struct sockaddr *sa = addr;

	if (!sa || (sa->sa_family != AF_INET && sa->sa_family != AF_INET6))
		return snprintf(buf, size, "none");
	return snprintf(buf, size, "%pISpc", sa);
}

#endif /* _TRACE_MISC_RDMA_PRINT_H */
