// SPDX-License-Identifier: GPL-2.0
/*
 * Turn a host's events into steps: which are kept, and which are messages.
 */
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>

#include "analysis/timeline/timeline.h"
#include "cmd/options.h"
#include "lib/map.h"
#include "subsys/cm/stock.h"

struct timeline timeline;

/* Events that match, and have that field at one of those values. */
struct pattern {
	const char	*event, *field, *values[2];
};

/* Bookkeeping, and what another event says better. */
static const struct pattern routine[] = {
	{ "icm_id_create" },
	/* The answer to a message cancels its send, which shows as a flush. */
	{ "icm_send_done", "status", { "SUCCESS", "WR_FLUSH_ERR" } },
	{ "icm_dreq_skipped" },
	{ "icm_send_drep_err" },
	{ "icm_send_mra_unknown_err", "state", { "REP_SENT" } },
	{ "cm_event_done", "result", { "0" } },
	{ "cm_id_attach" },
	{ "cm_req_handler" },
	{ "cm_*_one" },
	{ "ipoib_cm_rx_step" },
	{ "ipoib_neigh_free", "queued", { "0" } },
	{ "ipoib_mcast_leave" },
	{ "xprtrdma_op_set_cto" },
	{ "xprtrdma_inline_thresh" },
	{ "xprtrdma_connect" },
	{ "xprtrdma_disconnect" },
	{ "xprt_disconnect_done" },
	{ "xprtrdma_wc_*", "status", { "WR_FLUSH_ERR" } },
	{ "rpc_connect_status" },
};

static const struct {
	const char	*event, *message;
} sends[] = {
	{ "icm_send_req", "REQ" }, { "icm_send_rep", "REP" }, { "icm_send_rtu", "RTU" },
	{ "icm_send_mra", "MRA" }, { "icm_send_rej", "REJ" }, { "icm_issue_rej", "REJ" },
	{ "icm_send_dreq", "DREQ" }, { "icm_send_drep", "DREP" }, { "icm_issue_drep", "DREP" },
	{ "icm_send_sidr_req", "SIDR_REQ" }, { "icm_send_sidr_rep", "SIDR_REP" },
};

/* To bound a clock, a send must be traced before it happens, and a receive after. */
static const struct implied implied[] = {
	{ "xprtrdma_connect_stage", "stage", "handshake", SENT, "REQ", "connect" },
	{ "svcrdma_connect_request", NULL, NULL, RECEIVED, "REQ", "connect" },
	{ "svcrdma_create_qp", NULL, NULL, SENT, "REP", "accept" },
	{ "xprtrdma_cm_event", "event", "ESTABLISHED", RECEIVED, "REP", "accept" },
	{ "xprtrdma_cm_event", "event", "REJECTED", RECEIVED, "REJ", "reject" },
	{ "svcrdma_cm_event", "event", "ESTABLISHED", RECEIVED, "RTU" },
	{ "cm_event_handler", "event", "CONNECT_REQUEST", RECEIVED, "REQ" },
	{ "cm_event_handler", "event", "REJECTED", RECEIVED, "REJ" },
	{ "rds_connect_stage", "stage", "handshake", SENT, "REQ", "connect" },
	{ "rds_tcp_accepted", NULL, NULL, RECEIVED, "REQ", "connect" },
	{ "rds_ib_request", NULL, NULL, RECEIVED, "REQ" },
	{ "rds_ib_cm_event", "event", "REJECTED", RECEIVED, "REJ" },
	{ "ipoib_cm_event", "event", "REQ_RECEIVED", RECEIVED, "REQ" },
	{ "ipoib_cm_event", "event", "REP_RECEIVED", RECEIVED, "REP" },
	{ "ipoib_cm_event", "event", "RTU_RECEIVED", RECEIVED, "RTU" },
	{ "ipoib_cm_event", "event", "REJ_RECEIVED", RECEIVED, "REJ" },
	{ "ipoib_cm_event", "event", "DREQ_RECEIVED", RECEIVED, "DREQ" },
	{ "ipoib_cm_event", "event", "DREP_RECEIVED", RECEIVED, "DREP" },
};

