/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What IPoIB asks of the subnet administrator: groups and paths; and its neighbours.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ipoib

#if !defined(_TRACE_IPOIB_SA_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_IPOIB_SA_H

#include <linux/tracepoint.h>
#include <trace/misc/ipoib.h>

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

#ifndef _TRACE_IPOIB_SA_ONCE
#define _TRACE_IPOIB_SA_ONCE

RDMA_TRACE_ENUM(ipoib_join_kind, IPOIB_JOIN_KINDS);
RDMA_TRACE_ENUM(ipoib_sa_answer, IPOIB_SA_ANSWERS);

static inline unsigned int ipoib_trace_join_kind(const struct ipoib_mcast *mcast)
{
	if (test_bit(IPOIB_MCAST_FLAG_SENDONLY, &mcast->flags))
		return IPOIB_JOIN_SEND_ONLY;
	if (memcmp(mcast->mcmember.mgid.raw, mcast->dev->broadcast + 4, sizeof(union ib_gid)))
		return IPOIB_JOIN_MEMBER;
	return IPOIB_JOIN_BROADCAST;
}

static inline unsigned int ipoib_trace_answer(int error)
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
static inline int ipoib_trace_dgid(char *buf, size_t size, const struct sa_path_rec *rec,
				   int error)
{
	return error ? snprintf(buf, size, "none") : snprintf(buf, size, "%pI6c", rec->dgid.raw);
}

void ipoib_trace_mcast_result(const struct ipoib_mcast *mcast,
			      const struct ib_sa_mcmember_rec *rec, int error);
void ipoib_trace_path_result(const struct ipoib_path *path, struct sa_path_rec *rec, int error);

#endif /* _TRACE_IPOIB_SA_ONCE */

DECLARE_EVENT_CLASS(ipoib_mcast_class,
	TP_PROTO(const struct ipoib_mcast *mcast),

	TP_ARGS(mcast),

	TP_STRUCT__entry(
		IPOIB_GID_FIELDS(ipoib_priv(mcast->dev), group, mcast->mcmember.mgid.raw)
		__field(u8, kind)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), mcast->mcmember.mgid.raw);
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
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), mcast->mcmember.mgid.raw);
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
		IPOIB_GID_ASSIGN(ipoib_priv(mcast->dev), mcast->mcmember.mgid.raw);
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
		IPOIB_GID_ASSIGN(ipoib_priv(path->dev), path->pathrec.dgid.raw);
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
		__dynamic_array(char, dgid, ipoib_trace_dgid(NULL, 0, rec, error) + 1)
		__field(int, error)
		__field(u32, dlid)
		__field(u16, mtu)
		__field(u8, sl)
		__field(u8, answer)
		__field(u8, has_pkey)
	),

	TP_fast_assign(
		IPOIB_GID_ASSIGN(ipoib_priv(path->dev), path->pathrec.dgid.raw);
		ipoib_trace_dgid(__get_str(dgid), __get_dynamic_array_len(dgid), rec, error);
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
		IPOIB_GID_ASSIGN(ipoib_priv(neigh->dev), neigh->daddr + 4);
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

#endif /* _TRACE_IPOIB_SA_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE ipoib_sa
#include <trace/define_trace.h>
