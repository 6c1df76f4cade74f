// SPDX-License-Identifier: GPL-2.0
/*
 * Which drop of a path is marked as its cause.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "../rds.h"
#include "../trace.h"

/* A connection that RDS does not know, and what has been traced of it. */
struct witness {
	struct rds_transport	trans;
	struct rds_connection	conn;
	struct rds_conn_path	path;
	int			drops;
	int			causes;
	int			cause;
	int			status;
};

static void on_drop(void *context, const struct rds_conn_path *cp,
		    enum rds_drop_reason reason, int status, bool first)
{
	struct witness *w = context;

	if (cp != &w->path)
		return;
	w->drops++;
	if (!first)
		return;
	w->causes++;
	w->cause = reason;
	w->status = status;
}

/* This keeps a drop from queueing the teardown. */
static bool unloading(struct rds_connection *conn)
{
	return true;
}

static int reason_init(struct kunit *test)
{
	struct witness *w = kunit_kzalloc(test, sizeof(*w), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, w);
	w->trans.t_unloading = unloading;
	w->conn.c_trans = &w->trans;
	w->conn.c_path = &w->path;
	w->path.cp_conn = &w->conn;
	rds_conn_net_set(&w->conn, &init_net);
	test->priv = w;
	return register_trace_rds_drop(on_drop, w);
}

static void reason_exit(struct kunit *test)
{
	unregister_trace_rds_drop(on_drop, test->priv);
	tracepoint_synchronize_unregister();
}

static void first_drop_is_the_cause(struct kunit *test)
{
	struct witness *w = test->priv;

	rds_conn_drop_reason(&w->conn, RDS_DROP_POST_SEND, -ENOMEM);
	rds_conn_drop_reason(&w->conn, RDS_DROP_DISCONNECTED, 0);
	KUNIT_EXPECT_EQ(test, w->drops, 2);
	KUNIT_EXPECT_EQ(test, w->causes, 1);
	KUNIT_EXPECT_EQ(test, w->cause, RDS_DROP_POST_SEND);
	KUNIT_EXPECT_EQ(test, w->status, -ENOMEM);
}

static void each_attempt_has_a_cause(struct kunit *test)
{
	struct witness *w = test->priv;

	rds_conn_drop_reason(&w->conn, RDS_DROP_DISCONNECTED, 0);
	rds_conn_transition(&w->conn, RDS_CONN_ERROR, RDS_CONN_DOWN);
	rds_conn_drop_reason(&w->conn, RDS_DROP_TIMEWAIT_EXIT, 0);
	KUNIT_EXPECT_EQ(test, w->causes, 1);

	rds_conn_transition(&w->conn, RDS_CONN_ERROR, RDS_CONN_DOWN);
	rds_conn_transition(&w->conn, RDS_CONN_DOWN, RDS_CONN_CONNECTING);
	rds_conn_drop_reason(&w->conn, RDS_DROP_REJECTED, 8);
	KUNIT_EXPECT_EQ(test, w->causes, 2);
	KUNIT_EXPECT_EQ(test, w->cause, RDS_DROP_REJECTED);
}

static void a_caller_with_no_reason(struct kunit *test)
{
	struct witness *w = test->priv;

	rds_conn_drop(&w->conn);
	KUNIT_EXPECT_EQ(test, w->causes, 1);
	KUNIT_EXPECT_EQ(test, w->cause, RDS_DROP_UNKNOWN);
}

static struct kunit_case reason_cases[] = {
	KUNIT_CASE(first_drop_is_the_cause),
	KUNIT_CASE(each_attempt_has_a_cause),
	KUNIT_CASE(a_caller_with_no_reason),
	{}
};

static struct kunit_suite reason_suite = {
	.name = "rds_reason",
	.init = reason_init,
	.exit = reason_exit,
	.test_cases = reason_cases,
};

kunit_test_suite(reason_suite);

MODULE_DESCRIPTION("KUnit tests for the RDS trace events");
MODULE_LICENSE("GPL");
