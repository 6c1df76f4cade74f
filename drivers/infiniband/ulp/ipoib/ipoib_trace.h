/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace events of IPoIB.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_IPOIB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _IPOIB_TRACE_H

#include <linux/tracepoint.h>
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>
#include <trace/misc/rdma.h>
#include <trace/misc/rdma_print.h>
//+ ib-ipoib-trace-the-connections-of-connected-mode
#include <trace/misc/rdma_reject.h>
//+ ib-ipoib-list-interfaces-and-connections-in-debugfs
#include <trace/misc/rdma_sample.h>
//-

#include "ipoib.h"

/* The record of a connection event begins with these fields.  A GID is text, as for IPv6. */
#define IPOIB_PORT_FIELDS(priv) \
	__field(u64, conn) \
	__array(char, netdev, IFNAMSIZ) \
	__field(u32, qpn) \
	__field(u32, netns) \
	__field(u16, pkey) \
	__field(u8, port) \
	__printed_string(local, ipoib_trace_local, priv) \
	__printed_string(device, ipoib_trace_device, priv)

#define __IPOIB_PORT_ASSIGN(priv, conn_id, qp_num) \
	do { \
		const struct ipoib_dev_priv *__priv = (priv); \
		\
		__entry->conn = (conn_id); \
		__entry->qpn = (qp_num); \
		__entry->pkey = __priv->pkey; \
		__entry->port = __priv->port; \
		ipoib_trace_netdev(__entry->netdev, &__entry->netns, __priv); \
		__assign_printed_string(local, ipoib_trace_local, __priv); \
		__assign_printed_string(device, ipoib_trace_device, __priv); \
	} while (0)

#define IPOIB_PORT_ASSIGN(priv) \
	__IPOIB_PORT_ASSIGN(priv, __priv->conn_id, IPOIB_QPN(__priv->dev->dev_addr))

/* A line begins with the interface, and ends with its port. */
#define IPOIB_PRINTK(format, args...) \
	TP_printk("conn=%llu netdev=%s " format \
		  " local=%s device=%s port=%u pkey=0x%04x qpn=%u netns=%u", \
		  __entry->conn, __entry->netdev, args, __get_str(local), __get_str(device), \
		  __entry->port, __entry->pkey, __entry->qpn, __entry->netns)

/*
 * An interface, and its port
 */

#define IPOIB_PORT_STATES(EM) \
	EM(1, IB_PORT_DOWN,		"down") \
	EM(2, IB_PORT_INIT,		"init") \
	EM(3, IB_PORT_ARMED,		"armed") \
	EM(4, IB_PORT_ACTIVE,		"active") \
	EM(5, IB_PORT_ACTIVE_DEFER,	"active-defer")

#define IPOIB_LINK_CHANGES(EM) \
	EM(1, IPOIB_LINK_CREATED,	"created") \
	/* The administrator set it up; a child does not work while its parent is down */ \
	EM(2, IPOIB_LINK_OPENED,	"opened") \
	EM(3, IPOIB_LINK_PARENT_DOWN,	"parent-down") \
	/* It has its P_Key, and begins to join groups */ \
	EM(4, IPOIB_LINK_STARTED,	"started") \
	EM(5, IPOIB_LINK_CARRIER_ON,	"carrier-on") \
	/* Closed or flushed: the carrier, the groups and the paths go */ \
	EM(6, IPOIB_LINK_STOPPED,	"stopped") \
	EM(7, IPOIB_LINK_CLOSED,	"closed") \
	EM(8, IPOIB_LINK_DESTROYED,	"destroyed")

/* What keeps an interface that is up from getting its carrier. */
#define IPOIB_LINK_BLOCKS(EM) \
	EM(1, IPOIB_BLOCK_PKEY,		"pkey") \
	EM(2, IPOIB_BLOCK_PORT,		"port") \
	/* The port lacks the GID that the interface was given */ \
	EM(3, IPOIB_BLOCK_ADDRESS,	"address") \
	/* The QP could not be started, or its Receives posted */ \
	EM(4, IPOIB_BLOCK_OPEN,		"open")

#define IPOIB_FLUSH_LEVELS(EM) \
	EM(0, IPOIB_FLUSH_LIGHT,	"light") \
	EM(1, IPOIB_FLUSH_NORMAL,	"normal") \
	EM(2, IPOIB_FLUSH_HEAVY,	"heavy")

#define IPOIB_FLUSH_OUTCOMES(EM) \
	EM(1, IPOIB_FLUSH_BEGUN,	"begun") \
	/* Skipped, for this reason */ \
	EM(2, IPOIB_FLUSH_NOT_OPEN,	"not-open") \
	EM(3, IPOIB_FLUSH_NOT_UP,	"not-up") \
	EM(4, IPOIB_FLUSH_SAME_PKEY,	"same-pkey")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(ipoib_link_change, IPOIB_LINK_CHANGES);
RDMA_TRACE_ENUM(ipoib_link_block, IPOIB_LINK_BLOCKS);
RDMA_TRACE_ENUM(ipoib_flush_outcome, IPOIB_FLUSH_OUTCOMES);
RDMA_TRACE_CHECK(IPOIB_FLUSH_LEVELS)
RDMA_TRACE_CHECK(IPOIB_PORT_STATES)

u64 ipoib_new_conn_id(void);
void ipoib_trace_netdev(char name[IFNAMSIZ], u32 *netns, const struct ipoib_dev_priv *priv);
int ipoib_trace_gid(char *buf, size_t size, const void *gid);
int ipoib_trace_local(char *buf, size_t size, const struct ipoib_dev_priv *priv);
int ipoib_trace_device(char *buf, size_t size, const struct ipoib_dev_priv *priv);
void ipoib_trace_blocked(const struct ipoib_dev_priv *priv, enum ipoib_link_block block,
			 int error);
void ipoib_trace_port_event(const struct ipoib_dev_priv *priv, const struct ib_event *event);
void ipoib_trace_link_change(const struct ipoib_dev_priv *priv, enum ipoib_link_change change);
void ipoib_trace_flush(const struct ipoib_dev_priv *priv, enum ipoib_flush_level level,
		       enum ipoib_flush_outcome outcome);

