// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of the data path print.
 */
#include <kunit/skbuff.h>

#include "trace_test.h"
#include "../ipoib_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ipoib, event, args)

static struct ib_qp *new_qp(struct kunit *test)
{
	struct ib_qp *qp = kunit_rdma_zalloc(test, sizeof(*qp));

	qp->qp_num = 74;
	return qp;
}

static struct sk_buff *new_skb(struct kunit *test)
{
	struct sk_buff *skb = kunit_zalloc_skb(test, 88, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, skb);
	skb_put(skb, 88);
	return skb;
}

static void sends(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct ib_send_wr *wr = &f->priv->tx_wr.wr;
	struct ib_qp *qp = new_qp(test);
	u32 tail = U32_MAX;

	*wr = (struct ib_send_wr) {
		.wr_id = IPOIB_OP_CM | 3, .opcode = IB_WR_SEND, .send_flags = IB_SEND_SIGNALED,
	};
	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=3 opcode=send flags=signaled len=88 outstanding=2",
		     ipoib_post_send, f->priv, 5, qp, 88, 0, &tail);
	wr->opcode = IB_WR_LSO;
	wr->send_flags |= IB_SEND_IP_CSUM;
	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=3 opcode=lso flags=signaled|ip-csum len=4294967295 outstanding=2",
		     ipoib_post_send, f->priv, 5, qp, U32_MAX, 0, &tail);
	EXPECT_EVENT("conn=5 error=-12 outstanding=1",
		     ipoib_post_failed, 5, -ENOMEM, 0, &tail);
}

static void completions(struct kunit *test)
{
	struct ib_wc wc = {
		.wr_id = IPOIB_OP_CM | 3, .qp = new_qp(test), .byte_len = 128, .slid = 2,
		.wc_flags = IB_WC_GRH | IB_WC_IP_CSUM_OK | IB_WC_WITH_SMAC,
	};
	struct fixture *f = test->priv;

	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=3 status=SUCCESS outstanding=1",
		     ipoib_send_done, f->priv, 5, &wc, 8, 7);
	wc.wr_id |= IPOIB_OP_RECV;
	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=3 status=SUCCESS flags=grh|ip-csum-ok len=128 slid=2",
		     ipoib_recv_done, f->priv, 5, &wc);
	wc.status = IB_WC_WR_FLUSH_ERR;
	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=3 status=WR_FLUSH_ERR flags= len=0 slid=0",
		     ipoib_recv_done, f->priv, 5, &wc);
	EXPECT_EVENT("conn=3 cq=10 vector=1",
		     ipoib_send_callback, f->priv, f->priv->send_cq, 1);
	EXPECT_EVENT("conn=3 cq=11 vector=2",
		     ipoib_recv_callback, f->priv, f->priv->recv_cq, 2);
}

static void receive_posts(struct kunit *test)
{
	struct ib_qp *qp = new_qp(test);
	struct fixture *f = test->priv;

	EXPECT_EVENT("conn=5 dev=2 qpn=74 wr_id=255 len=4136 error=0",
		     ipoib_post_recv, f->priv, 5, qp, 255, 4136, 0);
	EXPECT_EVENT("conn=3 dev=2 qpn=0 wr_id=0 len=65524 error=-12",
		     ipoib_post_recv, f->priv, 3, NULL, 0, 65524, -ENOMEM);
}

static void queue(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->priv->global_tx_head = 127;
	EXPECT_EVENT("conn=3 in_ring=127", ipoib_queue_stop, f->priv);
	f->priv->global_tx_tail = 63;
	EXPECT_EVENT("conn=3 in_ring=64", ipoib_queue_wake, f->priv);
}

static void packets(struct kunit *test)
{
	struct sk_buff *skb = new_skb(test);
	struct fixture *f = test->priv;

	EXPECT_EVENT("conn=3 len=88 dqpn=16777215 offloaded=0",
		     ipoib_xmit, f->priv, skb, IB_MULTICAST_QPN);
	f->priv->offloaded = true;
	EXPECT_EVENT("conn=3 len=88 dqpn=73 offloaded=1", ipoib_xmit, f->priv, skb, 73);
	EXPECT_EVENT("conn=5 len=88 frags=0 sges=1", ipoib_linearize, 5, skb, 1);
	EXPECT_EVENT("conn=5 len=88", ipoib_copybreak, 5, 88);
	EXPECT_EVENT("conn=3 reason=too-long len=88",
		     ipoib_drop, f->priv, skb, IPOIB_DROP_TOO_LONG);
}

static void drops(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 reason=" label " len=0" }
	static const struct kunit_trace_row rows[] = {
		ROW(IPOIB_DROP_PROTOCOL, "protocol"),
		ROW(IPOIB_DROP_NOT_JOINED, "not-joined"),
		ROW(IPOIB_DROP_JOIN_FAILED, "join-failed"),
		ROW(IPOIB_DROP_QUEUE_FULL, "queue-full"),
		ROW(IPOIB_DROP_NO_PATH, "no-path"),
		ROW(IPOIB_DROP_FLUSHED, "flushed"),
		ROW(IPOIB_DROP_TOO_LONG, "too-long"),
		ROW(IPOIB_DROP_BAD_OFFLOAD, "bad-offload"),
		ROW(IPOIB_DROP_LINEARIZE, "linearize"),
		ROW(IPOIB_DROP_DMA_MAP, "dma-map"),
		ROW(IPOIB_DROP_NO_MEMORY, "no-memory"),
		ROW(IPOIB_DROP_NO_BUFFER, "no-buffer"),
		ROW(IPOIB_DROP_RECV_ERROR, "recv-error"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct sk_buff *skb = kunit_rdma_zalloc(test, sizeof(*skb));
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_drop, f->priv, NULL, row->value);

	skb->len = 88 + IPOIB_PSEUDO_LEN;
	EXPECT_EVENT("conn=3 reason=flushed len=88", ipoib_drop, f->priv, skb, IPOIB_DROP_FLUSHED);
	EXPECT_EVENT("conn=3 reason=join-failed len=88",
		     ipoib_drop, f->priv, skb, IPOIB_DROP_JOIN_FAILED);
}

static struct kunit_case data_cases[] = {
	KUNIT_CASE(sends),
	KUNIT_CASE(completions),
	KUNIT_CASE(receive_posts),
	KUNIT_CASE(queue),
	KUNIT_CASE(packets),
	KUNIT_CASE(drops),
	{}
};

static struct kunit_suite data_suite = {
	.name = "ipoib_data",
	.init = ipoib_fixture_init,
	.test_cases = data_cases,
};

kunit_test_suite(data_suite);
