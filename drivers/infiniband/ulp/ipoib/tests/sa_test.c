// SPDX-License-Identifier: GPL-2.0
/*
 * What the events of groups, paths and neighbours print.
 */
#include "trace_test.h"
#include "../ipoib_trace.h"

#define EXPECT_EVENT(text, event, args...) \
	KUNIT_EXPECT_TRACE_EVENT(test, text, ipoib, event, args)

static void groups(struct kunit *test)
{
	struct ib_sa_mcmember_rec rec = {
		.mlid = cpu_to_be16(0xc001), .mtu = IB_MTU_2048, .sl = 3,
	};
	struct ipoib_mcast *mcast = kunit_rdma_zalloc(test, sizeof(*mcast));
	struct fixture *f = test->priv;

	mcast->dev = f->priv->dev;
	mcast->backoff = 16;
	ipoib_fixture_gid(test, &mcast->mcmember.mgid, "ff12:401b:ffff::ffff:ffff");
	EXPECT_EVENT(LINK("group=ff12:401b:ffff::ffff:ffff kind=broadcast"),
		     ipoib_mcast_join, mcast);
	ipoib_fixture_gid(test, &mcast->mcmember.mgid, "ff12:601b:ffff::1");
	EXPECT_EVENT(LINK("group=ff12:601b:ffff::1 kind=member delay_s=16"),
		     ipoib_mcast_backoff, mcast);
	EXPECT_EVENT(LINK("group=ff12:601b:ffff::1 kind=member answer=granted error=0 has_pkey=1 mlid=0xc001 mtu=2048 sl=3"),
		     ipoib_mcast_result, mcast, &rec, 0, true);
	set_bit(IPOIB_MCAST_FLAG_SENDONLY, &mcast->flags);
	EXPECT_EVENT(LINK("group=ff12:601b:ffff::1 kind=send-only answer=refused error=-22 has_pkey=0 mlid=0x0000 mtu=0 sl=0"),
		     ipoib_mcast_result, mcast, NULL, -EINVAL, false);
	EXPECT_EVENT(LINK("group=ff12:601b:ffff::1 kind=send-only"),
		     ipoib_mcast_leave, mcast);
}

static struct ipoib_path *new_path(struct kunit *test)
{
	struct ipoib_path *path = kunit_rdma_zalloc(test, sizeof(*path));
	struct fixture *f = test->priv;

	path->dev = f->priv->dev;
	ipoib_fixture_gid(test, &path->pathrec.dgid, "fe80::2");
	return path;
}

static void paths(struct kunit *test)
{
	struct sa_path_rec rec = { .rec_type = SA_PATH_REC_TYPE_IB, .sl = 15, .mtu = IB_MTU_4096 };
	struct ipoib_path *path = new_path(test);

	EXPECT_EVENT(LINK("peer=fe80::2"), ipoib_path_query, path);
	EXPECT_EVENT(LINK("peer=fe80::2"), ipoib_path_invalidate, path);
	EXPECT_EVENT(LINK("peer=fe80::2"), ipoib_path_free, path);
	ipoib_fixture_gid(test, &rec.dgid, "fe80::3");
	sa_path_set_dlid(&rec, 0xbfff);
	EXPECT_EVENT(LINK("peer=fe80::2 answer=granted error=0 has_pkey=1 dlid=49151 sl=15 mtu=4096 dgid=fe80::3"),
		     ipoib_path_result, path, &rec, 0, true);
}

static void answers(struct kunit *test)
{
#define ROW(value, label, error) \
	{ value, LINK("peer=fe80::2 answer=" label " error=" error " has_pkey=0 dlid=0 sl=0 mtu=0 dgid=none") }
	static const struct kunit_trace_row rows[] = {
		ROW(-EINVAL, "refused", "-22"),
		ROW(-ETIMEDOUT, "unanswered", "-110"),
		ROW(-EAGAIN, "no-sa", "-11"),
		ROW(-ENETRESET, "reset", "-102"),
		ROW(-EINTR, "cancelled", "-4"),
		ROW(-ENOMEM, "local-error", "-12"),
	};
#undef ROW
	struct ipoib_path *path = new_path(test);

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, ipoib_path_result, path, NULL, row->value, false);
}

static void neighbours(struct kunit *test)
{
	struct ipoib_neigh *neigh = kunit_rdma_zalloc(test, sizeof(*neigh));
	struct fixture *f = test->priv;

	neigh->dev = f->priv->dev;
	neigh->daddr[0] = IPOIB_FLAGS_RC;
	neigh->daddr[3] = 73;
	ipoib_fixture_gid(test, neigh->daddr + 4, "fe80::2");
	EXPECT_EVENT(LINK("peer=fe80::2 peer_qpn=73 queued=0"),
		     ipoib_neigh_expire, neigh);
	neigh->queue.qlen = 3;
	EXPECT_EVENT(LINK("peer=fe80::2 peer_qpn=73 queued=3"), ipoib_neigh_free, neigh);
}

static struct kunit_case sa_cases[] = {
	KUNIT_CASE(groups),
	KUNIT_CASE(paths),
	KUNIT_CASE(answers),
	KUNIT_CASE(neighbours),
	{}
};

static struct kunit_suite sa_suite = {
	.name = "ipoib_sa",
	.init = ipoib_fixture_init,
	.test_cases = sa_cases,
};

kunit_test_suite(sa_suite);
