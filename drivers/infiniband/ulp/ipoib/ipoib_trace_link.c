// SPDX-License-Identifier: GPL-2.0
/*
 * The events of an interface, and the numbers that name connections.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_link.h>

/**
 * ipoib_new_conn_id - Number an interface, or a connection of one
 *
 * Return: an id that nothing else has had since the module was loaded.
 */
u64 ipoib_new_conn_id(void)
{
	static atomic64_t last = ATOMIC64_INIT(0);

	return atomic64_inc_return(&last);
}

/**
 * ipoib_qp_event_handler - Trace an asynchronous event on the datagram QP
 * @event: details of the event
 * @context: the interface
 */
void ipoib_qp_event_handler(struct ib_event *event, void *context)
{
	trace_ipoib_qp_event(context, event);
}
