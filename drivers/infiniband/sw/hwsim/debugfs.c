// SPDX-License-Identifier: GPL-2.0
/* The fault knobs.  Documentation/infiniband/hwsim.rst describes them. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "hwsim.h"

#define HWSIM_MAX_LINE		256

/* A file of text.  Its functions get an adapter, if it is in one's directory. */
struct hwsim_knob {
	const char *name;
	void (*show)(struct seq_file *seq, struct hwsim_dev *dev);
	int (*store)(struct hwsim_dev *dev, char *line);
};

struct hwsim_file {
	const struct hwsim_knob *knob;
	struct hwsim_dev *dev;
};

/* In the order of their attribute ids. */
static const char * const hwsim_cm_names[] = {
	"req", "mra", "rej", "rep", "rtu", "dreq", "drep", "sidr_req", "sidr_rep",
};

static const char * const hwsim_status_names[] = {
	[IB_WC_SUCCESS]			= "success",
	[IB_WC_LOC_LEN_ERR]		= "loc_len_err",
	[IB_WC_LOC_QP_OP_ERR]		= "loc_qp_op_err",
	[IB_WC_LOC_PROT_ERR]		= "loc_prot_err",
	[IB_WC_MW_BIND_ERR]		= "mw_bind_err",
	[IB_WC_BAD_RESP_ERR]		= "bad_resp_err",
	[IB_WC_LOC_ACCESS_ERR]		= "loc_access_err",
	[IB_WC_REM_INV_REQ_ERR]		= "rem_inv_req_err",
	[IB_WC_REM_ACCESS_ERR]		= "rem_access_err",
	[IB_WC_REM_OP_ERR]		= "rem_op_err",
	[IB_WC_RETRY_EXC_ERR]		= "retry_exc_err",
	[IB_WC_RNR_RETRY_EXC_ERR]	= "rnr_retry_exc_err",
	[IB_WC_REM_ABORT_ERR]		= "rem_abort_err",
	[IB_WC_FATAL_ERR]		= "fatal_err",
	[IB_WC_RESP_TIMEOUT_ERR]	= "resp_timeout_err",
	[IB_WC_GENERAL_ERR]		= "general_err",
};

static const char * const hwsim_state_names[] = {
	[IB_QPS_RESET]	= "RESET",
	[IB_QPS_INIT]	= "INIT",
	[IB_QPS_RTR]	= "RTR",
	[IB_QPS_RTS]	= "RTS",
	[IB_QPS_SQD]	= "SQD",
	[IB_QPS_SQE]	= "SQE",
	[IB_QPS_ERR]	= "ERR",
};

static const char * const hwsim_type_names[] = {
	[IB_QPT_GSI]	= "GSI",
	[IB_QPT_RC]	= "RC",
	[IB_QPT_UD]	= "UD",
};

static struct dentry *hwsim_debugfs;

/* Take the first word off @line.  At the end of the line it is empty. */
static char *hwsim_word(char **line)
{
	char *word = strsep(line, " \t");

	*line = *line ? skip_spaces(*line) : word + strlen(word);
	return word;
}

static int hwsim_lookup(const char * const *names, int count, const char *word)
{
	while (count--)
		if (names[count] && !strcasecmp(names[count], word))
			return count;
	return -EINVAL;
}

static void hwsim_show_qps(struct seq_file *seq, struct hwsim_dev *unused)
{
	struct hwsim_dev *dev, *peer;
	struct hwsim_qp *qp;
	unsigned long index;

	seq_puts(seq, "adapter qpn type state pkey peer peer_qpn sent received held owner\n");
	xa_for_each(&hwsim_qps, index, qp) {
		dev = hwsim_qp_dev(qp);
		seq_printf(seq, "hwsim%u %u %s %s 0x%04x ", dev->index, qp->ibqp.qp_num,
			   hwsim_type_names[qp->ibqp.qp_type],
			   hwsim_state_names[qp->attr.qp_state], hwsim_qp_pkey(qp));

		peer = hwsim_find_lid(rdma_ah_get_dlid(&qp->attr.ah_attr));
		if (peer)
			seq_printf(seq, "hwsim%u ", peer->index);
		else
			seq_puts(seq, "- ");
		if (qp->attr.dest_qp_num)
			seq_printf(seq, "%u ", qp->attr.dest_qp_num);
		else
			seq_puts(seq, "- ");

		seq_printf(seq, "%llu %llu %zu %s\n", qp->sent, qp->received,
			   list_count_nodes(&qp->done), qp->ibqp.res.kern_name ?: "-");
	}
}

