/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an entry of a roster prints, for tests.
 */
#ifndef _KUNIT_RDMA_ROSTER_H
#define _KUNIT_RDMA_ROSTER_H

#include <kunit/rdma_conn.h>
#include <linux/ctype.h>
#include <linux/rdma_roster.h>

/* Each time that is not zero becomes "T". */
static inline const char *
kunit_roster_text(struct kunit *test, void (*show)(struct seq_file *, struct rdma_roster_entry *),
		  struct rdma_roster_entry *entry)
{
	struct seq_file seq = { .buf = kunit_rdma_zalloc(test, PAGE_SIZE), .size = PAGE_SIZE };

	show(&seq, entry);
	for (char *at = seq.buf, *end; (at = strstr(at, "_ms="));) {
		at += strlen("_ms=");
		if (*at == '0')
			continue;
		for (end = at; isdigit(*end);)
			end++;
		*at = 'T';
		memmove(at + 1, end, strlen(end) + 1);
	}
	return seq.buf;
}

#define KUNIT_EXPECT_ROSTER(test, expected, show, entry) \
	KUNIT_EXPECT_STREQ(test, kunit_roster_text(test, show, entry), expected)

#endif /* _KUNIT_RDMA_ROSTER_H */
