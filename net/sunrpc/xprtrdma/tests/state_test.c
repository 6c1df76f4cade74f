// SPDX-License-Identifier: GPL-2.0
/*
 * What the state events print.
 */
#include "trace_test.h"
#include <trace/events/rpcrdma_state.h>

static void states(struct kunit *test)
{
#define ROW(value, label) { value, CLIENT("state=" label \
	" age_ms=4294967295 calls=0 fabric=roce send_cq=0 send_vector=0 recv_cq=0 recv_vector=0") }
	static const struct kunit_trace_row rows[] = {
		ROW(XPRTRDMA_STATE_CONNECTED, "connected"),
		ROW(XPRTRDMA_STATE_CONNECTING, "connecting"),
		ROW(XPRTRDMA_STATE_CLOSING, "closing"),
		ROW(XPRTRDMA_STATE_CLOSED, "closed"),
		ROW(0, "none"),
		ROW(99, "0x63"),
	};
#undef ROW
	struct client *c = test->priv;

	kunit_for_each_row(row, rows)
		EXPECT_EVENT(row->text, xprtrdma_state, c->ident, c->xprt, NULL, row->value,
			     UINT_MAX);

	rpcrdma_fixture_expect_replies(test, 4);
	EXPECT_EVENT(CLIENT("state=connected age_ms=9 calls=4 fabric=roce send_cq=10 send_vector=1 recv_cq=11 recv_vector=2"),
		     xprtrdma_state, c->ident, c->xprt, &c->ep, XPRTRDMA_STATE_CONNECTED, 9);
}

static struct kunit_case state_cases[] = {
	KUNIT_CASE(states),
	{}
};

static struct kunit_suite state_suite = {
	.name = "rpcrdma_state",
	.init = rpcrdma_fixture_init,
	.test_cases = state_cases,
};

kunit_test_suite(state_suite);