/* These two take a lock that sleeps on PREEMPT_RT, so no event's body may call them. */
enum ib_port_state ipoib_port_state(const struct ipoib_dev_priv *priv);
bool ipoib_port_has_pkey(const struct ipoib_dev_priv *priv);
#endif

/* If it is offloaded, the adapter's driver has the datagram QP and its CQs. */
TRACE_EVENT(ipoib_link_change,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_link_change change),

	TP_ARGS(priv, change),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u64, parent)
		__field(u8, change)
		__field(u8, offloaded)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->parent = priv->parent ? ipoib_priv(priv->parent)->conn_id : 0;
		__entry->change = change;
		__entry->offloaded = priv->offloaded;
	),

	IPOIB_PRINTK("change=%s parent=%llu offloaded=%u",
		rdma_show_label(__entry->change, IPOIB_LINK_CHANGES),
		__entry->parent, __entry->offloaded)
);

/* @error is that of ib_query_port(), if the port could not be queried. */
TRACE_EVENT(ipoib_link_blocked,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_link_block block, int error,
		 enum ib_port_state port_state, bool has_pkey),

	TP_ARGS(priv, block, error, port_state, has_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(int, error)
		__field(u8, block)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->error = error;
		__entry->block = block;
		__entry->port_state = port_state;
		__entry->has_pkey = has_pkey;
	),

	IPOIB_PRINTK("block=%s port_state=%s has_pkey=%u error=%d",
		rdma_show_label(__entry->block, IPOIB_LINK_BLOCKS),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey,
		__entry->error)
);

DECLARE_EVENT_CLASS(ipoib_async_class,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),

	TP_ARGS(priv, event, port_state, has_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, event)
		__field(u8, port_state)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->event = event->event;
		__entry->port_state = port_state;
		__entry->has_pkey = has_pkey;
	),

	IPOIB_PRINTK("event=%s port_state=%s has_pkey=%u", rdma_show_ib_event(__entry->event),
		rdma_show_label(__entry->port_state, IPOIB_PORT_STATES), __entry->has_pkey)
);

DEFINE_EVENT(ipoib_async_class, ipoib_port_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),
	TP_ARGS(priv, event, port_state, has_pkey)
);

TRACE_EVENT(ipoib_flush,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_flush_level level,
		 enum ipoib_flush_outcome outcome),

	TP_ARGS(priv, level, outcome),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u8, level)
		__field(u8, outcome)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->level = level;
		__entry->outcome = outcome;
	),

	IPOIB_PRINTK("level=%s outcome=%s",
		rdma_show_label(__entry->level, IPOIB_FLUSH_LEVELS),
		rdma_show_label(__entry->outcome, IPOIB_FLUSH_OUTCOMES))
);

TRACE_EVENT(ipoib_pkey_change,
	TP_PROTO(const struct ipoib_dev_priv *priv, u16 old_pkey),

	TP_ARGS(priv, old_pkey),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u16, old_pkey)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->old_pkey = old_pkey;
	),

	IPOIB_PRINTK("old_pkey=0x%04x", __entry->old_pkey)
);

//+ ib-ipoib-trace-the-mtu-and-the-errors-of-the-datagram-qp
/*
 * The MTU, and the datagram QP
 */

#define IPOIB_TRACE_QUEUES(EM) \
	EM(1, IPOIB_QUEUE_SEND,		"send") \
	EM(2, IPOIB_QUEUE_RECV,		"recv")

#define IPOIB_MODES(EM) \
	EM(1, IPOIB_TRACE_DATAGRAM,	"datagram") \
	EM(2, IPOIB_TRACE_CONNECTED,	"connected")

/* The limit that the MTU of the interface has met. */
#define IPOIB_MTU_LIMITS(EM) \
	EM(1, IPOIB_MTU_ADMIN,			"admin") \
	EM(2, IPOIB_MTU_GROUP,			"group") \
	EM(3, IPOIB_MTU_PORT,			"port") \
	EM(4, IPOIB_MTU_RECEIVE_BUFFER,		"receive-buffer")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(ipoib_trace_queue, IPOIB_TRACE_QUEUES);
RDMA_TRACE_ENUM(ipoib_trace_mode, IPOIB_MODES);
RDMA_TRACE_ENUM(ipoib_mtu_limit, IPOIB_MTU_LIMITS);

bool ipoib_repeat_due(struct ipoib_repeat *repeat, bool traced);
unsigned int ipoib_trace_mtu_limit(const struct ipoib_dev_priv *priv);
void ipoib_trace_asked_mtu(const struct ipoib_dev_priv *priv, u32 asked);
void ipoib_trace_too_long(struct ipoib_dev_priv *priv, u32 len, u32 dqpn);
void ipoib_trace_wc_error(struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
			  const struct ib_wc *wc);
void ipoib_qp_event_handler(struct ib_event *event, void *context);
void ipoib_trace_mtu(const struct ipoib_dev_priv *priv);

static inline unsigned int ipoib_trace_mode(const struct ipoib_dev_priv *priv)
{
	return ipoib_cm_admin_enabled(priv->dev) ? IPOIB_TRACE_CONNECTED : IPOIB_TRACE_DATAGRAM;
}

/* The head moves only after a post, so a quick completion can take the tail past it. */
static inline u32 ipoib_trace_outstanding(u32 head, u32 tail)
{
	return max((int)(head - tail), 0);
}
#endif

DEFINE_EVENT(ipoib_async_class, ipoib_qp_event,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_event *event,
		 enum ib_port_state port_state, bool has_pkey),
	TP_ARGS(priv, event, port_state, has_pkey)
);

