// SPDX-License-Identifier: GPL-2.0
/*
 * What "diff" compares of IPoIB.
 */
#include "analysis/diff/diff.h"
#include "subsys/ipoib/ipoib.h"

static const struct meaning meanings[] = {
	{ "ipoib_link_change", "change=opened", STEP_OPENS, "change" },
	{ "ipoib_link_change", "change=started", 0, "change" },
	{ "ipoib_link_change", "change=carrier-on", STEP_UP, "change" },
	{ "ipoib_link_change", "change=closed", ENDS },
	{ "ipoib_link_blocked", "", STEP_JUDGED, "block port_state" },
	{ "ipoib_state", "up=1 carrier=1", IS_UP, "carrier" },
	{ "ipoib_port_event", "", STEP_NEWS, "event" },
	{ "ipoib_pkey_change", "", STEP_NEWS, "pkey" },
	{ "ipoib_mcast_join", "kind=broadcast", 0, "kind" },
	{ "ipoib_mcast_result", "kind=broadcast answer=granted", 0, "kind answer" },
	{ "ipoib_mcast_result", "answer!=granted", STEP_JUDGED, "kind answer error" },
	{ "ipoib_path_query", "", STEP_OPTIONAL },
	{ "ipoib_path_result", "answer=granted", STEP_OPTIONAL | STEP_TIMED, "answer" },
	{ "ipoib_path_result", "", STEP_JUDGED, "answer error" },
	{ "ipoib_cm_stage", "stage=resources", STEP_OPENS, "stage" },
	{ "ipoib_cm_stage", "", 0, "stage" },
	{ "ipoib_cm_established", "", STEP_UP },
	{ "ipoib_cm_state", "ready=1", IS_UP, "ready" },
	{ "ipoib_cm_teardown", "reason=link-down|peer|neighbour|no-path", ENDS },
	{ "ipoib_cm_teardown", "", DROPS, "reason error" },
	{ "ipoib_*too_long", "", STEP_JUDGED },
	{ "ipoib_tx_timeout", "", STEP_JUDGED },
	{}
};

static const struct setting settings[] = {
	{ "ipoib_mtu", "", "link", "mode mtu admin_mtu group_mtu port_mtu connected_mtu" },
	{ "ipoib_state", "up=1", "link", "mode pkey offloaded" },
	{ "ipoib_link_change", "change=carrier-on", "link", "pkey offloaded" },
	{ "ipoib_mcast_result", "kind=broadcast answer=granted", "broadcast", "mtu" },
	{ "ipoib_path_result", "answer=granted", "path", "mtu sl" },
	{ "ipoib_cm_established", "", "cm", "peer_mtu" },
	{}
};

const struct diff_ops ipoib_diff = { meanings, settings };
