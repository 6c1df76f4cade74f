// SPDX-License-Identifier: GPL-2.0
/*
 * rdmatrace top --json.  What is not known is null, never 0.
 */
#include <stdio.h>

#include "analysis/top/top.h"
#include "cmd/options.h"
#include "output/output.h"

static const char *const directions[] = { [SENT] = "sent", [RECEIVED] = "received" };

static void put_null(struct json_object *object, const char *key)
{
	json_object_object_add(object, key, NULL);
}

static void put_if(struct json_object *object, const char *key, bool known, u64 value)
{
	if (known)
		json_put_number(object, key, value);
	else
		put_null(object, key);
}

static struct json_object *put_new(struct json_object *object, const char *key,
				   struct json_object *child)
{
	json_object_object_add(object, key, must(child));
	return child;
}

static struct json_object *append_object(struct json_object *list)
{
	struct json_object *item = must(json_object_new_object());

	json_object_array_add(list, item);
	return item;
}

static void put_rate(struct json_object *object, const char *key, u64 count,
		     const struct report *report)
{
	double rate;
	char text[64];

	if (report->end == report->start) {
		put_null(object, key);
		return;
	}
	rate = (double)count * SEC / (report->end - report->start);
	snprintf(text, sizeof(text), "%.3f", rate);
	put_new(object, key, json_object_new_double_s(rate, text));
}

static void put_flow(struct json_object *object, int direction, struct flow flow,
		     const struct report *report)
{
	struct json_object *item = put_new(object, directions[direction], json_object_new_object());

	json_put_number(item, "messages", flow.messages);
	json_put_number(item, "bytes", flow.bytes);
	put_rate(item, "messages_per_second", flow.messages, report);
	put_rate(item, "bytes_per_second", flow.bytes, report);
}

static void put_latency(struct json_object *object, const struct hist *hist)
{
	struct json_object *latency, *bins;

	if (!hist->count) {
		put_null(object, "latency");
		return;
	}
	latency = put_new(object, "latency", json_object_new_object());
	json_put_number(latency, "count", hist->count);
	json_put_number(latency, "median_ns", hist_percentile(hist, 50));
	json_put_number(latency, "p99_ns", hist_percentile(hist, 99));
	json_put_number(latency, "max_ns", hist->max);
	if (!options.hist)
		return;

	bins = put_new(latency, "histogram", json_object_new_array());
	for (unsigned int octave = hist_octave(hist->min); octave <= hist_octave(hist->max);
	     octave++) {
		struct json_object *bin = append_object(bins);

		json_put_number(bin, "from_ns", hist_octave_start(octave));
		json_put_number(bin, "count", hist_octave_count(hist, octave));
	}
}

static void put_identity(struct json_object *object, const struct meter *meter)
{
	json_put_string(object, "subsystem", meter->probe->subsystem->name);
	put_if(object, meter->probe->id_field, !meter->nr_folded, meter->id);
	json_put_string(object, "local", meter->local ?: "none");
	json_put_string(object, "peer", meter->peer ?: "none");
	json_put_string(object, "device", meter->device ?: "none");
	json_put_string(object, "netdev", meter->netdev ?: "none");
	json_put_string(object, "transport", meter->transport ?: "none");
	put_if(object, "tos", meter->tos >= 0, meter->tos);
	if (meter->probe == &ipoib_probe)
		json_put_string(object, "mode", meter->role ?: meter->netdev ? "datagram" : "none");
	json_put_bool(object, "closed", meter->closed);
	json_put_number(object, "connections", meter->nr_folded ?: 1);
}

static void put_ops(struct json_object *object, const struct row *row)
{
	struct json_object *ops = put_new(object, "rdma", json_object_new_object());

	for (int op = 0; op < TOP_OPS; op++) {
		const struct op_counts *counts = &row->counts->ops[op];
		struct json_object *item;

		if (!counts->count && !counts->latency.count)
			continue;
		item = put_new(ops, row->meter->probe->op_names[op], json_object_new_object());
		json_put_number(item, "count", counts->count);
		json_put_number(item, "bytes", counts->bytes);
		put_if(item, "max_bytes", counts->count, counts->largest);
		put_latency(item, &counts->latency);
	}
}

static void put_drops(struct json_object *object, const char *key, const struct drop *drop)
{
	struct json_object *reasons = put_new(object, key, json_object_new_object());

	for (; drop; drop = drop->next)
		json_put_number(reasons, drop->reason, drop->count);
}

static void put_paths(struct json_object *object, const struct row *row,
		      const struct report *report)
{
	struct json_object *paths = put_new(object, "paths", json_object_new_array()), *item;
	const struct counts *counts = row->counts;

	for (int path = 0; path < TOP_PATHS; path++) {
		if (!counts->flows[SENT][path].messages && !counts->flows[RECEIVED][path].messages)
			continue;
		item = append_object(paths);
		json_put_number(item, "path", path);
		for (int direction = 0; direction < NR_DIRECTIONS; direction++)
			if (row->visible[direction])
				put_flow(item, direction, counts->flows[direction][path], report);
	}
}

static void print_row(const struct report *report, const struct row *row)
{
	struct json_object *object = must(json_object_new_object());
	const struct counts *counts = row->counts;
	const struct meter *meter = row->meter;

	json_put_string(object, "type", report->total ? "total" : "interval");
	json_put_string(object, "host", report->host->name);
	json_put_seconds(object, "start", report->start);
	json_put_seconds(object, "end", report->end);
	json_put_bool(object, "events_lost", report->lossy);
	put_identity(object, meter);
	json_put_bool(object, "visible", !meter->offloaded);

	for (int direction = 0; direction < NR_DIRECTIONS; direction++) {
		if (row->visible[direction])
			put_flow(object, direction, counts_flow(counts, direction), report);
		else
			put_null(object, directions[direction]);
	}
	put_if(object, "resent", row->visible[SENT], counts->resent);
	put_if(object, "outstanding", row->visible[SENT] && meter->gauged,
	       meter_outstanding(meter));
	put_if(object, "peak_outstanding", row->visible[SENT] && (meter->gauged || counts->peak),
	       counts->peak);
	put_latency(object, &counts->latency);
	put_ops(object, row);
	put_drops(object, "connection_drops", counts->drops[DROP_CONNECTION]);
	put_drops(object, "message_drops", counts->drops[DROP_MESSAGE]);
	json_put_number(object, "reconnects", counts->reconnects);
	if (meter->probe == &rds_probe)
		put_paths(object, row, report);
	json_print(object);
}

void output_top_json(const struct report *report)
{
	for (size_t i = 0; i < report->nr_rows; i++)
		print_row(report, &report->rows[i]);
	output_flush();
}