TRACE_EVENT(ipoib_mtu,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, mtu)
		__field(u32, admin_mtu)
		__field(u32, group_mtu)
		__field(u32, port_mtu)
		__field(u32, connected_mtu)
		__field(u8, mode)
		__field(u8, limit)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->mtu = READ_ONCE(priv->dev->mtu);
		__entry->admin_mtu = priv->admin_mtu;
		__entry->group_mtu = priv->mcast_mtu;
		__entry->port_mtu = IPOIB_UD_MTU(priv->max_ib_mtu);
		__entry->connected_mtu = ipoib_cm_max_mtu(priv->dev);
		__entry->mode = ipoib_trace_mode(priv);
		__entry->limit = ipoib_trace_mtu_limit(priv);
	),

	IPOIB_PRINTK("mode=%s mtu=%u limit=%s admin_mtu=%u group_mtu=%u port_mtu=%u "
		"connected_mtu=%u",
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->mtu,
		rdma_show_label(__entry->limit, IPOIB_MTU_LIMITS), __entry->admin_mtu,
		__entry->group_mtu, __entry->port_mtu, __entry->connected_mtu)
);

/* An MTU was asked for, and @limit allows no more than @most. */
TRACE_EVENT(ipoib_mtu_limited,
	TP_PROTO(const struct ipoib_dev_priv *priv, u32 asked, u32 most,
		 enum ipoib_mtu_limit limit),

	TP_ARGS(priv, asked, most, limit),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, asked)
		__field(u32, most)
		__field(u8, limit)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->asked = asked;
		__entry->most = most;
		__entry->limit = limit;
	),

	IPOIB_PRINTK("asked=%u most=%u limit=%s", __entry->asked, __entry->most,
		rdma_show_label(__entry->limit, IPOIB_MTU_LIMITS))
);

/* Every datagram is held to the broadcast group's MTU.  @len is the IP packet's. */
TRACE_EVENT(ipoib_too_long,
	TP_PROTO(const struct ipoib_dev_priv *priv, u32 len, bool multicast, u32 count),

	TP_ARGS(priv, len, multicast, count),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, len)
		__field(u32, group_mtu)
		__field(u32, mtu)
		__field(u32, count)
		__field(u8, multicast)
		__field(u8, mode)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->len = len;
		__entry->group_mtu = priv->mcast_mtu;
		__entry->mtu = READ_ONCE(priv->dev->mtu);
		__entry->multicast = multicast;
		__entry->count = count;
		__entry->mode = ipoib_trace_mode(priv);
	),

	IPOIB_PRINTK("len=%u group_mtu=%u multicast=%u mode=%s mtu=%u count=%u",
		__entry->len, __entry->group_mtu, __entry->multicast,
		rdma_show_label(__entry->mode, IPOIB_MODES), __entry->mtu, __entry->count)
);

TRACE_EVENT(ipoib_wc_error,
	TP_PROTO(const struct ipoib_dev_priv *priv, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc, u32 count),

	TP_ARGS(priv, queue, wc, count),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
		__field(u32, count)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
		__entry->count = count;
	),

	IPOIB_PRINTK("queue=%s wc_status=%s vendor_err=0x%x count=%u",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err, __entry->count)
);

/* The watchdog fired.  The datagram QP and all connections share one ring. */
TRACE_EVENT(ipoib_tx_timeout,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		IPOIB_PORT_FIELDS(priv)
		__field(u32, in_ring)
	),

	TP_fast_assign(
		IPOIB_PORT_ASSIGN(priv);
		__entry->in_ring = ipoib_trace_outstanding(priv->global_tx_head,
							   priv->global_tx_tail);
	),

	IPOIB_PRINTK("in_ring=%u", __entry->in_ring)
);

//+ ib-ipoib-trace-joins-path-queries-and-neighbours
/*
 * What IPoIB asks of the subnet administrator: groups and paths; and its neighbours
 */

#define IPOIB_GID_FIELDS(priv, item, gid) \
	IPOIB_PORT_FIELDS(priv) \
	__printed_string(item, ipoib_trace_gid, gid)

#define IPOIB_GID_ASSIGN(priv, item, gid) \
	do { \
		IPOIB_PORT_ASSIGN(priv); \
		__assign_printed_string(item, ipoib_trace_gid, gid); \
	} while (0)

#define IPOIB_JOIN_KINDS(EM) \
	EM(1, IPOIB_JOIN_BROADCAST,	"broadcast") \
	EM(2, IPOIB_JOIN_MEMBER,	"member") \
	EM(3, IPOIB_JOIN_SEND_ONLY,	"send-only")

/* What the errno of an SA query means. */
#define IPOIB_SA_ANSWERS(EM) \
	EM(1, IPOIB_SA_GRANTED,		"granted") \
	/* Any error status in the answer; the SA layer does not pass on which */ \
	EM(2, IPOIB_SA_REFUSED,		"refused") \
	EM(3, IPOIB_SA_UNANSWERED,	"unanswered") \
	/* The port knows of no administrator */ \
	EM(4, IPOIB_SA_NO_SA,		"no-sa") \
	/* The SA layer lost the membership, and IPoIB joins again */ \
	EM(5, IPOIB_SA_RESET,		"reset") \
	EM(6, IPOIB_SA_CANCELLED,	"cancelled") \
	/* It failed on this host */ \
	EM(7, IPOIB_SA_LOCAL_ERROR,	"local-error")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(ipoib_join_kind, IPOIB_JOIN_KINDS);
RDMA_TRACE_ENUM(ipoib_sa_answer, IPOIB_SA_ANSWERS);

unsigned int ipoib_trace_join_kind(const struct ipoib_mcast *mcast);
unsigned int ipoib_trace_answer(int error);
int ipoib_trace_dgid(char *buf, size_t size, const struct sa_path_rec *rec, int error);
void ipoib_trace_mcast_result(const struct ipoib_mcast *mcast,
			      const struct ib_sa_mcmember_rec *rec, int error);
void ipoib_trace_path_result(const struct ipoib_path *path, struct sa_path_rec *rec, int error);
#endif

DECLARE_EVENT_CLASS(ipoib_mcast_class,
	TP_PROTO(const struct ipoib_mcast *mcast),

	TP_ARGS(mcast),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw)
		__field(u8, kind)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw);
		__entry->kind = ipoib_trace_join_kind(mcast);
	),

	IPOIB_PRINTK("group=%s kind=%s", __get_str(group),
		rdma_show_label(__entry->kind, IPOIB_JOIN_KINDS))
);

