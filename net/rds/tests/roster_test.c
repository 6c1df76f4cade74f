// SPDX-License-Identifier: GPL-2.0
/*
 * What the files in debugfs say.
 */
#include <kunit/rdma_roster.h>

#include "trace_test.h"
#include "../ib_roster.h"
#include "../tcp.h"
#include "../tcp_trace.h"

#define EXPECT_CONN(text, op)	KUNIT_EXPECT_ROSTER(test, text, rds_roster_ops.op, &f->conn.c_entry)

#define FLOWS	"sent=1 sent_bytes=1024 received=0 received_bytes=0"
#define WHERE	" local=192.0.2.1 tos=4 transport=ib netns=77"

static struct rds_ib_connection *ib_connection(struct kunit *test)
{
	struct rds_ib_connection *ic = kunit_rdma_zalloc(test, sizeof(*ic));
	struct fixture *f = test->priv;

	ic->conn = &f->conn;
	ic->i_cm_id = kunit_rdma_cm_id(test);
	f->cp->cp_transport_data = ic;
	return ic;
}

static void over_ib(struct kunit *test)
{
	struct rds_ib_connection *ic = ib_connection(test);
	struct fixture *f = test->priv;

	spin_lock_init(&f->cp->cp_lock);
	mutex_init(&f->cp->cp_cm_lock);
	f->trans.path_show = rds_ib_path_show;
	KUNIT_EXPECT_FALSE(test, rds_roster_ops.is_active(&f->conn.c_entry));
	rds_meter_queued(f->cp, &f->rm, 1024);
	rds_fixture_enqueue(test, &f->cp->cp_send_queue, 7);
	KUNIT_EXPECT_TRUE(test, rds_roster_ops.is_active(&f->conn.c_entry));
	EXPECT_CONN("rds_path_state: "
		    PATH("state=down queued=1 unacked=0 congested=none blocked=0 blocked_sends=0 " FLOWS)
		    "\n", show);

	atomic_set(&f->cp->cp_state, RDS_CONN_UP);
	ic->i_send_ring = (struct rds_ib_work_ring) { .w_nr = 256, .w_alloc_ctr = 3 };
	ic->i_recv_ring = (struct rds_ib_work_ring) { .w_nr = 1024, .w_alloc_ctr = 1000 };
	ic->i_send_cq = kunit_rdma_cq(test, 10, 0);
	ic->i_ops[1] = (struct rdma_flow) { 2, 8192 };
	ic->i_qpn = 17;
	atomic_set(&ic->i_signaled_sends, 2);
	f->cp->cp_meter.progress = jiffies - HZ;
	EXPECT_CONN("rds_path_state: "
		    PATH("state=up queued=1 unacked=0 congested=none blocked=0 blocked_sends=0 " FLOWS)
		    "\nrds_ib_state: "
		    PATH("ring_used=3 signaled=2 completed=0 waited_ms=T starved=0 recv_posted=1000 send_ring=256 recv_ring=1024 flow_control=0 credits=0 send_cq=10 send_vector=0 recv_cq=0 recv_vector=0 peer_qpn=0 rdma_read=0 rdma_read_bytes=0 rdma_write=2 rdma_write_bytes=8192 compare_swap=0 compare_swap_bytes=0 fetch_add=0 fetch_add_bytes=0 device=rxe0 qpn=17 cm_id=5")
		    "\n", show);
}

static void over_tcp(struct kunit *test)
{
	struct seq_file seq = { .buf = kunit_rdma_zalloc(test, PAGE_SIZE), .size = PAGE_SIZE };
	struct tcp_sock *tp = kunit_rdma_zalloc(test, sizeof(*tp));
	struct sock *sk = (struct sock *)tp;
	struct fixture *f = test->priv;

	inet_sk(sk)->inet_sport = htons(40000);
	inet_sk(sk)->inet_dport = htons(16385);
	sk->sk_state = TCP_ESTABLISHED;
	tp->write_seq = 100;
	tp->mss_cache = 1448;
	rds_tcp_show_socket(&seq, f->cp, sk);
	KUNIT_EXPECT_STREQ(test, seq.buf, "rds_tcp_state: "
			   PATH("tcp_state=established una=0 in_flight=100 mss=1448 retransmits=0 local_port=40000 peer_port=16385")
			   "\n");
}

