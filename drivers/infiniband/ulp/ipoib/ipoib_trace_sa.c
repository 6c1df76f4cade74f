// SPDX-License-Identifier: GPL-2.0
/*
 * The events of groups, paths and neighbours.
 */
#include "ipoib.h"

#define CREATE_TRACE_POINTS
#include <trace/events/ipoib_sa.h>

void ipoib_trace_mcast_result(const struct ipoib_mcast *mcast,
			      const struct ib_sa_mcmember_rec *rec, int error)
{
	if (trace_ipoib_mcast_result_enabled())
		trace_ipoib_mcast_result(mcast, rec, error,
					 ipoib_port_has_pkey(ipoib_priv(mcast->dev)));
}

void ipoib_trace_path_result(const struct ipoib_path *path, struct sa_path_rec *rec, int error)
{
	if (trace_ipoib_path_result_enabled())
		trace_ipoib_path_result(path, rec, error,
					ipoib_port_has_pkey(ipoib_priv(path->dev)));
}