DEFINE_EVENT(ipoib_mcast_class, ipoib_mcast_join,
	TP_PROTO(const struct ipoib_mcast *mcast),
	TP_ARGS(mcast)
);

DEFINE_EVENT(ipoib_mcast_class, ipoib_mcast_leave,
	TP_PROTO(const struct ipoib_mcast *mcast),
	TP_ARGS(mcast)
);

/* @rec is read only if there is no @error. */
TRACE_EVENT(ipoib_mcast_result,
	TP_PROTO(const struct ipoib_mcast *mcast, const struct ib_sa_mcmember_rec *rec,
		 int error, bool has_pkey),

	TP_ARGS(mcast, rec, error, has_pkey),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw)
		__field(u8, kind)
		__field(int, error)
		__field(u8, answer)
		__field(u8, has_pkey)
		__field(u8, sl)
		__field(u16, mlid)
		__field(u16, mtu)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw);
		__entry->kind = ipoib_trace_join_kind(mcast);
		__entry->error = error;
		__entry->answer = ipoib_trace_answer(error);
		__entry->has_pkey = has_pkey;
		__entry->sl = error ? 0 : rec->sl;
		__entry->mlid = error ? 0 : be16_to_cpu(rec->mlid);
		__entry->mtu = error ? 0 : opa_mtu_enum_to_int(rec->mtu);
	),

	IPOIB_PRINTK("group=%s kind=%s answer=%s error=%d has_pkey=%u mlid=0x%04x mtu=%u sl=%u",
		__get_str(group), rdma_show_label(__entry->kind, IPOIB_JOIN_KINDS),
		rdma_show_label(__entry->answer, IPOIB_SA_ANSWERS), __entry->error,
		__entry->has_pkey, __entry->mlid, __entry->mtu, __entry->sl)
);

TRACE_EVENT(ipoib_mcast_backoff,
	TP_PROTO(const struct ipoib_mcast *mcast),

	TP_ARGS(mcast),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw)
		__field(u8, kind)
		__field(u32, delay_s)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw);
		__entry->kind = ipoib_trace_join_kind(mcast);
		__entry->delay_s = mcast->backoff;
	),

	IPOIB_PRINTK("group=%s kind=%s delay_s=%u", __get_str(group),
		rdma_show_label(__entry->kind, IPOIB_JOIN_KINDS), __entry->delay_s)
);

DECLARE_EVENT_CLASS(ipoib_path_class,
	TP_PROTO(const struct ipoib_path *path),

	TP_ARGS(path),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(path->dev), peer, path->pathrec.dgid.raw)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(path->dev), peer, path->pathrec.dgid.raw);
	),

	IPOIB_PRINTK("peer=%s", __get_str(peer))
);

DEFINE_EVENT(ipoib_path_class, ipoib_path_query,
	TP_PROTO(const struct ipoib_path *path),
	TP_ARGS(path)
);

/* It will be asked for again before its next use. */
DEFINE_EVENT(ipoib_path_class, ipoib_path_invalidate,
	TP_PROTO(const struct ipoib_path *path),
	TP_ARGS(path)
);

DEFINE_EVENT(ipoib_path_class, ipoib_path_free,
	TP_PROTO(const struct ipoib_path *path),
	TP_ARGS(path)
);

TRACE_EVENT(ipoib_path_result,
	TP_PROTO(const struct ipoib_path *path, struct sa_path_rec *rec,
		 int error, bool has_pkey),

	TP_ARGS(path, rec, error, has_pkey),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(path->dev), peer, path->pathrec.dgid.raw)
		__printed_string(dgid, ipoib_trace_dgid, rec, error)
		__field(int, error)
		__field(u32, dlid)
		__field(u16, mtu)
		__field(u8, sl)
		__field(u8, answer)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(path->dev), peer, path->pathrec.dgid.raw);
		__assign_printed_string(dgid, ipoib_trace_dgid, rec, error);
		__entry->error = error;
		__entry->dlid = error ? 0 : be32_to_cpu(sa_path_get_dlid(rec));
		__entry->mtu = error ? 0 : opa_mtu_enum_to_int(rec->mtu);
		__entry->sl = error ? 0 : rec->sl;
		__entry->answer = ipoib_trace_answer(error);
		__entry->has_pkey = has_pkey;
	),

	IPOIB_PRINTK("peer=%s answer=%s error=%d has_pkey=%u dlid=%u sl=%u mtu=%u dgid=%s",
		__get_str(peer), rdma_show_label(__entry->answer, IPOIB_SA_ANSWERS),
		__entry->error, __entry->has_pkey, __entry->dlid, __entry->sl, __entry->mtu,
		__get_str(dgid))
);

DECLARE_EVENT_CLASS(ipoib_neigh_class,
	TP_PROTO(const struct ipoib_neigh *neigh),

	TP_ARGS(neigh),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(neigh->dev), peer, neigh->daddr + 4)
		__field(u32, peer_qpn)
		__field(u32, queued)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(neigh->dev), peer, neigh->daddr + 4);
		__entry->peer_qpn = IPOIB_QPN(neigh->daddr);
		__entry->queued = skb_queue_len_lockless(&neigh->queue);
	),

	IPOIB_PRINTK("peer=%s peer_qpn=%u queued=%u",
		__get_str(peer), __entry->peer_qpn, __entry->queued)
);

DEFINE_EVENT(ipoib_neigh_class, ipoib_neigh_expire,
	TP_PROTO(const struct ipoib_neigh *neigh),
	TP_ARGS(neigh)
);

/* The packets that are still queued are dropped. */
DEFINE_EVENT(ipoib_neigh_class, ipoib_neigh_free,
	TP_PROTO(const struct ipoib_neigh *neigh),
	TP_ARGS(neigh)
);

//+ ib-ipoib-trace-the-connections-of-connected-mode
/*
 * Connected mode
 *
 * A connection carries packets one way only: from the active side, which made
 * it, to the passive side.
 */

#define IPOIB_CM_ROLES(EM) \
	EM(1, IPOIB_ROLE_ACTIVE,	"active") \
	EM(2, IPOIB_ROLE_PASSIVE,	"passive")