/* Call @act, under the lock, for the QP whose number begins @line. */
static int hwsim_with_qp(char *line, int (*act)(struct hwsim_qp *qp, char *rest))
{
	struct hwsim_qp *qp;
	u32 qpn;
	int err;

	if (kstrtou32(hwsim_word(&line), 0, &qpn))
		return -EINVAL;

	spin_lock_irq(&hwsim_lock);
	qp = hwsim_find_qp(qpn);
	err = qp ? act(qp, line) : -ENOENT;
	spin_unlock_irq(&hwsim_lock);
	return err;
}

static int hwsim_parse_status(const char *word, enum ib_wc_status *status)
{
	int found = hwsim_lookup(hwsim_status_names, ARRAY_SIZE(hwsim_status_names), word);

	if (found < 0)
		return found;
	*status = found;
	return 0;
}

static int hwsim_fail_send(struct hwsim_qp *qp, char *rest)
{
	return hwsim_parse_status(rest, &qp->fail_send);
}

static int hwsim_store_fail_send(struct hwsim_dev *unused, char *line)
{
	return hwsim_with_qp(line, hwsim_fail_send);
}

static int hwsim_fail_recv(struct hwsim_qp *qp, char *rest)
{
	return hwsim_parse_status(rest, &qp->fail_recv);
}

static int hwsim_store_fail_recv(struct hwsim_dev *unused, char *line)
{
	return hwsim_with_qp(line, hwsim_fail_recv);
}

static int hwsim_fail_qp(struct hwsim_qp *qp, char *rest)
{
	if (*rest)
		return -EINVAL;
	hwsim_qp_fatal(qp);
	return 0;
}

static int hwsim_store_fail_qp(struct hwsim_dev *unused, char *line)
{
	int err = hwsim_with_qp(line, hwsim_fail_qp);

	flush_workqueue(hwsim_wq);
	return err;
}

static int hwsim_hold_qp(struct hwsim_qp *qp, char *rest)
{
	if (kstrtobool(rest, &qp->hold))
		return -EINVAL;
	hwsim_release_sends(qp);
	return 0;
}

static int hwsim_store_hold_qp(struct hwsim_dev *unused, char *line)
{
	return hwsim_with_qp(line, hwsim_hold_qp);
}

static void hwsim_show_drop_cm(struct seq_file *seq, struct hwsim_dev *unused)
{
	unsigned long types = READ_ONCE(hwsim_faults.drop_cm);
	unsigned int type;

	if (!types)
		seq_puts(seq, "none\n");
	for_each_set_bit(type, &types, ARRAY_SIZE(hwsim_cm_names))
		seq_printf(seq, "%s%c", hwsim_cm_names[type], type == __fls(types) ? '\n' : ' ');
}

static int hwsim_store_drop_cm(struct hwsim_dev *unused, char *line)
{
	unsigned long types = 0;
	int type;

	while (*line && strcmp(line, "none")) {
		type = hwsim_lookup(hwsim_cm_names, ARRAY_SIZE(hwsim_cm_names),
				    hwsim_word(&line));
		if (type < 0)
			return type;
		types |= BIT(type);
	}
	WRITE_ONCE(hwsim_faults.drop_cm, types);
	return 0;
}

static void hwsim_show_pkeys(struct seq_file *seq, struct hwsim_dev *dev)
{
	int i, last = HWSIM_MAX_PKEYS - 1;

	while (last && !dev->pkeys[last])
		last--;
	for (i = 0; i <= last; i++)
		seq_printf(seq, "0x%04x%c", dev->pkeys[i], i == last ? '\n' : ' ');
}

static int hwsim_store_pkeys(struct hwsim_dev *dev, char *line)
{
	u16 pkeys[HWSIM_MAX_PKEYS] = {};
	int i;

	for (i = 0; *line; i++)
		if (i == HWSIM_MAX_PKEYS || kstrtou16(hwsim_word(&line), 16, &pkeys[i]))
			return -EINVAL;
	hwsim_set_pkeys(dev, pkeys);
	return 0;
}

