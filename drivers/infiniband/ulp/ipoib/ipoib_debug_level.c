// SPDX-License-Identifier: GPL-2.0
/*
 * The parameters that turned on the debug prints.  They are still accepted.
 */
#include <linux/module.h>

#include "ipoib.h"

struct ipoib_debug_level {
	int		level;		/* first, for param_get_int() */
	bool		told;
	const char	*events;
};

static int ipoib_set_debug_level(const char *value, const struct kernel_param *kp)
{
	struct ipoib_debug_level *debug = kp->arg;
	int ret = param_set_int(value, kp);

	if (!ret && debug->level > 0 && !debug->told) {
		debug->told = true;
		pr_notice("ib_ipoib: %s prints nothing; enable these ipoib trace events instead: %s\n",
			  kp->name, debug->events);
	}
	return ret;
}

static const struct kernel_param_ops ipoib_debug_level_ops = {
	.set = ipoib_set_debug_level,
	.get = param_get_int,
};

#define IPOIB_DEBUG_LEVEL(name, replacement) \
	static struct ipoib_debug_level ipoib_##name = { .events = replacement }; \
	module_param_cb(name, &ipoib_debug_level_ops, &ipoib_##name, 0644); \
	MODULE_PARM_DESC(name, "Ignored; use the trace events " replacement)

IPOIB_DEBUG_LEVEL(debug_level,
		  "ipoib_link_* ipoib_port_event ipoib_flush ipoib_path_* ipoib_neigh_* ipoib_cm_*");
IPOIB_DEBUG_LEVEL(mcast_debug_level, "ipoib_mcast_*");

#ifdef CONFIG_INFINIBAND_IPOIB_DEBUG_DATA
IPOIB_DEBUG_LEVEL(data_debug_level, "ipoib_xmit ipoib_post_* ipoib_*_done");
#ifdef CONFIG_INFINIBAND_IPOIB_CM
IPOIB_DEBUG_LEVEL(cm_data_debug_level, "ipoib_post_* ipoib_*_done");
#endif
#endif
