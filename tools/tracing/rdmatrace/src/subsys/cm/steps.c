// SPDX-License-Identifier: GPL-2.0
/*
 * The connection managers in a timeline.
 */
#include <inttypes.h>

#include "analysis/timeline/join.h"
#include "subsys/cm/cm.h"

/* Without the series, the first id that goes to a peer is that of the client's connect. */
static struct end *stock_attempt(const char *destination)
{
	struct host_port peer;
	struct end *end;

	if (!address_split(destination, &peer))
		return NULL;
	end = transport_name(peer.host, peer.port)->end;
	if (!end || end->kind != END_NAMELESS)
		return NULL;
	if (end->begun)
		end = end_new(END_NAMELESS, end->subsystem);
	end->begun = true;
	return end;
}

static struct end *join_rdma_cm(struct step *step, const struct event *event)
{
	struct name *name = NULL;
	struct word peer;
	struct end *end;

	step->echo = true;
	/* An id is traced as it is attached, a moment before it has its number. */
	if (step_word(step, "dst", &peer) && !streq(step->event, "cm_id_attach"))
		name = cm_name(event, peer.value);
	if (!name)
		return loose_end(NULL);
	if (!name->end)
		name->end = stock_attempt(peer.value);
	end = end_of(name, END_NAMELESS, NULL);
	if (streq(step->event, "cm_id_destroy")) {
		name->end = NULL;
		end->closed |= end->kind == END_NAMELESS;
	}
	return end;
}

static struct name *heard_from(const struct event *event, const char *id)
{
	return name_of("heard from %u", (uint32_t)event_number(event, id));
}

/*
 * Without the series' fix, these two print the ids of the message that they
 * answer.  The peer's id is the one that was last heard from, and is never 0.
 */
static bool has_swapped_ids(const struct event *event)
{
	const struct step *local, *remote;

	if (strncmp(event->type->name, "icm_issue_", strlen("icm_issue_")) ||
	    !event_number(event, "local_id"))
		return false;
	local = heard_from(event, "local_id")->steps[0];
	remote = heard_from(event, "remote_id")->steps[0];
	return !remote || (local && local->time >= remote->time);
}

static struct end *join_ib_cm(struct step *step, const struct event *event)
{
	bool swapped = has_swapped_ids(event);
	uint32_t local = event_number(event, swapped ? "remote_id" : "local_id");
	uint32_t remote = event_number(event, swapped ? "local_id" : "remote_id");
	struct end *end, *owner;

	if (!local && !remote)
		return loose_end(NULL);
	if (remote && streq(step->event, "icm_receive"))
		heard_from(event, "remote_id")->steps[0] = step;
	end = end_of(local ? name_of("local %u", local) : name_of("remote %u", remote),
		     END_NAMELESS, NULL);
	end->local_id = end->local_id ?: local;
	if (remote) {
		end->remote_id = end->remote_id ?: remote;
		end = end_claim(end, name_of("remote %u", remote));
	}

	/* The RDMA CM traces cm_send_req, and calls what traces icm_send_req. */
	end = end_merge(end, called_from(event, streq(step->event, "icm_send_dreq") ?
						"cm_disconnect" : step->event + 1));
	if (end->kind != END_NAMED && event_number(event, "qpn")) {
		owner = name_of("qp %s %" PRId64, event_string(event, "device"),
				event_number(event, "qpn"))->end;
		/* The number of a QP is soon used again. */
		if (owner && !owner->closed)
			end = end_merge(end, owner);
	}
	return end;
}

static struct end *join(struct step *step, const struct event *event)
{
	return (streq(event->type->system, "ib_cma") ? join_ib_cm : join_rdma_cm)(step, event);
}

static const struct step_rule rules[] = {
	{ "icm_id_create", "", ROLE_ROUTINE },
	/* The answer to a message cancels its send, which shows as a flush. */
	{ "icm_send_done", "status=SUCCESS|WR_FLUSH_ERR", ROLE_ROUTINE },
	{ "icm_dreq_skipped", "", ROLE_ROUTINE },
	{ "icm_send_drep_err", "", ROLE_ROUTINE },
	{ "icm_send_mra_unknown_err", "state=REP_SENT", ROLE_ROUTINE },
	{ "cm_event_done", "result=0", ROLE_ROUTINE },
	{ "cm_id_attach", "", ROLE_ROUTINE },
	{ "cm_req_handler", "", ROLE_ROUTINE },
	{ "cm_*_one", "", ROLE_ROUTINE },

	{ "icm_receive", "", ROLE_MESSAGE, RECEIVED },
	{ "icm_send_req", "", ROLE_MESSAGE, SENT, "REQ" },
	{ "icm_send_rep", "", ROLE_MESSAGE, SENT, "REP" },
	{ "icm_send_rtu", "", ROLE_MESSAGE, SENT, "RTU" },
	{ "icm_send_mra", "", ROLE_MESSAGE, SENT, "MRA" },
	{ "icm_send_rej", "", ROLE_MESSAGE, SENT, "REJ" },
	{ "icm_issue_rej", "", ROLE_MESSAGE, SENT, "REJ" },
	{ "icm_send_dreq", "", ROLE_MESSAGE, SENT, "DREQ" },
	{ "icm_send_drep", "", ROLE_MESSAGE, SENT, "DREP" },
	{ "icm_issue_drep", "", ROLE_MESSAGE, SENT, "DREP" },
	{ "icm_send_sidr_req", "", ROLE_MESSAGE, SENT, "SIDR_REQ" },
	{ "icm_send_sidr_rep", "", ROLE_MESSAGE, SENT, "SIDR_REP" },

	{ "cm_event_handler", "event=CONNECT_REQUEST", ROLE_IMPLIES, RECEIVED, "REQ" },
	{ "cm_event_handler", "event=REJECTED", ROLE_IMPLIES, RECEIVED, "REJ" },
	{}
};

const struct step_ops cm_steps = {
	.rules = rules,
	.codes = (const struct code[]) { { "rejected", "icm_receive", "reject" }, {} },
	.join = join,
};