static void hwsim_show_port_down(struct seq_file *seq, struct hwsim_dev *dev)
{
	seq_puts(seq, dev->port_down ? "Y\n" : "N\n");
}

static int hwsim_store_port_down(struct hwsim_dev *dev, char *line)
{
	bool down;

	if (kstrtobool(line, &down))
		return -EINVAL;
	hwsim_set_port_down(dev, down);
	return 0;
}

static void hwsim_show_lid(struct seq_file *seq, struct hwsim_dev *dev)
{
	seq_printf(seq, "%u\n", dev->lid);
}

static int hwsim_store_lid(struct hwsim_dev *dev, char *line)
{
	u16 lid;

	return kstrtou16(line, 0, &lid) ? -EINVAL : hwsim_set_lid(dev, lid);
}

static int hwsim_store_reregister(struct hwsim_dev *dev, char *line)
{
	bool ask;

	if (kstrtobool(line, &ask))
		return -EINVAL;
	if (ask)
		hwsim_port_event(dev, IB_EVENT_CLIENT_REREGISTER);
	return 0;
}

static void hwsim_show_hold_towards(struct seq_file *seq, struct hwsim_dev *dev)
{
	seq_puts(seq, dev->hold_towards ? "Y\n" : "N\n");
}

static int hwsim_store_hold_towards(struct hwsim_dev *dev, char *line)
{
	struct hwsim_qp *qp;
	unsigned long index;
	bool hold;

	if (kstrtobool(line, &hold))
		return -EINVAL;

	spin_lock_irq(&hwsim_lock);
	dev->hold_towards = hold;
	xa_for_each(&hwsim_qps, index, qp)
		hwsim_release_sends(qp);
	spin_unlock_irq(&hwsim_lock);
	return 0;
}

static const struct hwsim_knob hwsim_fabric_knobs[] = {
	{ "qps", hwsim_show_qps },
	{ "drop_cm", hwsim_show_drop_cm, hwsim_store_drop_cm },
	{ "fail_qp", NULL, hwsim_store_fail_qp },
	{ "fail_recv", NULL, hwsim_store_fail_recv },
	{ "fail_send", NULL, hwsim_store_fail_send },
	{ "hold_qp", NULL, hwsim_store_hold_qp },
};

static const struct hwsim_knob hwsim_adapter_knobs[] = {
	{ "hold_towards", hwsim_show_hold_towards, hwsim_store_hold_towards },
	{ "lid", hwsim_show_lid, hwsim_store_lid },
	{ "pkeys", hwsim_show_pkeys, hwsim_store_pkeys },
	{ "port_down", hwsim_show_port_down, hwsim_store_port_down },
	{ "reregister", NULL, hwsim_store_reregister },
};

static int hwsim_knob_show(struct seq_file *seq, void *unused)
{
	struct hwsim_file *file = seq->private;

	if (!file->knob->show)
		return -EPERM;

	spin_lock_irq(&hwsim_lock);
	file->knob->show(seq, file->dev);
	spin_unlock_irq(&hwsim_lock);
	return 0;
}

static ssize_t hwsim_knob_write(struct file *filp, const char __user *buffer,
				size_t count, loff_t *pos)
{
	struct hwsim_file *file = file_inode(filp)->i_private;
	char *line;
	int err;

	if (!file->knob->store)
		return -EPERM;
	if (count > HWSIM_MAX_LINE)
		return -EINVAL;

	line = memdup_user_nul(buffer, count);
	if (IS_ERR(line))
		return PTR_ERR(line);
	err = file->knob->store(file->dev, strim(line));
	kfree(line);
	return err ?: count;
}
DEFINE_SHOW_STORE_ATTRIBUTE(hwsim_knob);

static int hwsim_get_u32(void *data, u64 *value)
{
	*value = READ_ONCE(*(u32 *)data);
	return 0;
}

static int hwsim_set_u32(void *data, u64 value, u32 max)
{
	if (value > max)
		return -EINVAL;
	WRITE_ONCE(*(u32 *)data, value);
	return 0;
}

static int hwsim_set_mtu(void *data, u64 value)
{
	if (value < 256 || (value & (value - 1)))
		return -EINVAL;
	return hwsim_set_u32(data, value, HWSIM_PORT_MTU);
}

