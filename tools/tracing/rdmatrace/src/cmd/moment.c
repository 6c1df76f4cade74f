// SPDX-License-Identifier: GPL-2.0
/*
 * The times of --since and --until, in the forms that people type, and that the tool,
 * journalctl and Prometheus print.
 */
#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include "cmd/options.h"

#define DIGITS		"0123456789"
/* In seconds.  No host has been up for so long, so a greater number counts from 1970. */
#define FIRST_UNIX_TIME	1000000000
/* In the year 2255. */
#define LAST_UNIX_TIME	9000000000

/* What a text gives of a date. */
struct written {
	struct tm	parts;
	u64		fraction;
	bool		has_day, has_year;
};

/* Reads ".123" if @text begins with it.  Returns what follows. */
static const char *read_fraction(const char *text, u64 *fraction)
{
	u64 unit = SEC;

	if (*text != '.' || !isdigit((unsigned char)text[1]))
		return text;
	while (isdigit((unsigned char)*++text))
		*fraction += (*text - '0') * (unit /= 10);
	return text;
}

static bool read_seconds(const char *text, struct moment *moment)
{
	bool unix_time = *text == '@';
	size_t len = strspn(text += unix_time, DIGITS);
	u64 whole = strtoull(text, NULL, 10), fraction = 0;

	if (!len || *read_fraction(text + len, &fraction) || whole > LAST_UNIX_TIME)
		return false;
	moment->kind = unix_time || whole >= FIRST_UNIX_TIME ? MOMENT_DATE : MOMENT_OF_TRACE;
	moment->value = whole * SEC + fraction;
	return true;
}

/* "10m", "-10m" or "10 minutes ago". */
static bool read_ago(const char *text, u64 now, u64 *date)
{
	const char *ago = strcasestr(text, " ago");
	scoped_char *length = must(strndup(text, ago ? (size_t)(ago - text) : strlen(text)));
	u64 duration;

	if ((ago && ago[strlen(" ago")]) || !duration_parse(length + (*text == '-'), 0, &duration))
		return false;
	*date = elapsed(duration, now);
	return true;
}

/* Returns what follows the first of @forms that fits, or NULL.  @index is that form's. */
static const char *read_form(const char *text, const char *const *forms, struct tm *parts,
			     size_t *index)
{
	for (*index = 0; forms[*index]; ++*index) {
		struct tm tried = *parts;
		const char *rest = strptime(text, forms[*index], &tried);

		if (rest && !isdigit((unsigned char)*rest)) {
			*parts = tried;
			return rest;
		}
	}
	return NULL;
}

static const char *read_day(const char *text, time_t now, struct written *date)
{
	static const char *const forms[] = {
		"%b %d", "%Y-%m-%d", "%a %Y-%m-%d", "%Y/%m/%d", NULL
	};
	bool yesterday = !strncasecmp(text, "yesterday", strlen("yesterday"));
	const char *rest;
	size_t form;

	if (yesterday || !strncasecmp(text, "today", strlen("today"))) {
		localtime_r(&now, &date->parts);
		date->parts.tm_mday -= yesterday;
		timegm(&date->parts);
		date->has_day = true;
		date->has_year = true;
		return text + strlen(yesterday ? "yesterday" : "today");
	}
	rest = read_form(text, forms, &date->parts, &form);
	date->has_day = rest;
	date->has_year = rest && form;
	return rest ?: text;
}

static const char *read_clock(const char *text, struct written *date)
{
	static const char *const forms[] = {
		"%I:%M:%S %p", "%I:%M %p", "%I %p", "%H:%M:%S", "%H:%M", NULL
	};
	const char *rest;
	size_t form;

	date->parts.tm_hour = 0;
	date->parts.tm_min = 0;
	date->parts.tm_sec = 0;
	rest = read_form(text + (date->has_day && *text == 'T'), forms, &date->parts, &form);
	if (!rest)
		return date->has_day ? text : NULL;
	return read_fraction(rest, &date->fraction);
}

/* Sets @east to the seconds by which @zone is ahead of UTC, unless it is the reader's. */
static bool is_fixed_zone(const char *zone, long *east)
{
	struct tm parts = {};
	const char *rest;

	if (!strncasecmp(zone, "UTC", 3) || !strncasecmp(zone, "GMT", 3))
		zone = zone[3] ? zone + 3 : "Z";
	rest = strptime(strcasecmp(zone, "Z") ? zone : "Z", "%z", &parts);
	*east = parts.tm_gmtoff;
	return rest && !*rest;
}

/* The Unix time of @parts in @zone; -1 if the zone is not known, or there is no such day. */
static time_t seconds_of(struct tm parts, const char *zone)
{
	int day = parts.tm_mday;
	int64_t seconds;
	long east;

	if (is_fixed_zone(zone, &east)) {
		seconds = timegm(&parts) - east;
	} else if (!*zone || !strcasecmp(zone, tzname[0]) || !strcasecmp(zone, tzname[1])) {
		parts.tm_isdst = *zone ? !!strcasecmp(zone, tzname[0]) : -1;
		seconds = mktime(&parts);
	} else {
		return -1;
	}
	return parts.tm_mday == day && seconds <= LAST_UNIX_TIME ? seconds : -1;
}

/* A time of day is the first that is @after a date, or without one the latest up to @now. */
static time_t place_clock(struct tm parts, const char *zone, time_t now, time_t after)
{
	time_t around = after ?: now, seconds;
	struct tm day;

	for (int step = -2; step <= 2; step++) {
		gmtime_r(&around, &day);
		day.tm_mday += after ? step : -step;
		timegm(&day);
		parts.tm_year = day.tm_year;
		parts.tm_mon = day.tm_mon;
		parts.tm_mday = day.tm_mday;
		seconds = seconds_of(parts, zone);
		if (after ? seconds >= after : seconds <= now)
			break;
	}
	return seconds;
}

static bool read_date(const char *text, time_t now, time_t after, u64 *value)
{
	struct written date = {};
	const char *zone;
	time_t seconds;

	tzset();
	localtime_r(&now, &date.parts);
	zone = read_clock(read_day(text, now, &date), &date);
	if (!zone)
		return false;
	zone += strspn(zone, " ");
	seconds = date.has_day ? seconds_of(date.parts, zone) :
				 place_clock(date.parts, zone, now, after);
	if (date.has_day && !date.has_year && seconds > now) {
		date.parts.tm_year--;
		seconds = seconds_of(date.parts, zone);
	}
	*value = seconds * SEC + date.fraction;
	return seconds >= 0;
}

/*
 * Read @text into @moment, and return whether it is a time.  @now is the present date.
 * @since is the start of the span that @text ends, or NULL.
 */
bool moment_parse(const char *text, u64 now, const struct moment *since, struct moment *moment)
{
	time_t after = since && since->kind == MOMENT_DATE ? since->value / SEC : 0;
	scoped_char *trimmed = format("%s", text + strspn(text, " "));

	for (size_t len = strlen(trimmed); len && trimmed[len - 1] == ' '; len--)
		trimmed[len - 1] = '\0';
	*moment = (struct moment) { MOMENT_DATE, now };
	return !strcasecmp(trimmed, "now") || read_seconds(trimmed, moment) ||
	       read_ago(trimmed, now, &moment->value) ||
	       read_date(trimmed, now / SEC, after, &moment->value);
}
