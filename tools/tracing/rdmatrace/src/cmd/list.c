// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace --list WHAT: the tool's own tables, for tests and scripts.
 */
#include <stdio.h>

#include "cmd/commands.h"
#include "core/rule.h"

static void print_rules(const char *subsystem, const char *events, const struct rule *rule)
{
	for (; rule && rule->kind; rule++)
		printf("%s\t%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", subsystem, events, rule->kind,
		       rule->when, rule->cause ?: "",
		       rule->thin ? "thin" : rule->info ? "info" : "fault", rule->stage ?: "",
		       rule->apart ?: "", rule->summary ?: "", rule->advice ?: "");
}

int list_main(int argc, char **argv)
{
	if (argc != 2 || !streq(argv[1], "rules"))
		die("--list takes rules");
	for (int i = 0; subsystems[i]; i++) {
		print_rules(subsystems[i]->name, "series", subsystems[i]->rules);
		if (subsystems[i] != &ipoib_subsystem)
			print_rules(subsystems[i]->name, "stock",
				    subsystems[i] == &svcrdma_subsystem ? stock_server_rules :
									  stock_client_rules);
	}
	return 0;
}
