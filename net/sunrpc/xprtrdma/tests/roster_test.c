// SPDX-License-Identifier: GPL-2.0
/*
 * What the files in debugfs say of a client.
 */
#include <kunit/rdma_roster.h>

#include "trace_test.h"
#include "../roster.h"

#define EXPECT_CLIENT(text, op) \
	KUNIT_EXPECT_ROSTER(test, text, rpcrdma_client_roster_ops.op, &c->r_xprt.rx_entry)

#define COUNTS \
	"sent=5 sent_bytes=600 received=4 received_bytes=400 resent=1 read_chunk=2 read_chunk_bytes=8192 write_chunk=0 write_chunk_bytes=0 reply_chunk=0 reply_chunk_bytes=0"
#define WHERE	" netdev=lo fabric=roce device=rxe0 netns=77"

static void client_state(struct kunit *test)
{
	struct client *c = test->priv;

	init_rwsem(&c->r_xprt.rx_unmap_rwsem);
	c->r_xprt.rx_conn = 3;
	c->r_xprt.rx_meter.sent = (struct rdma_flow) { 5, 600 };
	c->r_xprt.rx_meter.received = (struct rdma_flow) { 4, 400 };
	c->r_xprt.rx_resent = 1;
	c->r_xprt.rx_chunks[RPCRDMA_READ_CHUNK] = (struct rdma_flow) { 2, 8192 };
	KUNIT_EXPECT_FALSE(test, rpcrdma_client_roster_ops.is_active(&c->r_xprt.rx_entry));

	rpcrdma_fixture_expect_replies(test, 2);
	c->r_xprt.rx_meter.progress = jiffies - HZ;
	c->r_xprt.rx_held = 1;
	c->xprt->last_used = jiffies - HZ;
	set_bit(XPRT_CONNECTED, &c->xprt->state);
	KUNIT_EXPECT_TRUE(test, rpcrdma_client_roster_ops.is_active(&c->r_xprt.rx_entry));
	EXPECT_CLIENT("xprtrdma_state: conn=3 xprt=7 peer=192.0.2.2:20049 state=connected age_ms=T calls=2 held=1 send_full=0 waited_ms=T "
		      COUNTS " fabric=roce send_cq=10 send_vector=1 recv_cq=11 recv_vector=2" LOCAL "\n",
		      show);

	c->xprt->state = BIT(XPRT_CONNECTING);
	c->xprt->stat.connect_start = jiffies - HZ;
	EXPECT_CLIENT("xprtrdma_state: conn=3 xprt=7 peer=192.0.2.2:20049 state=connecting age_ms=T calls=2 held=1 send_full=0 waited_ms=T "
		      COUNTS " netns=77\n", show);
}

static void client_failures(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_RETRY_EXC_ERR, .vendor_err = 0x81 };
	struct rdma_cm_event event = {
		.event = RDMA_CM_EVENT_REJECTED, .status = IB_CM_REJ_CONSUMER_DEFINED,
		.param.conn = { .private_data = "no\0", .private_data_len = 4 },
	};
	struct client *c = test->priv;

	c->ident->ri_failures = &c->r_xprt.rx_failures;
	rpcrdma_remember_teardown(&c->ep, XPRTRDMA_DOWN_CLOSED, 0, NULL);
	EXPECT_CLIENT("", show_failures);

	set_bit(XPRT_CONNECTING, &c->xprt->state);
	rpcrdma_remember_teardown(&c->ep, XPRTRDMA_DOWN_DEVICE_REMOVAL, 0, NULL);
	EXPECT_CLIENT("xprtrdma_teardown: peer=192.0.2.2:20049 stage=handshake reason=device-removal error=0 wc_status=none vendor_err=0x0 event=none"
		      WHERE " count=1 first_ms=T last_ms=T up_ms=0 lasts=1 xprt=7\n", show_failures);

	c->ep.re_connect_status = 1;
	rpcrdma_remember_teardown(&c->ep, XPRTRDMA_DOWN_COMPLETION, 0, &wc);
	rpcrdma_remember_connect(c->ident, XPRTRDMA_FAIL_UNREACHABLE, -ETIMEDOUT);
	rpcrdma_note_reject(c->ident, &event);
	rpcrdma_remember_connect(c->ident, XPRTRDMA_FAIL_REJECTED, event.status);
	rpcrdma_remember_connect(c->ident, XPRTRDMA_FAIL_REJECTED, event.status);
	EXPECT_CLIENT("xprtrdma_teardown: peer=192.0.2.2:20049 stage=connected reason=completion-error error=0 wc_status=RETRY_EXC_ERR vendor_err=0x81 event=none"
		      WHERE " count=1 first_ms=T last_ms=T up_ms=0 lasts=1 xprt=7\n"
		      "xprtrdma_connect_failed: peer=192.0.2.2:20049 stage=handshake reason=rejected error=28 reject=consumer-defined payload=6e6f"
		      WHERE " count=2 first_ms=T last_ms=T up_ms=0 lasts=1 xprt=7\n", show_failures);
}

static void timed(struct kunit *test)
{
	struct rdma_sample sample = { .latency_ns = 81000, .weight = 31 };
	struct client *c = test->priv;

	c->r_xprt.rx_meter.received = (struct rdma_flow) { 4, 400 };
	c->r_xprt.rx_chunks[RPCRDMA_REPLY_CHUNK] = (struct rdma_flow) { 1, 8192 };
	EXPECT_EVENT("xprt=7 sent=0 sent_bytes=0 received=4 received_bytes=400 resent=0 read_chunk=0 read_chunk_bytes=0 write_chunk=0 write_chunk_bytes=0 reply_chunk=1 reply_chunk_bytes=8192",
		     xprtrdma_counted, &c->r_xprt);
	EXPECT_EVENT("xprt=7 read_chunk=0 write_chunk=1 reply_chunk=0 given_up=0 latency_ns=81000 weight=31 waited_ms=0",
		     xprtrdma_call_timed, 7, BIT(RPCRDMA_WRITE_CHUNK), false, &sample);
}

static struct kunit_case roster_cases[] = {
	KUNIT_CASE(client_state),
	KUNIT_CASE(client_failures),
	KUNIT_CASE(timed),
	{}
};

static struct kunit_suite roster_suite = {
	.name = "rpcrdma_roster",
	.init = rpcrdma_fixture_init,
	.test_cases = roster_cases,
};

kunit_test_suite(roster_suite);
