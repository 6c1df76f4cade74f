// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of the TCP transport print.
 */
#include "trace_test.h"
#include "../tcp_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, rds_tcp, event, args)

#define PORTS	"local_port=40000 peer_port=16385"

/* Its sequence numbers wrap, with 100 bytes in flight. */
static struct sock *socket(struct kunit *test)
{
	struct tcp_sock *tp = kunit_rdma_zalloc(test, sizeof(*tp));
	struct sock *sk = (struct sock *)tp;

	inet_sk(sk)->inet_sport = htons(40000);
	inet_sk(sk)->inet_dport = htons(16385);
	sk->sk_state = TCP_ESTABLISHED;
	tp->snd_una = U32_MAX;
	tp->write_seq = 99;
	tp->mss_cache = 1448;
	tp->rcv_nxt = 48;
	return sk;
}

static void states(struct kunit *test)
{
#define ROW(value, label) { value, PATH("tcp_state=" label " error=-111 " PORTS) }
	static const struct kunit_trace_row rows[] = {
		ROW(TCP_ESTABLISHED, "established"),
		ROW(TCP_SYN_SENT, "syn-sent"),
		ROW(TCP_SYN_RECV, "syn-recv"),
		ROW(TCP_FIN_WAIT1, "fin-wait1"),
		ROW(TCP_FIN_WAIT2, "fin-wait2"),
		ROW(TCP_CLOSE, "close"),
		ROW(TCP_CLOSE_WAIT, "close-wait"),
		ROW(TCP_LAST_ACK, "last-ack"),
		ROW(TCP_CLOSING, "closing"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct sock *sk = socket(test);
	struct fixture *f = test->priv;

	EXPECT_EVENT(PATH("tcp_state=established error=0 " PORTS), rds_tcp_accepted, f->cp, sk);
	EXPECT_EVENT(PATH("tcp_state=established error=0 " PORTS), rds_tcp_shutdown, f->cp, sk);
	sk->sk_err = ECONNREFUSED;
	kunit_for_each_row(row, rows) {
		sk->sk_state = row->value;
		EXPECT_EVENT(row->text, rds_tcp_state_change, f->cp, sk);
	}
}

static void data_path(struct kunit *test)
{
	struct sock *sk = socket(test);
	struct fixture *f = test->priv;

	EXPECT_EVENT("conn=3 path=0 len=48 error=0 una=4294967295 in_flight=100 mss=1448",
		     rds_tcp_send, f->cp, sk, 48, 48);
	EXPECT_EVENT("conn=3 path=0 len=0 error=-11 una=4294967295 in_flight=100 mss=1448",
		     rds_tcp_send, f->cp, sk, 0, -EAGAIN);
	EXPECT_EVENT("conn=3 path=0 unread=48", rds_tcp_data_ready, f->cp, sk);

	/* An acknowledgment that overtook the read of write_seq. */
	tcp_sk(sk)->snd_una = 147;
	EXPECT_EVENT("conn=3 path=0 una=147 in_flight=0 mss=1448",
		     rds_tcp_write_space, f->cp, sk);
}

static struct kunit_case tcp_cases[] = {
	KUNIT_CASE(states),
	KUNIT_CASE(data_path),
	{}
};

static struct kunit_suite tcp_suite = {
	.name = "rds_tcp",
	.init = rds_fixture_init,
	.test_cases = tcp_cases,
};

kunit_test_suite(tcp_suite);
