# SPDX-License-Identifier: GPL-2.0

TEST_PROGS := reasons.sh

include ../lib.mk
