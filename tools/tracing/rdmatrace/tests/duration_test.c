// SPDX-License-Identifier: GPL-2.0
#include <regex.h>
#include <stdio.h>

#include "cmd/options.h"
#include "property.h"

#define TEN_YEARS	(3650 * 86400 * SEC)

static void units_multiply(void)
{
	static const struct {
		const char	*name;
		u64		thousandth;
	} units[] = {
		{ "us", 1 }, { "\u00b5s", 1 }, { "ms", 1000 }, { "MSEC", 1000 }, { "", 1000 },
		{ "s", 1000000 }, { " Sec", 1000000 }, { "m", 60000000 }, { "min", 60000000 },
		{ "h", 3600000000 }, { "d", 86400000000 },
	};

	for (int round = 0; round < ROUNDS; round++) {
		size_t unit = random_below(ARRAY_SIZE(units));
		unsigned int count = 1 + random_below(10000);
		char text[64];
		u64 got = 0;

		sprintf(text, "%u.%03u%s", count / 1000, count % 1000, units[unit].name);
		expect(duration_parse(text, MSEC, &got) && got == count * units[unit].thousandth,
		       "'%s' gives %.0f ns", text, (double)got);
	}
}

/* What the tool prints can be given back to it. */
static void printed_times_parse(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		u64 time = 10 * USEC + random_below(1ULL << random_below(55)), got = 0;
		struct short_text text = duration_text(time);

		expect(duration_parse(text.str, SEC, &got) &&
		       elapsed(got, time) + elapsed(time, got) <= time / 20,
		       "%.0f ns is '%s', which gives %.0f", (double)time, text.str, (double)got);
	}
}

static void only_times_parse(void)
{
	unsigned int nr_parsed = 0;
	regex_t grammar;

	if (regcomp(&grammar, "^ *([0-9]+\\.?[0-9]*|\\.[0-9]+) *(ns|ms|s|m|min|d)?$", REG_EXTENDED))
		die("the grammar does not compile");
	for (int round = 0; round < 20 * ROUNDS; round++) {
		char text[24];
		u64 got = 0;

		if (one_in(10))
			random_text(text, sizeof(text), "0123456789");
		else
			random_text(text, 7, "00119..-+ \texpinfamsd");
		if (!duration_parse(text, SEC, &got))
			continue;
		nr_parsed++;
		expect(!regexec(&grammar, text, 0, NULL, 0) && got && got <= TEN_YEARS,
		       "'%s' gives %.0f ns", text, (double)got);
	}
	expect(nr_parsed, "nothing was parsed");
	regfree(&grammar);
}

const struct property duration_properties[] = {
	{ "a duration is its number times its unit", units_multiply },
	{ "a printed duration parses to within its rounding", printed_times_parse },
	{ "only a decimal time, above zero and up to 10 years, parses", only_times_parse },
	{}
};
