// SPDX-License-Identifier: GPL-2.0
/*
 * What "diff" compares of the connection managers, and of any user of a QP.
 */
#include "analysis/diff/diff.h"
#include "subsys/cm/cm.h"

/* One of these fires whenever the IB CM does anything. */
#define ADDED	"icm_id_create|icm_receive|icm_send_done|icm_timewait_exit"

static const struct meaning meanings[] = {
	/* An orderly close can cause these too. */
	{ "*_qp_event", "event!=COMM_EST|QP_LAST_WQE_REACHED", STEP_JUDGED, "event" },
	{ "*_wc_error", "", STEP_JUDGED, "queue wc_status" },

	{ "cm_event_handler", "event=ADDR_RESOLVED", STEP_OPENS, "event" },
	{ "cm_event_handler", "event=CONNECT_REQUEST", STEP_OPENS | STEP_PASSIVE, "event" },
	{ "cm_event_handler", "event=ROUTE_RESOLVED", 0, "event" },
	{ "cm_event_handler", "event=ESTABLISHED|CONNECT_RESPONSE", STEP_UP_STOCK, "event" },
	{ "cm_event_handler", "event=DISCONNECTED", STEP_HANGS_UP | STEP_CLOSES, "event" },
	{ "cm_event_handler", "event=TIMEWAIT_EXIT", ENDS },
	{ "cm_event_handler", "", STEP_FAILS, "event status" },
	{ "cm_qp_create", "rc=0" },
	{ "cm_qp_create", "", STEP_FAILS, "rc" },
	{ "cm_send_re[qp]", "" },
	{ "cm_send_rej", "", STEP_FAILS },
	{ "cm_disconnect", "", ENDS },
	{ "cm_*_destroy", "", ENDS },

	{ "icm_send_req", "", STEP_OPENS },
	{ "icm_receive", "message=REQ", STEP_OPENS | STEP_PASSIVE, "message" },
	{ "icm_send_rep", "", STEP_UP_BARE | STEP_PASSIVE },
	{ "icm_receive", "message=REP", 0, "message" },
	{ "icm_send_rtu", "", STEP_UP_BARE },
	{ "icm_receive", "message=REJ", STEP_FAILS, "message reject" },
	{ "icm_send_rej", "", STEP_FAILS, "reason" },
	{ "icm_no_listener_err", "", STEP_FAILS | STEP_PASSIVE },
	{ "icm_send_dre[qp]", "", ENDS },
	{ "icm_mad_send_err", "state=REQ_SENT|MRA_REQ_RCVD|REP_SENT|MRA_REP_RCVD", ERROR,
	  "state status" },
	{}
};

static const struct setting settings[] = {
	{ "cm_qp_create", "rc=0", "qp", "send_wr recv_wr" },
	{}
};

const struct diff_ops cm_diff = { meanings, settings, ADDED };
