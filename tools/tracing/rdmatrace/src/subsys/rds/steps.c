// SPDX-License-Identifier: GPL-2.0
/*
 * RDS in a timeline.
 */
#include "analysis/timeline/join.h"
#include "subsys/rds/rds.h"

/* A path keeps its id when it reconnects; the other end sees a new connection. */
static bool begins_again(const struct end *end, const struct event *event)
{
	return end->begun && event_is(event, "to", "connecting");
}

static void joined(struct step *step, const struct event *event)
{
	step->end->begun |= event_has(event, "to");
}

static struct end *join(struct step *step, const struct event *event)
{
	if (streq(step->event, "rds_accept_refused"))
		return called_from(event, "rds_ib_request") ?: loose_end(&rds_subsystem);
	return join_by(name_in(event), &rds_subsystem);
}

static const struct step_rule rules[] = {
	{ "rds_cong_sent", "", ROLE_MESSAGE, SENT, "congestion-map" },
	{ "rds_cong_received", "", ROLE_MESSAGE, RECEIVED, "congestion-map" },
	{ "rds_connect_stage", "stage=handshake", ROLE_IMPLIES, SENT, "REQ", "connect" },
	{ "rds_tcp_accepted", "", ROLE_IMPLIES, RECEIVED, "REQ", "connect" },
	{ "rds_ib_request", "", ROLE_IMPLIES, RECEIVED, "REQ" },
	{ "rds_ib_cm_event", "event=REJECTED", ROLE_IMPLIES, RECEIVED, "REJ" },
	{}
};

static const struct code codes[] = {
	{ "rejected", "rds_ib_cm_event", "reject" },
	{ "send-completion", "rds_ib_wc_error", "wc_status" },
	{ "recv-completion", "rds_ib_wc_error", "wc_status" },
	{ "frmr-completion", "rds_ib_wc_error", "wc_status" },
	{ "qp-event", "rds_ib_qp_event", "event" },
	{}
};

const struct step_ops rds_steps = {
	.rules = rules,
	.codes = codes,
	.unnumbered = "congestion-map",
	.not_facts = "port",	/* that of a socket */
	.begins_again = begins_again,
	.joined = joined,
	.join = join,
};
