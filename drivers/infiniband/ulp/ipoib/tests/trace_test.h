/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _IPOIB_TESTS_TRACE_TEST_H
#define _IPOIB_TESTS_TRACE_TEST_H

#include <kunit/rdma_conn.h>

#include "../ipoib.h"

/* How a line about the fixture begins and ends. */
#define PORT		" local=fe80::1 device=hca0 port=1 pkey=0xffff"
#define LINK(text)	"conn=3 netdev=ib0 " text PORT " qpn=72 netns=77"

/* An interface in datagram mode. */
struct fixture {
	struct ipoib_dev_priv	*priv;
	struct ib_device	ca;
	u8			addr[INFINIBAND_ALEN];
};

int ipoib_fixture_init(struct kunit *test);
void ipoib_fixture_gid(struct kunit *test, void *gid, const char *text);

#endif /* _IPOIB_TESTS_TRACE_TEST_H */
