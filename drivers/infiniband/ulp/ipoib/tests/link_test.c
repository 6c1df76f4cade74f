// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of an interface print.
 */
#include "trace_test.h"
#include "../ipoib_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ipoib, event, args)

static void changes(struct kunit *test)
{
#define ROW(value, label) { value, LINK("change=" label " parent=0 offloaded=0") }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_LINK_CREATED, "created"),
		ROW(IPOIB_LINK_OPENED, "opened"),
		ROW(IPOIB_LINK_PARENT_DOWN, "parent-down"),
		ROW(IPOIB_LINK_STARTED, "started"),
		ROW(IPOIB_LINK_CARRIER_ON, "carrier-on"),
		ROW(IPOIB_LINK_STOPPED, "stopped"),
		ROW(IPOIB_LINK_CLOSED, "closed"),
		ROW(IPOIB_LINK_DESTROYED, "destroyed"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_link_change, f->priv, row->value);
}

static void identity_extremes(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->priv->parent = f->priv->dev;
	f->priv->offloaded = true;
	f->priv->conn_id = U64_MAX;
	f->priv->port = U8_MAX;
	f->priv->pkey = 1;
	memset(f->addr, 0xff, sizeof(f->addr));
	memset(&f->priv->local_gid, 0xff, sizeof(f->priv->local_gid));
	strscpy(f->priv->dev->name, "fifteen-letters");
	EXPECT_EVENT("conn=18446744073709551615 netdev=fifteen-letters change=created parent=18446744073709551615 offloaded=1 local=ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff device=hca0 port=255 pkey=0x0001 qpn=16777215 netns=77",
		     ipoib_link_change, f->priv, IPOIB_LINK_CREATED);
}

static void blocks(struct kunit *test)
{
#define ROW(value, label) { value, LINK("block=" label " port_state=active has_pkey=0 error=0") }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_BLOCK_PKEY, "pkey"),
		ROW(IPOIB_BLOCK_PORT, "port"),
		ROW(IPOIB_BLOCK_ADDRESS, "address"),
		ROW(IPOIB_BLOCK_OPEN, "open"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_link_blocked, f->priv, row->value, 0,
			     IB_PORT_ACTIVE, false);
	EXPECT_EVENT(LINK("block=port port_state=none has_pkey=1 error=-5"),
		     ipoib_link_blocked, f->priv, IPOIB_BLOCK_PORT, -EIO, IB_PORT_NOP, true);
}