#define IPOIB_CM_FIELDS(ident) \
	IPOIB_GID_FIELDS((ident)->priv, peer, &(ident)->peer) \
	__field(u64, link) \
	__field(u32, peer_qpn) \
	__field(u32, local_id) \
	__field(u8, role)

#define IPOIB_CM_ASSIGN(ident) \
	do { \
		__entry->link = (ident)->priv->conn_id; \
		__entry->peer_qpn = (ident)->peer_qpn; \
		__entry->local_id = (ident)->local_id; \
		__entry->role = (ident)->active ? IPOIB_ROLE_ACTIVE : IPOIB_ROLE_PASSIVE; \
		__IPOIB_PORT_ASSIGN((ident)->priv, (ident)->conn, (ident)->qpn); \
		__assign_printed_string(peer, ipoib_trace_gid, &(ident)->peer); \
	} while (0)

#define IPOIB_CM_PRINTK(format, args...) \
	IPOIB_PRINTK("peer=%s role=%s " format " link=%llu local_id=%u peer_qpn=%u", \
		     __get_str(peer), rdma_show_label(__entry->role, IPOIB_CM_ROLES), args, \
		     __entry->link, __entry->local_id, __entry->peer_qpn)

#define IPOIB_CM_STAGES(EM) \
	EM(1, IPOIB_STAGE_RESOURCES,	"resources") \
	EM(2, IPOIB_STAGE_HANDSHAKE,	"handshake")

#define IPOIB_CM_ID_STATES(EM) \
	EM(0, IB_CM_IDLE,		"idle") \
	EM(2, IB_CM_REQ_SENT,		"req-sent") \
	EM(3, IB_CM_REQ_RCVD,		"req-rcvd") \
	EM(4, IB_CM_MRA_REQ_SENT,	"mra-req-sent") \
	EM(5, IB_CM_MRA_REQ_RCVD,	"mra-req-rcvd") \
	EM(6, IB_CM_REP_SENT,		"rep-sent") \
	EM(7, IB_CM_REP_RCVD,		"rep-rcvd") \
	EM(8, IB_CM_MRA_REP_SENT,	"mra-rep-sent") \
	EM(9, IB_CM_MRA_REP_RCVD,	"mra-rep-rcvd") \
	EM(10, IB_CM_ESTABLISHED,	"established") \
	EM(11, IB_CM_DREQ_SENT,		"dreq-sent") \
	EM(12, IB_CM_DREQ_RCVD,		"dreq-rcvd") \
	EM(13, IB_CM_TIMEWAIT,		"timewait")

#define IPOIB_CM_TEARDOWNS(EM) \
	/* The connect failed on this host, at this step */ \
	EM(1, IPOIB_DOWN_NO_PATH,		"no-path") \
	EM(2, IPOIB_DOWN_RING,			"ring") \
	EM(3, IPOIB_DOWN_QP,			"qp") \
	EM(4, IPOIB_DOWN_CM_ID,			"cm-id") \
	EM(5, IPOIB_DOWN_MODIFY_QP,		"modify-qp") \
	EM(6, IPOIB_DOWN_RECEIVES,		"receives") \
	EM(7, IPOIB_DOWN_SEND_REQ,		"send-req") \
	EM(8, IPOIB_DOWN_SEND_REP,		"send-rep") \
	EM(9, IPOIB_DOWN_ACCEPT_REP,		"accept-rep") \
	/* The peer sent a REJ, or never answered the REQ */ \
	EM(10, IPOIB_DOWN_REJECTED,		"rejected") \
	EM(11, IPOIB_DOWN_UNANSWERED,		"unanswered") \
	/* The peer sent a DREQ */ \
	EM(12, IPOIB_DOWN_PEER,			"peer") \
	EM(13, IPOIB_DOWN_TIMEWAIT,		"timewait") \
	/* The QP went to the error state by itself */ \
	EM(14, IPOIB_DOWN_QP_ERROR,		"qp-error") \
	/* See ipoib_cm_wc_error */ \
	EM(15, IPOIB_DOWN_COMPLETION_ERROR,	"completion-error") \
	/* The neighbour expired or was flushed */ \
	EM(16, IPOIB_DOWN_NEIGHBOUR,		"neighbour") \
	/* Nothing was received for IPOIB_CM_RX_TIMEOUT */ \
	EM(17, IPOIB_DOWN_STALE,		"stale") \
	/* The interface is closing */ \
	EM(18, IPOIB_DOWN_LINK_DOWN,		"link-down")

/* How the QP of the passive side comes to be freed. */
#define IPOIB_CM_RX_STEPS(EM) \
	EM(1, IPOIB_RX_LIVE,	"live") \
	/* The QP was put into the error state */ \
	EM(2, IPOIB_RX_ERROR,	"error") \
	/* It has used its last Receive */ \
	EM(3, IPOIB_RX_FLUSH,	"flush") \
	/* A Send was posted, to learn when its completions are over */ \
	EM(4, IPOIB_RX_DRAIN,	"drain")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(ipoib_cm_role, IPOIB_CM_ROLES);
RDMA_TRACE_ENUM(ipoib_cm_stage, IPOIB_CM_STAGES);
RDMA_TRACE_ENUM(ipoib_cm_teardown, IPOIB_CM_TEARDOWNS);
RDMA_TRACE_ENUM(ipoib_cm_rx_step, IPOIB_CM_RX_STEPS);
RDMA_TRACE_CHECK(IPOIB_CM_ID_STATES)

void ipoib_cm_ident_init(struct ipoib_cm_ident *ident, struct ipoib_dev_priv *priv,
			 const void *peer, bool active);
void ipoib_cm_blame(struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason, int error);
//+ ib-ipoib-trace-the-errors-of-the-qps-of-connected-mode
void ipoib_cm_trace_wc_error(struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
			     const struct ib_wc *wc);
void ipoib_cm_trace_too_long(struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu);
void ipoib_cm_tx_event_handler(struct ib_event *event, void *context);
//+ ib-ipoib-trace-the-connections-of-connected-mode
void ipoib_trace_cm_stage(const struct ipoib_cm_ident *ident, enum ipoib_cm_stage stage);
void ipoib_trace_cm_event(const struct ipoib_cm_ident *ident, const struct ib_cm_id *id,
			  const struct ib_cm_event *event);
