# SPDX-License-Identifier: GPL-2.0
# These take over the network and break RDMA links, so outside a guest of the
# rdmatrace lab they skip.

TEST_PROGS	:= $(wildcard *_*.sh)
TEST_FILES	:= events lib

include ../lib.mk
