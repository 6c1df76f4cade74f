/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stand-ins for the RDMA objects that connection events read.
 */
#ifndef _KUNIT_RDMA_CONN_H
#define _KUNIT_RDMA_CONN_H

#include <kunit/trace_event.h>
#include <linux/inet.h>
#include <linux/sizes.h>
#include <net/net_namespace.h>
#include <rdma/rdma_cm.h>

/* A value, and the whole line that an event prints for it. */
struct kunit_trace_row {
	unsigned int	value;
	const char	*text;
};

#define kunit_for_each_row(row, rows) \
	for (const struct kunit_trace_row *row = rows; row < (rows) + ARRAY_SIZE(rows); row++)

static inline void *kunit_rdma_zalloc(struct kunit *test, size_t size)
{
	void *object = kunit_kzalloc(test, size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, object);
	return object;
}

static inline void kunit_rdma_addr(struct kunit *test, void *sa, const char *host,
				   const char *port)
{
	struct sockaddr_storage ss = {};

	KUNIT_ASSERT_EQ(test, inet_pton_with_scope(&init_net, AF_UNSPEC, host, port, &ss), 0);
	memcpy(sa, &ss, sizeof(struct sockaddr_in6));
}

static inline struct ib_cq *kunit_rdma_cq(struct kunit *test, u32 number, u32 vector)
{
	struct ib_cq *cq = kunit_rdma_zalloc(test, sizeof(*cq));

	cq->res.id = number;
	cq->comp_vector = vector;
	return cq;
}

/* Namespace 77.  It borrows the interfaces of the initial one, for look-ups by index. */
static inline struct net *kunit_rdma_net(struct kunit *test)
{
	struct net *net = kunit_rdma_zalloc(test, sizeof(*net));

	net->ns.inum = 77;
	net->dev_index_head = init_net.dev_index_head;
	return net;
}

/* CM id 5, on port 1 of the RoCE device rxe0, routed by the loopback interface. */
static inline struct rdma_cm_id *kunit_rdma_cm_id(struct kunit *test)
{
	/* Room for the private structure that a real id is the start of. */
	struct rdma_cm_id *id = kunit_rdma_zalloc(test, SZ_4K);
	struct rdma_restrack_entry *res = (void *)id;

	while (rdma_res_to_id(res) != id)
		res = (void *)res + 1;
	res->id = 5;

	id->device = kunit_rdma_zalloc(test, sizeof(*id->device));
	id->device->port_data = kunit_rdma_zalloc(test, 2 * sizeof(struct ib_port_data));
	id->device->port_data[1].immutable.core_cap_flags = RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP;
	strscpy(id->device->name, "rxe0");
	id->port_num = 1;
	id->route.addr.dev_addr.net = kunit_rdma_net(test);
	id->route.addr.dev_addr.bound_dev_if = LOOPBACK_IFINDEX;
	kunit_rdma_addr(test, &id->route.addr.src_addr, "192.0.2.1", "40000");
	kunit_rdma_addr(test, &id->route.addr.dst_addr, "192.0.2.2", "20049");
	return id;
}

#endif /* _KUNIT_RDMA_CONN_H */
