// SPDX-License-Identifier: GPL-2.0
/*
 * A stand-in for an interface.  Neither the network stack nor IPoIB knows it.
 */
#include "trace_test.h"

void ipoib_fixture_gid(struct kunit *test, void *gid, const char *text)
{
	KUNIT_ASSERT_TRUE(test, in6_pton(text, -1, gid, -1, NULL));
}

int ipoib_fixture_init(struct kunit *test)
{
	struct ipoib_dev_priv *priv = kunit_rdma_zalloc(test, sizeof(*priv));
	struct fixture *f = kunit_rdma_zalloc(test, sizeof(*f));
	struct net_device *dev;
	struct rdma_netdev *rn;

	strscpy(f->ca.name, "hca0");
	f->ca.index = 2;

	dev = kunit_rdma_zalloc(test, sizeof(*dev) + sizeof(*rn));
	rn = netdev_priv(dev);
	rn->clnt_priv = priv;
	strscpy(dev->name, "ib0");
	f->addr[0] = IPOIB_FLAGS_RC;
	f->addr[3] = 72;
	dev->dev_addr = f->addr;
	dev->mtu = 2044;
	dev_net_set(dev, kunit_rdma_net(test));
	ipoib_fixture_gid(test, dev->broadcast + 4, "ff12:401b:ffff::ffff:ffff");

	priv->dev = dev;
	priv->ca = &f->ca;
	priv->conn_id = 3;
	priv->port = 1;
	priv->pkey = 0xffff;
	priv->admin_mtu = 2044;
	priv->mcast_mtu = 2044;
	priv->max_ib_mtu = 4096;
	priv->cm.max_cm_mtu = 65520;
	priv->send_cq = kunit_rdma_cq(test, 10, 0);
	priv->recv_cq = kunit_rdma_cq(test, 11, 0);
	priv->send_vector = 1;
	priv->recv_vector = 2;
	ipoib_fixture_gid(test, &priv->local_gid, "fe80::1");

	f->priv = priv;
	test->priv = f;
	return 0;
}