/* Where the reason says what a number means: the event whose table names it. */
static const struct {
	const char	*reason, *event, *field;
} codes[] = {
	{ "rejected", "icm_receive", "reject" },
	{ "rejected", "xprtrdma_cm_event", "reject" },
	{ "rejected", "rds_ib_cm_event", "reject" },
	{ "send-completion", "rds_ib_wc_error", "wc_status" },
	{ "recv-completion", "rds_ib_wc_error", "wc_status" },
	{ "frmr-completion", "rds_ib_wc_error", "wc_status" },
	{ "qp-event", "rds_ib_qp_event", "event" },
};

/* What holds for every event of a type. */
struct kind {
	const struct tep_event	*type;
	const char		*name;
	const struct subsystem	*subsystem;
	bool			known, data;
	bool			errors;		/* its failures are not of the data path */
};

static void *kinds;
static struct recording *recording;

static int compare_kinds(const void *a, const void *b)
{
	return ((const struct kind *)a)->type->id - ((const struct kind *)b)->type->id;
}

/* Without the series, stock events that would be left out are all that there is. */
static void admit_stock(struct host *host, struct kind *kind)
{
	for (const struct handler *handler = stock_handlers; handler->name; handler++) {
		const struct subsystem *user = &xprtrdma_subsystem;

		if (!(stock_users(handler) & subsystem_bit(user)))
			user = &svcrdma_subsystem;
		if (!streq(handler->name, kind->type->name) || streq(handler->system, "rdma_cma") ||
		    !host_is_stock(host, user))
			continue;
		kind->known = true;
		kind->subsystem = user;
		kind->data = handler->only;
		kind->errors = handler->only;
	}
}

static const struct kind *kind_of(struct host *host, const struct tep_event *type)
{
	struct kind key = { .type = type }, *kind;
	struct kind **found = must(tsearch(&key, &kinds, compare_kinds));

	if (*found != &key)
		return *found;
	kind = memcpy(zalloc(sizeof(key)), &key, sizeof(key));
	*found = kind;
	kind->name = intern(type->name);
	for (int i = 0; subsystems[i]; i++) {
		for_each_handler(handler, subsystems[i]) {
			if (kind->known || !streq(handler->system, type->system) ||
			    fnmatch(handler->name, type->name, 0))
				continue;
			kind->known = true;
			kind->data = handler->flags & EVENT_DATA;
			if (!streq(type->system, "ib_cma") && !streq(type->system, "rdma_cma"))
				kind->subsystem = subsystems[i];
		}
	}
	admit_stock(host, kind);
	return kind;
}

static bool is_routine(const struct event *event)
{
	for (const struct pattern *p = routine; p < routine + ARRAY_SIZE(routine); p++)
		if (!fnmatch(p->event, event->type->name, 0) &&
		    (!p->field || event_matches(event, p->field, p->values[0]) ||
		     (p->values[1] && event_matches(event, p->field, p->values[1]))))
			return true;
	return false;
}

static void find_message(struct step *step, const struct event *event)
{
	if (streq(step->event, "icm_receive")) {
		struct short_text buffer;

		step->direction = RECEIVED;
		step->message = intern(event_value(event, "message", &buffer));
	} else if (streq(step->event, "rds_cong_sent") || streq(step->event, "rds_cong_received")) {
		step->direction = streq(step->event, "rds_cong_sent") ? SENT : RECEIVED;
		step->message = "congestion-map";
	}
	for (size_t i = 0; i < ARRAY_SIZE(sends); i++) {
		if (streq(step->event, sends[i].event)) {
			step->direction = SENT;
			step->message = sends[i].message;
		}
	}
	for (const struct implied *i = implied; i < implied + ARRAY_SIZE(implied); i++)
		if (streq(step->event, i->event) &&
		    (!i->field || event_is(event, i->field, i->value)) &&
		    (i->direction == RECEIVED || !event_is(event, "role", "passive")))
			step->implied = i;
}