static void failures(struct kunit *test)
{
	struct ib_wc wc = { .status = IB_WC_RETRY_EXC_ERR, .vendor_err = 0x81 };
	struct rdma_cm_event event = { .event = RDMA_CM_EVENT_ESTABLISHED };
	struct rds_ib_connection *ic = ib_connection(test);
	struct fixture *f = test->priv;

	rds_ib_note_cm_event(ic, ic->i_cm_id, &event);
	rds_note_state(f->cp, RDS_CONN_UP);
	EXPECT_CONN("", show_failures);

	/* The flush overtakes its cause. */
	rds_note_drop(f->cp, RDS_DROP_RECV_COMPLETION, IB_WC_WR_FLUSH_ERR, true);
	rds_ib_note_wc(ic, &wc);
	rds_note_drop(f->cp, RDS_DROP_DISCONNECTED, 0, false);
	rds_note_state(f->cp, RDS_CONN_DOWN);
	for (int i = 0; i < 3; i++) {
		rds_note_state(f->cp, RDS_CONN_CONNECTING);
		rds_note_stage(f->cp, RDS_STAGE_HANDSHAKE);
		rds_note_drop(f->cp, RDS_DROP_REJECTED, IB_CM_REJ_INVALID_SERVICE_ID, true);
		rds_note_state(f->cp, RDS_CONN_DOWN);
	}
	EXPECT_CONN("rds_drop: peer=192.0.2.2 stage=connected reason=recv-completion status=5 wc_status=RETRY_EXC_ERR vendor_err=0x81 device=rxe0"
		    WHERE " count=1 first_ms=T last_ms=T up_ms=T lasts=1 conn=3 path=0\n"
		    "rds_drop: peer=192.0.2.2 stage=handshake reason=rejected status=8 reject=invalid-service-id payload= device=rxe0"
		    WHERE " count=3 first_ms=T last_ms=T up_ms=T lasts=1 conn=3 path=0\n",
		    show_failures);
}

static void timed(struct kunit *test)
{
#define ROW(value, label) { value, "conn=3 path=0 op=" label " latency_ns=81000 weight=31 waited_ms=0" }
	static const struct kunit_trace_row rows[] = {
		ROW(RDS_TIMED_SEND, "send"),
		ROW(RDS_TIMED_RDMA_READ, "rdma-read"),
		ROW(RDS_TIMED_RDMA_WRITE, "rdma-write"),
		ROW(RDS_TIMED_COMPARE_SWAP, "compare-swap"),
		ROW(RDS_TIMED_FETCH_ADD, "fetch-add"),
		ROW(RDS_TIMED_MESSAGE, "message"),
	};
#undef ROW
	struct rdma_sample sample = { .latency_ns = 81000, .weight = 31 };
	struct fixture *f = test->priv;

	f->cp->cp_meter.received = (struct rdma_flow) { 4, 400 };
	KUNIT_EXPECT_TRACE_EVENT(test, "conn=3 path=0 sent=0 sent_bytes=0 received=4 received_bytes=400",
				 rds, rds_counted, f->cp);
	kunit_for_each_row(row, rows)
		KUNIT_EXPECT_TRACE_EVENT(test, row->text, rds, rds_send_timed, f->cp, row->value,
					 &sample);
}

static struct kunit_case roster_cases[] = {
	KUNIT_CASE(over_ib),
	KUNIT_CASE(over_tcp),
	KUNIT_CASE(failures),
	KUNIT_CASE(timed),
	{}
};

static struct kunit_suite roster_suite = {
	.name = "rds_roster",
	.init = rds_fixture_init,
	.test_cases = roster_cases,
};

kunit_test_suite(roster_suite);