void ipoib_trace_cm_rx_step(const struct ipoib_cm_ident *ident, enum ipoib_cm_rx_step step);
void ipoib_trace_cm_free(const struct ipoib_cm_ident *ident, u32 abandoned);
#endif

#ifdef CONFIG_INFINIBAND_IPOIB_CM

RDMA_TRACE_EXPORT_REJECTS

/* The service id of a request is made of the passive side's datagram QP. */
TRACE_EVENT(ipoib_cm_stage,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_stage stage),

	TP_ARGS(ident, stage),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, stage)
		__field(u32, service_qpn)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->stage = stage;
		__entry->service_qpn = ident->service_qpn;
	),

	IPOIB_CM_PRINTK("stage=%s service_qpn=%u",
		rdma_show_label(__entry->stage, IPOIB_CM_STAGES), __entry->service_qpn)
);

TRACE_EVENT(ipoib_cm_event,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ib_cm_id *id,
		 const struct ib_cm_event *event),

	TP_ARGS(ident, id, event),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, event)
		__field(u8, cm_state)
		__field(unsigned int, reject)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->event = event->event;
		__entry->cm_state = id->state;
		__entry->reject = event->event == IB_CM_REJ_RECEIVED ?
				  event->param.rej_rcvd.reason : 0;
	),

	IPOIB_CM_PRINTK("event=%s cm_state=%s reject=%s",
		rdma_show_ib_cm_event(__entry->event),
		rdma_show_label(__entry->cm_state, IPOIB_CM_ID_STATES),
		rdma_show_label(__entry->reject, RDMA_TRACE_REJECTS))
);

/* The QP is ready.  The passive side does not wait for the RTU. */
TRACE_EVENT(ipoib_cm_established,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ipoib_cm_data *offer),

	TP_ARGS(ident, offer),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, peer_mtu)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->peer_mtu = be32_to_cpu(offer->mtu) - IPOIB_ENCAP_LEN;
	),

	IPOIB_CM_PRINTK("peer_mtu=%u", __entry->peer_mtu)
);

TRACE_EVENT(ipoib_cm_teardown,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_teardown reason,
		 int error),

	TP_ARGS(ident, reason, error),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, reason)
		__field(int, error)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->reason = reason;
		__entry->error = error;
	),

	IPOIB_CM_PRINTK("reason=%s error=%d",
		rdma_show_label(__entry->reason, IPOIB_CM_TEARDOWNS), __entry->error)
);

TRACE_EVENT(ipoib_cm_rx_step,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_cm_rx_step step),

	TP_ARGS(ident, step),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u8, step)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->step = step;
	),

	IPOIB_CM_PRINTK("step=%s", rdma_show_label(__entry->step, IPOIB_CM_RX_STEPS))
);

/* @abandoned Sends never completed. */
TRACE_EVENT(ipoib_cm_free,
	TP_PROTO(const struct ipoib_cm_ident *ident, u32 abandoned),

	TP_ARGS(ident, abandoned),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, abandoned)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->abandoned = abandoned;
	),

	IPOIB_CM_PRINTK("abandoned=%u", __entry->abandoned)
);

//+ ib-ipoib-trace-the-errors-of-the-qps-of-connected-mode
TRACE_EVENT(ipoib_cm_qp_event,
	TP_PROTO(const struct ipoib_cm_ident *ident, const struct ib_event *event),

	TP_ARGS(ident, event),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, event)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->event = event->event;
	),

	IPOIB_CM_PRINTK("event=%s", rdma_show_ib_event(__entry->event))
);

TRACE_EVENT(ipoib_cm_wc_error,
	TP_PROTO(const struct ipoib_cm_ident *ident, enum ipoib_trace_queue queue,
		 const struct ib_wc *wc, u32 count),

	TP_ARGS(ident, queue, wc, count),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(unsigned int, queue)
		__field(unsigned int, wc_status)
		__field(u32, vendor_err)
		__field(u32, count)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->queue = queue;
		__entry->wc_status = wc->status;
		__entry->vendor_err = wc->vendor_err;
		__entry->count = count;
	),

	IPOIB_CM_PRINTK("queue=%s wc_status=%s vendor_err=0x%x count=%u",
		rdma_show_label(__entry->queue, IPOIB_TRACE_QUEUES),
		rdma_show_wc_status(__entry->wc_status), __entry->vendor_err, __entry->count)
);

TRACE_EVENT(ipoib_cm_too_long,
	TP_PROTO(const struct ipoib_cm_ident *ident, u32 len, u32 peer_mtu, u32 count),

	TP_ARGS(ident, len, peer_mtu, count),

	TP_STRUCT__entry(
		IPOIB_CM_FIELDS(ident)
		__field(u32, len)
		__field(u32, count)
		__field(u32, peer_mtu)
	),

	TP_fast_assign(
		IPOIB_CM_ASSIGN(ident);
		__entry->len = len;
		__entry->count = count;
		__entry->peer_mtu = peer_mtu;
	),

	IPOIB_CM_PRINTK("len=%u peer_mtu=%u count=%u",
		__entry->len, __entry->peer_mtu, __entry->count)
);

//+ ib-ipoib-trace-the-connections-of-connected-mode
#endif /* CONFIG_INFINIBAND_IPOIB_CM */

//+ ib-ipoib-say-why-a-packet-was-dropped
/*
 * Packets that are dropped
 *
 * Records are small and of a fixed size.  For a datagram, "conn" is the interface.
 */

