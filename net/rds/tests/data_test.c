// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of the data path print.
 */
#include "trace_test.h"
#include "../trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, rds, event, args)

#define MESSAGE(text)	"conn=3 path=0 seq=7 len=1024 sport=4001 dport=4000 " text

static void sends(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(MESSAGE("queued=0 unacked=0"), rds_send_acked, f->cp, f->hdr);
	rds_fixture_enqueue(test, &f->cp->cp_retrans, 6);
	rds_fixture_enqueue(test, &f->cp->cp_send_queue, 7);
	EXPECT_EVENT(MESSAGE("queued=1 unacked=1"), rds_send_queued, f->cp, f->hdr);

	/* Number 8 was cancelled. */
	rds_fixture_enqueue(test, &f->cp->cp_send_queue, 9);
	EXPECT_EVENT(MESSAGE("queued=3 unacked=1"), rds_send_started, f->cp, f->hdr);
	EXPECT_EVENT("conn=3 path=0 queued=3 unacked=1", rds_send_requeued, f->cp);

	/* The peer restarted, and the numbers with it. */
	rds_fixture_enqueue(test, &f->cp->cp_send_queue, 1);
	EXPECT_EVENT(MESSAGE("queued=1 unacked=1"), rds_send_retransmit, f->cp, f->hdr);
}

static void discards(struct kunit *test)
{
#define ROW(value, label) { value, MESSAGE("reason=" label) }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_DISCARD_CANCELLED, "cancelled"),
		ROW(RDS_DISCARD_RDMA_NOT_RESENT, "rdma-not-resent"),
		ROW(RDS_DISCARD_PEER_RESTARTED, "peer-restarted"),
		ROW(RDS_DISCARD_DUPLICATE, "duplicate"),
		ROW(RDS_DISCARD_NO_SOCKET, "no-socket"),
		ROW(RDS_DISCARD_SOCKET_CLOSED, "socket-closed"),
		ROW(RDS_DISCARD_BAD_PING, "bad-ping"),
		ROW(RDS_DISCARD_BAD_MAP, "bad-map"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	EXPECT_EVENT(MESSAGE("reason=cancelled queued=0 unacked=0"),
		     rds_send_dropped, f->cp, f->hdr, RDS_DISCARD_CANCELLED);
	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_recv_dropped, f->cp, f->hdr, row->value);
}

static void receives(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT(MESSAGE("bytes=1000 remaining=24"),
		     rds_recv_fragment, f->cp, f->hdr, 1000, 24);
	EXPECT_EVENT(MESSAGE("resent=0 flags=0x00"), rds_recv_message, f->cp, f->hdr);
	memset(f->hdr, 0xff, sizeof(*f->hdr));
	EXPECT_EVENT("conn=3 path=0 seq=18446744073709551615 len=4294967295 sport=65535 dport=65535 resent=1 flags=0xff",
		     rds_recv_message, f->cp, f->hdr);
}

static void failed_steps(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 path=0 step=" label " error=-12" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_STEP_SEND_WORKER, "send-worker"),
		ROW(RDS_STEP_RECV_WORKER, "recv-worker"),
		ROW(RDS_STEP_TCP_READ, "tcp-read"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_step_failed, f->cp, row->value, -ENOMEM);
	KUNIT_EXPECT_NULL(test, kunit_trace_event_text(test, rds, rds_step_failed,
						       f->cp, RDS_STEP_SEND_WORKER, 1));
}

static void refused_operations(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_EVENT("sock=9 refusal=odp error=-14 len=4096 remote_len=8192",
		     rds_rdma_refused, &f->rs, RDS_RDMA_REFUSE_ODP, -EFAULT, 4096, 8192);
	EXPECT_EVENT("sock=9 refusal=length error=-22 len=18446744073709551615 remote_len=1024",
		     rds_rdma_refused, &f->rs, RDS_RDMA_REFUSE_LENGTH, -EINVAL, U64_MAX, 1024);
}

static void sndbuf(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->rs.rs_snd_bytes = 5000;
	EXPECT_EVENT("conn=3 path=0 sock=9 bytes=5000 limit=4096",
		     rds_sndbuf_full, f->cp, &f->rs);
}

static void copies(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 sock=9 kind=" label " len=1024 copied=-14" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_COPY_FROM_USER, "from-user"),
		ROW(RDS_COPY_ZEROCOPY, "zerocopy"),
		ROW(RDS_COPY_TO_USER, "to-user"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, rds_payload_copy, &f->conn, &f->rs, row->value,
			     1024, -EFAULT);
}

static void notifications(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 seq=7 token=18446744073709551615 status=" label }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_RDMA_SUCCESS, "success"),
		ROW(RDS_RDMA_REMOTE_ERROR, "remote-error"),
		ROW(RDS_RDMA_CANCELED, "canceled"),
		ROW(RDS_RDMA_DROPPED, "dropped"),
		ROW(RDS_RDMA_OTHER_ERROR, "other-error"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct rds_notifier notifier = { .n_user_token = U64_MAX };
	struct fixture *f = test->priv;

	kunit_for_each_row(row, rows) {
		notifier.n_status = row->value;
		EXPECT_EVENT(row->text, rds_rdma_notify, &f->rm, &notifier);
	}
}

static void memory_regions(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct rds_mr mr = { .r_key = 0xabcdef, .r_sock = &f->rs };

	EXPECT_EVENT("sock=9 key=0x00abcdef len=4096 error=0",
		     rds_mr_get, &f->rs, &mr, 4096, 0);
	EXPECT_EVENT("sock=9 key=0x00000000 len=18446744073709551615 error=-22",
		     rds_mr_get, &f->rs, NULL, U64_MAX, -EINVAL);
	EXPECT_EVENT("sock=9 key=0x00abcdef", rds_mr_free, &mr);
}

static struct kunit_case data_cases[] = {
	KUNIT_CASE(sends),
	KUNIT_CASE(discards),
	KUNIT_CASE(receives),
	KUNIT_CASE(failed_steps),
	KUNIT_CASE(refused_operations),
	KUNIT_CASE(sndbuf),
	KUNIT_CASE(copies),
	KUNIT_CASE(notifications),
	KUNIT_CASE(memory_regions),
	{}
};

static struct kunit_suite data_suite = {
	.name = "rds_data",
	.init = rds_fixture_init,
	.test_cases = data_cases,
};

kunit_test_suite(data_suite);
