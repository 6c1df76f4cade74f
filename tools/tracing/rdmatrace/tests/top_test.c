// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/top/top.h"
#include "property.h"
#include "subsys/ipoib/ipoib.h"
#include "subsys/rds/rds.h"

#define MAX_VALUES	300

static int compare(const void *left, const void *right)
{
	const u64 *a = left, *b = right;

	return *a < *b ? -1 : *a > *b;
}

/* Of every magnitude or of nearly one, and often at the edge of an octave. */
static size_t draw(u64 *values)
{
	size_t count = 1 + random_below(MAX_VALUES);
	unsigned int least = random_below(64), spread = 1 + random_below(64 - least);

	for (size_t i = 0; i < count; i++) {
		u64 base = 1ULL << (least + random_below(spread));

		values[i] = one_in(5) ? base - random_below(2) : base + random_below(base);
	}
	return count;
}

static void percentiles_are_close(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		u64 values[MAX_VALUES];
		size_t count = draw(values);
		struct hist hist = {};

		for (size_t i = 0; i < count; i++)
			hist_add(&hist, values[i]);
		qsort(values, count, sizeof(*values), compare);
		expect(hist.count == count && hist.max == values[count - 1],
		       "the count or the maximum is wrong");

		for (int i = 0; i < 3; i++) {
			unsigned int percent = i == 0 ? 50 : i == 1 ? 99 : 1 + random_below(100);
			u64 got = hist_percentile(&hist, percent), want;
			size_t rank = 1;

			while (100 * rank < percent * count)
				rank++;
			want = values[rank - 1];
			expect(elapsed(got, want) + elapsed(want, got) <= want / 64 &&
			       got >= values[0] && got <= hist.max,
			       "p%u of %zu is %" PRIu64 ", not %" PRIu64,
			       percent, count, want, got);
		}
		hist_clear(&hist);
	}
}

static void parts_merge_into_the_whole(void)
{
	for (int round = 0; round < ROUNDS / 10; round++) {
		struct hist whole = {}, merged = {}, part = {};
		u64 values[MAX_VALUES];
		size_t count = draw(values);

		for (size_t i = 0; i < count; i++) {
			hist_add(&whole, values[i]);
			hist_add(&part, values[i]);
			while (part.count && (one_in(20) || i == count - 1)) {
				hist_merge(&merged, &part);
				hist_clear(&part);
			}
		}
		hist_merge(&merged, &part);
		for (unsigned int percent = 1; percent <= 100; percent++)
			expect(hist_percentile(&merged, percent) ==
			       hist_percentile(&whole, percent), "p%u differs", percent);

		for (unsigned int octave = 0; octave < HIST_OCTAVES; octave++) {
			u64 from = hist_octave_start(octave), want = 0;

			for (size_t i = 0; i < count; i++)
				want += values[i] >= from && values[i] - from < (from ?: 1);
			expect(hist_octave_count(&merged, octave) == want,
			       "the bar from %" PRIu64 " is not %" PRIu64, from, want);
		}
		hist_clear(&whole);
		hist_clear(&merged);
	}
}

static void queue_keeps_order(void)
{
	struct queue queue = {};
	u64 tags[MAX_VALUES];
	size_t count = 0, found;

	for (u64 tag = 0; tag < 10 * ROUNDS; tag++) {
		size_t index = count && one_in(3) ? random_below(count) : 0;

		if (!count || (count < MAX_VALUES && random_below(100) < 52)) {
			queue_push(&queue, (struct work) { .tag = tag });
			tags[count++] = tag;
			continue;
		}
		expect(queue_find(&queue, tags[index], &found) && found == index &&
		       queue_take(&queue, index).tag == tags[index] &&
		       !queue_find(&queue, tags[index], &found),
		       "%zu of %zu is wrong", index, count);
		memmove(tags + index, tags + index + 1, (--count - index) * sizeof(*tags));
	}

	for (u64 tag = 0; tag < QUEUE_LIMIT + 5; tag++)
		queue_push(&queue, (struct work) { .tag = tag });
	expect(queue.size == QUEUE_LIMIT && queue_at(&queue, 0)->tag == 5, "it has no limit");
	queue_clear(&queue);
}

/* One record with the fields of several events, for what no recording has. */
struct bench {
	struct {
		u64	header, conn, wr_id, wrs, seq, len, reason;
	} fields;
	struct tep_handle	*tep;
	struct event_type	type;
	struct event		event;
	struct host		host;
	struct top		top;
};

#define FIELD(name, offset)	"\tfield:u64 " name ";\toffset:" offset ";\tsize:8;\tsigned:0;\n"

static void bench_open(struct bench *bench)
{
	static const char text[] = "name: any\nID: 1\nformat:\n" FIELD("common_type", "0") "\n"
		FIELD("conn", "8") FIELD("wr_id", "16") FIELD("wrs", "24") FIELD("seq", "32")
		FIELD("len", "40") FIELD("reason", "48")
		"\nprint fmt: \"%s\", __print_symbolic(REC->reason, { 0, \"duplicate\" })\n";
	struct tep_event *parsed;

	*bench = (struct bench) {
		.event = { &bench->type, .data = &bench->fields, .size = sizeof(bench->fields) },
		.tep = tep_alloc(),
		.top.host = &bench->host,
	};
	tep_set_file_bigendian(bench->tep, tep_is_bigendian());
	tep_set_local_bigendian(bench->tep, tep_is_bigendian());
	tep_parse_format(bench->tep, &parsed, text, strlen(text), "test");
	bench->type = record_type(parsed);
	TAILQ_INIT(&bench->top.meters);
}

