/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A module's list of its RDMA connections, for root to read in debugfs.
 * See Documentation/infiniband/connection-state.rst.
 */
#ifndef _LINUX_RDMA_ROSTER_H
#define _LINUX_RDMA_ROSTER_H

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/rdma_failure.h>
#include <linux/rdma_meter.h>
#include <linux/seq_file.h>
#include <linux/spinlock_types.h>

struct rdma_roster_entry {
	struct list_head		link;
	const struct rdma_roster_ops	*ops;	/* NULL in a reader's place marker */
};

/* The entry is not removed while one of these runs.  None may wait for long. */
struct rdma_roster_ops {
	bool	(*is_active)(struct rdma_roster_entry *entry);
	void	(*show)(struct seq_file *seq, struct rdma_roster_entry *entry);
	void	(*show_failures)(struct seq_file *seq, struct rdma_roster_entry *entry);
};

#define RDMA_ROSTER_NR_FILES	3

struct rdma_roster_file {
	struct rdma_roster		*roster;
	const struct seq_operations	*ops;
};

struct rdma_roster {
	struct mutex		showing;	/* held for one entry at a time */
	raw_spinlock_t		lock;		/* the list */
	struct list_head	entries;
	struct module		*owner;
	struct dentry		*dir;
	struct rdma_roster_file	files[RDMA_ROSTER_NR_FILES];
	struct rdma_ring	*rings[2];	/* either may be NULL */
};

#define RDMA_ROSTER_INIT(name) \
	.showing = __MUTEX_INITIALIZER(name.showing), \
	.lock = __RAW_SPIN_LOCK_UNLOCKED(name.lock), \
	.entries = LIST_HEAD_INIT(name.entries), \
	.owner = THIS_MODULE

void rdma_roster_publish(struct rdma_roster *roster, const char *name);
void rdma_roster_destroy(struct rdma_roster *roster);
void rdma_roster_add(struct rdma_roster *roster, struct rdma_roster_entry *entry,
		     const struct rdma_roster_ops *ops);
void rdma_roster_remove(struct rdma_roster *roster, struct rdma_roster_entry *entry);

#define __RDMA_LABEL_AT(number, constant, label, ...)	[number] = label,

/* The label that an event would print, of a table as in <trace/misc/rdma_print.h>. */
#define rdma_label(x, table) ({ \
	static const char *const __labels[] = { table(__RDMA_LABEL_AT) }; \
	\
	__rdma_label(x, __labels, ARRAY_SIZE(__labels)); \
})

const char *__rdma_label(unsigned int x, const char *const *labels, size_t count);
const char *rdma_wc_label(unsigned int status);
const char *rdma_qp_event_label(unsigned int event);
const char *rdma_reject_label(unsigned int reject);

#endif /* _LINUX_RDMA_ROSTER_H */
