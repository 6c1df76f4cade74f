/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Helpers for the trace events that describe an RDMA connection.
 */
#ifndef _TRACE_MISC_RDMA_CONN_H
#define _TRACE_MISC_RDMA_CONN_H

#include <linux/netdevice.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/rdma_reject.h>

#define RDMA_TRACE_FABRICS(EM) \
	EM(1, RDMA_TRACE_FABRIC_IB,	"ib") \
	EM(2, RDMA_TRACE_FABRIC_ROCE,	"roce") \
	EM(3, RDMA_TRACE_FABRIC_IWARP,	"iwarp")

RDMA_TRACE_ENUM(rdma_trace_fabric, RDMA_TRACE_FABRICS);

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
	static const char none[IFNAMSIZ] = "none";
	const struct net_device *dev = NULL;

	rcu_read_lock();
	if (id && id->route.addr.dev_addr.bound_dev_if)
		dev = dev_get_by_index_rcu(id->route.addr.dev_addr.net,
					   id->route.addr.dev_addr.bound_dev_if);
	memcpy(name, dev ? dev->name : none, IFNAMSIZ);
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