#define IPOIB_DROPS(EM) \
	/* Sends: IPoIB does not carry that EtherType */ \
	EM(1, IPOIB_DROP_PROTOCOL,	"protocol") \
	/* The broadcast group has not been joined, or a send-only join failed */ \
	EM(2, IPOIB_DROP_NOT_JOINED,	"not-joined") \
	EM(3, IPOIB_DROP_JOIN_FAILED,	"join-failed") \
	/* Too many packets wait for a join, a path or a connection */ \
	EM(4, IPOIB_DROP_QUEUE_FULL,	"queue-full") \
	/* No path could be asked for, or no connection begun */ \
	EM(5, IPOIB_DROP_NO_PATH,	"no-path") \
	/* What the packet was waiting for was freed */ \
	EM(6, IPOIB_DROP_FLUSHED,	"flushed") \
	EM(7, IPOIB_DROP_TOO_LONG,	"too-long") \
	EM(8, IPOIB_DROP_BAD_OFFLOAD,	"bad-offload") \
	EM(9, IPOIB_DROP_LINEARIZE,	"linearize") \
	EM(10, IPOIB_DROP_DMA_MAP,	"dma-map") \
	EM(11, IPOIB_DROP_NO_MEMORY,	"no-memory") \
	/* Receives */ \
	EM(12, IPOIB_DROP_NO_BUFFER,	"no-buffer") \
	EM(13, IPOIB_DROP_RECV_ERROR,	"recv-error")

#ifndef TRACE_HEADER_MULTI_READ
RDMA_TRACE_ENUM(ipoib_drop, IPOIB_DROPS);

void ipoib_trace_drop(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		      enum ipoib_drop reason);
#endif

TRACE_EVENT(ipoib_drop,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct sk_buff *skb,
		 enum ipoib_drop reason),

	TP_ARGS(priv, skb, reason),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u8, reason)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->len = skb ? skb->len : 0;
		/* These come off a queue, where they carry their destination. */
		if (skb && (reason == IPOIB_DROP_FLUSHED || reason == IPOIB_DROP_JOIN_FAILED))
			__entry->len -= IPOIB_PSEUDO_LEN;
		__entry->reason = reason;
	),

	TP_printk("conn=%llu reason=%s len=%u",
		__entry->conn, rdma_show_label(__entry->reason, IPOIB_DROPS), __entry->len)
);

TRACE_EVENT(ipoib_post_failed,
	TP_PROTO(u64 conn, int error, u32 posted, const u32 *tail),

	TP_ARGS(conn, error, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(int, error)
		__field(u32, outstanding)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->error = error;
		__entry->outstanding = ipoib_trace_outstanding(posted, READ_ONCE(*tail));
	),

	TP_printk("conn=%llu error=%d outstanding=%u",
		__entry->conn, __entry->error, __entry->outstanding)
);

//+ ib-ipoib-trace-the-data-path
/*
 * The data path.  "dev" is the number that "rdma dev" shows.
 */

#ifdef CONFIG_INFINIBAND_IPOIB_TRACE_DATA
#define TRACE_EVENT_IPOIB_DATA		TRACE_EVENT
#define DECLARE_EVENT_CLASS_IPOIB_DATA	DECLARE_EVENT_CLASS
#define DEFINE_EVENT_IPOIB_DATA		DEFINE_EVENT

TRACE_DEFINE_ENUM(IB_SEND_SIGNALED);
TRACE_DEFINE_ENUM(IB_SEND_IP_CSUM);
TRACE_DEFINE_ENUM(IB_WC_GRH);
TRACE_DEFINE_ENUM(IB_WC_IP_CSUM_OK);
#else
#define TRACE_EVENT_IPOIB_DATA		TRACE_EVENT_NOP
#define DECLARE_EVENT_CLASS_IPOIB_DATA	DECLARE_EVENT_CLASS_NOP
#define DEFINE_EVENT_IPOIB_DATA		DEFINE_EVENT_NOP
#endif

#define IPOIB_OPCODES(EM) \
	EM(2, IB_WR_SEND,	"send") \
	EM(10, IB_WR_LSO,	"lso")

RDMA_TRACE_CHECK(IPOIB_OPCODES)

/* A datagram is given to rn->send().  If that is offloaded, no more is seen of it. */
TRACE_EVENT_IPOIB_DATA(ipoib_xmit,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct sk_buff *skb, u32 dqpn),

	TP_ARGS(priv, skb, dqpn),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u32, dqpn)
		__field(u8, offloaded)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->len = skb->len;
		__entry->dqpn = dqpn;
		__entry->offloaded = priv->offloaded;
	),

	TP_printk("conn=%llu len=%u dqpn=%u offloaded=%u",
		__entry->conn, __entry->len, __entry->dqpn, __entry->offloaded)
);

/* Before the post.  @tail is read after the record has its time, so it is never stale. */
TRACE_EVENT_IPOIB_DATA(ipoib_post_send,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_qp *qp,
		 u32 len, u32 posted, const u32 *tail),

	TP_ARGS(priv, conn, qp, len, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(u32, len)
		__field(u32, outstanding)
		__field(u32, flags)
		__field(u8, opcode)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = qp->qp_num;
		__entry->wr_id = priv->tx_wr.wr.wr_id & ~IPOIB_OP_CM;
		__entry->len = len;
		__entry->outstanding = ipoib_trace_outstanding(posted + 1, READ_ONCE(*tail));
		__entry->flags = priv->tx_wr.wr.send_flags;
		__entry->opcode = priv->tx_wr.wr.opcode;
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u opcode=%s flags=%s len=%u outstanding=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_label(__entry->opcode, IPOIB_OPCODES),
		__print_flags(__entry->flags, "|", { IB_SEND_SIGNALED, "signaled" },
		{ IB_SEND_IP_CSUM, "ip-csum" }),
		__entry->len, __entry->outstanding)
);

TRACE_EVENT_IPOIB_DATA(ipoib_send_done,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_wc *wc,
		 u32 posted, u32 tail),

	TP_ARGS(priv, conn, wc, posted, tail),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, outstanding)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = wc->qp->qp_num;
		__entry->wr_id = wc->wr_id & ~IPOIB_OP_CM;
		__entry->status = wc->status;
		__entry->outstanding = ipoib_trace_outstanding(posted, tail);
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u status=%s outstanding=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_wc_status(__entry->status), __entry->outstanding)
);

