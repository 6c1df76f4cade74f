// SPDX-License-Identifier: GPL-2.0
/*
 * The list of a roster, and its files in debugfs.
 *
 * A reader keeps its place with a marker in the list, so it holds no lock for
 * longer than one entry takes, and never walks the list again from its start.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/rdma_roster.h>
#include <linux/sched.h>
#include <linux/spinlock.h>

struct rdma_roster_reader {
	struct rdma_roster_entry	place;
	struct rdma_roster		*roster;
};

/* Any context. */
void rdma_roster_add(struct rdma_roster *roster, struct rdma_roster_entry *entry,
		     const struct rdma_roster_ops *ops)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&roster->lock, flags);
	entry->ops = ops;
	list_add_tail(&entry->link, &roster->entries);
	raw_spin_unlock_irqrestore(&roster->lock, flags);
}
EXPORT_SYMBOL_GPL(rdma_roster_add);

/* Waits for a reader.  An entry that is zeroes, and was never added, is left alone. */
void rdma_roster_remove(struct rdma_roster *roster, struct rdma_roster_entry *entry)
{
	if (!entry->ops)
		return;
	mutex_lock(&roster->showing);
	raw_spin_lock_irq(&roster->lock);
	list_del(&entry->link);
	raw_spin_unlock_irq(&roster->lock);
	mutex_unlock(&roster->showing);
}
EXPORT_SYMBOL_GPL(rdma_roster_remove);

static struct rdma_roster_entry *rdma_roster_peek(struct rdma_roster_reader *reader)
{
	struct rdma_roster_entry *entry = &reader->place, *next = NULL;

	raw_spin_lock_irq(&reader->roster->lock);
	list_for_each_entry_continue(entry, &reader->roster->entries, link) {
		if (entry->ops) {
			next = entry;
			break;
		}
	}
	raw_spin_unlock_irq(&reader->roster->lock);
	return next;
}

static void rdma_roster_move(struct rdma_roster_reader *reader, struct list_head *after)
{
	raw_spin_lock_irq(&reader->roster->lock);
	list_move(&reader->place.link, after);
	raw_spin_unlock_irq(&reader->roster->lock);
}

/* The first position stands for the failures that were kept. */
static void *rdma_roster_start(struct seq_file *seq, loff_t *pos)
{
	struct rdma_roster_reader *reader = seq->private;

	mutex_lock(&reader->roster->showing);
	if (*pos)
		return rdma_roster_peek(reader);
	rdma_roster_move(reader, &reader->roster->entries);
	return SEQ_START_TOKEN;
}

static void *rdma_roster_next(struct seq_file *seq, void *v, loff_t *pos)
{
	struct rdma_roster_reader *reader = seq->private;
	struct rdma_roster_entry *entry = v;

	++*pos;
	if (v != SEQ_START_TOKEN)
		rdma_roster_move(reader, &entry->link);
	mutex_unlock(&reader->roster->showing);
	cond_resched();
	mutex_lock(&reader->roster->showing);
	return rdma_roster_peek(reader);
}

static void rdma_roster_stop(struct seq_file *seq, void *v)
{
	struct rdma_roster_reader *reader = seq->private;

	mutex_unlock(&reader->roster->showing);
}

static int rdma_roster_connections_show(struct seq_file *seq, void *v)
{
	struct rdma_roster_entry *entry = v;

	if (v != SEQ_START_TOKEN)
		entry->ops->show(seq, entry);
	return 0;
}

static int rdma_roster_active_show(struct seq_file *seq, void *v)
{
	struct rdma_roster_entry *entry = v;

	if (v != SEQ_START_TOKEN && entry->ops->is_active(entry))
		entry->ops->show(seq, entry);
	return 0;
}

static int rdma_roster_failures_show(struct seq_file *seq, void *v)
{
	struct rdma_roster *roster = ((struct rdma_roster_reader *)seq->private)->roster;
	struct rdma_roster_entry *entry = v;

	if (v == SEQ_START_TOKEN) {
		for (unsigned int i = 0; i < ARRAY_SIZE(roster->rings); i++)
			if (roster->rings[i])
				rdma_ring_show(seq, roster->rings[i]);
	} else if (entry->ops->show_failures) {
		entry->ops->show_failures(seq, entry);
	}
	return 0;
}

/* A file is released even after its removal, so a reader holds the roster's module. */
static int rdma_roster_open(struct inode *inode, struct file *file)
{
	const struct rdma_roster_file *which = inode->i_private;
	struct rdma_roster *roster = which->roster;
	struct rdma_roster_reader *reader;

	if (!try_module_get(roster->owner))
		return -ENXIO;
	reader = __seq_open_private(file, which->ops, sizeof(*reader));
	if (!reader) {
		module_put(roster->owner);
		return -ENOMEM;
	}
	reader->roster = roster;
	INIT_LIST_HEAD(&reader->place.link);
	return 0;
}

static int rdma_roster_release(struct inode *inode, struct file *file)
{
	struct rdma_roster_reader *reader = ((struct seq_file *)file->private_data)->private;

	raw_spin_lock_irq(&reader->roster->lock);
	list_del(&reader->place.link);
	raw_spin_unlock_irq(&reader->roster->lock);
	module_put(reader->roster->owner);
	return seq_release_private(inode, file);
}

static const struct file_operations rdma_roster_fops = {
	.owner		= THIS_MODULE,
	.open		= rdma_roster_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= rdma_roster_release,
};

#define RDMA_ROSTER_FILE(name) { #name, { \
	.start = rdma_roster_start, .next = rdma_roster_next, .stop = rdma_roster_stop, \
	.show = rdma_roster_##name##_show } }

static const struct {
	const char		*name;
	const struct seq_operations ops;
} rdma_roster_files[RDMA_ROSTER_NR_FILES] = {
	RDMA_ROSTER_FILE(connections),
	RDMA_ROSTER_FILE(active),
	RDMA_ROSTER_FILE(failures),
};

/**
 * rdma_roster_publish - Make the files of a roster
 * @roster: has RDMA_ROSTER_INIT(), and may have entries already
 * @name: of their directory in debugfs
 *
 * Nothing may fail the loading of the module after this call.
 */
void rdma_roster_publish(struct rdma_roster *roster, const char *name)
{
	roster->dir = debugfs_create_dir(name, NULL);
	for (unsigned int i = 0; i < RDMA_ROSTER_NR_FILES; i++) {
		roster->files[i] = (struct rdma_roster_file) { roster, &rdma_roster_files[i].ops };
		debugfs_create_file(rdma_roster_files[i].name, 0400, roster->dir, &roster->files[i],
				    &rdma_roster_fops);
	}
}
EXPORT_SYMBOL_GPL(rdma_roster_publish);

/**
 * rdma_roster_destroy - Remove the files of a roster, and free its rings
 * @roster: has no entries, and may never have been published
 */
void rdma_roster_destroy(struct rdma_roster *roster)
{
	debugfs_remove(roster->dir);
	for (unsigned int i = 0; i < ARRAY_SIZE(roster->rings); i++)
		if (roster->rings[i])
			rdma_ring_free(roster->rings[i]);
}
EXPORT_SYMBOL_GPL(rdma_roster_destroy);
