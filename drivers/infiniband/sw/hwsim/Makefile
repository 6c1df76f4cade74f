# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_HWSIM) += ib_hwsim.o

ib_hwsim-y := cm.o cq.o debugfs.o device.o fabric.o irq.o main.o mr.o netdev.o \
	      port.o qp.o rc.o recv.o sa.o send.o ud.o wqe.o

ifdef CONFIG_INFINIBAND_HWSIM_KUNIT_TEST
ib_hwsim-y += tests/exports.o
endif
obj-$(CONFIG_INFINIBAND_HWSIM_KUNIT_TEST) += ib_hwsim_kunit.o
ib_hwsim_kunit-y := tests/rules_test.o
