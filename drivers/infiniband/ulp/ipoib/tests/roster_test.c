// SPDX-License-Identifier: GPL-2.0
/*
 * What the files in debugfs say.
 */
#include <kunit/rdma_roster.h>

#include "trace_test.h"
#include "../ipoib_roster.h"

#define NO_PORT	" local=fe80::1 device=hca0 port=9 pkey=0xffff"

static void interface(struct kunit *test)
{
	struct fixture *f = test->priv;

	/* The device has no ports, so nothing is looked up in its cache. */
	f->priv->port = 9;
	f->priv->tx_head = 9;
	f->priv->tx_tail = 7;
	f->priv->meter.sent = (struct rdma_flow) { 9, 900 };
	f->priv->meter.progress = jiffies - HZ;
	f->priv->pkey = 0x8000;
	KUNIT_EXPECT_TRUE(test, ipoib_link_roster_ops.is_active(&f->priv->entry));
	KUNIT_EXPECT_ROSTER(test, "ipoib_state: conn=3 netdev=ib0 mode=datagram up=0 carrier=1 port_state=none has_pkey=0 offloaded=0 outstanding=2 completed=7 waited_ms=T sent=9 sent_bytes=900 received=0 received_bytes=0 send_cq=10 send_vector=1 recv_cq=11 recv_vector=2 too_long=0 wc_errors=0 local=fe80::1 device=hca0 port=9 pkey=0x8000 qpn=72 netns=77\n",
			    ipoib_link_roster_ops.show, &f->priv->entry);
}

static void connection(struct kunit *test)
{
	struct ipoib_cm_tx *tx = kunit_rdma_zalloc(test, sizeof(*tx));
	struct fixture *f = test->priv;

	tx->ident = (struct ipoib_cm_ident) {
		.conn = 5, .priv = f->priv, .qpn = 74, .peer_qpn = 75, .local_id = 17, .active = true,
		.meter.sent = { 4, 4000 },
	};
	ipoib_fixture_gid(test, &tx->ident.peer, "fe80::2");
	tx->tx_head = 4;
	tx->tx_tail = 4;
	set_bit(IPOIB_FLAG_OPER_UP, &tx->flags);
	KUNIT_EXPECT_FALSE(test, ipoib_cm_roster_ops.is_active(&tx->ident.entry));
	KUNIT_EXPECT_ROSTER(test, "ipoib_cm_state: conn=5 netdev=ib0 peer=fe80::2 role=active ready=1 closing=0 outstanding=0 completed=4 waited_ms=0 sent=4 sent_bytes=4000 received=0 received_bytes=0 too_long=0 wc_errors=0 link=3 local_id=17 peer_qpn=75"
			    PORT " qpn=74 netns=77\n", ipoib_cm_roster_ops.show, &tx->ident.entry);
}

static void failures(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_LOC_PROT_ERR, .vendor_err = 0x32 };
	struct ib_event event = { .event = IB_EVENT_PORT_ERR };
	struct fixture *f = test->priv;

	/* The device has no ports, so the port's state is not known. */
	f->priv->port = 9;

	/* A port without a cable is no fault of an interface that is down. */
	ipoib_remember_port(f->priv, &event);
	KUNIT_EXPECT_ROSTER(test, "", ipoib_link_roster_ops.show_failures, &f->priv->entry);

	set_bit(IPOIB_FLAG_ADMIN_UP, &f->priv->flags);
	set_bit(__LINK_STATE_NOCARRIER, &f->priv->dev->state);
	ipoib_remember_wc(f->priv, IPOIB_QUEUE_SEND, &wc);
	ipoib_remember_port(f->priv, &event);
	KUNIT_EXPECT_ROSTER(test, "ipoib_port_event: netdev=ib0 stage=link event=PORT_ERR port_state=none"
			    NO_PORT " netns=77 count=1 first_ms=T last_ms=T up_ms=0 lasts=1 conn=3\n"
			    "ipoib_wc_error: netdev=ib0 stage=connected queue=send wc_status=LOC_PROT_ERR vendor_err=0x32"
			    NO_PORT " netns=77 count=1 first_ms=T last_ms=T up_ms=0 lasts=0 conn=3\n",
			    ipoib_link_roster_ops.show_failures, &f->priv->entry);
}

static void timed(struct kunit *test)
{
	struct rdma_sample sample = { .latency_ns = 81000, .weight = 31 };
	struct rdma_meter meter = { .received = { 4, 400 } };

	KUNIT_EXPECT_TRACE_EVENT(test, "conn=3 sent=0 sent_bytes=0 received=4 received_bytes=400",
				 ipoib, ipoib_counted, 3, &meter);
	KUNIT_EXPECT_TRACE_EVENT(test, "conn=3 status=SUCCESS latency_ns=81000 weight=31 waited_ms=0",
				 ipoib, ipoib_send_timed, 3, IB_WC_SUCCESS, &sample);
}

static struct kunit_case roster_cases[] = {
	KUNIT_CASE(interface),
	KUNIT_CASE(connection),
	KUNIT_CASE(failures),
	KUNIT_CASE(timed),
	{}
};

static struct kunit_suite roster_suite = {
	.name = "ipoib_roster",
	.init = ipoib_fixture_init,
	.test_cases = roster_cases,
};

kunit_test_suite(roster_suite);
