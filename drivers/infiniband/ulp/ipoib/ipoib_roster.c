// SPDX-License-Identifier: GPL-2.0
/*
 * The files in /sys/kernel/debug/ib_ipoib: the state and the counters of each
 * interface and connection.
 */
#include <linux/module.h>

#include "ipoib_roster.h"

static struct rdma_roster ipoib_roster = {
	RDMA_ROSTER_INIT(ipoib_roster),
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	.rings[0] = &ipoib_ring,
//-
};

void ipoib_roster_init(void)
{
	rdma_roster_publish(&ipoib_roster, "ib_ipoib");
}

void ipoib_roster_exit(void)
{
	rdma_roster_destroy(&ipoib_roster);
}

void ipoib_send_timed(u64 conn, const struct ib_wc *wc, u64 stamp, unsigned long waited)
{
	struct rdma_sample sample = rdma_meter_sample(stamp, waited);

	trace_ipoib_send_timed(conn, wc->status, &sample);
}

/* An interface's namespace may be on its way out. */
static void ipoib_show_end(struct seq_file *seq, const struct ipoib_dev_priv *priv, u32 qpn)
{
	guard(rcu)();
	seq_printf(seq, IPOIB_PORT_FORMAT " qpn=%u netns=%u\n", priv->local_gid.raw, priv->ca->name,
		   priv->port, priv->pkey, qpn, dev_net(priv->dev)->ns.inum);
}

static bool ipoib_link_is_active(struct rdma_roster_entry *entry)
{
	struct ipoib_dev_priv *priv = container_of(entry, struct ipoib_dev_priv, entry);

	/* Nothing here counts for an offloaded interface, so it is never known to be idle. */
	return rdma_meter_is_active(&priv->meter) ||
	       ipoib_trace_outstanding(READ_ONCE(priv->tx_head), READ_ONCE(priv->tx_tail)) ||
	       (test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags) &&
		(priv->offloaded || !netif_carrier_ok(priv->dev)));
}

static void ipoib_link_show(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct ipoib_dev_priv *priv = container_of(entry, struct ipoib_dev_priv, entry);
	u32 tail = READ_ONCE(priv->tx_tail);
	u32 outstanding = ipoib_trace_outstanding(READ_ONCE(priv->tx_head), tail);

	seq_printf(seq, "ipoib_state: conn=%llu netdev=%s mode=%s up=%d carrier=%d port_state=%s has_pkey=%d offloaded=%d outstanding=%u completed=%u waited_ms=%u "
		   RDMA_FLOWS_FORMAT " send_cq=%u send_vector=%u recv_cq=%u recv_vector=%u too_long=%u wc_errors=%u",
		   priv->conn_id, priv->dev->name, rdma_label(ipoib_trace_mode(priv), IPOIB_MODES),
		   test_bit(IPOIB_FLAG_ADMIN_UP, &priv->flags), netif_carrier_ok(priv->dev),
		   rdma_label(ipoib_port_state(priv), IPOIB_PORT_STATES), ipoib_port_has_pkey(priv),
		   priv->offloaded, outstanding, tail,
		   rdma_meter_waited_ms(&priv->meter, outstanding),
		   RDMA_FLOWS_ARGS(&priv->meter), priv->send_cq ? priv->send_cq->res.id : 0,
		   priv->send_vector, priv->recv_cq ? priv->recv_cq->res.id : 0, priv->recv_vector,
		   priv->too_long[0].count + priv->too_long[1].count,
		   priv->wc_errors[0].count + priv->wc_errors[1].count);
	ipoib_show_end(seq, priv, IPOIB_QPN(priv->dev->dev_addr));
}

const struct rdma_roster_ops ipoib_link_roster_ops = {
	.is_active	= ipoib_link_is_active,
	.show		= ipoib_link_show,
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	.show_failures	= ipoib_show_failures,
//-
};

void ipoib_roster_add(struct ipoib_dev_priv *priv)
{
	rdma_roster_add(&ipoib_roster, &priv->entry, &ipoib_link_roster_ops);
}

/* Before the interface's CQs are freed. */
void ipoib_roster_remove(struct ipoib_dev_priv *priv)
{
	rdma_roster_remove(&ipoib_roster, &priv->entry);
	trace_ipoib_counted(priv->conn_id, &priv->meter);
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	ipoib_keep_failures(priv);
//-
}

#ifdef CONFIG_INFINIBAND_IPOIB_CM
static struct ipoib_cm_ident *to_ident(struct rdma_roster_entry *entry)
{
	return container_of(entry, struct ipoib_cm_ident, entry);
}

/* NULL for the passive side, which sends nothing. */
static struct ipoib_cm_tx *ipoib_cm_sender(struct ipoib_cm_ident *ident)
{
	return ident->active ? container_of(ident, struct ipoib_cm_tx, ident) : NULL;
}

static bool ipoib_cm_is_active(struct rdma_roster_entry *entry)
{
	struct ipoib_cm_tx *tx = ipoib_cm_sender(to_ident(entry));

	return rdma_meter_is_active(&to_ident(entry)->meter) ||
	       (tx && (READ_ONCE(tx->tx_head) != READ_ONCE(tx->tx_tail) ||
		       !test_bit(IPOIB_FLAG_OPER_UP, &tx->flags)));
}

static void ipoib_cm_show(struct seq_file *seq, struct rdma_roster_entry *entry)
{
	struct ipoib_cm_ident *ident = to_ident(entry);
	struct ipoib_cm_tx *tx = ipoib_cm_sender(ident);
	u32 tail = tx ? READ_ONCE(tx->tx_tail) : 0;
	u32 outstanding = tx ? ipoib_trace_outstanding(READ_ONCE(tx->tx_head), tail) : 0;

	seq_printf(seq, "ipoib_cm_state: conn=%llu netdev=%s peer=%pI6c role=%s ready=%d closing=%d outstanding=%u completed=%u waited_ms=%u "
		   RDMA_FLOWS_FORMAT " too_long=%u wc_errors=%u link=%llu local_id=%u peer_qpn=%u",
		   ident->conn, ident->priv->dev->name, ident->peer.raw,
		   rdma_label(tx ? IPOIB_ROLE_ACTIVE : IPOIB_ROLE_PASSIVE, IPOIB_CM_ROLES),
		   !tx || test_bit(IPOIB_FLAG_OPER_UP, &tx->flags), atomic_read(&ident->blamed),
		   outstanding, tail, rdma_meter_waited_ms(&ident->meter, outstanding),
		   RDMA_FLOWS_ARGS(&ident->meter), ident->too_long.count, ident->wc_errors.count,
		   ident->priv->conn_id, ident->local_id, ident->peer_qpn);
	ipoib_show_end(seq, ident->priv, ident->qpn);
}

const struct rdma_roster_ops ipoib_cm_roster_ops = {
	.is_active	= ipoib_cm_is_active,
	.show		= ipoib_cm_show,
};

void ipoib_cm_roster_add(struct ipoib_cm_ident *ident)
{
	rdma_roster_add(&ipoib_roster, &ident->entry, &ipoib_cm_roster_ops);
}

void ipoib_cm_roster_remove(struct ipoib_cm_ident *ident)
{
	rdma_roster_remove(&ipoib_roster, &ident->entry);
	trace_ipoib_counted(ident->conn, &ident->meter);
}
#endif
