# SPDX-License-Identifier: GPL-2.0
# The programs that scenarios run.  make [O=DIR]

O	?= .
CFLAGS	?= -O2 -g

all: $(patsubst %.c,$(O)/%,$(wildcard *.c))

$(O)/rdma_peer: LDLIBS = -lrdmacm -libverbs
$(O)/%: %.c Makefile
	$(CC) -D_GNU_SOURCE -Wall -Wextra -Werror $(CFLAGS) -o $@ $< $(LDLIBS)

.PHONY: all
