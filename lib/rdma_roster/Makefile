# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_RDMA_ROSTER_LIB) += rdma_roster.o
rdma_roster-y := meter.o
//+ lib-remember-why-rdma-connections-failed
rdma_roster-y += failures.o
//+ lib-add-a-roster-of-rdma-connections-in-debugfs
rdma_roster-y += roster.o labels.o
//+ lib-add-kunit-tests-for-the-rosters-of-rdma-connections

obj-$(CONFIG_RDMA_ROSTER_KUNIT_TEST) += rdma_roster_kunit.o
rdma_roster_kunit-y := tests/roster_test.o
