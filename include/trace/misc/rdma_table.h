/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tables of labels for trace events.
 */
#ifndef _TRACE_MISC_RDMA_TABLE_H
#define _TRACE_MISC_RDMA_TABLE_H

#include <linux/build_bug.h>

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

#endif /* _TRACE_MISC_RDMA_TABLE_H */
