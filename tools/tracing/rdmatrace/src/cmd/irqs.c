// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace irqs, and what it says of its own limits.
 */
#include <inttypes.h>
#include <tracefs.h>

#include "analysis/irqs/irqs.h"
#include "cmd/commands.h"
#include "cmd/options.h"
#include "source/source.h"

#define DEFAULT_DURATION	(2 * SEC)

static struct irq_map map;

static void on_event(struct host *host, const struct event *event)
{
	irqs_read(&map, event);
}

static void start(struct host *host)
{
	map = (struct irq_map) { .host = host };
	TAILQ_INIT(&map.qps);
	TAILQ_INIT(&map.irqs);
	host->on_event = on_event;
}

static bool is_settled(const struct cq *cq)
{
	return cq->irq || cq->basis == BASIS_SOFTWARE || cq->basis == BASIS_NO_INTERRUPT;
}

static unsigned int count_unsettled(void)
{
	unsigned int count = 0;
	const struct qp *qp;

	TAILQ_FOREACH(qp, &map.qps, link)
		count += qp->listed && (!qp->cqs[RECV] || !is_settled(qp->cqs[RECV]) ||
					(qp->cqs[SEND] && !is_settled(qp->cqs[SEND])));
	return count;
}

static void state_limits(const struct host *host, unsigned int nr_unsettled)
{
	bool filtered = options.nr_peers || options.nr_devices || options.subsystems;

	if (!map.nr_listed)
		note("%s: cannot tell: no RDMA connection%s is up as the trace ends.", host->name,
		     filtered ? " that matches the filters" : " that it shows");
	else if (nr_unsettled && !tep_find_event_by_name(host->tep, "irq", "irq_handler_entry"))
		note("%s: cannot tell: the trace holds no interrupts.  Record with 'rdmatrace record --data'.",
		     host->name);
	else if (nr_unsettled)
		note("%s: cannot tell the IRQs of %u connection%s.", host->name, nr_unsettled,
		     plural(nr_unsettled));
	if (host->nr_lost)
		note("%s: at least %" PRIu64 " event%s lost.  Counts are too low, and a connection may be missing or have closed; no IRQ is taken from a handler that spans the loss.",
		     host->name, host->nr_lost, host->nr_lost == 1 ? " was" : "s were");
	if (map.nr_strangers && filter_subsystem(&svcrdma_subsystem))
		note("%s: at least %u other CQ%s had completions.  The NFS server's connections are listed only if they were accepted during the trace.",
		     host->name, map.nr_strangers, plural(map.nr_strangers));
}

static enum status finish(struct host *host)
{
	unsigned int nr_unsettled;

	irqs_resolve(&map);
	nr_unsettled = count_unsettled();
	if (map.nr_listed)
		output_irqs(&map);
	state_limits(host, nr_unsettled);

	irqs_free_qps(&map);
	irqs_free_watch(&map);
	tracefs_list_free(map.software);
	return map.nr_listed && !nr_unsettled ? STATUS_NO_FAULT : STATUS_CANNOT_TELL;
}

int irqs_main(int argc, char **argv)
{
	const struct analysis analysis = {
		.lean = true, .enable = irqs_enable, .conclude = irqs_survey,
		.start = start, .finish = finish,
	};

	options_parse(argc, argv, TAKES_ANALYSIS,
		      "Map each connection to its CQs, their interrupts and their CPUs: in a recording made\n"
		      "with --data, or live for 2 seconds, --duration or the length of COMMAND.  The status\n"
		      "is 0 if the map is whole, and 2 if it is empty or an IRQ cannot be told.");
	if (!options.duration && !options.command)
		options.duration = DEFAULT_DURATION;
	return analyse(&analysis);
}
