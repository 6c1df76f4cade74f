// SPDX-License-Identifier: GPL-2.0
/*
 * The events of IPoIB, and what the fields of an interface's events are made of.
 */
#include <rdma/ib_cache.h>

#include "ipoib.h"
//+ ib-ipoib-remember-the-last-failures-of-each-interface
#include "ipoib_roster.h"
//-

#define CREATE_TRACE_POINTS
#include "ipoib_trace.h"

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

/* Each event would have copies of the next functions. */
noinline void ipoib_trace_netdev(char name[IFNAMSIZ], u32 *netns, const struct ipoib_dev_priv *priv)
{
	memcpy(name, priv->dev->name, IFNAMSIZ);
	*netns = dev_net(priv->dev)->ns.inum;
}

noinline int ipoib_trace_gid(char *buf, size_t size, const void *gid)
{
	return snprintf(buf, size, "%pI6c", gid);
}

noinline int ipoib_trace_local(char *buf, size_t size, const struct ipoib_dev_priv *priv)
{
	return ipoib_trace_gid(buf, size, &priv->local_gid);
}

noinline int ipoib_trace_device(char *buf, size_t size, const struct ipoib_dev_priv *priv)
{
	return snprintf(buf, size, "%s", priv->ca->name);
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

void ipoib_trace_blocked(const struct ipoib_dev_priv *priv, enum ipoib_link_block block,
			 int error)
{
	if (trace_ipoib_link_blocked_enabled())
		trace_ipoib_link_blocked(priv, block, error, ipoib_port_state(priv),
					 ipoib_port_has_pkey(priv));
}

void ipoib_trace_port_event(const struct ipoib_dev_priv *priv, const struct ib_event *event)
{
	if (trace_ipoib_port_event_enabled())
		trace_ipoib_port_event(priv, event, ipoib_port_state(priv),
				       ipoib_port_has_pkey(priv));
}
//+ ib-ipoib-trace-the-mtu-and-the-errors-of-the-datagram-qp

unsigned int ipoib_trace_mtu_limit(const struct ipoib_dev_priv *priv)
{
	unsigned int mtu = READ_ONCE(priv->dev->mtu);

	if (ipoib_cm_admin_enabled(priv->dev))
		return mtu < ipoib_cm_max_mtu(priv->dev) ? IPOIB_MTU_ADMIN :
							   IPOIB_MTU_RECEIVE_BUFFER;
	if (mtu < priv->mcast_mtu)
		return IPOIB_MTU_ADMIN;
	return priv->mcast_mtu < IPOIB_UD_MTU(priv->max_ib_mtu) ? IPOIB_MTU_GROUP : IPOIB_MTU_PORT;
}

/* The caller gets only EINVAL, or no error at all if the group holds the MTU down. */
void ipoib_trace_asked_mtu(const struct ipoib_dev_priv *priv, u32 asked)
{
	enum ipoib_mtu_limit limit = IPOIB_MTU_GROUP;
	u32 most = priv->mcast_mtu;

	if (ipoib_cm_admin_enabled(priv->dev)) {
		limit = IPOIB_MTU_RECEIVE_BUFFER;
		most = ipoib_cm_max_mtu(priv->dev);
	} else if (asked > IPOIB_UD_MTU(priv->max_ib_mtu)) {
		limit = IPOIB_MTU_PORT;
		most = IPOIB_UD_MTU(priv->max_ib_mtu);
	}
	if (asked > most)
		trace_ipoib_mtu_limited(priv, asked, most, limit);
}

/**
 * ipoib_repeat_due - Count a fault that can come again with each packet
 * @repeat: its history, which the caller's queue or NAPI serializes
 * @traced: whether a record would be written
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

void ipoib_trace_too_long(struct ipoib_dev_priv *priv, u32 len, u32 dqpn)
{
	bool multicast = dqpn == IB_MULTICAST_QPN;
	struct ipoib_repeat *repeat = &priv->too_long[multicast];

	if (ipoib_repeat_due(repeat, trace_ipoib_too_long_enabled()))
		trace_ipoib_too_long(priv, len, multicast, repeat->count);
}

/* The datagram QP carries on after an error.  Another status is another fault. */
void ipoib_trace_wc_error(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc)
{
	struct ipoib_repeat *repeat = &priv->wc_errors[queue == IPOIB_QUEUE_RECV];

	if (wc->status == IB_WC_SUCCESS || wc->status == IB_WC_WR_FLUSH_ERR)
		return;
	if (!ipoib_repeat_due(repeat, true) && wc->status == repeat->status)
		return;
	repeat->status = wc->status;
	trace_ipoib_wc_error(priv, queue, wc, repeat->count);
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	ipoib_remember_wc(priv, queue, wc);
//+ ib-ipoib-trace-the-mtu-and-the-errors-of-the-datagram-qp
}

/**
 * ipoib_qp_event_handler - Trace an asynchronous event on the datagram QP
 * @event: details of the event
 * @context: the interface
 *
 * This can run in a hard interrupt, so it tells what the interface knows of
 * its port, and looks nothing up.
 */
void ipoib_qp_event_handler(struct ib_event *event, void *context)
{
	struct ipoib_dev_priv *priv = context;

	trace_ipoib_qp_event(priv, event,
			     netif_carrier_ok(priv->dev) ? IB_PORT_ACTIVE : IB_PORT_NOP,
			     test_bit(IPOIB_PKEY_ASSIGNED, &priv->flags));
}
//+ ib-ipoib-trace-joins-path-queries-and-neighbours

noinline unsigned int ipoib_trace_join_kind(const struct ipoib_mcast *mcast)
{
	if (test_bit(IPOIB_MCAST_FLAG_SENDONLY, &mcast->flags))
		return IPOIB_JOIN_SEND_ONLY;
	if (memcmp(mcast->mcmember.mgid.raw, mcast->dev->broadcast + 4, sizeof(union ib_gid)))
		return IPOIB_JOIN_MEMBER;
	return IPOIB_JOIN_BROADCAST;
}

noinline unsigned int ipoib_trace_answer(int error)
{
	switch (error) {
	case 0:
		return IPOIB_SA_GRANTED;
	case -EINVAL:
		return IPOIB_SA_REFUSED;
	case -ETIMEDOUT:
		return IPOIB_SA_UNANSWERED;
	case -EAGAIN:
		return IPOIB_SA_NO_SA;
	case -ENETRESET:
		return IPOIB_SA_RESET;
	case -EINTR:
		return IPOIB_SA_CANCELLED;
	default:
		return IPOIB_SA_LOCAL_ERROR;
	}
}

/* The GID in the answer, which need not be the one that was asked for. */
noinline int ipoib_trace_dgid(char *buf, size_t size, const struct sa_path_rec *rec, int error)
{
	return error ? snprintf(buf, size, "none") : ipoib_trace_gid(buf, size, &rec->dgid);
}

void ipoib_trace_mcast_result(const struct ipoib_mcast *mcast,
			      const struct ib_sa_mcmember_rec *rec, int error)
{
	if (trace_ipoib_mcast_result_enabled())
		trace_ipoib_mcast_result(mcast, rec, error,
					 ipoib_port_has_pkey(ipoib_priv(mcast->dev)));
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	ipoib_remember_join(mcast, error);
//+ ib-ipoib-trace-joins-path-queries-and-neighbours
}

void ipoib_trace_path_result(const struct ipoib_path *path, struct sa_path_rec *rec, int error)
{
	if (trace_ipoib_path_result_enabled())
		trace_ipoib_path_result(path, rec, error,
					ipoib_port_has_pkey(ipoib_priv(path->dev)));
//+ ib-ipoib-remember-the-last-failures-of-each-interface
	ipoib_remember_path(path, error);
//+ ib-ipoib-trace-joins-path-queries-and-neighbours
}
//+ ib-ipoib-say-why-a-packet-was-dropped

/* This has many callers, all off the fast path, and a call is smaller than a tracepoint. */
void ipoib_trace_drop(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		      enum ipoib_drop reason)
{
	trace_ipoib_drop(priv, skb, reason);
}
//-

/* These events have several callers, none in a hurry, and a call is smaller than a tracepoint. */
void ipoib_trace_link_change(const struct ipoib_dev_priv *priv, enum ipoib_link_change change)
{
	trace_ipoib_link_change(priv, change);
}

void ipoib_trace_flush(const struct ipoib_dev_priv *priv, enum ipoib_flush_level level,
		       enum ipoib_flush_outcome outcome)
{
	trace_ipoib_flush(priv, level, outcome);
}
//+ ib-ipoib-trace-the-mtu-and-the-errors-of-the-datagram-qp

void ipoib_trace_mtu(const struct ipoib_dev_priv *priv)
{
	trace_ipoib_mtu(priv);
}
