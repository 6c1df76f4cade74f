// SPDX-License-Identifier: GPL-2.0
/*
 * What the state events print.
 */
#include "trace_test.h"

#include <trace/events/ipoib_state.h>

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ipoib, event, args)

static void interface(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->priv->too_long[0].count = 1;
	f->priv->too_long[1].count = 2;
	f->priv->wc_errors[0].count = 4;
	f->priv->wc_errors[1].count = 8;
	f->priv->tx_head = 9;
	f->priv->tx_tail = 7;
	EXPECT_EVENT(LINK("mode=datagram up=0 carrier=1 port_state=active has_pkey=0 offloaded=0 outstanding=2 completed=7 send_cq=10 send_vector=1 recv_cq=11 recv_vector=2 too_long=3 wc_errors=12"),
		     ipoib_state, f->priv, IB_PORT_ACTIVE, false);
	set_bit(IPOIB_FLAG_ADMIN_UP, &f->priv->flags);
	set_bit(__LINK_STATE_NOCARRIER, &f->priv->dev->state);
	f->priv->tx_tail = 10;
	f->priv->offloaded = true;
	f->priv->send_cq = NULL;
	f->priv->recv_cq = NULL;
	EXPECT_EVENT(LINK("mode=datagram up=1 carrier=0 port_state=active has_pkey=0 offloaded=1 outstanding=0 completed=10 send_cq=0 send_vector=1 recv_cq=0 recv_vector=2 too_long=3 wc_errors=12"),
		     ipoib_state, f->priv, IB_PORT_ACTIVE, false);
}

static void connection(struct kunit *test)
{
	struct ipoib_cm_ident ident = {
		.conn = 5, .priv = ((struct fixture *)test->priv)->priv, .qpn = 74, .peer_qpn = 75,
		.local_id = 17, .active = true, .too_long.count = 7, .wc_errors.count = 2,
	};

	ipoib_fixture_gid(test, &ident.peer, "fe80::2");
	EXPECT_EVENT("conn=5 netdev=ib0 peer=fe80::2 role=active ready=1 outstanding=3 completed=4294967295 too_long=7 wc_errors=2 link=3 local_id=17 peer_qpn=75" PORT " qpn=74 netns=77",
		     ipoib_cm_state, &ident, true, 2, U32_MAX);
}

static struct kunit_case state_cases[] = {
	KUNIT_CASE(interface),
	KUNIT_CASE(connection),
	{}
};

static struct kunit_suite state_suite = {
	.name = "ipoib_state",
	.init = ipoib_fixture_init,
	.test_cases = state_cases,
};

kunit_test_suite(state_suite);
