/* SPDX-License-Identifier: GPL-2.0 */
/*
 * IPoIB's interfaces and connections in debugfs, and what their data paths count.
 */
#ifndef _IPOIB_ROSTER_H
#define _IPOIB_ROSTER_H

#include "ipoib.h"
#include "ipoib_trace.h"

#ifdef CONFIG_RDMA_ROSTER

extern const struct rdma_roster_ops ipoib_link_roster_ops, ipoib_cm_roster_ops;

/* The end of each line, but for its QP and its namespace. */
#define IPOIB_PORT_FORMAT	" local=%pI6c device=%s port=%u pkey=0x%04x"

void ipoib_roster_init(void);
void ipoib_roster_exit(void);
void ipoib_roster_add(struct ipoib_dev_priv *priv);
void ipoib_roster_remove(struct ipoib_dev_priv *priv);
void ipoib_cm_roster_add(struct ipoib_cm_ident *ident);
void ipoib_cm_roster_remove(struct ipoib_cm_ident *ident);
void ipoib_send_timed(u64 conn, const struct ib_wc *wc, u64 stamp, unsigned long waited);

//+ ib-ipoib-remember-the-last-failures-of-each-interface
extern struct rdma_ring ipoib_ring;

void ipoib_note_carrier(struct ipoib_dev_priv *priv);
void ipoib_remember_port(struct ipoib_dev_priv *priv, const struct ib_event *event);
void ipoib_remember_join(const struct ipoib_mcast *mcast, int error);
void ipoib_remember_path(const struct ipoib_path *path, int error);
void ipoib_remember_wc(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
		       const struct ib_wc *wc);
void ipoib_remember_timeout(struct ipoib_dev_priv *priv);
void ipoib_cm_remember_event(const struct ipoib_cm_ident *ident, const struct ib_cm_event *event);
void ipoib_cm_remember_wc(const struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc);
void ipoib_cm_remember_teardown(const struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason,
				int error);
void ipoib_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry);
void ipoib_keep_failures(struct ipoib_dev_priv *priv);

//-
/* The caller holds the netdev's tx lock.  @first is whether nothing is outstanding. */
static inline void __ipoib_meter_post(struct rdma_meter *meter, struct ipoib_tx_buf *tx_req,
				      bool first)
{
	rdma_flow_add(&meter->sent, tx_req->skb->len);
	rdma_meter_begin(meter, first);
	tx_req->stamp = trace_ipoib_send_timed_enabled() ? rdma_meter_stamp(meter) : 0;
}

static inline void __ipoib_meter_done(struct rdma_meter *meter, const u64 *conn,
				      const struct ipoib_tx_buf *tx_req, const struct ib_wc *wc)
{
	unsigned long waited = rdma_meter_end(meter);

	if (trace_ipoib_send_timed_enabled() &&
	    (rdma_meter_is_due(tx_req->stamp, waited) || wc->status != IB_WC_SUCCESS))
		ipoib_send_timed(*conn, wc, tx_req->stamp, waited);
}

static inline void ipoib_meter_post(struct ipoib_dev_priv *priv, struct ipoib_tx_buf *tx_req)
{
	__ipoib_meter_post(&priv->meter, tx_req,
			   !ipoib_trace_outstanding(priv->tx_head, priv->tx_tail));
}

static inline void ipoib_meter_done(struct ipoib_dev_priv *priv, const struct ipoib_tx_buf *tx_req,
				    const struct ib_wc *wc)
{
	__ipoib_meter_done(&priv->meter, &priv->conn_id, tx_req, wc);
}

/* In NAPI, for a Receive that succeeded. */
static inline void ipoib_meter_receive(struct ipoib_dev_priv *priv, const struct ib_wc *wc)
{
	rdma_meter_count(&priv->meter, &priv->meter.received, wc->byte_len - IB_GRH_BYTES);
}

static inline void ipoib_cm_meter_post(struct ipoib_cm_tx *tx, struct ipoib_tx_buf *tx_req)
{
	__ipoib_meter_post(&tx->ident.meter, tx_req, tx->tx_head == tx->tx_tail);
}

static inline void ipoib_cm_meter_done(struct ipoib_cm_tx *tx, const struct ipoib_tx_buf *tx_req,
				       const struct ib_wc *wc)
{
	__ipoib_meter_done(&tx->ident.meter, &tx->ident.conn, tx_req, wc);
}

static inline void ipoib_cm_meter_receive(struct ipoib_cm_rx *rx, const struct ib_wc *wc)
{
	if (likely(wc->status == IB_WC_SUCCESS))
		rdma_meter_count(&rx->ident.meter, &rx->ident.meter.received, wc->byte_len);
}

#else /* CONFIG_RDMA_ROSTER */

static inline void ipoib_roster_init(void) {}
static inline void ipoib_roster_exit(void) {}
static inline void ipoib_roster_add(struct ipoib_dev_priv *priv) {}
static inline void ipoib_roster_remove(struct ipoib_dev_priv *priv) {}
static inline void ipoib_cm_roster_add(struct ipoib_cm_ident *ident) {}
static inline void ipoib_cm_roster_remove(struct ipoib_cm_ident *ident) {}
//+ ib-ipoib-remember-the-last-failures-of-each-interface
static inline void ipoib_note_carrier(struct ipoib_dev_priv *priv) {}
static inline void ipoib_remember_port(struct ipoib_dev_priv *priv, const struct ib_event *event) {}
static inline void ipoib_remember_join(const struct ipoib_mcast *mcast, int error) {}
static inline void ipoib_remember_path(const struct ipoib_path *path, int error) {}
static inline void ipoib_remember_wc(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
				     const struct ib_wc *wc) {}
static inline void ipoib_remember_timeout(struct ipoib_dev_priv *priv) {}
static inline void ipoib_cm_remember_event(const struct ipoib_cm_ident *ident,
					   const struct ib_cm_event *event) {}
static inline void ipoib_cm_remember_wc(const struct ipoib_cm_ident *ident,
					enum ipoib_trace_queue queue, const struct ib_wc *wc) {}
static inline void ipoib_cm_remember_teardown(const struct ipoib_cm_ident *ident,
					      enum ipoib_cm_teardown reason, int error) {}
//-
static inline void ipoib_meter_post(struct ipoib_dev_priv *priv, struct ipoib_tx_buf *tx_req) {}
static inline void ipoib_meter_done(struct ipoib_dev_priv *priv, const struct ipoib_tx_buf *tx_req,
				    const struct ib_wc *wc) {}
static inline void ipoib_meter_receive(struct ipoib_dev_priv *priv, const struct ib_wc *wc) {}
static inline void ipoib_cm_meter_post(struct ipoib_cm_tx *tx, struct ipoib_tx_buf *tx_req) {}
static inline void ipoib_cm_meter_done(struct ipoib_cm_tx *tx, const struct ipoib_tx_buf *tx_req,
				       const struct ib_wc *wc) {}
static inline void ipoib_cm_meter_receive(struct ipoib_cm_rx *rx, const struct ib_wc *wc) {}

#endif /* CONFIG_RDMA_ROSTER */

#endif /* _IPOIB_ROSTER_H */
