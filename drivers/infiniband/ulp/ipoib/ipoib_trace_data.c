// SPDX-License-Identifier: GPL-2.0
/*
 * The events of the data path.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_data.h>

/* This has many callers, all off the fast path, and a call is smaller than a tracepoint. */
void ipoib_trace_drop(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		      enum ipoib_drop reason)
{
	trace_ipoib_drop(priv, skb, reason);
}