static int hwsim_set_max_wr(void *data, u64 value)
{
	return hwsim_set_u32(data, value, HWSIM_MAX_WR);
}

static int hwsim_set_max_sge(void *data, u64 value)
{
	return hwsim_set_u32(data, value, HWSIM_MAX_SGE);
}

static int hwsim_set_max_pages(void *data, u64 value)
{
	return hwsim_set_u32(data, value, HWSIM_MAX_MR_PAGES);
}

DEFINE_DEBUGFS_ATTRIBUTE(hwsim_mtu_fops, hwsim_get_u32, hwsim_set_mtu, "%llu\n");
DEFINE_DEBUGFS_ATTRIBUTE(hwsim_max_wr_fops, hwsim_get_u32, hwsim_set_max_wr, "%llu\n");
DEFINE_DEBUGFS_ATTRIBUTE(hwsim_max_sge_fops, hwsim_get_u32, hwsim_set_max_sge, "%llu\n");
DEFINE_DEBUGFS_ATTRIBUTE(hwsim_max_pages_fops, hwsim_get_u32, hwsim_set_max_pages, "%llu\n");

static void hwsim_add_knobs(struct dentry *dir, struct hwsim_dev *dev,
			    const struct hwsim_knob *knob, struct hwsim_file *file,
			    int count)
{
	for (; count; count--, knob++, file++) {
		file->knob = knob;
		file->dev = dev;
		debugfs_create_file(knob->name, (knob->show ? 0400 : 0) | (knob->store ? 0200 : 0),
				    dir, file, &hwsim_knob_fops);
	}
}

static void hwsim_add_adapter_knobs(struct hwsim_dev *dev)
{
	static struct hwsim_file files[HWSIM_MAX_ADAPTERS][ARRAY_SIZE(hwsim_adapter_knobs)];
	struct ib_device_attr *limits = &dev->ibdev.attrs;
	char name[IB_DEVICE_NAME_MAX];
	struct dentry *dir;

	/* Not the device's name, which udev may have changed by now. */
	snprintf(name, sizeof(name), "hwsim%u", dev->index);
	dir = debugfs_create_dir(name, hwsim_debugfs);
	hwsim_add_knobs(dir, dev, hwsim_adapter_knobs, files[dev->index],
			ARRAY_SIZE(hwsim_adapter_knobs));

	/* The core asks for the limits only once, and consumers read its copy. */
	debugfs_create_file_unsafe("max_qp_wr", 0600, dir, &limits->max_qp_wr,
				   &hwsim_max_wr_fops);
	debugfs_create_file_unsafe("max_send_sge", 0600, dir, &limits->max_send_sge,
				   &hwsim_max_sge_fops);
	debugfs_create_file_unsafe("max_fast_reg_pages", 0600, dir,
				   &limits->max_fast_reg_page_list_len,
				   &hwsim_max_pages_fops);
}

void hwsim_debugfs_init(void)
{
	static struct hwsim_file files[ARRAY_SIZE(hwsim_fabric_knobs)];
	struct hwsim_faults *faults = &hwsim_faults;
	struct dentry *dir;
	int i;

	dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	hwsim_debugfs = dir;

	debugfs_create_bool("ignore_joins", 0600, dir, &faults->ignore_joins);
	debugfs_create_bool("ignore_paths", 0600, dir, &faults->ignore_paths);
	debugfs_create_bool("refuse_joins", 0600, dir, &faults->refuse_joins);
	debugfs_create_bool("event_first", 0600, dir, &faults->event_first);
	debugfs_create_bool("tasklet", 0600, dir, &faults->tasklet);
	debugfs_create_u16("reject_req", 0600, dir, &faults->reject_req);
	debugfs_create_file_unsafe("group_mtu", 0600, dir, &faults->group_mtu, &hwsim_mtu_fops);
	debugfs_create_file_unsafe("path_mtu", 0600, dir, &faults->path_mtu, &hwsim_mtu_fops);
	hwsim_add_knobs(dir, NULL, hwsim_fabric_knobs, files, ARRAY_SIZE(files));

	for (i = 0; i < HWSIM_MAX_ADAPTERS && hwsim_devs[i]; i++)
		hwsim_add_adapter_knobs(hwsim_devs[i]);
}

void hwsim_debugfs_exit(void)
{
	debugfs_remove(hwsim_debugfs);
}
