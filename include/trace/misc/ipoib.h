/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the IPoIB events have in common.  Include the driver's ipoib.h first.
 */
#ifndef _TRACE_MISC_IPOIB_H
#define _TRACE_MISC_IPOIB_H

#include <linux/trace_events.h>
#include <trace/misc/rdma_table.h>

#define IPOIB_TRACE_QUEUES(EM) \
	EM(1, IPOIB_QUEUE_SEND,		"send") \
	EM(2, IPOIB_QUEUE_RECV,		"recv")

RDMA_TRACE_ENUM(ipoib_trace_queue, IPOIB_TRACE_QUEUES);

#define IPOIB_MODES(EM) \
	EM(1, IPOIB_TRACE_DATAGRAM,	"datagram") \
	EM(2, IPOIB_TRACE_CONNECTED,	"connected")

RDMA_TRACE_ENUM(ipoib_trace_mode, IPOIB_MODES);

#define IPOIB_PORT_STATES(EM) \
	EM(1, IB_PORT_DOWN,		"down") \
	EM(2, IB_PORT_INIT,		"init") \
	EM(3, IB_PORT_ARMED,		"armed") \
	EM(4, IB_PORT_ACTIVE,		"active") \
	EM(5, IB_PORT_ACTIVE_DEFER,	"active-defer")

RDMA_TRACE_CHECK(IPOIB_PORT_STATES)

/*
 * The record of a connection event begins with these fields, and one function
 * fills them in: code in an event's body would be there twice for each event.
 * A GID is text, in the form of an IPv6 address.  The first string reserves the
 * room for all, including that of @gid if it is not NULL.
 */
#define __IPOIB_PORT_FIELDS(priv, gid) \
	__field(u64, conn) \
	__array(char, netdev, IFNAMSIZ) \
	__field(u32, qpn) \
	__field(u32, netns) \
	__field(u16, pkey) \
	__field(u8, port) \
	__dynamic_array(char, local, ipoib_trace_port(NULL, priv, gid)) \
	__dynamic_array(char, device, 0)

#define IPOIB_PORT_FIELDS(priv)	__IPOIB_PORT_FIELDS(priv, NULL)
#define IPOIB_GID_FIELDS(priv, item, gid) \
	__IPOIB_PORT_FIELDS(priv, gid) \
	__dynamic_array(char, item, 0)

struct ipoib_record {
	struct trace_entry	ent;
	u64			conn;
	char			netdev[IFNAMSIZ];
	u32			qpn;
	u32			netns;
	u16			pkey;
	u8			port;
	u32			strings[3];	/* the last only with a GID */
};

unsigned int ipoib_trace_port(struct ipoib_record *record, const struct ipoib_dev_priv *priv,
			      const void *gid);

#define IPOIB_GID_ASSIGN(priv, gid) \
	do { \
		BUILD_BUG_ON(offsetof(typeof(*__entry), __data_loc_local) != \
			     offsetof(struct ipoib_record, strings)); \
		ipoib_trace_port((void *)__entry, priv, gid); \
	} while (0)
#define IPOIB_PORT_ASSIGN(priv)	IPOIB_GID_ASSIGN(priv, NULL)

/* A line begins with the interface, and ends with its port. */
#define IPOIB_PRINTK(format, args...) \
	TP_printk("conn=%llu netdev=%s " format \
		  " local=%s device=%s port=%u pkey=0x%04x qpn=%u netns=%u", \
		  __entry->conn, __entry->netdev, args, __get_str(local), __get_str(device), \
		  __entry->port, __entry->pkey, __entry->qpn, __entry->netns)

/* These two take a lock that sleeps on PREEMPT_RT, so no event's body may call them. */
enum ib_port_state ipoib_port_state(const struct ipoib_dev_priv *priv);
bool ipoib_port_has_pkey(const struct ipoib_dev_priv *priv);

u64 ipoib_new_conn_id(void);
bool ipoib_repeat_due(struct ipoib_repeat *repeat, bool traced);

static inline unsigned int ipoib_trace_mode(const struct ipoib_dev_priv *priv)
{
	return ipoib_cm_admin_enabled(priv->dev) ? IPOIB_TRACE_CONNECTED : IPOIB_TRACE_DATAGRAM;
}

/* The head moves only after a post, so a quick completion can take the tail past it. */
static inline u32 ipoib_trace_outstanding(u32 head, u32 tail)
{
	return max((int)(head - tail), 0);
}

#endif /* _TRACE_MISC_IPOIB_H */
