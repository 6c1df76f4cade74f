// SPDX-License-Identifier: GPL-2.0
/*
 * What the trace events share: the identity of an interface and of its port.
 */
#include <linux/inet.h>
#include <rdma/ib_cache.h>

#include "ipoib.h"

#include <trace/misc/ipoib.h>

/**
 * ipoib_new_conn_id - Number an interface, or a connection of one
 *
 * Return: an id that nothing else has had since the module was loaded.
 */
u64 ipoib_new_conn_id(void)
{
	static atomic64_t last = ATOMIC64_INIT(0);

	return atomic64_inc_return(&last);
}

/**
 * ipoib_trace_port - Fill in the fields that begin a record
 * @record: the record, or NULL to learn how much room its strings need
 * @priv: its interface
 * @gid: the peer or the group, if the record has one
 *
 * Return: the size of the strings.  One that has grown since is cut short.
 */
unsigned int ipoib_trace_port(struct ipoib_record *record, const struct ipoib_dev_priv *priv,
			      const void *gid)
{
	char local[INET6_ADDRSTRLEN], other[INET6_ADDRSTRLEN];
	const char *strings[3] = { local, priv->ca->name, other };
	unsigned int at, end, room, len, i;

	room = sprintf(local, "%pI6c", priv->local_gid.raw) + strlen(priv->ca->name) + 2;
	if (gid)
		room += sprintf(other, "%pI6c", gid) + 1;
	if (!record)
		return room;

	record->conn = priv->conn_id;
	strscpy_pad(record->netdev, priv->dev->name, IFNAMSIZ);
	record->qpn = IPOIB_QPN(priv->dev->dev_addr);
	record->netns = dev_net(priv->dev)->ns.inum;
	record->pkey = priv->pkey;
	record->port = priv->port;

	/* A __data_loc is a length and an offset, of 16 bits each. */
	at = record->strings[0] & 0xffff;
	end = at + (record->strings[0] >> 16);
	for (i = 0; i < (gid ? 3 : 2); i++) {
		len = scnprintf((char *)record + at, end - at, "%s", strings[i]) + 1;
		record->strings[i] = len << 16 | at;
		at = min(at + len, end - 1);
	}
	return room;
}

enum ib_port_state ipoib_port_state(const struct ipoib_dev_priv *priv)
{
	enum ib_port_state state;

	return ib_get_cached_port_state(priv->ca, priv->port, &state) ? IB_PORT_NOP : state;
}

/* The administrator's refusal looks the same whether or not the port has the P_Key. */
bool ipoib_port_has_pkey(const struct ipoib_dev_priv *priv)
{
	u16 index;

	return priv->pkey & 0x7fff &&
	       !ib_find_cached_pkey(priv->ca, priv->port, priv->pkey, &index);
}

/**
 * ipoib_repeat_due - Count a fault that can come again with each packet
 * @repeat: its history, which the caller's queue or NAPI serializes
 * @traced: whether its event is on
 *
 * A record for each packet would push the first cause out of the buffer.
 *
 * Return: whether this one gets a record, as one in each second does.
 */
bool ipoib_repeat_due(struct ipoib_repeat *repeat, bool traced)
{
	repeat->count++;
	if (!traced || (repeat->traced &&
			time_in_range_open(jiffies, repeat->traced, repeat->traced + HZ)))
		return false;
	repeat->traced = jiffies;
	return true;
}
