// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of a socket, a connection and a drop print.
 */
#include "trace_test.h"
#include "../trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, rds, event, args)

static void sockets(struct kunit *test)
{
	struct in6_addr ipv6 = rds_fixture_addr(test, "2001:db8::1");
	struct fixture *f = test->priv;

	EXPECT_EVENT("sock=9 local=192.0.2.1:4001 transport=none error=-99 netns=77",
		     rds_bind, &f->rs, &f->conn.c_laddr, htons(4001), -EADDRNOTAVAIL);
	f->rs.rs_transport = &f->trans;
	EXPECT_EVENT("sock=9 local=[2001:db8::1]:65535 transport=ib error=0 netns=77",
		     rds_bind, &f->rs, &ipv6, htons(65535), 0);
	f->trans.t_type = RDS_TRANS_LOOP;
	EXPECT_EVENT("sock=9 local=192.0.2.1:0 transport=loop error=0 netns=77",
		     rds_unbind, &f->rs, &f->conn.c_laddr, 0, 0);
}

static void listeners(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT("transport=ib ip_version=4 port=18634 error=0 netns=77",
		     rds_listen, &f->trans, &f->net, AF_INET, 18634, 0);
	f->trans.t_type = RDS_TRANS_TCP;
	EXPECT_EVENT("transport=tcp ip_version=6 port=16385 error=-98 netns=77",
		     rds_listen, &f->trans, &f->net, AF_INET6, 16385, -EADDRINUSE);
}

static void create_and_destroy(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("role=active loopback=0"), rds_conn_create, f->cp, true);
	f->conn.c_loopback = 1;
	EXPECT_EVENT(PATH("role=passive loopback=1"), rds_conn_create, f->cp, false);
	EXPECT_EVENT(PATH("paths=0"), rds_conn_destroy, f->cp);
}

static void identity_extremes(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->conn.c_id = U64_MAX;
	f->conn.c_laddr = rds_fixture_addr(test, "fe80::1");
	f->conn.c_faddr = rds_fixture_addr(test, "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff");
	f->conn.c_tos = U8_MAX;
	f->conn.c_npaths = 8;
	f->cp->cp_index = 7;
	f->net.ns.inum = U32_MAX;
	f->trans.t_type = RDS_TRANS_TCP;
	EXPECT_EVENT("conn=18446744073709551615 path=7 peer=ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff paths=8 local=fe80::1 tos=255 transport=tcp netns=4294967295",
		     rds_conn_destroy, f->cp);
}

static void states(struct kunit *test)
{
#define ROW(value, label) { value, PATH("from=down to=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_CONN_DOWN, "down"),
		ROW(RDS_CONN_CONNECTING, "connecting"),
		ROW(RDS_CONN_DISCONNECTING, "disconnecting"),
		ROW(RDS_CONN_UP, "up"),
		ROW(RDS_CONN_RESETTING, "resetting"),
		ROW(RDS_CONN_ERROR, "error"),
		ROW(98, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_state_change, f->cp, RDS_CONN_DOWN, row->value);
}

static void stages(struct kunit *test)
{
#define ROW(value, label) { value, PATH("role=active stage=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_STAGE_ADDRESS, "address"),
		ROW(RDS_STAGE_ROUTE, "route"),
		ROW(RDS_STAGE_RESOURCES, "resources"),
		ROW(RDS_STAGE_HANDSHAKE, "handshake"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_connect_stage, f->cp, RDS_TRACE_ACTIVE, row->value);
}

static void failures(struct kunit *test)
{
#define ROW(value, label) { value, PATH("call=" label " error=-12") }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_FAIL_CM_ID, "cm-id"),
		ROW(RDS_FAIL_RESOLVE_ADDR, "resolve-addr"),
		ROW(RDS_FAIL_NO_DEVICE, "no-device"),
		ROW(RDS_FAIL_SEND_CQ, "send-cq"),
		ROW(RDS_FAIL_RECV_CQ, "recv-cq"),
		ROW(RDS_FAIL_ARM_CQ, "arm-cq"),
		ROW(RDS_FAIL_QP, "qp"),
		ROW(RDS_FAIL_HEADERS, "headers"),
		ROW(RDS_FAIL_RINGS, "rings"),
		ROW(RDS_FAIL_SOCKET, "socket"),
		ROW(RDS_FAIL_BIND, "bind"),
		ROW(RDS_FAIL_CONNECT, "connect"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_connect_failed, f->cp, row->value, -ENOMEM);
}

