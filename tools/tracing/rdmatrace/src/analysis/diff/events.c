// SPDX-License-Identifier: GPL-2.0
/*
 * What "diff" reads in each event.  An event or a field that is not named here
 * is not compared: that is how ids, ports, counters and bookkeeping are ignored.
 */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/diff/diff.h"

#define ENDS	(STEP_CLOSES | STEP_HIDDEN)
#define DROPS	(STEP_FAILS | STEP_CLOSES)
#define DRAINS	(STEP_OPTIONAL | STEP_TIMED)
#define IS_UP	(STEP_UP | STEP_DUMP)
#define ERROR	(STEP_FAILS | STEP_ANYWHERE)

/* The first row that matches wins.  Its tests read "field=a|b" or "field!=a|b". */
static const struct meaning {
	const char	*event, *when;
	unsigned int	flags;
	const char	*fields;
} meanings[] = {
	{ "xprtrdma_op_connect", "delay=0", STEP_OPENS | STEP_BY_PEER },
	{ "xprtrdma_op_connect", "", STEP_OPENS | STEP_BY_PEER | STEP_BACKS_OFF },
	{ "xprtrdma_connect_stage", "stage=address", STEP_OPENS, "stage" },
	{ "xprtrdma_connect_stage", "", 0, "stage" },
	{ "xprtrdma_cm_event", "event=ADDR_RESOLVED|ROUTE_RESOLVED|ESTABLISHED", 0, "event" },
	{ "xprtrdma_cm_event", "event=DISCONNECTED|TIMEWAIT_EXIT", STEP_HIDDEN },
	{ "xprtrdma_cm_event", "reject!=none", STEP_FAILS, "event reject" },
	{ "xprtrdma_cm_event", "", STEP_FAILS, "event status" },
	{ "xprtrdma_connect_failed", "", STEP_FAILS, "stage reason error" },
	{ "xprtrdma_established", "", STEP_UP },
	{ "xprtrdma_connect", "rc=0", STEP_UP_STOCK | STEP_BY_PEER },
	{ "xprtrdma_connect", "", STEP_FAILS | STEP_BY_PEER, "rc" },
	{ "xprtrdma_inline_thresh", "", STEP_HIDDEN | STEP_BY_PEER },
	{ "xprtrdma_cb_setup", "", STEP_BY_PEER },
	{ "xprtrdma_cb_error", "", STEP_NEWS, "reason" },
	{ "xprtrdma_state", "state=connected", IS_UP, "state" },
	{ "xprtrdma_teardown", "reason=destroyed|connect-failed", STEP_CLOSES | STEP_OPTIONAL,
	  "reason" },
	{ "xprtrdma_teardown", "", DROPS, "reason error wc_status" },
	{ "xprtrdma_disconnect", "", ENDS },
	{ "xprtrdma_drain", "step!=free", DRAINS, "step" },
	{ "xprtrdma_device_removal", "", ERROR },
	{ "xprtrdma_op_inject_dsc", "", STEP_NEWS | STEP_BY_PEER },
	{ "xprtrdma_reply_*_err", "", STEP_NEWS | STEP_BY_PEER },
	{ "xprt_timer", "", STEP_NEWS | STEP_BY_PEER },

	{ "svcrdma_listen", "error!=0", ERROR, "error" },
	{ "svcrdma_connect_request", "", STEP_OPENS },
	{ "svcrdma_create_qp", "" },
	{ "svcrdma_accepted", "" },
	{ "svcrdma_accept_failed", "", STEP_FAILS, "reason error" },
	{ "svcrdma_cm_event", "event=ESTABLISHED", STEP_UP, "event" },
	{ "svcrdma_cm_event", "event=CONNECT_REQUEST|DISCONNECTED|TIMEWAIT_EXIT", STEP_HIDDEN },
	{ "svcrdma_cm_event", "", STEP_FAILS, "event status" },
	{ "svcrdma_teardown", "reason=peer|closed|flushed", STEP_CLOSES | STEP_JUDGED, "reason" },
	{ "svcrdma_teardown", "", DROPS, "reason error wc_status" },
	{ "svcrdma_drain", "step=free", DRAINS, "step" },
	{ "svcrdma_drain", "", STEP_OPTIONAL, "step" },
	{ "svcrdma_pd_err", "", ERROR, "status" },
	{ "svcrdma_qp_err", "", ERROR, "status" },
	{ "svcrdma_fabric_err", "", ERROR, "status" },
	{ "svcrdma_initdepth_err", "", ERROR, "status" },
	{ "svcrdma_accept_err", "", ERROR, "status" },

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
};

