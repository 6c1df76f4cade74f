// SPDX-License-Identifier: GPL-2.0
/*
 * What the commands' outputs have in common.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "output/output.h"

struct json_object *json_new_typed(const char *type)
{
	struct json_object *object = json_new_object();

	json_put_string(object, "type", type);
	return object;
}

void json_add_evidence(struct json_object *list, u64 time, const char *name, const char *text)
{
	struct json_object *item = json_append_object(list);

	json_put_seconds(item, "time", time);
	json_put_string(item, "event", name);
	json_put_string(item, "text", text);
}

/* The line has @indent columns already. */
void print_wrapped(int indent, const char *text)
{
	const char *rest = text;

	do {
		int len = line_length(rest, indent < WIDTH / 2 ? WIDTH - indent : WIDTH / 2);

		printf("%*s%.*s\n", rest == text ? 0 : indent, "", len, rest);
		rest += len + strspn(rest + len, " ");
	} while (*rest);
}

void output_flush(void)
{
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
}

/* @noun is what the verdict counts. */
void output_summary(const struct style *style, const struct host *host,
		    const struct verdict *verdict, const char *noun)
{
	if (style->json || verdict_status(verdict) == STATUS_CANNOT_TELL)
		return;
	if (style->several)
		printf("%s: ", host->name);
	if (verdict->nr_faults)
		printf("%" PRIu64 " %s%s", verdict->nr_faults, noun, plural(verdict->nr_faults));
	else
		printf("No %s", noun);
	printf(" in %" PRIu64 " connection%s%s.\n", host->nr_conns, plural(host->nr_conns),
	       judged_from_stock(host) ? ", as far as stock events show" : "");
	output_flush();
}
