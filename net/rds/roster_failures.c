// SPDX-License-Identifier: GPL-2.0
/*
 * The last failures of each path.
 *
 * A flush can overtake the completion that explains it.  So the cause is
 * gathered while the path is torn down, and is remembered once it is down.
 */
#include <linux/inet.h>

#include "roster.h"

struct rdma_ring rds_ring = { .name = "rds" };

void rds_note_stage(struct rds_conn_path *cp, enum rds_connect_stage stage)
{
	struct rds_cause *cause = &cp->cp_failures.attempt;

	if (!cause->reason && !cause->call)
		cause->stage = stage;
}

void rds_note_failure(struct rds_conn_path *cp, enum rds_connect_failure call, int error)
{
	struct rds_cause *cause = &cp->cp_failures.attempt;

	if (cause->reason || cause->call)
		return;
	cause->call = call;
	cause->status = error;
}

void rds_note_drop(struct rds_conn_path *cp, enum rds_drop_reason reason, int status, bool first)
{
	struct rds_cause *cause = &cp->cp_failures.attempt;
	bool flushed = !cause->wc_status && (cause->reason == RDS_DROP_RECV_COMPLETION ||
					     cause->reason == RDS_DROP_SEND_COMPLETION);

	if (!first &&
	    !(flushed && (reason == RDS_DROP_QP_EVENT || reason == RDS_DROP_DEVICE_REMOVAL)))
		return;
	cause->reason = reason;
	if (!cause->call)
		cause->status = status;
}

static void rds_remember(struct rds_failures *failures)
{
	const struct rds_cause *cause = &failures->attempt;
	struct rds_failure *failure = cause->was_up ? &failures->drop : &failures->connect;

	/* Each of these is part of an ordinary life. */
	if ((!cause->reason && !cause->call) || cause->reason == RDS_DROP_DESTROYED ||
	    cause->reason == RDS_DROP_TCP_DIRECTION || cause->reason == RDS_DROP_TCP_DUEL)
		return;
	rdma_failure_note(&failure->repeats, &failure->cause, cause, sizeof(*cause));
}

/* The path has just come to @state from another. */
void rds_note_state(struct rds_conn_path *cp, int state)
{
	struct rds_failures *failures = &cp->cp_failures;

	if (state == RDS_CONN_DOWN || state == RDS_CONN_CONNECTING) {
		rds_remember(failures);
		memset(&failures->attempt, 0, sizeof(failures->attempt));
	} else if (state == RDS_CONN_UP) {
		memset(&failures->attempt, 0, sizeof(failures->attempt));
		failures->attempt.was_up = true;
		WRITE_ONCE(failures->up_ms, rdma_failure_now());
	}
}

/* Returns its repeats, whose count is zero if there has been no such failure. */
static struct rdma_repeats rds_failure_text(char text[RDMA_FAILURE_LEN], struct rds_conn_path *cp,
					    const struct rds_failure *kept)
{
	char peer[INET6_ADDRSTRLEN], local[INET6_ADDRSTRLEN];
	struct rds_connection *conn = cp->cp_conn;
	struct rds_failure failure;
	struct rds_cause *cause = &failure.cause;
	size_t len;

	rdma_failure_copy(&failure, kept, sizeof(failure));
	if (!failure.repeats.count)
		return failure.repeats;

	rds_trace_peer(peer, sizeof(peer), conn);
	rds_trace_local(local, sizeof(local), conn);
	len = scnprintf(text, RDMA_FAILURE_LEN, "%s: peer=%s stage=%s ",
			cause->call ? "rds_connect_failed" : "rds_drop", peer,
			cause->was_up ? "connected" : rdma_label(cause->stage, RDS_CONNECT_STAGES));
	if (cause->call)
		len += scnprintf(text + len, RDMA_FAILURE_LEN - len, "call=%s error=%d",
				 rdma_label(cause->call, RDS_CONNECT_FAILURES), cause->status);
	else
		len += scnprintf(text + len, RDMA_FAILURE_LEN - len, "reason=%s status=%d",
				 rdma_label(cause->reason, RDS_DROP_REASONS), cause->status);
	if (cause->reason == RDS_DROP_REJECTED)
		len += scnprintf(text + len, RDMA_FAILURE_LEN - len, " reject=%s payload=%*phN",
				 rdma_reject_label(cause->status), cause->payload_len,
				 cause->payload);
	else if (cause->reason == RDS_DROP_QP_EVENT)
		len += scnprintf(text + len, RDMA_FAILURE_LEN - len, " event=%s",
				 rdma_qp_event_label(cause->status));
	if (cause->wc_status)
		len += scnprintf(text + len, RDMA_FAILURE_LEN - len, " wc_status=%s vendor_err=0x%x",
				 rdma_wc_label(cause->wc_status),
				 cause->vendor_err);
	scnprintf(text + len, RDMA_FAILURE_LEN - len,
		  " device=%s local=%s tos=%u transport=%s netns=%u",
		  READ_ONCE(cp->cp_failures.device) ?: "none", local, conn->c_tos,
		  rdma_label(rds_trace_transport(conn->c_trans), RDS_TRACE_TRANSPORTS),
		  rds_conn_net(conn)->ns.inum);
	return failure.repeats;
}

/* Prints them, or keeps them if there is no @seq. */
static void rds_pass_on(struct seq_file *seq, struct rds_conn_path *cp)
{
	const struct rds_failure *both[] = { &cp->cp_failures.drop, &cp->cp_failures.connect };
	char text[RDMA_FAILURE_LEN];

	for (int i = 0; i < ARRAY_SIZE(both); i++) {
		struct rdma_repeats repeats = rds_failure_text(text, cp, both[i]);

		if (!seq) {
			rdma_ring_keep(&rds_ring, text, repeats);
		} else if (repeats.count) {
			rdma_repeats_show(seq, text, &repeats);
			seq_printf(seq, " up_ms=%llu lasts=%d conn=%llu path=%u\n",
				   READ_ONCE(cp->cp_failures.up_ms), !rds_conn_path_up(cp),
				   cp->cp_conn->c_id, cp->cp_index);
		}
	}
}

void rds_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct rds_connection *conn = container_of(entry, struct rds_connection, c_entry);

	for (int i = 0; i < rds_paths_in_use(conn); i++)
		rds_pass_on(seq, &conn->c_path[i]);
}

/* @conn is about to be freed. */
void rds_keep_failures(struct rds_connection *conn)
{
	rds_show_failures(NULL, &conn->c_entry);
}
