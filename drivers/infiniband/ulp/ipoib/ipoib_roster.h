/* SPDX-License-Identifier: GPL-2.0 */
/*
 * IPoIB's interfaces and connections in debugfs, and what their data paths count.
 */
#ifndef _IPOIB_ROSTER_H
#define _IPOIB_ROSTER_H

#include "ipoib.h"

#include <trace/events/ipoib_timed.h>

extern struct rdma_roster ipoib_roster;
extern const struct rdma_roster_ops ipoib_link_roster_ops, ipoib_cm_roster_ops;

/* The end of each line, but for its QP and its namespace. */
#define IPOIB_PORT_FORMAT	" local=%pI6c device=%s port=%u pkey=0x%04x"

void ipoib_roster_init(void);
void ipoib_roster_exit(void);
void ipoib_send_timed(u64 conn, const struct ib_wc *wc, u64 stamp, unsigned long waited);

void ipoib_failure_probes(bool attach);
void ipoib_show_failures(struct seq_file *seq, struct rdma_roster_entry *entry);
void ipoib_roster_forget(struct ipoib_dev_priv *priv);

static inline void ipoib_cm_roster_forget(struct ipoib_cm_ident *ident)
{
	rdma_roster_remove(&ipoib_roster, &ident->entry);
	trace_ipoib_counted(ident->conn, &ident->meter);
}

/* The caller holds the netdev's tx lock.  @first is whether nothing is outstanding. */
static inline void ipoib_meter_post(struct rdma_meter *meter, struct ipoib_tx_buf *tx_req,
				    bool first)
{
	rdma_meter_count(meter, &meter->sent, tx_req->skb->len);
	rdma_meter_begin(meter, first);
	tx_req->stamp = rdma_meter_stamp(meter, trace_ipoib_send_timed_enabled());
}

static inline void ipoib_meter_done(struct rdma_meter *meter, u64 conn,
				    const struct ipoib_tx_buf *tx_req, const struct ib_wc *wc)
{
	unsigned long waited = rdma_meter_end(meter);

	if (rdma_meter_is_due(tx_req->stamp, waited) || unlikely(wc->status != IB_WC_SUCCESS))
		ipoib_send_timed(conn, wc, tx_req->stamp, waited);
}

/* In NAPI.  @header is the room before the packet. */
static inline void ipoib_meter_receive(struct rdma_meter *meter, const struct ib_wc *wc, u32 header)
{
	if (likely(wc->status == IB_WC_SUCCESS))
		rdma_meter_count(meter, &meter->received, wc->byte_len - header);
}

#endif /* _IPOIB_ROSTER_H */
