// SPDX-License-Identifier: GPL-2.0
/*
 * A finding, as text or as JSON.
 */
#include <inttypes.h>
#include <stdio.h>

#include "output/output.h"

static const struct finding *fallout_of(const struct finding *finding)
{
	return finding->fallout && finding->fallout->count ? finding->fallout : NULL;
}

static double rate_of(const struct finding *finding)
{
	u64 span = elapsed(finding->first, finding->last);

	return finding->count > 1 && span ? (double)(finding->count - 1) * SEC / span : 0;
}

/* The whole story: the cause, how often, and what came of it. */
static char *summary_of(const struct finding *finding)
{
	const struct finding *fallout = fallout_of(finding);
	char *text;

	if (!finding->count)
		return format("The wait that was reported earlier has ended.");

	text = format("%s", finding->summary);
	if (finding->count > 1)
		append(&text, "  This happened %" PRIu64 " times in %s (%.1f a second).",
		       finding->count, duration_text(elapsed(finding->first, finding->last)).str,
		       rate_of(finding));
	if (finding->ended && !finding->nr_pending)
		append(&text, "  That is over.");
	if (fallout)
		append(&text, "  Then %" PRIu64 " reconnect%s did not succeed (%s): %s",
		       finding->failed_reconnects, plural(finding->failed_reconnects),
		       fallout->rule->cause, fallout->summary);
	if (finding->recovered)
		append(&text, "  It was connected again %s later.",
		       duration_text(elapsed(finding->last, finding->recovered)).str);
	return text;
}

static void add_evidence(struct json_object *list, const struct finding *finding)
{
	for (size_t i = 0; finding && i < finding->nr_evidence; i++)
		json_add_evidence(list, finding->evidence[i].time, finding->evidence[i].name,
				  finding->evidence[i].text);
}

static void print_json(const struct finding *finding, const char *summary)
{
	struct json_object *object = json_new_object();
	struct json_object *evidence = json_new_array();
	const struct finding *fallout = fallout_of(finding);

	json_put_number(object, "id", finding->id);
	json_put_string(object, "host", finding->host->name);
	if (finding->input)
		json_put_string(object, "file", finding->input);
	json_put_string(object, "subsystem", finding->subsystem->name);
	json_put_string(object, "cause", finding->rule->cause);
	json_put_string(object, "severity", finding_is_fault(finding) ? "fault" : "info");
	json_put_string(object, "peer", finding->peer);
	json_put_string(object, "local", finding->local);
	json_put_string(object, "device", finding->device);
	if (finding->tos >= 0)
		json_put_number(object, "tos", finding->tos);
	if (finding->transport >= 0)
		json_put_number(object, finding->subsystem->transport, finding->transport);
	json_put_string(object, "stage", finding->stage);
	json_put_number(object, "count", finding->count);
	json_put_seconds(object, "first", finding->first);
	json_put_seconds(object, "last", finding->last);
	json_put_seconds(object, "rate", rate_of(finding) * SEC);
	json_put_bool(object, "pending", finding->nr_pending);
	if (fallout) {
		json_put_number(object, "failed_reconnects", finding->failed_reconnects);
		json_put_string(object, "reconnect_cause", fallout->rule->cause);
	}
	if (finding->recovered)
		json_put_seconds(object, "recovered", finding->recovered);
	if (finding->saved)
		json_put_string(object, "saved", finding->saved);
	json_put_string(object, "summary", summary);
	json_put_string(object, "advice", finding->advice);
	add_evidence(evidence, finding);
	add_evidence(evidence, fallout);
	json_put(object, "evidence", evidence);
	json_print(object);
}

/* Unlike print_wrapped(), this cuts no word: a payload can be longer than a line. */
static void print_summary(const char *text)
{
	while (*text) {
		size_t len = strlen(text);

		if (len > WIDTH - 2) {
			const char *space = memrchr(text, ' ', WIDTH - 1);

			len = space ? (size_t)(space - text) : strcspn(text, " ");
			while (text[len - 1] == ' ')
				len--;
		}
		printf("  %.*s\n", (int)len, text);
		text += len + strspn(text + len, " ");
	}
}

static void print_evidence(const struct finding *finding)
{
	for (size_t i = 0; finding && i < finding->nr_evidence; i++)
		printf("    %s %s: %s\n", timestamp_text(finding->evidence[i].time).str,
		       finding->evidence[i].name, finding->evidence[i].text);
}

static void print_text(const struct finding *finding, const char *summary)
{
	printf("%s %s: %s", finding_is_fault(finding) ? "FAULT" : "info", finding->rule->cause,
	       finding->subsystem->title);
	if (finding->names_host)
		printf(" on %s", finding->host->name);
	if (!streq(finding->peer, "none"))
		printf(", peer %s", finding->peer);
	if (finding->tos > 0)
		printf(", ToS %d", finding->tos);
	if (finding->transport >= 0)
		printf(", %s %" PRId64, finding->subsystem->transport, finding->transport);
	printf(", stage %s%s\n", finding->stage, finding->printed ? " (update)" : "");
	print_summary(summary);
	if (finding->count) {
		printf("  Next: %s\n", finding->advice);
		if (finding->saved)
			printf("  Saved: %s\n", finding->saved);
		print_evidence(finding);
		print_evidence(fallout_of(finding));
	}
	putchar('\n');
}

void output_finding(const struct style *style, const struct finding *finding)
{
	scoped_char *summary = summary_of(finding);

	if (style->json)
		print_json(finding, summary);
	else
		print_text(finding, summary);
	output_flush();
}
