// SPDX-License-Identifier: GPL-2.0
/*
 * What the state events print.
 */
#include "trace_test.h"
#include "../ib.h"

#include <trace/events/rds_ib_connect.h>
#include <trace/events/rds_ib_state.h>
#include <trace/events/rds_state.h>
#include <trace/events/rds_tcp.h>
#include <trace/events/rds_tcp_state.h>

#define EXPECT_EVENT(text, system, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, system, event, args)

static void path(struct kunit *test)
{
	struct fixture *f = test->priv;
	DEFINE_WAIT(sender);

	EXPECT_EVENT(PATH("state=down queued=0 unacked=0 congested=none blocked=0 blocked_sends=0"),
		     rds, rds_path_state, f->cp);

	atomic_set(&f->cp->cp_state, RDS_CONN_UP);
	rds_fixture_enqueue(test, &f->cp->cp_retrans, 5);
	rds_fixture_enqueue(test, &f->cp->cp_retrans, 6);
	rds_fixture_enqueue(test, &f->cp->cp_send_queue, 7);
	rds_fixture_congest(f, 4000);
	atomic_set(&f->cp->cp_blocked_sends, 2);
	add_wait_queue(&f->map.m_waitq, &sender);
	EXPECT_EVENT(PATH("state=up queued=1 unacked=2 congested=4000 blocked=1 blocked_sends=2"),
		     rds, rds_path_state, f->cp);
}

static void over_ib(struct kunit *test)
{
	struct rds_ib_connection *ic = kunit_rdma_zalloc(test, sizeof(*ic));

	*ic = (struct rds_ib_connection) {
		.conn = &((struct fixture *)test->priv)->conn, .i_cm_id = kunit_rdma_cm_id(test),
		.i_qpn = 17, .i_peer_qpn = 18, .i_scq_vector = 1, .i_rcq_vector = 2, .i_flowctl = 1,
		.i_send_cq = kunit_rdma_cq(test, 10, 0), .i_recv_cq = kunit_rdma_cq(test, 11, 0),
		.i_send_ring = { .w_nr = 256, .w_alloc_ctr = 1, .w_free_ctr = ATOMIC_INIT(-2) },
		.i_recv_ring = { .w_nr = 1024, .w_alloc_ctr = 1000 },
		.i_signaled_sends = ATOMIC_INIT(2), .i_credits = ATOMIC_INIT(8),
	};
	EXPECT_EVENT(PATH("ring_used=3 signaled=2 completed=4294967294 age_ms=2000 starved=0 recv_posted=1000 send_ring=256 recv_ring=1024 flow_control=1 credits=8 send_cq=10 send_vector=1 recv_cq=11 recv_vector=2 peer_qpn=18 device=rxe0 qpn=17 cm_id=5"),
		     rds_rdma, rds_ib_state, ic, 2 * HZ);
	ic->conn->c_path->cp_xmit_rm = kunit_rdma_zalloc(test, sizeof(struct rds_message));
	atomic_set(&ic->i_credits, 1);
	ic->i_send_cq = NULL;
	ic->i_recv_cq = NULL;
	EXPECT_EVENT(PATH("ring_used=3 signaled=2 completed=4294967294 age_ms=0 starved=1 recv_posted=1000 send_ring=256 recv_ring=1024 flow_control=1 credits=1 send_cq=0 send_vector=1 recv_cq=0 recv_vector=2 peer_qpn=18 device=rxe0 qpn=17 cm_id=5"),
		     rds_rdma, rds_ib_state, ic, 0);
}

static void over_tcp(struct kunit *test)
{
	struct tcp_sock *tp = kunit_rdma_zalloc(test, sizeof(*tp));
	struct sock *sk = (struct sock *)tp;
	struct fixture *f = test->priv;

	inet_sk(sk)->inet_sport = htons(40000);
	inet_sk(sk)->inet_dport = htons(16385);
	inet_csk(sk)->icsk_retransmits = 3;
	sk->sk_state = TCP_ESTABLISHED;
	tp->snd_una = U32_MAX;
	tp->write_seq = 99;
	tp->mss_cache = 1448;
	EXPECT_EVENT(PATH("tcp_state=established una=4294967295 in_flight=100 mss=1448 retransmits=3 local_port=40000 peer_port=16385"),
		     rds_tcp, rds_tcp_state, f->cp, sk);
}

static struct kunit_case state_cases[] = {
	KUNIT_CASE(path),
	KUNIT_CASE(over_ib),
	KUNIT_CASE(over_tcp),
	{}
};

static struct kunit_suite state_suite = {
	.name = "rds_state",
	.init = rds_fixture_init,
	.test_cases = state_cases,
};

kunit_test_suite(state_suite);
