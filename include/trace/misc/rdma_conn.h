/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Helpers for the trace events that describe an RDMA connection.
 */
#ifndef _TRACE_MISC_RDMA_CONN_H
#define _TRACE_MISC_RDMA_CONN_H

#include <linux/netdevice.h>
#include <linux/sprintf.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>

/*
 * A table is a macro that applies its argument to each (constant, label).
 * One table gives the enum, its export to user space and its labels.  Values
 * start at 1, because "perf trace" hides fields that are zero.
 */
#define __RDMA_TRACE_ENUM(constant, label, ...)		constant,
#define __RDMA_TRACE_EXPORT(constant, label, ...)	TRACE_DEFINE_ENUM(constant);
#define __RDMA_TRACE_LABEL(constant, label, ...)	{ constant, label },

#define RDMA_TRACE_ENUM(name, table) \
	enum name { name##_none, table(__RDMA_TRACE_ENUM) }
#define RDMA_TRACE_EXPORT(table)	table(__RDMA_TRACE_EXPORT)
#define rdma_show_label(x, table) \
	__print_symbolic(x, table(__RDMA_TRACE_LABEL) { 0, "none" })

/* For events in which there may have been no completion. */
#define rdma_show_wc_error(x)	((x) ? rdma_show_wc_status(x) : "none")

#define RDMA_TRACE_FABRICS(EM) \
	EM(RDMA_TRACE_FABRIC_IB,	"ib") \
	EM(RDMA_TRACE_FABRIC_ROCE,	"roce") \
	EM(RDMA_TRACE_FABRIC_IWARP,	"iwarp")

RDMA_TRACE_ENUM(rdma_trace_fabric, RDMA_TRACE_FABRICS);

/* IB and RoCE reject with a CM code, iWARP with an errno: keep them apart. */
enum {
	RDMA_TRACE_REJ_IWARP		= 0x10000,
	RDMA_TRACE_REJ_IWARP_RESET	= RDMA_TRACE_REJ_IWARP | ECONNRESET,
	RDMA_TRACE_REJ_IWARP_REFUSED	= RDMA_TRACE_REJ_IWARP | ECONNREFUSED,
};

#define RDMA_TRACE_REJECTS(EM) \
	EM(IB_CM_REJ_NO_QP, "no-qp") \
	EM(IB_CM_REJ_NO_EEC, "no-eec") \
	EM(IB_CM_REJ_NO_RESOURCES, "no-resources") \
	EM(IB_CM_REJ_TIMEOUT, "timeout") \
	EM(IB_CM_REJ_UNSUPPORTED, "unsupported") \
	EM(IB_CM_REJ_INVALID_COMM_ID, "invalid-comm-id") \
	EM(IB_CM_REJ_INVALID_COMM_INSTANCE, "invalid-comm-instance") \
	EM(IB_CM_REJ_INVALID_SERVICE_ID, "invalid-service-id") \
	EM(IB_CM_REJ_INVALID_TRANSPORT_TYPE, "invalid-transport-type") \
	EM(IB_CM_REJ_STALE_CONN, "stale-conn") \
	EM(IB_CM_REJ_RDC_NOT_EXIST, "rdc-not-exist") \
	EM(IB_CM_REJ_INVALID_GID, "invalid-gid") \
	EM(IB_CM_REJ_INVALID_LID, "invalid-lid") \
	EM(IB_CM_REJ_INVALID_SL, "invalid-sl") \
	EM(IB_CM_REJ_INVALID_TRAFFIC_CLASS, "invalid-traffic-class") \
	EM(IB_CM_REJ_INVALID_HOP_LIMIT, "invalid-hop-limit") \
	EM(IB_CM_REJ_INVALID_PACKET_RATE, "invalid-packet-rate") \
	EM(IB_CM_REJ_INVALID_ALT_GID, "invalid-alt-gid") \
	EM(IB_CM_REJ_INVALID_ALT_LID, "invalid-alt-lid") \
	EM(IB_CM_REJ_INVALID_ALT_SL, "invalid-alt-sl") \
	EM(IB_CM_REJ_INVALID_ALT_TRAFFIC_CLASS, "invalid-alt-traffic-class") \
	EM(IB_CM_REJ_INVALID_ALT_HOP_LIMIT, "invalid-alt-hop-limit") \
	EM(IB_CM_REJ_INVALID_ALT_PACKET_RATE, "invalid-alt-packet-rate") \
	EM(IB_CM_REJ_PORT_CM_REDIRECT, "port-cm-redirect") \
	EM(IB_CM_REJ_PORT_REDIRECT, "port-redirect") \
	EM(IB_CM_REJ_INVALID_MTU, "invalid-mtu") \
	EM(IB_CM_REJ_INSUFFICIENT_RESP_RESOURCES, "insufficient-resp-resources") \
	EM(IB_CM_REJ_CONSUMER_DEFINED, "consumer-defined") \
	EM(IB_CM_REJ_INVALID_RNR_RETRY, "invalid-rnr-retry") \
	EM(IB_CM_REJ_DUPLICATE_LOCAL_COMM_ID, "duplicate-local-comm-id") \
	EM(IB_CM_REJ_INVALID_CLASS_VERSION, "invalid-class-version") \
	EM(IB_CM_REJ_INVALID_FLOW_LABEL, "invalid-flow-label") \
	EM(IB_CM_REJ_INVALID_ALT_FLOW_LABEL, "invalid-alt-flow-label") \
	EM(IB_CM_REJ_VENDOR_OPTION_NOT_SUPPORTED, "vendor-option-not-supported") \
	EM(RDMA_TRACE_REJ_IWARP_RESET, "connection-reset") \
	EM(RDMA_TRACE_REJ_IWARP_REFUSED, "connection-refused")

/*
 * Addresses are recorded as text.  It is the one form that tracefs, trace-cmd
 * and both modes of "perf trace" print alike, and that a filter can match.
 */
#define __sockaddr_string(item, sa) \
	__dynamic_array(char, item, rdma_trace_sockaddr(NULL, 0, sa) + 1)
#define __assign_sockaddr_string(item, sa) \
	rdma_trace_sockaddr(__get_str(item), __get_dynamic_array_len(item), sa)

static inline int rdma_trace_sockaddr(char *buf, size_t size, const void *addr)
{
	const struct sockaddr *sa = addr;

	if (!sa || (sa->sa_family != AF_INET && sa->sa_family != AF_INET6))
		return snprintf(buf, size, "none");
	return snprintf(buf, size, "%pISpc", sa);
}

/* Each helper below takes a NULL @id, and one that has no device yet. */
static inline const void *rdma_trace_local(const struct rdma_cm_id *id)
{
	return id ? &id->route.addr.src_addr : NULL;
}

static inline const void *rdma_trace_peer(const struct rdma_cm_id *id)
{
	return id ? &id->route.addr.dst_addr : NULL;
}

static inline const char *rdma_trace_device(const struct rdma_cm_id *id)
{
	return id && id->device ? id->device->name : "none";
}

/*
 * The cm.id of the rdma_cma events, and the cm-idn of "rdma resource".  It is
 * in the id's restrack entry, which is private; but rdma_res_to_id() is a
 * container_of(), so it tells how far from the id that entry lies.
 */
static inline u32 rdma_trace_cm_id(const struct rdma_cm_id *id)
{
	const struct rdma_restrack_entry *res;
	void *base = (void *)id;

	if (!id)
		return 0;
	res = base + (base - (void *)rdma_res_to_id(base));
	return res->id;
}

static inline unsigned int rdma_trace_fabric(const struct rdma_cm_id *id)
{
	if (!id || !id->device)
		return 0;
	if (rdma_protocol_iwarp(id->device, id->port_num))
		return RDMA_TRACE_FABRIC_IWARP;
	if (rdma_protocol_roce(id->device, id->port_num))
		return RDMA_TRACE_FABRIC_ROCE;
	return RDMA_TRACE_FABRIC_IB;
}

/* The interface that the route leaves by, even if it has no RDMA device. */
static inline void rdma_trace_netdev(char name[IFNAMSIZ],
				     const struct rdma_cm_id *id)
{
	const struct net_device *dev = NULL;

	rcu_read_lock();
	if (id && id->route.addr.dev_addr.bound_dev_if)
		dev = dev_get_by_index_rcu(id->route.addr.dev_addr.net,
					   id->route.addr.dev_addr.bound_dev_if);
	strscpy_pad(name, dev ? dev->name : "none", IFNAMSIZ);
	rcu_read_unlock();
}

/* A key of RDMA_TRACE_REJECTS, or 0 if @event is not a reject. */
static inline unsigned int rdma_trace_reject(const struct rdma_cm_event *event)
{
	if (event->event != RDMA_CM_EVENT_REJECTED)
		return 0;
	if (event->status < 0)
		return RDMA_TRACE_REJ_IWARP | -(unsigned int)event->status;
	return event->status;
}

/* The length of a reject's payload, less the zeroes that pad it on the wire. */
static inline unsigned int rdma_trace_reject_len(const struct rdma_cm_event *event)
{
	const u8 *data = event->param.conn.private_data;
	unsigned int len = event->param.conn.private_data_len;

	if (event->event != RDMA_CM_EVENT_REJECTED || !data)
		return 0;
	while (len && !data[len - 1])
		len--;
	return len;
}

/* What a CM event says, for events that have a @event argument. */
#define RDMA_TRACE_CM_FIELDS \
	__field(unsigned int, event) \
	__field(int, status) \
	__field(unsigned int, reject) \
	__dynamic_array(u8, payload, rdma_trace_reject_len(event))

#define RDMA_TRACE_CM_ASSIGN \
	do { \
		__entry->event = event->event; \
		__entry->status = event->status; \
		__entry->reject = rdma_trace_reject(event); \
		if (__get_dynamic_array_len(payload)) \
			memcpy(__get_dynamic_array(payload), \
			       event->param.conn.private_data, \
			       __get_dynamic_array_len(payload)); \
	} while (0)

#define RDMA_TRACE_CM_FORMAT	"event=%s status=%d reject=%s payload=%s"
#define RDMA_TRACE_CM_ARGS \
	rdma_show_cm_event(__entry->event), __entry->status, \
	rdma_show_label(__entry->reject, RDMA_TRACE_REJECTS), \
	__print_hex_str(__get_dynamic_array(payload), \
			__get_dynamic_array_len(payload))

#endif /* _TRACE_MISC_RDMA_CONN_H */
