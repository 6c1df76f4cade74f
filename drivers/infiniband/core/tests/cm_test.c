// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of CM messages print.
 */
#include <kunit/rdma_conn.h>
#include <linux/module.h>

#include "../cm_trace_messages.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ib_cma, event, args)

struct message {
	struct ib_device	device;
	union {
		struct ib_mad_hdr	hdr;
		struct cm_req_msg	req;
		struct cm_rep_msg	rep;
		struct cm_rej_msg	rej;
	};
};

/* From id 99 to id 17. */
static int message_init(struct kunit *test)
{
	struct message *m = kunit_rdma_zalloc(test, sizeof(*m));

	strscpy(m->device.name, "hca0");
	IBA_SET(CM_REJ_LOCAL_COMM_ID, &m->rej, 99);
	IBA_SET(CM_REJ_REMOTE_COMM_ID, &m->rej, 17);
	test->priv = m;
	return 0;
}

static void ids(struct kunit *test)
{
	struct message *m = test->priv;
	struct ib_cm_id id = { .device = &m->device, .local_id = cpu_to_be32(U32_MAX) };

	EXPECT_EVENT("local_id=4294967295 device=hca0", icm_id_create, &id);
	EXPECT_EVENT("local_id=17 remote_id=99",
		     icm_timewait_exit, cpu_to_be32(17), cpu_to_be32(99));
}

static void messages(struct kunit *test)
{
#define ROW(value, id, label) \
	{ value, "local_id=" id " remote_id=99 message=" label " reject=none peer_qpn=0 device=hca0" }
	static const struct kunit_trace_row rows[] = {
		ROW(0x10, "0", "REQ"),
		ROW(0x11, "17", "MRA"),
		ROW(0x12, "17", "REJ"),
		ROW(0x13, "17", "REP"),
		ROW(0x14, "17", "RTU"),
		ROW(0x15, "17", "DREQ"),
		ROW(0x16, "17", "DREP"),
		ROW(0x17, "0", "SIDR_REQ"),
		{ 0x18, "local_id=99 remote_id=0 message=SIDR_REP reject=none peer_qpn=0 device=hca0" },
		ROW(0x19, "17", "LAP"),
		ROW(0x1a, "17", "APR"),
		ROW(0x63, "17", "0x63"),
	};
#undef ROW
	struct message *m = test->priv;

	kunit_for_each_row(row, rows) {
		m->hdr.attr_id = cpu_to_be16(row->value);
		EXPECT_EVENT(row->text, icm_receive, &m->device, &m->hdr);
	}
}

static void request(struct kunit *test)
{
	struct message *m = test->priv;

	m->hdr.attr_id = CM_REQ_ATTR_ID;
	IBA_SET(CM_REQ_LOCAL_QPN, &m->req, 0xffffff);
	EXPECT_EVENT("local_id=0 remote_id=99 message=REQ reject=none peer_qpn=16777215 device=hca0",
		     icm_receive, &m->device, &m->hdr);
	EXPECT_EVENT("local_id=99 remote_id=0 message=REQ reject=none status=RESP_TIMEOUT_ERR retries=15 qpn=16777215 device=hca0",
		     icm_send_done, &m->device, &m->hdr, IB_WC_RESP_TIMEOUT_ERR, 15);
}

static void reply(struct kunit *test)
{
	struct message *m = test->priv;

	m->hdr.attr_id = CM_REP_ATTR_ID;
	IBA_SET(CM_REP_LOCAL_QPN, &m->rep, 18);
	EXPECT_EVENT("local_id=99 remote_id=17 message=REP reject=none status=WR_FLUSH_ERR retries=0 qpn=18 device=hca0",
		     icm_send_done, &m->device, &m->hdr, IB_WC_WR_FLUSH_ERR, 0);
}

static void reject(struct kunit *test)
{
	struct message *m = test->priv;

	m->hdr.attr_id = CM_REJ_ATTR_ID;
	IBA_SET(CM_REJ_REASON, &m->rej, IB_CM_REJ_STALE_CONN);
	EXPECT_EVENT("local_id=17 remote_id=99 message=REJ reject=stale-conn peer_qpn=0 device=hca0",
		     icm_receive, &m->device, &m->hdr);
	IBA_SET(CM_REJ_REASON, &m->rej, U16_MAX);
	EXPECT_EVENT("local_id=99 remote_id=17 message=REJ reject=0xffff status=SUCCESS retries=0 qpn=0 device=hca0",
		     icm_send_done, &m->device, &m->hdr, IB_WC_SUCCESS, 0);
}

static struct kunit_case messages_cases[] = {
	KUNIT_CASE(ids),
	KUNIT_CASE(messages),
	KUNIT_CASE(request),
	KUNIT_CASE(reply),
	KUNIT_CASE(reject),
	{}
};

static struct kunit_suite messages_suite = {
	.name = "ib_cm_messages",
	.init = message_init,
	.test_cases = messages_cases,
};

kunit_test_suite(messages_suite);

MODULE_DESCRIPTION("KUnit tests for the IB CM's trace events");
MODULE_LICENSE("GPL");
