// SPDX-License-Identifier: GPL-2.0
/*
 * What "diff" compares of RDS.
 */
#include "analysis/diff/diff.h"
#include "subsys/rds/rds.h"

static const struct meaning meanings[] = {
	{ "rds_state_change", "to=connecting", STEP_OPENS, "to" },
	{ "rds_state_change", "to=up", STEP_UP, "to" },
	{ "rds_connect_stage", "", 0, "stage" },
	{ "rds_connect_failed", "", STEP_FAILS, "call error" },
	{ "rds_drop", "reason=destroyed|tcp-direction|tcp-duel", ENDS },
	{ "rds_drop", "first=1", DROPS, "reason status" },
	{ "rds_accept_refused", "refusal!=race|direction", STEP_JUDGED | STEP_ANYWHERE,
	  "refusal error" },
	{ "rds_bind", "error!=0", STEP_JUDGED | STEP_ANYWHERE, "transport error" },
	{ "rds_listen", "error!=0", STEP_JUDGED | STEP_ANYWHERE, "transport error" },
	{ "rds_path_state", "state=up", IS_UP, "state" },
	{ "rds_cong_blocked", "", STEP_JUDGED },
	{ "rds_ib_cm_event", "event=ADDR_RESOLVED|ROUTE_RESOLVED|ESTABLISHED", 0, "event" },
	{ "rds_ib_cm_event", "event=CONNECT_REQUEST|TIMEWAIT_EXIT", STEP_HIDDEN },
	{ "rds_ib_cm_event", "reject!=none", STEP_FAILS, "event reject" },
	{ "rds_ib_cm_event", "", STEP_FAILS, "event status" },
	{ "rds_ib_drain", "", DRAINS, "step" },
	{ "rds_ib_device", "", STEP_HIDDEN | STEP_ANYWHERE },
	{ "rds_tcp_state_change", "tcp_state=established", 0, "tcp_state" },
	{}
};

static const struct setting settings[] = {
	{ "rds_state_change", "", "rds", "transport" },
	{ "rds_ib_negotiated", "", "rds",
	  "agreed frag_size send_ring recv_ring flow_control credits" },
	{ "rds_ib_state", "qpn!=0", "rds", "send_ring recv_ring flow_control" },
	{ "rds_multipath", "", "rds", "paths" },
	{ "rds_ib_device", "", "device", "max_wrs max_sge max_8k_mrs max_1m_mrs" },
	{}
};

const struct diff_ops rds_diff = { meanings, settings };