static void refusals(struct kunit *test)
{
#define ROW(value, label) { value, \
	"conn=3 peer=192.0.2.2 refusal=" label " error=0 local=192.0.2.1 transport=ib netns=77" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_REFUSE_NOT_IB, "not-ib"),
		ROW(RDS_REFUSE_VERSION, "version"),
		ROW(RDS_REFUSE_ADDRESS, "address"),
		ROW(RDS_REFUSE_CREATE, "create"),
		ROW(RDS_REFUSE_RACE, "race"),
		ROW(RDS_REFUSE_STALE, "stale"),
		ROW(RDS_REFUSE_CLOSING, "closing"),
		ROW(RDS_REFUSE_LOCAL_PEER, "local-peer"),
		ROW(RDS_REFUSE_DIRECTION, "direction"),
		ROW(RDS_REFUSE_NO_PATH, "no-path"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	EXPECT_EVENT("conn=0 peer=:: refusal=create error=-12 local=::1 transport=ib netns=77",
		     rds_accept_refused, &f->trans, &f->net, NULL, &in6addr_loopback, &in6addr_any,
		     RDS_REFUSE_CREATE, -ENOMEM);
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_accept_refused, &f->trans, &f->net, &f->conn,
			     &f->conn.c_laddr, &f->conn.c_faddr, row->value, 0);
}

static void back_off(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("role=active delay_ms=1000 ceiling_ms=2000"),
		     rds_reconnect, f->cp, RDS_TRACE_ACTIVE, HZ, 2 * HZ);
	EXPECT_EVENT(PATH("role=passive delay_ms=0 ceiling_ms=0"),
		     rds_reconnect, f->cp, RDS_TRACE_PASSIVE, 0, 0);
}

static void multipath(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->conn.c_npaths = 8;
	f->conn.c_peer_gen_num = 1;
	EXPECT_EVENT(PATH("paths=8 generation=4294967295 old_generation=1"),
		     rds_multipath, f->cp, U32_MAX);
}

static void drops(struct kunit *test)
{
#define ROW(value, label) { value, PATH("reason=" label " status=-111 first=1") }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_DROP_UNKNOWN, "unknown"),
		ROW(RDS_DROP_DESTROYED, "destroyed"),
		ROW(RDS_DROP_SHUTDOWN_STATE, "shutdown-state"),
		ROW(RDS_DROP_SHUTDOWN_UNFINISHED, "shutdown-unfinished"),
		ROW(RDS_DROP_LATE_CONNECT, "late-connect"),
		ROW(RDS_DROP_LATE_FAILURE, "late-failure"),
		ROW(RDS_DROP_ADDR_ERROR, "addr-error"),
		ROW(RDS_DROP_ROUTE_ERROR, "route-error"),
		ROW(RDS_DROP_CONNECT_ERROR, "connect-error"),
		ROW(RDS_DROP_UNREACHABLE, "unreachable"),
		ROW(RDS_DROP_REJECTED, "rejected"),
		ROW(RDS_DROP_DISCONNECTED, "disconnected"),
		ROW(RDS_DROP_TIMEWAIT_EXIT, "timewait-exit"),
		ROW(RDS_DROP_ADDRESS_CHANGE, "address-change"),
		ROW(RDS_DROP_CM_DEVICE_REMOVAL, "cm-device-removal"),
		ROW(RDS_DROP_DEVICE_REMOVAL, "device-removal"),
		ROW(RDS_DROP_DEVICE_GONE, "device-gone"),
		ROW(RDS_DROP_NOT_IB, "not-ib"),
		ROW(RDS_DROP_OLD_CM_ID, "old-cm-id"),
		ROW(RDS_DROP_RESOLVE_ROUTE, "resolve-route"),
		ROW(RDS_DROP_CONNECT_SETUP, "connect-setup"),
		ROW(RDS_DROP_CONNECT, "connect"),
		ROW(RDS_DROP_ACCEPT_SETUP, "accept-setup"),
		ROW(RDS_DROP_ACCEPT, "accept"),
		ROW(RDS_DROP_POST_SEND, "post-send"),
		ROW(RDS_DROP_POST_RECV, "post-recv"),
		ROW(RDS_DROP_POST_ACK, "post-ack"),
		ROW(RDS_DROP_OLD_VERSION, "old-version"),
		ROW(RDS_DROP_STALE, "stale"),
		ROW(RDS_DROP_QP_EVENT, "qp-event"),
		ROW(RDS_DROP_SEND_COMPLETION, "send-completion"),
		ROW(RDS_DROP_RECV_COMPLETION, "recv-completion"),
		ROW(RDS_DROP_FRMR_COMPLETION, "frmr-completion"),
		ROW(RDS_DROP_RECV_OPCODE, "recv-opcode"),
		ROW(RDS_DROP_SHORT_HEADER, "short-header"),
		ROW(RDS_DROP_BAD_CHECKSUM, "bad-checksum"),
		ROW(RDS_DROP_FRAGMENT_MISMATCH, "fragment-mismatch"),
		ROW(RDS_DROP_SHORT_FRAGMENT, "short-fragment"),
		ROW(RDS_DROP_TCP_DIRECTION, "tcp-direction"),
		ROW(RDS_DROP_TCP_DUEL, "tcp-duel"),
		ROW(RDS_DROP_TCP_TOO_LONG, "tcp-too-long"),
		ROW(RDS_DROP_TCP_PEER_CLOSED, "tcp-peer-closed"),
		ROW(RDS_DROP_TCP_CLOSED, "tcp-closed"),
		ROW(RDS_DROP_TCP_SEND, "tcp-send"),
		ROW(RDS_DROP_TCP_SYSCTL, "tcp-sysctl"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("reason=rejected status=2147483647 first=0"),
		     rds_drop, f->cp, RDS_DROP_REJECTED, INT_MAX, false);
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_drop, f->cp, row->value, -ECONNREFUSED, true);
}