static void bench_close(struct bench *bench)
{
	meters_free(&bench->top);
	tep_free(bench->tep);
}

/* Returns its time. */
static u64 fire_rds(struct bench *bench, const char *name)
{
	const struct hook *hook = rds_probe.hooks;

	while (!streq(hook->name, name))
		hook++;
	bench->host.now += 1 + random_below(MSEC);
	bench->event.time = bench->host.now;
	hook->handle(&bench->top, &bench->event);
	return bench->event.time;
}

/* A completion can come in the middle of a post, or after several, and the ring wraps. */
static void run_ring(struct bench *bench, struct meter *meter)
{
	u64 size = 2 + random_below(30), head = 0, tail = 0, posted[32] = {};

	for (int step = 0; step < 100; step++) {
		u64 count = 0, longest = 0, now;

		if (head == tail || (head - tail < size && one_in(2))) {
			head += 1 + random_below(size - (head - tail));
			bench->fields.wr_id = (head - 1) % size;
			posted[bench->fields.wr_id] = fire_rds(bench, "rds_ib_post_send");
			continue;
		}
		bench->fields.wrs = 1 + random_below(head - tail);
		bench->fields.wr_id = (tail + bench->fields.wrs - 1) % size;
		now = fire_rds(bench, "rds_ib_send_done");
		for (u64 i = 0; i < bench->fields.wrs; i++, tail++) {
			if (posted[tail % size] && !count++)
				longest = now - posted[tail % size];
			posted[tail % size] = 0;
		}
		expect(meter->interval.latency.count == count &&
		       meter->interval.latency.max == longest,
		       "entry %" PRIu64 " of %" PRIu64 " ends the wrong posts",
		       bench->fields.wr_id, size);
		meters_roll(&bench->top);
	}
}

static void completions_end_their_posts(void)
{
	struct bench bench;

	bench_open(&bench);
	for (; bench.fields.conn < ROUNDS / 20; bench.fields.conn++) {
		struct meter *meter = meter_named(&bench.top, &rds_probe, &bench.event);

		meter->transport = format("ib");
		run_ring(&bench, meter);
		meter_close(&bench.top, meter);
	}
	bench_close(&bench);
}

static void duplicates_count_once(void)
{
	u64 bytes = 0, messages = 0;
	struct bench bench;
	struct flow flow;

	bench_open(&bench);
	for (; bench.fields.seq < ROUNDS; bench.fields.seq++) {
		bench.fields.len = random_below(10000);
		fire_rds(&bench, "rds_recv_message");
		if (one_in(3))
			meters_roll(&bench.top);
		if (one_in(3)) {
			fire_rds(&bench, "rds_recv_dropped");
		} else {
			messages++;
			bytes += bench.fields.len;
		}
	}
	meters_roll(&bench.top);
	flow = counts_flow(&TAILQ_FIRST(&bench.top.meters)->total, RECEIVED);
	expect(flow.messages == messages && flow.bytes == bytes &&
	       counts_drops(&TAILQ_FIRST(&bench.top.meters)->total) == ROUNDS - messages,
	       "%" PRIu64 " were received, not %" PRIu64, messages, flow.messages);
	bench_close(&bench);
}

static void closed_connections_fold(void)
{
	u64 bytes = 0, nr_conns = 0, nr_meters = 0;
	struct bench bench;
	struct top *top = &bench.top;
	struct meter *meter;

	bench_open(&bench);
	for (int round = 0; round < ROUNDS; round++) {
		u64 len = random_below(10000);

		bench.fields.conn = random_below(50);
		meter = meter_get(top, one_in(2) ? &rds_probe : &ipoib_probe, &bench.event);
		meter_count(meter, SENT, random_below(TOP_PATHS), len);
		bytes += len;
		if (one_in(2))
			meter_close(top, meter);
		if (one_in(20))
			meters_roll(top);
	}
	meters_roll(top);

	TAILQ_FOREACH(meter, &top->meters, link) {
		bytes -= counts_flow(&meter->total, SENT).bytes;
		nr_conns += meter->nr_folded ?: 1;
		nr_meters++;
	}
	expect(!bytes && nr_conns == top->nr_meters - 2, "the total has lost something");
	expect(nr_conns > 900 && nr_meters <= 2 * 50 + 256 + 2,
	       "%" PRIu64 " meters are kept for %" PRIu64 " connections", nr_meters, nr_conns);
	bench_close(&bench);
}

const struct property top_properties[] = {
	{ "a percentile is within 1/64 of the true one", percentiles_are_close },
	{ "the histograms of intervals add up to that of the whole", parts_merge_into_the_whole },
	{ "outstanding work stays in order, and has a limit", queue_keeps_order },
	{ "a completion ends the posts whose ring entries it frees", completions_end_their_posts },
	{ "a duplicate is a drop, and no further message", duplicates_count_once },
	{ "closed connections keep their counts, but not their memory", closed_connections_fold },
	{}
};
