// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "source/record.h"

struct slot {
	struct event_type	*type;
	int			buffer;		/* the first to show it, or -1 */
};

/* For host::source. */
struct records {
	struct tep_handle	*tep;
	size_t			nr_slots;
	struct slot		slots[];	/* by id */
};

static struct slot *make_slot(struct host *host, uint16_t id)
{
	struct records *records = host->source;

	if (id >= records->nr_slots) {
		records = must(realloc(records, sizeof(*records) + (id + 1) * sizeof(struct slot)));
		while (records->nr_slots <= id)
			records->slots[records->nr_slots++] = (struct slot) { .buffer = -1 };
		host->source = records;
	}
	return &records->slots[id];
}

/* Give @host a type for each format.  Call again when @tep has more. */
void records_learn(struct host *host, struct tep_handle *tep)
{
	host->source = host->source ?: zalloc(sizeof(struct records));
	((struct records *)host->source)->tep = tep;
	/* The highest id first, so that the table grows once. */
	for (int i = tep_get_events_count(tep); i--;) {
		struct tep_event *format = tep_get_event(tep, i);
		struct slot *slot = make_slot(host, format->id);

		if (slot->type)
			continue;
		slot->type = zalloc(sizeof(*slot->type));
		*slot->type = record_type(format);
		host_add_type(host, slot->type);
	}
}

struct tep_handle *records_tep(const struct host *host)
{
	return ((struct records *)host->source)->tep;
}

static struct slot *slot_of(const struct host *host, const struct tep_record *record)
{
	struct records *records = host->source;
	uint16_t id;

	if (record->size < (int)sizeof(id))
		return NULL;
	id = tep_data_type(records->tep, (struct tep_record *)record);
	return id < records->nr_slots && records->slots[id].type ? &records->slots[id] : NULL;
}

static struct event event_of(const struct slot *slot, const struct tep_record *record)
{
	return (struct event) { slot->type, record->ts, record->cpu, record->data, record->size };
}

/* Whether @record is the marker that begins a trace of ours. */
bool record_is_start(const struct host *host, const struct tep_record *record)
{
	const struct slot *slot = slot_of(host, record);
	struct event event;

	if (!slot || !streq(slot->type->name, "print"))
		return false;
	event = event_of(slot, record);
	return !strncmp(event_string(&event, "buf"), MARK_START, strlen(MARK_START));
}

/* Note that @record is in the file. */
void record_preview(struct host *host, struct tep_record *record)
{
	const struct slot *slot = slot_of(host, record);

	if (slot)
		slot->type->fired = true;
}

/* An event that was on in several buffers is read from the first to show it. */
void record_deliver(struct host *host, struct tep_record *record, int buffer)
{
	struct slot *slot = slot_of(host, record);
	struct event event;

	if (record->size >= (int)sizeof(uint16_t))
		host_advance(host, record->ts);
	if (!slot || (slot->buffer != buffer && slot->buffer >= 0))
		return;
	slot->buffer = buffer;
	event = event_of(slot, record);
	host_event(host, &event);
}
