/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why an RDS path is dropped.
 */
#ifndef _RDS_DROP_REASONS_H
#define _RDS_DROP_REASONS_H

#include <trace/misc/rdma_print.h>

/* One for each place that drops a path. */
#define RDS_DROP_REASONS(EM) \
	/* The caller gave no reason */ \
	EM(45, RDS_DROP_UNKNOWN,		"unknown") \
	/* The module is being unloaded, or the namespace deleted */ \
	EM(1, RDS_DROP_DESTROYED,		"destroyed") \
	/* The shutdown worker found a state that it did not expect: the status */ \
	EM(2, RDS_DROP_SHUTDOWN_STATE,		"shutdown-state") \
	EM(3, RDS_DROP_SHUTDOWN_UNFINISHED,	"shutdown-unfinished") \
	/* The transport had connected, or failed to, but the path had moved on */ \
	EM(4, RDS_DROP_LATE_CONNECT,		"late-connect") \
	EM(5, RDS_DROP_LATE_FAILURE,		"late-failure") \
	/* The RDMA CM reported this event, with this status */ \
	EM(6, RDS_DROP_ADDR_ERROR,		"addr-error") \
	EM(7, RDS_DROP_ROUTE_ERROR,		"route-error") \
	EM(8, RDS_DROP_CONNECT_ERROR,		"connect-error") \
	EM(9, RDS_DROP_UNREACHABLE,		"unreachable") \
	EM(10, RDS_DROP_REJECTED,		"rejected") \
	EM(11, RDS_DROP_DISCONNECTED,		"disconnected") \
	EM(12, RDS_DROP_TIMEWAIT_EXIT,		"timewait-exit") \
	EM(13, RDS_DROP_ADDRESS_CHANGE,		"address-change") \
	EM(14, RDS_DROP_CM_DEVICE_REMOVAL,	"cm-device-removal") \
	/* The device is being removed, or is already gone */ \
	EM(15, RDS_DROP_DEVICE_REMOVAL,		"device-removal") \
	EM(16, RDS_DROP_DEVICE_GONE,		"device-gone") \
	/* The address is on a device that is neither InfiniBand nor RoCE */ \
	EM(17, RDS_DROP_NOT_IB,			"not-ib") \
	/* A route was resolved for an earlier attempt */ \
	EM(18, RDS_DROP_OLD_CM_ID,		"old-cm-id") \
	/* This call failed; the status is its errno */ \
	EM(19, RDS_DROP_RESOLVE_ROUTE,		"resolve-route") \
	EM(20, RDS_DROP_CONNECT_SETUP,		"connect-setup") \
	EM(21, RDS_DROP_CONNECT,		"connect") \
	EM(22, RDS_DROP_ACCEPT_SETUP,		"accept-setup") \
	EM(23, RDS_DROP_ACCEPT,			"accept") \
	EM(24, RDS_DROP_POST_SEND,		"post-send") \
	EM(25, RDS_DROP_POST_RECV,		"post-recv") \
	EM(26, RDS_DROP_POST_ACK,		"post-ack") \
	/* The peer chose a version that is no longer supported */ \
	EM(27, RDS_DROP_OLD_VERSION,		"old-version") \
	/* The peer asked for a new connection while this one was up */ \
	EM(28, RDS_DROP_STALE,			"stale") \
	/* The status is an ib_event_type */ \
	EM(29, RDS_DROP_QP_EVENT,		"qp-event") \
	/* The status is an ib_wc_status */ \
	EM(30, RDS_DROP_SEND_COMPLETION,	"send-completion") \
	EM(31, RDS_DROP_RECV_COMPLETION,	"recv-completion") \
	EM(32, RDS_DROP_FRMR_COMPLETION,	"frmr-completion") \
	/* A Receive completed with another opcode: the status */ \
	EM(33, RDS_DROP_RECV_OPCODE,		"recv-opcode") \
	/* What arrived is not RDS; the status is its length */ \
	EM(34, RDS_DROP_SHORT_HEADER,		"short-header") \
	EM(35, RDS_DROP_BAD_CHECKSUM,		"bad-checksum") \
	EM(36, RDS_DROP_FRAGMENT_MISMATCH,	"fragment-mismatch") \
	EM(37, RDS_DROP_SHORT_FRAGMENT,		"short-fragment") \
	/* The higher address connected, only to make the lower one do so */ \
	EM(38, RDS_DROP_TCP_DIRECTION,		"tcp-direction") \
	/* An accepted socket came to replace one of a path that had moved on */ \
	EM(39, RDS_DROP_TCP_DUEL,		"tcp-duel") \
	/* A header announced more than RDS allows; the status is that length */ \
	EM(46, RDS_DROP_TCP_TOO_LONG,		"tcp-too-long") \
	/* The peer sent a FIN */ \
	EM(40, RDS_DROP_TCP_PEER_CLOSED,	"tcp-peer-closed") \
	/* The socket closed, or a send on it failed; the status is the errno */ \
	EM(41, RDS_DROP_TCP_CLOSED,		"tcp-closed") \
	EM(42, RDS_DROP_TCP_SEND,		"tcp-send") \
	/* rds_tcp_sndbuf or rds_tcp_rcvbuf was written */ \
	EM(43, RDS_DROP_TCP_SYSCTL,		"tcp-sysctl")

RDMA_TRACE_ENUM(rds_drop_reason, RDS_DROP_REASONS);

#endif /* _RDS_DROP_REASONS_H */
