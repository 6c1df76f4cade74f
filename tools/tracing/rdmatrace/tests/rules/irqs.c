// SPDX-License-Identifier: GPL-2.0
/*
 * The steps of a written case about interrupts.  Each follows the word "irqs":
 *
 *   begin			an empty tree of /sys and /proc, and an empty map
 *   adapter NAME BUS PARENT DRIVER
 *   handler IRQ NAME [PARENT/DIRECTORY...]	the directories of sysfs that list it
 *   give STATUS BASIS:IRQ...	survey the tree, and check each connection's receive CQ
 */
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/irqs/irqs.h"
#include "lib/files.h"
#include "rules.h"
#include "source/instance.h"

static const char *const bases[] = {
	[BASIS_QUIET] = "quiet", [BASIS_AMBIGUOUS] = "ambiguous", [BASIS_DEFERRED] = "deferred",
	[BASIS_OFFLOADED] = "offloaded", [BASIS_SOFTWARE] = "software",
	[BASIS_NO_INTERRUPT] = "outside", [BASIS_NAME] = "name", [BASIS_VECTOR] = "vector",
	[BASIS_CALLBACK] = "callback",
};

static struct irq_map map;
static char *root;

/* Make the directories of @path, and at its end a link if there is a @target.  It frees both. */
static void plant(char *path, char *target)
{
	scoped_char *full = format("%s/%s", root, path);

	for (char *slash = full + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(full, 0700);
		*slash = '/';
	}
	if (target ? symlink(target, full) : mkdir(full, 0700))
		die("cannot make %s", full);
	free(target);
	free(path);
}

static int uproot(const char *path, const struct stat *st, int type, struct FTW *ftw)
{
	return remove(path);
}

static void take(void *context, const char *json)
{
	irqs_take_survey(context, json);
}

static bool give(const char *wanted)
{
	scoped_char *got = NULL;
	struct verdict verdict;
	const struct qp *qp;

	files_move_root(root);
	survey_take(take, &map);
	files_move_root(NULL);
	nftw(root, uproot, 16, FTW_DEPTH | FTW_PHYS);
	free(root);

	irqs_resolve(&map);
	verdict = irqs_verdict(&map);
	append(&got, "%d", verdict_status(&verdict));
	TAILQ_FOREACH(qp, &map.qps, link) {
		const struct cq *cq = qp->cqs[RECV];

		append(&got, " %s", cq ? bases[cq->basis] : "none");
		if (cq && cq->irq)
			append(&got, ":%d", cq->irq->number);
	}
	list_free(&verdict.limits);
	irqs_free(&map);
	if (!streq(got, wanted))
		printf("# wanted: %s\n#    got: %s\n", wanted, got);
	return streq(got, wanted);
}

bool irqs_play(struct host *host, const char *line)
{
	char name[64], bus[64], parent[64], driver[64];
	int irq, len;

	if (!strncmp(line, "give ", strlen("give ")))
		return give(line + strlen("give "));
	if (streq(line, "begin")) {
		root = must(mkdtemp(format("%s/rdmatrace-XXXXXX", getenv("TMPDIR") ?: "/tmp")));
		irqs_subscribe(host, &map);
	} else if (sscanf(line, "adapter %63s %63s %63s %63s", name, bus, parent, driver) == 4) {
		plant(format("sys/class/infiniband/%s/device", name),
		      format("../../../devices/%s", parent));
		plant(format("sys/devices/%s/subsystem", parent), format("../../bus/%s", bus));
		plant(format("sys/devices/%s/driver", parent),
		      format("../../bus/%s/drivers/%s", bus, driver));
	} else if (sscanf(line, "handler %d %63s%n", &irq, name, &len) == 2) {
		plant(format("proc/irq/%d/%s", irq, name), NULL);
		for (line += len; sscanf(line, "%63s%n", parent, &len) == 1; line += len)
			plant(format("sys/devices/%s/%d", parent, irq), NULL);
	} else {
		die("what is this step? irqs %s", line);
	}
	return true;
}