/* @qp is NULL for the shared receive queue. */
TRACE_EVENT_IPOIB_DATA(ipoib_post_recv,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_qp *qp,
		 u32 wr_id, u32 len, int error),

	TP_ARGS(priv, conn, qp, wr_id, len, error),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(u32, len)
		__field(int, error)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = qp ? qp->qp_num : 0;
		__entry->wr_id = wr_id;
		__entry->len = len;
		__entry->error = error;
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u len=%u error=%d",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id, __entry->len,
		__entry->error)
);

TRACE_EVENT_IPOIB_DATA(ipoib_recv_done,
	TP_PROTO(const struct ipoib_dev_priv *priv, u64 conn, const struct ib_wc *wc),

	TP_ARGS(priv, conn, wc),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, dev)
		__field(u32, qpn)
		__field(u32, wr_id)
		__field(unsigned int, status)
		__field(u32, len)
		__field(u32, slid)
		__field(u32, flags)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->dev = priv->ca->index;
		__entry->qpn = wc->qp->qp_num;
		__entry->wr_id = wc->wr_id & ~(IPOIB_OP_CM | IPOIB_OP_RECV);
		__entry->status = wc->status;
		__entry->len = wc->status ? 0 : wc->byte_len;
		__entry->slid = wc->status ? 0 : wc->slid;
		__entry->flags = wc->status ? 0 : wc->wc_flags & (IB_WC_GRH | IB_WC_IP_CSUM_OK);
	),

	TP_printk("conn=%llu dev=%u qpn=%u wr_id=%u status=%s flags=%s len=%u slid=%u",
		__entry->conn, __entry->dev, __entry->qpn, __entry->wr_id,
		rdma_show_wc_status(__entry->status),
		__print_flags(__entry->flags, "|", { IB_WC_GRH, "grh" },
		{ IB_WC_IP_CSUM_OK, "ip-csum-ok" }),
		__entry->len, __entry->slid)
);

/* These fire in the interrupt of the CQ. */
DECLARE_EVENT_CLASS_IPOIB_DATA(ipoib_cq_class,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),

	TP_ARGS(priv, cq, vector),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, cq)
		__field(u32, vector)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->cq = cq->res.id;
		__entry->vector = vector;
	),

	TP_printk("conn=%llu cq=%u vector=%u", __entry->conn, __entry->cq, __entry->vector)
);

DEFINE_EVENT_IPOIB_DATA(ipoib_cq_class, ipoib_send_callback,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),
	TP_ARGS(priv, cq, vector)
);

DEFINE_EVENT_IPOIB_DATA(ipoib_cq_class, ipoib_recv_callback,
	TP_PROTO(const struct ipoib_dev_priv *priv, const struct ib_cq *cq, u32 vector),
	TP_ARGS(priv, cq, vector)
);

DECLARE_EVENT_CLASS_IPOIB_DATA(ipoib_queue_class,
	TP_PROTO(const struct ipoib_dev_priv *priv),

	TP_ARGS(priv),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, in_ring)
	),

	TP_fast_assign(
		__entry->conn = priv->conn_id;
		__entry->in_ring = ipoib_trace_outstanding(priv->global_tx_head,
							   priv->global_tx_tail);
	),

	TP_printk("conn=%llu in_ring=%u", __entry->conn, __entry->in_ring)
);

DEFINE_EVENT_IPOIB_DATA(ipoib_queue_class, ipoib_queue_stop,
	TP_PROTO(const struct ipoib_dev_priv *priv),
	TP_ARGS(priv)
);

DEFINE_EVENT_IPOIB_DATA(ipoib_queue_class, ipoib_queue_wake,
	TP_PROTO(const struct ipoib_dev_priv *priv),
	TP_ARGS(priv)
);

/* A packet is copied because it has more fragments than the QP has SGEs for. */
TRACE_EVENT_IPOIB_DATA(ipoib_linearize,
	TP_PROTO(u64 conn, const struct sk_buff *skb, u32 sges),

	TP_ARGS(conn, skb, sges),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
		__field(u32, frags)
		__field(u32, sges)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->len = skb->len;
		__entry->frags = skb_shinfo(skb)->nr_frags;
		__entry->sges = sges;
	),

	TP_printk("conn=%llu len=%u frags=%u sges=%u",
		__entry->conn, __entry->len, __entry->frags, __entry->sges)
);

/* A small packet is copied, so that its large buffer can be posted again. */
TRACE_EVENT_IPOIB_DATA(ipoib_copybreak,
	TP_PROTO(u64 conn, u32 len),

	TP_ARGS(conn, len),

	TP_STRUCT__entry(
		__field(u64, conn)
		__field(u32, len)
	),

	TP_fast_assign(
		__entry->conn = conn;
		__entry->len = len;
	),

	TP_printk("conn=%llu len=%u", __entry->conn, __entry->len)
);

//+ ib-ipoib-list-interfaces-and-connections-in-debugfs
/*
 * The latency of a sample of the sends, and their totals
 */

#ifdef CONFIG_RDMA_ROSTER

/* From the post to the completion.  One that fails always has a record. */
TRACE_EVENT(ipoib_send_timed,
	TP_PROTO(u64 conn, enum ib_wc_status status, const struct rdma_sample *sample),

	TP_ARGS(conn, status, sample),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_SAMPLE_FIELDS
		__field(unsigned int, status)
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_SAMPLE_ASSIGN(sample);
		__entry->status = status;
	),

	TP_printk("conn=%llu status=%s " RDMA_SAMPLE_FORMAT, __entry->conn,
		  rdma_show_wc_status(__entry->status), RDMA_SAMPLE_ARGS)
);

TRACE_EVENT(ipoib_counted,
	TP_PROTO(u64 conn, const struct rdma_meter *meter),

	TP_ARGS(conn, meter),

	TP_STRUCT__entry(
		__field(u64, conn)
		RDMA_COUNTED_FIELDS
	),

	TP_fast_assign(
		__entry->conn = conn;
		RDMA_COUNTED_ASSIGN(meter);
	),

	TP_printk("conn=%llu " RDMA_FLOWS_FORMAT, __entry->conn, RDMA_COUNTED_ARGS)
);

#endif /* CONFIG_RDMA_ROSTER */

//-
#endif /* _IPOIB_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../../drivers/infiniband/ulp/ipoib
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_trace
#include <trace/define_trace.h>
