// SPDX-License-Identifier: GPL-2.0
/*
 * The least that a reader of a trace.dat can do: count its records.
 */
#include <err.h>
#include <stdio.h>
#include <trace-cmd.h>

static int count(struct tracecmd_input *input, struct tep_record *record, int cpu, void *total)
{
	++*(unsigned long *)total;
	return 0;
}

int main(int argc, char **argv)
{
	struct tracecmd_input *input;
	unsigned long total = 0;

	input = argc == 2 ? tracecmd_open(argv[1], TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
	if (!input)
		errx(2, "usage: iterate TRACE.DAT");
	tracecmd_iterate_events(input, NULL, 0, count, &total);
	printf("%lu\n", total);
	return 0;
}
