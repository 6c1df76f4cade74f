// SPDX-License-Identifier: GPL-2.0
/*
 * A roster has the labels that trace events have, also in a kernel without any.
 */
#include <linux/export.h>
#include <linux/rdma_roster.h>
#include <linux/tracepoint-defs.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_reject.h>

const char *__rdma_label(unsigned int x, const char *const *labels, size_t count)
{
	if (x < count && labels[x])
		return labels[x];
	return x ? "unknown" : "none";
}
EXPORT_SYMBOL_GPL(__rdma_label);

/* For the rows of __print_symbolic().  Zero is nothing. */
static const char *rdma_symbol(unsigned int x, const struct trace_print_flags *rows, size_t count)
{
	while (x && count--)
		if (rows[count].mask == x)
			return rows[count].name;
	return __rdma_label(x, NULL, 0);
}

/* Zero is no completion that failed. */
const char *rdma_wc_label(unsigned int status)
{
	static const struct trace_print_flags rows[] = { IB_WC_STATUS_LIST };

	return rdma_symbol(status, rows, ARRAY_SIZE(rows));
}
EXPORT_SYMBOL_GPL(rdma_wc_label);

/* Zero is no event: IB_EVENT_CQ_ERR is never a QP's. */
const char *rdma_qp_event_label(unsigned int event)
{
	static const struct trace_print_flags rows[] = { IB_EVENT_LIST };

	return rdma_symbol(event, rows, ARRAY_SIZE(rows));
}
EXPORT_SYMBOL_GPL(rdma_qp_event_label);

const char *rdma_reject_label(unsigned int reject)
{
	static const struct trace_print_flags rows[] = { RDMA_TRACE_REJECTS(__RDMA_TRACE_LABEL) };

	return rdma_symbol(reject, rows, ARRAY_SIZE(rows));
}
EXPORT_SYMBOL_GPL(rdma_reject_label);
