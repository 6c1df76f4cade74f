// SPDX-License-Identifier: GPL-2.0
/*
 * NFS/RDMA in a timeline.
 */
#include <stdlib.h>

#include "analysis/timeline/join.h"
#include "subsys/nfs/nfs.h"

/* The stock events of the data path name a CQ, and not its device. */
static void claim_cqs(struct step *step, const struct event *event)
{
	if (!event_has(event, "send_cq") || event_is(event, "state", "closed"))
		return;
	end_claim_if_alone(step->end, cq_name(event, "send_cq"));
	end_claim_if_alone(step->end, cq_name(event, "recv_cq"));
}

static void client_joined(struct step *step, const struct event *event)
{
	struct host_port peer;

	if (!step->end->begun && address_split(event_string(event, "peer"), &peer)) {
		step->end->begun = true;
		end_claim_if_alone(step->end, transport_name(peer.host, peer.port));
	}
	claim_cqs(step, event);
}

static struct end *stock_caller(const struct event *event)
{
	struct end *end = called_from(event, "xprtrdma_op_connect");

	return end && end->kind == END_NAMELESS ? end : NULL;
}

/* A completion names no peer, but the disconnect that it forces does. */
static void follow_stock(struct end *end, const struct step *step, const struct event *event)
{
	struct step *previous = task_of(event)->steps[0];

	if (streq(step->event, "xprt_disconnect_force") && previous &&
	    !strncmp(previous->event, "xprtrdma_wc_", strlen("xprtrdma_wc_")))
		previous->end = end;
	end->closed |= streq(step->event, "xprtrdma_disconnect");
}

static struct name *transport_in(struct step *step, const struct event *event)
{
	struct name *name = transport_name(event_string(event, "addr"),
					   strtoul(event_string(event, "port"), NULL, 10));

	if (streq(step->event, "xprtrdma_op_connect") && name->end) {
		name->shared |= name->end->kind == END_NAMELESS && name->end->begun &&
				!name->end->closed;
		if (name->end->closed)
			name->end = NULL;
	}
	/* The RPC layer's events are also those of TCP. */
	if (!name->end && streq(event->type->system, "sunrpc")) {
		step->routine = true;
		return NULL;
	}
	return name;
}

/* A CQ or a CM id tells more than a peer does. */
static bool has_only_port(const struct event *event)
{
	return event_has(event, "port") && !event_has(event, "cq_id") &&
	       !(event_has(event, "cm_id") && event_has(event, "peer"));
}

static struct end *client_join(struct step *step, const struct event *event)
{
	struct end *end;

	if (streq(step->event, "rpc_connect_status"))
		return stock_caller(event) ?: loose_end(&xprtrdma_subsystem);
	end = join_by(has_only_port(event) ? transport_in(step, event) : name_in(event),
		      &xprtrdma_subsystem);
	if (end->kind == END_NAMELESS)
		follow_stock(end, step, event);
	return end;
}

static const struct step_rule client_rules[] = {
	{ "xprtrdma_op_set_cto", "", ROLE_ROUTINE },
	{ "xprtrdma_inline_thresh", "", ROLE_ROUTINE },
	{ "xprtrdma_connect", "", ROLE_ROUTINE },
	{ "xprtrdma_disconnect", "", ROLE_ROUTINE },
	{ "xprt_disconnect_done", "", ROLE_ROUTINE },
	{ "xprtrdma_wc_*", "status=WR_FLUSH_ERR", ROLE_ROUTINE },
	{ "rpc_connect_status", "", ROLE_ROUTINE },

	{ "xprtrdma_connect_stage", "stage=handshake", ROLE_IMPLIES, SENT, "REQ", "connect" },
	{ "xprtrdma_cm_event", "event=ESTABLISHED", ROLE_IMPLIES, RECEIVED, "REP", "accept" },
	{ "xprtrdma_cm_event", "event=REJECTED", ROLE_IMPLIES, RECEIVED, "REJ", "reject" },
	{}
};

static const struct step_rule server_rules[] = {
	{ "svcrdma_connect_request", "", ROLE_IMPLIES, RECEIVED, "REQ", "connect" },
	{ "svcrdma_create_qp", "", ROLE_IMPLIES, SENT, "REP", "accept" },
	{ "svcrdma_cm_event", "event=ESTABLISHED", ROLE_IMPLIES, RECEIVED, "RTU" },
	{}
};

const struct step_ops xprtrdma_steps = {
	.rules = client_rules,
	.codes = (const struct code[]) { { "rejected", "xprtrdma_cm_event", "reject" }, {} },
	.joined = client_joined,
	.join = client_join,
};

const struct step_ops svcrdma_steps = { .rules = server_rules, .joined = claim_cqs };
