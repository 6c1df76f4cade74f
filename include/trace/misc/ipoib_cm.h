/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an IPoIB event names a connection of connected mode.
 */
#ifndef _TRACE_MISC_IPOIB_CM_H
#define _TRACE_MISC_IPOIB_CM_H

#include <trace/misc/ipoib.h>

#define IPOIB_CM_ROLES(EM) \
	EM(1, IPOIB_ROLE_ACTIVE,	"active") \
	EM(2, IPOIB_ROLE_PASSIVE,	"passive")

RDMA_TRACE_ENUM(ipoib_cm_role, IPOIB_CM_ROLES);

#define IPOIB_CM_FIELDS(ident) \
	IPOIB_GID_FIELDS((ident)->priv, peer, &(ident)->peer) \
	__field(u64, link) \
	__field(u32, peer_qpn) \
	__field(u32, local_id) \
	__field(u8, role)

/* The start of a record with those fields. */
struct ipoib_cm_record {
	struct ipoib_record	port;
	u64			link;
	u32			peer_qpn;
	u32			local_id;
	u8			role;
};

void ipoib_cm_trace_ident(struct ipoib_cm_record *record, const struct ipoib_cm_ident *ident);

#define IPOIB_CM_ASSIGN(ident) \
	do { \
		BUILD_BUG_ON(offsetof(typeof(*__entry), role) != \
			     offsetof(struct ipoib_cm_record, role)); \
		ipoib_cm_trace_ident((void *)__entry, ident); \
	} while (0)

#define IPOIB_CM_PRINTK(format, args...) \
	IPOIB_PRINTK("peer=%s role=%s " format " link=%llu local_id=%u peer_qpn=%u", \
		     __get_str(peer), rdma_show_label(__entry->role, IPOIB_CM_ROLES), args, \
		     __entry->link, __entry->local_id, __entry->peer_qpn)

#endif /* _TRACE_MISC_IPOIB_CM_H */
