// SPDX-License-Identifier: GPL-2.0
/*
 * What the files in debugfs say of a server.
 */
#include <kunit/rdma_roster.h>

#include "trace_test.h"
#include "../roster_server.h"

static void state(struct kunit *test)
{
	struct svcxprt_rdma *rdma = kunit_rdma_zalloc(test, sizeof(*rdma));
	int last_cpu = cpumask_last(cpu_possible_mask);

	rdma->sc_cm_id = kunit_rdma_cm_id(test);
	rdma->sc_sq_cq = kunit_rdma_cq(test, 10, 1);
	rdma->sc_rq_cq = kunit_rdma_cq(test, 11, 2);
	rdma->sc_conn = 3;
	rdma->sc_qp_num = 17;
	rdma->sc_sq_depth = 100;
	atomic_set(&rdma->sc_sq_avail, 97);
	rdma->sc_meter.progress = jiffies - HZ;

	/* There was no memory for the counters. */
	svc_rdma_meter_call(rdma, 128);
	KUNIT_EXPECT_NOT_NULL(test, strstr(kunit_roster_text(test, rpcrdma_server_roster_ops.show,
							     &rdma->sc_entry), " received=0 "));

	rdma->sc_flows = alloc_percpu(struct svc_rdma_flows);
	KUNIT_ASSERT_TRUE(test, !!rdma->sc_flows);
	per_cpu_ptr(rdma->sc_flows, last_cpu)->received = (struct rdma_flow) { 2, 1000 };
	svc_rdma_meter_call(rdma, 128);
	svc_rdma_meter_reply(rdma, 4096);
	KUNIT_EXPECT_ROSTER(test, "svcrdma_state: conn=3 peer=192.0.2.2:20049 state=connected outstanding=3 completed=0 waited_ms=T sent=1 sent_bytes=4096 received=3 received_bytes=1128 fabric=roce send_cq=10 send_vector=1 recv_cq=11 recv_vector=2"
			    LOCAL "\n", rpcrdma_server_roster_ops.show, &rdma->sc_entry);
	free_percpu(rdma->sc_flows);
}

static void timed(struct kunit *test)
{
	struct rdma_sample sample = { .latency_ns = 81000, .weight = 31 };
	struct svc_rdma_flows totals = { .received = { 4, 400 } };

	EXPECT_EVENT("conn=3 sent=0 sent_bytes=0 received=4 received_bytes=400",
		     svcrdma_counted, 3, &totals);
	EXPECT_EVENT("conn=3 latency_ns=81000 weight=31 waited_ms=0", svcrdma_send_timed, 3, &sample);
}

static struct kunit_case server_roster_cases[] = {
	KUNIT_CASE(state),
	KUNIT_CASE(timed),
	{}
};

static struct kunit_suite server_roster_suite = {
	.name = "rpcrdma_server_roster",
	.test_cases = server_roster_cases,
};

kunit_test_suite(server_roster_suite);
