// SPDX-License-Identifier: GPL-2.0
/*
 * One CPU of the live instance, read a page at a time.
 */
#include <errno.h>
#include <kbuffer.h>
#include <stdlib.h>

#include "instance.h"
#include "merge.h"
#include "spool.h"

struct cpu_stream {
	struct stream		stream;
	struct tracefs_cpu	*reader;	/* NULL if the CPU has never been online */
	struct spool		*spool;
	struct kbuffer		*parser;
	void			*page;
	bool			loaded;
	struct tep_record	record;
};

static void *load_page(struct cpu_stream *cpu)
{
	int size = tracefs_cpu_read_size(cpu->reader);
	int got = tracefs_cpu_read(cpu->reader, cpu->page, true);

	if (got < 0 && errno != EAGAIN && errno != EINTR && errno != ENODEV)
		die("cannot read the trace buffer: %s", strerror(errno));
	cpu->loaded = got > 0;
	if (!cpu->loaded)
		return NULL;

	if (cpu->spool)
		spool_add_page(cpu->spool, cpu->record.cpu, cpu->page, size);
	kbuffer_load_subbuffer(cpu->parser, cpu->page);
	cpu->record.missed_events = kbuffer_missed_events(cpu->parser);
	return kbuffer_read_event(cpu->parser, &cpu->record.ts);
}

static struct tep_record *next_record(struct stream *stream)
{
	struct cpu_stream *cpu = (struct cpu_stream *)stream;
	struct tep_record *record = &cpu->record;

	if (!cpu->reader)
		return NULL;
	record->missed_events = 0;
	record->data = cpu->loaded ? kbuffer_next_event(cpu->parser, &record->ts) : NULL;
	while (!record->data) {
		record->data = load_page(cpu);
		if (!cpu->loaded)
			return NULL;
	}
	record->size = kbuffer_event_size(cpu->parser);
	return record;
}

struct stream *cpu_stream_open(struct instance *instance, int number)
{
	struct cpu_stream *cpu = zalloc(sizeof(*cpu));

	cpu->stream.next = next_record;
	cpu->record.cpu = number;
	cpu->spool = instance->analysis->spool;
	cpu->parser = must(tep_kbuffer(instance->tep));
	cpu->reader = tracefs_cpu_open(instance->tracefs, number, true);
	if (cpu->reader)
		cpu->page = zalloc(tracefs_cpu_read_size(cpu->reader));
	else if (errno != ENOENT && errno != ENODEV)
		die("cannot open the trace buffer of CPU %d: %s", number, strerror(errno));
	return &cpu->stream;
}

void cpu_stream_close(struct stream *stream)
{
	struct cpu_stream *cpu = (struct cpu_stream *)stream;

	tracefs_cpu_close(cpu->reader);
	kbuffer_free(cpu->parser);
	free(cpu->page);
	free(cpu);
}
