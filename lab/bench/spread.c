// SPDX-License-Identifier: GPL-2.0
/*
 * Deal the records of a trace.dat out to many CPUs, as pages for "trace-cmd
 * restore".  Each record goes to the next CPU, which is the hardest case for a merge.
 */
#include <err.h>
#include <linux/types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trace-cmd.h>

/* As in events/header_page and header_event, on x86-64. */
#define TYPE_BITS	5
#define DELTA_BITS	27
#define TIME_EXTEND	30
#define MAX_SHORT	112

struct page {
	__u64	time, used;
	__u32	words[(4096 - 16) / 4];
};

static struct cpu {
	FILE		*file;
	__u64		time;
	struct page	page;
} *cpus;
static unsigned long nr_cpus, nr_records;

static void flush(struct cpu *cpu)
{
	if (cpu->page.used && fwrite(&cpu->page, sizeof(cpu->page), 1, cpu->file) != 1)
		err(2, "cannot write a page");
	cpu->page = (struct page) {};
}

static int deal(struct tracecmd_input *input, struct tep_record *record, int from, void *data)
{
	struct cpu *cpu = &cpus[nr_records++ % nr_cpus];
	__u32 size = (record->size + 3) & ~3, *word;
	__u64 delta;

	if (cpu->page.used + 4 * sizeof(*word) + size > sizeof(cpu->page.words))
		flush(cpu);
	if (!cpu->page.used) {
		cpu->page.time = record->ts;
		cpu->time = record->ts;
	}
	word = cpu->page.words + cpu->page.used / sizeof(*word);
	delta = record->ts - cpu->time;
	if (delta >> DELTA_BITS) {
		*word++ = delta << TYPE_BITS | TIME_EXTEND;
		*word++ = delta >> DELTA_BITS;
		delta = 0;
	}
	*word++ = delta << TYPE_BITS | (size > MAX_SHORT ? 0 : size / sizeof(*word));
	if (size > MAX_SHORT)
		*word++ = size + sizeof(*word);
	memcpy(word, record->data, record->size);
	cpu->page.used = (word - cpu->page.words) * sizeof(*word) + size;
	cpu->time = record->ts;
	return 0;
}

int main(int argc, char **argv)
{
	struct tracecmd_input *input;

	input = argc > 2 ? tracecmd_open(argv[1], TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
	if (!input)
		errx(2, "usage: spread TRACE.DAT CPU_FILE...");
	nr_cpus = argc - 2;
	cpus = calloc(nr_cpus, sizeof(*cpus));
	for (unsigned long i = 0; i < nr_cpus; i++) {
		cpus[i].file = fopen(argv[i + 2], "w");
		if (!cpus[i].file)
			err(2, "%s", argv[i + 2]);
	}
	tracecmd_iterate_events(input, NULL, 0, deal, NULL);
	for (unsigned long i = 0; i < nr_cpus; i++) {
		flush(&cpus[i]);
		if (fclose(cpus[i].file))
			err(2, "%s", argv[i + 2]);
	}
	return 0;
}