/* The label that the event @name would print for @number in @field. */
static const char *label_in(struct tep_handle *tep, const char *name, const char *field,
			    uint32_t number)
{
	char record[256] = "";
	struct event event = {
		.type = tep_find_event_by_name(tep, NULL, name),
		.data = record, .size = sizeof(record),
	};
	const struct tep_format_field *place;

	if (!event.type || !event_has(&event, field))
		return "";
	place = tep_find_field(event.type, field);
	if (!place || place->size != sizeof(number))
		return "";
	number = tep_read_number(tep, &number, sizeof(number));
	memcpy(record + place->offset, &number, sizeof(number));
	return event_label(&event, field);
}

static const char *code_of(const struct event *event)
{
	int64_t number = event_number(event, "error") ?: event_number(event, "status");
	const char *label = "";

	if (number <= 0)
		return NULL;
	if (event_is(event, "event", "REJECTED"))
		label = event_label(event, "reject");
	for (size_t i = 0; !*label && i < ARRAY_SIZE(codes); i++)
		if (event_is(event, "reason", codes[i].reason))
			label = label_in(event->type->tep, codes[i].event, codes[i].field, number);
	return *label && !streq(label, "none") ? intern(label) : NULL;
}

static void on_event(struct host *host, const struct event *event)
{
	const struct kind *kind = kind_of(host, event->type);
	bool data = kind->data && !(kind->errors && event_number(event, "status"));
	struct step *step;

	if (!kind->known)
		return;
	if (data && !options.data) {
		timeline.nr_data++;
		return;
	}
	if (timeline.steps.count == MAX_STEPS)
		die("a timeline holds at most %d events.  %s", MAX_STEPS,
		    options.data ? "Leave out --data, or trace for a shorter time." :
				   "Trace for a shorter time, or use 'rdmatrace explain'.");

	step = zalloc(sizeof(*step));
	step->serial = timeline.steps.count;
	list_add(&timeline.steps, step);
	step->time = event->time;
	step->cpu = event->cpu;
	step->event = kind->name;
	step->text = event_text(event);
	/* event_text() leaves room for each byte to be escaped. */
	step->text = must(realloc(step->text, strlen(step->text) + 1));
	if (!data) {
		step->code = code_of(event);
		step->routine = is_routine(event);
		step->echo = streq(event->type->system, "rdma_cma");
		find_message(step, event);
	}
	join_step(step, event, kind->subsystem);
}

void collect_start(struct host *host)
{
	recording = zalloc(sizeof(*recording));
	recording->index = timeline.recordings.count;
	recording->first_step = timeline.steps.count;
	list_add(&timeline.recordings, recording);
	host->on_event = on_event;
}

/* Only now is it known whether the IB CM speaks for the step's end. */
static void imply_message(struct step *step)
{
	const struct implied *message = step->implied;

	if (step->echo && step->end->kind != END_NAMELESS)
		return;
	if (!step->end->local_id && !step->end->remote_id) {
		if (!message->name)
			return;
	} else if (message->direction == SENT) {
		return;
	} else if (recording->traces_receives) {
		step->routine = streq(message->event, "ipoib_cm_event");
		return;
	}
	step->direction = message->direction;
	step->message = message->message;
}

void collect_finish(struct host *host)
{
	bool taken = false;

	for (size_t i = 0; i < recording->index; i++)
		taken |= streq(timeline.recordings.at[i]->name, host->name);
	recording->name = taken ? format("%s#%zu", host->name, recording->index + 1) :
				  format("%s", host->name);
	recording->traces_receives = host_follows(host, "ib_cma", "icm_receive");
	tdestroy(kinds, free);
	kinds = NULL;

	join_finish(recording);
	for (size_t i = recording->first_step; i < timeline.steps.count; i++) {
		struct step *step = timeline.steps.at[i];

		learn_facts(step);
		if (step->implied)
			imply_message(step);
		step->routine |= step->echo && step->end->kind != END_NAMELESS;
	}
	mark_findings(host, recording);
}
