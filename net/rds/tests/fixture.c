// SPDX-License-Identifier: GPL-2.0
/*
 * Stand-ins for what the RDS events read.  None is known to RDS itself.
 */
#include "trace_test.h"

struct in6_addr rds_fixture_addr(struct kunit *test, const char *text)
{
	struct in6_addr addr;

	KUNIT_ASSERT_TRUE(test, in6_pton(text, -1, addr.s6_addr, -1, NULL));
	return addr;
}

void rds_fixture_congest(struct fixture *f, u16 port)
{
	set_bit_le(port % RDS_CONG_MAP_PAGE_BITS,
		   (void *)f->map.m_page_addrs[port / RDS_CONG_MAP_PAGE_BITS]);
}

void rds_fixture_enqueue(struct kunit *test, struct list_head *list, u64 seq)
{
	struct rds_message *rm = kunit_rdma_zalloc(test, sizeof(*rm));

	rm->m_inc.i_hdr.h_sequence = cpu_to_be64(seq);
	list_add_tail(&rm->m_conn_item, list);
}

int rds_fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_rdma_zalloc(test, sizeof(*f));

	f->net.ns.inum = 77;
	f->trans.t_type = RDS_TRANS_IB;
	init_waitqueue_head(&f->map.m_waitq);
	for (int i = 0; i < RDS_CONG_MAP_PAGES; i++)
		f->map.m_page_addrs[i] = (unsigned long)kunit_rdma_zalloc(test, PAGE_SIZE);

	f->conn.c_id = 3;
	f->conn.c_laddr = rds_fixture_addr(test, "::ffff:192.0.2.1");
	f->conn.c_faddr = rds_fixture_addr(test, "::ffff:192.0.2.2");
	f->conn.c_tos = 4;
	f->conn.c_trans = &f->trans;
	f->conn.c_fcong = &f->map;
	f->conn.c_path = &f->path;
	rds_conn_net_set(&f->conn, &f->net);

	f->cp = &f->path;
	f->cp->cp_conn = &f->conn;
	INIT_LIST_HEAD(&f->cp->cp_send_queue);
	INIT_LIST_HEAD(&f->cp->cp_retrans);

	f->rs.rs_id = 9;
	f->rs.rs_bound_addr = f->conn.c_laddr;
	f->rs.rs_bound_port = cpu_to_be16(4001);
	f->rs.rs_sk.sk_sndbuf = SZ_8K;
	f->rs.rs_sk.sk_rcvbuf = SZ_16K;
	sock_net_set(&f->rs.rs_sk, &f->net);

	f->rm.m_inc.i_conn = &f->conn;
	f->hdr = &f->rm.m_inc.i_hdr;
	f->hdr->h_sequence = cpu_to_be64(7);
	f->hdr->h_len = cpu_to_be32(1024);
	f->hdr->h_sport = cpu_to_be16(4001);
	f->hdr->h_dport = cpu_to_be16(4000);

	test->priv = f;
	return 0;
}