static void congested_ports(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->rs.rs_rcv_bytes = 9000;
	EXPECT_EVENT("sock=9 local=192.0.2.1 port=4001 unread=9000 limit=8192 netns=77",
		     rds_port_congested, &f->rs);
	f->rs.rs_rcv_bytes = 0;
	f->rs.rs_bound_addr = rds_fixture_addr(test, "2001:db8::1");
	EXPECT_EVENT("sock=9 local=2001:db8::1 port=4001 unread=0 limit=8192 netns=77",
		     rds_port_uncongested, &f->rs);
}

static void congestion_maps(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("congested=none"), rds_cong_sent, f->cp, &f->map);
	rds_fixture_congest(f, 0);
	rds_fixture_congest(f, 65535);
	EXPECT_EVENT(PATH("congested=0,65535"), rds_cong_received, f->cp, &f->map);
	for (u16 port = 32760; port < 32780; port++)
		rds_fixture_congest(f, port);
	EXPECT_EVENT(PATH("congested=0,32760,32761,32762,32763,32764,32765,32766,32767,32768,..."),
		     rds_cong_received, f->cp, &f->map);
}

static void blocked_senders(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("port=4000 error=0 count=0"), rds_cong_blocked, f->cp, htons(4000), 0);
	atomic_set(&f->cp->cp_blocked_sends, -1);
	EXPECT_EVENT(PATH("port=4000 error=-105 count=4294967295"),
		     rds_cong_blocked, f->cp, htons(4000), -ENOBUFS);
	EXPECT_EVENT(PATH("port=65535 error=-512 count=4294967295"),
		     rds_cong_woken, f->cp, htons(65535), -ERESTARTSYS);
}

static struct kunit_case connect_cases[] = {
	KUNIT_CASE(sockets),
	KUNIT_CASE(listeners),
	KUNIT_CASE(create_and_destroy),
	KUNIT_CASE(identity_extremes),
	KUNIT_CASE(states),
	KUNIT_CASE(stages),
	KUNIT_CASE(failures),
	KUNIT_CASE(refusals),
	KUNIT_CASE(back_off),
	KUNIT_CASE(multipath),
	KUNIT_CASE(drops),
	KUNIT_CASE(congested_ports),
	KUNIT_CASE(congestion_maps),
	KUNIT_CASE(blocked_senders),
	{}
};

static struct kunit_suite connect_suite = {
	.name = "rds_connect",
	.init = rds_fixture_init,
	.test_cases = connect_cases,
};

kunit_test_suite(connect_suite);