static void port_states(struct kunit *test)
{
#define ROW(value, label) { value, LINK("event=PORT_ERR port_state=" label " has_pkey=0") }
	static const struct kunit_trace_row rows[] = {
		ROW(IB_PORT_DOWN, "down"),
		ROW(IB_PORT_INIT, "init"),
		ROW(IB_PORT_ARMED, "armed"),
		ROW(IB_PORT_ACTIVE, "active"),
		ROW(IB_PORT_ACTIVE_DEFER, "active-defer"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct ib_event event = { .event = IB_EVENT_PORT_ERR };
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_port_event, f->priv, &event, row->value, false);
}

static void flush_levels(struct kunit *test)
{
#define ROW(value, label) { value, LINK("level=" label " outcome=begun") }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_FLUSH_LIGHT, "light"),
		ROW(IPOIB_FLUSH_NORMAL, "normal"),
		ROW(IPOIB_FLUSH_HEAVY, "heavy"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_flush, f->priv, row->value, IPOIB_FLUSH_BEGUN);
}

static void flush_outcomes(struct kunit *test)
{
#define ROW(value, label) { value, LINK("level=heavy outcome=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_FLUSH_BEGUN, "begun"),
		ROW(IPOIB_FLUSH_NOT_OPEN, "not-open"),
		ROW(IPOIB_FLUSH_NOT_UP, "not-up"),
		ROW(IPOIB_FLUSH_SAME_PKEY, "same-pkey"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_flush, f->priv, IPOIB_FLUSH_HEAVY, row->value);
}

static void pkey_change(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(LINK("old_pkey=0x8001"), ipoib_pkey_change, f->priv, 0x8001);
}

static void mtus(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(LINK("mode=datagram mtu=2044 limit=group admin_mtu=2044 group_mtu=2044 port_mtu=4092 connected_mtu=65520"),
		     ipoib_mtu, f->priv);
	f->priv->mcast_mtu = 4092;
	EXPECT_EVENT(LINK("mode=datagram mtu=2044 limit=admin admin_mtu=2044 group_mtu=4092 port_mtu=4092 connected_mtu=65520"),
		     ipoib_mtu, f->priv);
	f->priv->dev->mtu = 4092;
	EXPECT_EVENT(LINK("mode=datagram mtu=4092 limit=port admin_mtu=2044 group_mtu=4092 port_mtu=4092 connected_mtu=65520"),
		     ipoib_mtu, f->priv);
	set_bit(IPOIB_FLAG_ADMIN_CM, &f->priv->flags);
	EXPECT_EVENT(LINK("mode=connected mtu=4092 limit=admin admin_mtu=2044 group_mtu=4092 port_mtu=4092 connected_mtu=65520"),
		     ipoib_mtu, f->priv);
	f->priv->dev->mtu = 65520;
	EXPECT_EVENT(LINK("mode=connected mtu=65520 limit=receive-buffer admin_mtu=2044 group_mtu=4092 port_mtu=4092 connected_mtu=65520"),
		     ipoib_mtu, f->priv);
	EXPECT_EVENT(LINK("asked=65520 most=4092 limit=group"),
		     ipoib_mtu_limited, f->priv, 65520, 4092, IPOIB_MTU_GROUP);
	EXPECT_EVENT(LINK("asked=65520 most=4092 limit=port"),
		     ipoib_mtu_limited, f->priv, 65520, 4092, IPOIB_MTU_PORT);
	EXPECT_EVENT(LINK("asked=65520 most=4092 limit=receive-buffer"),
		     ipoib_mtu_limited, f->priv, 65520, 4092, IPOIB_MTU_RECEIVE_BUFFER);
	EXPECT_EVENT(LINK("len=9000 group_mtu=4092 multicast=1 mode=connected mtu=65520 count=7"),
		     ipoib_too_long, f->priv, 9000, true, 7);
}

static void errors(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_LOC_PROT_ERR, .vendor_err = U32_MAX };
	struct ib_event event = { .event = IB_EVENT_QP_FATAL };
	struct fixture *f = test->priv;

	EXPECT_EVENT(LINK("event=QP_FATAL port_state=active has_pkey=0"),
		     ipoib_qp_event, f->priv, &event, IB_PORT_ACTIVE, false);
	EXPECT_EVENT(LINK("queue=send wc_status=LOC_PROT_ERR vendor_err=0xffffffff count=1"),
		     ipoib_wc_error, f->priv, IPOIB_QUEUE_SEND, &wc, 1);
	wc.status = 99;
	EXPECT_EVENT(LINK("queue=recv wc_status=0x63 vendor_err=0xffffffff count=1"),
		     ipoib_wc_error, f->priv, IPOIB_QUEUE_RECV, &wc, 1);
	f->priv->global_tx_head = 127;
	f->priv->global_tx_tail = U32_MAX;
	EXPECT_EVENT(LINK("in_ring=128"), ipoib_tx_timeout, f->priv);
}

static struct kunit_case link_cases[] = {
	KUNIT_CASE(changes),
	KUNIT_CASE(identity_extremes),
	KUNIT_CASE(blocks),
	KUNIT_CASE(port_states),
	KUNIT_CASE(flush_levels),
	KUNIT_CASE(flush_outcomes),
	KUNIT_CASE(pkey_change),
	KUNIT_CASE(mtus),
	KUNIT_CASE(errors),
	{}
};

static struct kunit_suite link_suite = {
	.name = "ipoib_link",
	.init = ipoib_fixture_init,
	.test_cases = link_cases,
};

kunit_test_suite(link_suite);
