# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_INFINIBAND_HWSIM) += ib_hwsim.o

ib_hwsim-y := cm.o cq.o debugfs.o device.o irq.o main.o mr.o port.o qp.o \
	      rc.o recv.o sa.o send.o ud.o
