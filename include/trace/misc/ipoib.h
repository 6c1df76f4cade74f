/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the IPoIB events have in common.  Include the driver's ipoib.h first.
 */
#ifndef _TRACE_MISC_IPOIB_H
#define _TRACE_MISC_IPOIB_H

#include <rdma/ib_cache.h>
#include <trace/misc/rdma_conn.h>

#define IPOIB_TRACE_QUEUES(EM) \
	EM(IPOIB_QUEUE_SEND,		"send") \
	EM(IPOIB_QUEUE_RECV,		"recv")

RDMA_TRACE_ENUM(ipoib_trace_queue, IPOIB_TRACE_QUEUES);

/* A GID is text, in the form of an IPv6 address. */
#define __gid_string(item, gid) \
	__dynamic_array(char, item, snprintf(NULL, 0, "%pI6c", gid) + 1)
#define __assign_gid_string(item, gid) \
	snprintf(__get_str(item), __get_dynamic_array_len(item), "%pI6c", gid)

/* Every connection event begins with the interface, and ends with its port. */
#define IPOIB_PORT_FIELDS(priv) \
	__field(u64, conn) \
	__array(char, netdev, IFNAMSIZ) \
	__gid_string(local, (priv)->local_gid.raw) \
	__string(device, (priv)->ca->name) \
	__field(u32, qpn) \
	__field(u16, pkey) \
	__field(u8, port)

#define IPOIB_PORT_ASSIGN(priv) \
	do { \
		__entry->conn = (priv)->conn_id; \
		strscpy_pad(__entry->netdev, (priv)->dev->name, IFNAMSIZ); \
		__assign_gid_string(local, (priv)->local_gid.raw); \
		__assign_str(device); \
		__entry->qpn = IPOIB_QPN((priv)->dev->dev_addr); \
		__entry->pkey = (priv)->pkey; \
		__entry->port = (priv)->port; \
	} while (0)

#define IPOIB_PRINTK(format, args...) \
	TP_printk("conn=%llu netdev=%s " format " local=%s device=%s port=%u pkey=0x%04x qpn=%u", \
		  __entry->conn, __entry->netdev, args, __get_str(local), \
		  __get_str(device), __entry->port, __entry->pkey, __entry->qpn)

/* The administrator's refusal looks the same whether or not the port has the P_Key. */
static inline bool ipoib_trace_has_pkey(const struct ipoib_dev_priv *priv)
{
	u16 index;

	return priv->pkey & 0x7fff &&
	       !ib_find_cached_pkey(priv->ca, priv->port, priv->pkey, &index);
}

/* The head moves only after a post, so a quick completion can take the tail past it. */
static inline u32 ipoib_trace_outstanding(u32 head, u32 tail)
{
	return max((int)(head - tail), 0);
}

#endif /* _TRACE_MISC_IPOIB_H */
