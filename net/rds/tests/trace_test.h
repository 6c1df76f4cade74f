/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDS_TESTS_TRACE_TEST_H
#define _RDS_TESTS_TRACE_TEST_H

#include <kunit/rdma_conn.h>

#include "../rds.h"

/* How a line about the fixture begins and ends. */
#define PATH(text) \
	"conn=3 path=0 peer=192.0.2.2 " text " local=192.0.2.1 tos=4 transport=ib netns=77"

/* A connection, a socket that is bound to port 4001, and a message from it. */
struct fixture {
	struct rds_transport	trans;
	struct rds_connection	conn;
	struct rds_conn_path	path;
	struct rds_cong_map	map;
	struct rds_sock		rs;
	struct rds_message	rm;
	struct net		net;

	struct rds_conn_path	*cp;
	struct rds_header	*hdr;
};

int rds_fixture_init(struct kunit *test);
struct in6_addr rds_fixture_addr(struct kunit *test, const char *text);
void rds_fixture_congest(struct fixture *f, u16 port);
void rds_fixture_enqueue(struct kunit *test, struct list_head *list, u64 seq);

#endif /* _RDS_TESTS_TRACE_TEST_H */