/* Negotiated values.  Events that share a group report the same thing. */
static const struct setting {
	const char	*event, *when, *group, *fields;
} settings[] = {
	{ "xprtrdma_connect_device", "device!=none", "device",
	  "fabric max_qp_wr max_send_sge max_frwr_pages" },
	{ "xprtrdma_state", "state=connected", "device", "fabric" },
	{ "*rdma_inline_offers", "", "inline",
	  "call reply client_send client_recv server_send server_recv" },
	{ "xprtrdma_inline_thresh", "", "inline", "inline_send inline_recv max_send max_recv" },
	{ "xprtrdma_established", "", "credits", "max_requests" },
	{ "svcrdma_listen", "error=0", "listener", "max_requests max_bc_requests max_inline" },
	{ "svcrdma_connect_request", "", "request", "fabric read_depth remote_inv" },
	{ "svcrdma_create_qp", "", "asked", "send_wr recv_wr send_sge recv_sge rw_ctxts" },
	{ "svcrdma_accepted", "", "accepted", "max_requests sq_depth send_sge read_depth" },
	{ "cm_qp_create", "rc=0", "qp", "send_wr recv_wr" },

	{ "rds_state_change", "", "rds", "transport" },
	{ "rds_ib_negotiated", "", "rds",
	  "agreed frag_size send_ring recv_ring flow_control credits" },
	{ "rds_ib_state", "qpn!=0", "rds", "send_ring recv_ring flow_control" },
	{ "rds_multipath", "", "rds", "paths" },
	{ "rds_ib_device", "", "device", "max_wrs max_sge max_8k_mrs max_1m_mrs" },

	{ "ipoib_mtu", "", "link", "mode mtu admin_mtu group_mtu port_mtu connected_mtu" },
	{ "ipoib_state", "up=1", "link", "mode pkey offloaded" },
	{ "ipoib_link_change", "change=carrier-on", "link", "pkey offloaded" },
	{ "ipoib_mcast_result", "kind=broadcast answer=granted", "broadcast", "mtu" },
	{ "ipoib_path_result", "answer=granted", "path", "mtu sl" },
	{ "ipoib_cm_established", "", "cm", "peer_mtu" },
};

/* As the text has it.  The stock events print some fields without their names. */
static bool read_field(const struct step *step, const struct event *event, const char *name,
		       struct word *word)
{
	struct short_text buffer;

	if (step_word(step, name, word))
		return true;
	snprintf(word->key, sizeof(word->key), "%.31s", name);
	snprintf(word->value, sizeof(word->value), "%s", event_value(event, name, &buffer));
	return event_has(event, name);
}

static bool holds(const char *tests, const struct step *step, const struct event *event)
{
	struct test test;
	struct word word;

	while (next_test(&tests, &test))
		if (!read_field(step, event, test.field.str, &word) ||
		    !text_passes(word.value, &test))
			return false;
	return true;
}

/* The rows whose pattern fits an event's name. */
struct rows {
	DECLARE_LIST(const struct meaning, meanings);
	DECLARE_LIST(const struct setting, settings);
};

static const struct rows *rows_of(const struct event *event)
{
	static void *by_name;
	const char *name = event->type->name;
	void **slot = map_slot(&by_name, "%s", name);
	struct rows *rows = *slot;

	if (rows)
		return rows;
	rows = zalloc(sizeof(*rows));
	*slot = rows;
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		if (!fnmatch(meanings[i].event, name, 0))
			list_add(&rows->meanings, &meanings[i]);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (!fnmatch(settings[i].event, name, 0))
			list_add(&rows->settings, &settings[i]);
	return rows;
}

bool event_matters(const struct event *event)
{
	const struct rows *rows = rows_of(event);

	return rows->meanings.count || rows->settings.count;
}

static const char *label_of(const struct meaning *meaning, const struct step *step,
			    const struct event *event)
{
	const char *fields = meaning->fields ?: "";
	struct word name, word;
	char label[2048];
	int len = snprintf(label, sizeof(label), "%.255s", step->event);

	while (next_word(&fields, &name)) {
		if (!read_field(step, event, name.value, &word) || is_among(word.value, "0|none|"))
			continue;
		name_code(step, &word);
		len += snprintf(label + len, sizeof(label) - len, " %s=%s", word.key, word.value);
	}
	return intern(label);
}

static const char *values_of(const struct setting *setting, const struct step *step,
			     const struct event *event)
{
	const char *fields = setting->fields;
	struct word name, word;
	char values[4096] = "";
	int len = 0;

	while (next_word(&fields, &name))
		if (read_field(step, event, name.value, &word))
			len += snprintf(values + len, sizeof(values) - len, " %s.%s=%s",
					setting->group, word.key, word.value);
	return intern(values);
}

void read_step(struct reading *reading, const struct event *event)
{
	const struct rows *rows = rows_of(event);
	const struct step *step = reading->step;

	for (size_t i = 0; i < rows->settings.count; i++)
		if (holds(rows->settings.at[i]->when, step, event))
			reading->values = values_of(rows->settings.at[i], step, event);
	for (size_t i = 0; i < rows->meanings.count; i++) {
		const struct meaning *meaning = rows->meanings.at[i];

		if (!holds(meaning->when, step, event))
			continue;
		reading->flags = meaning->flags;
		if (!(meaning->flags & STEP_HIDDEN))
			reading->label = label_of(meaning, step, event);
		return;
	}
}
