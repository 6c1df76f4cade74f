// SPDX-License-Identifier: GPL-2.0
/*
 * The last failures of each interface.  A connection that fails is freed, so
 * its failure is kept at once.
 */
#include "ipoib_roster.h"

struct rdma_ring ipoib_ring = { .name = "ipoib" };

/* @slot is that of the interface, or IPOIB_NR_FAILURES for a connection of it. */
static __printf(4, 5) void ipoib_remember(struct ipoib_dev_priv *priv, unsigned int slot,
					  const char *event, const char *format, ...)
{
	char text[RDMA_FAILURE_LEN];
	struct va_format what = { format };
	va_list args;

	va_start(args, format);
	what.va = &args;
	/* The interface's namespace may be on its way out. */
	rcu_read_lock();
	scnprintf(text, sizeof(text), "%s: netdev=%s %pV" IPOIB_PORT_FORMAT " netns=%u", event,
		  priv->dev->name, &what, priv->local_gid.raw, priv->ca->name, priv->port,
		  priv->pkey, dev_net(priv->dev)->ns.inum);
	rcu_read_unlock();
	va_end(args);
	if (slot == IPOIB_NR_FAILURES)
		rdma_ring_keep(&ipoib_ring, text, rdma_repeats_once());
	else
		rdma_failure_set(&priv->failures[slot], text);
}

void ipoib_note_carrier(struct ipoib_dev_priv *priv)
{
	WRITE_ONCE(priv->up_ms, rdma_failure_now());
}

void ipoib_remember_port(struct ipoib_dev_priv *priv, const struct ib_event *event)
{
	if (event->event == IB_EVENT_PORT_ERR && test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags))
		ipoib_remember(priv, IPOIB_FAILURE_PORT, "ipoib_port_event",
			       "stage=link event=PORT_ERR port_state=%s",
			       rdma_label(ipoib_port_state(priv), IPOIB_PORT_STATES));
}

/* The others come with each change of the port, and are followed by another try. */
static const char *ipoib_bad_answer(int error)
{
	unsigned int answer = ipoib_trace_answer(error);

	if (answer != IPOIB_SA_REFUSED && answer != IPOIB_SA_UNANSWERED &&
	    answer != IPOIB_SA_LOCAL_ERROR)
		return NULL;
	return rdma_label(answer, IPOIB_SA_ANSWERS);
}

void ipoib_remember_join(const struct ipoib_mcast *mcast, int error)
{
	struct ipoib_dev_priv *priv = ipoib_priv(mcast->dev);
	unsigned int kind = ipoib_trace_join_kind(mcast);

	/* A group that has no member refuses those who only send to it. */
	if (ipoib_bad_answer(error) && kind != IPOIB_JOIN_SEND_ONLY)
		ipoib_remember(priv, IPOIB_FAILURE_JOIN, "ipoib_mcast_result",
			       "stage=join group=%pI6c kind=%s answer=%s error=%d has_pkey=%d",
			       mcast->mcmember.mgid.raw, rdma_label(kind, IPOIB_JOIN_KINDS),
			       ipoib_bad_answer(error), error, ipoib_port_has_pkey(priv));
}

void ipoib_remember_path(const struct ipoib_path *path, int error)
{
	struct ipoib_dev_priv *priv = ipoib_priv(path->dev);

	if (ipoib_bad_answer(error))
		ipoib_remember(priv, IPOIB_FAILURE_TRAFFIC, "ipoib_path_result",
			       "stage=route peer=%pI6c answer=%s error=%d has_pkey=%d",
			       path->pathrec.dgid.raw, ipoib_bad_answer(error), error,
			       ipoib_port_has_pkey(priv));
}

void ipoib_remember_wc(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
		       const struct ib_wc *wc)
{
	ipoib_remember(priv, IPOIB_FAILURE_TRAFFIC, "ipoib_wc_error",
		       "stage=connected queue=%s wc_status=%s vendor_err=0x%x",
		       rdma_label(queue, IPOIB_TRACE_QUEUES), rdma_wc_label(wc->status),
		       wc->vendor_err);
}

void ipoib_remember_timeout(struct ipoib_dev_priv *priv)
{
	ipoib_remember(priv, IPOIB_FAILURE_TRAFFIC, "ipoib_tx_timeout", "stage=connected in_ring=%u",
		       ipoib_trace_outstanding(priv->global_tx_head, priv->global_tx_tail));
}

#ifdef CONFIG_INFINIBAND_IPOIB_CM
static __printf(3, 4) void ipoib_cm_remember(const struct ipoib_cm_ident *ident, const char *event,
					     const char *format, ...)
{
	struct va_format what = { format };
	va_list args;

	va_start(args, format);
	what.va = &args;
	ipoib_remember(ident->priv, IPOIB_NR_FAILURES, event, "peer=%pI6c role=%s %pV",
		       ident->peer.raw, ident->active ? "active" : "passive", &what);
	va_end(args);
}

void ipoib_cm_remember_event(const struct ipoib_cm_ident *ident, const struct ib_cm_event *event)
{
	if (event->event == IB_CM_REJ_RECEIVED)
		ipoib_cm_remember(ident, "ipoib_cm_teardown",
				  "stage=handshake reason=rejected error=0 reject=%s",
				  rdma_reject_label(event->param.rej_rcvd.reason));
}

void ipoib_cm_remember_wc(const struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc)
{
	ipoib_cm_remember(ident, "ipoib_cm_wc_error",
			  "stage=connected queue=%s wc_status=%s vendor_err=0x%x",
			  rdma_label(queue, IPOIB_TRACE_QUEUES), rdma_wc_label(wc->status),
			  wc->vendor_err);
}

/* The other reasons are part of an ordinary life, or were remembered with their cause. */
void ipoib_cm_remember_teardown(const struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason,
				int error)
{
	const char *stage;

	if (reason >= IPOIB_DOWN_RING && reason <= IPOIB_DOWN_RECEIVES)
		stage = "resources";
	else if ((reason >= IPOIB_DOWN_SEND_REQ && reason <= IPOIB_DOWN_ACCEPT_REP) ||
		 reason == IPOIB_DOWN_UNANSWERED)
		stage = "handshake";
	else if (reason == IPOIB_DOWN_QP_ERROR)
		stage = "connected";
	else
		return;
	ipoib_cm_remember(ident, "ipoib_cm_teardown", "stage=%s reason=%s error=%d", stage,
			  rdma_label(reason, IPOIB_CM_TEARDOWNS), error);
}
#endif

void ipoib_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct ipoib_dev_priv *priv = container_of(entry, struct ipoib_dev_priv, entry);
	bool dark = test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags) && !netif_carrier_ok(priv->dev);

	for (int i = 0; i < IPOIB_NR_FAILURES; i++)
		if (rdma_failure_show(seq, &priv->failures[i]))
			seq_printf(seq, " up_ms=%llu lasts=%d conn=%llu\n", READ_ONCE(priv->up_ms),
				   dark && i != IPOIB_FAILURE_TRAFFIC, priv->conn_id);
}

/* @priv is about to be freed. */
void ipoib_keep_failures(struct ipoib_dev_priv *priv)
{
	for (int i = 0; i < IPOIB_NR_FAILURES; i++) {
		struct rdma_failure copy;

		rdma_failure_copy(&copy, &priv->failures[i], sizeof(copy));
		rdma_ring_keep(&ipoib_ring, copy.text, copy.repeats);
	}
}
