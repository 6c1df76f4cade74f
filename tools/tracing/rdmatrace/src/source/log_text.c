// SPDX-License-Identifier: GPL-2.0
/*
 * Read a kernel log that was saved: by dmesg, by the journal or syslog, or in a mail.
 */
#include <ctype.h>
#include <time.h>

#include "diagnosis/message.h"
#include "source/log.h"
#include "source/text.h"

/* A mailer wraps no line that is shorter. */
#define WRAP_WIDTH	50

struct clock {
	u64	latest;		/* of the lines, as they have it */
	u64	now;		/* never steps back */
};

static const char *const date_forms[] = {
	"%a %b %d %H:%M:%S %Y", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%a %Y-%m-%d %H:%M:%S",
	"%b %d %H:%M:%S", "%b%d %H:%M",
};

/* The time at the start of @text, or 0.  A date with no year is of 1972, a leap year. */
static u64 time_in(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (isdigit((uint8_t)text[strspn(text, " ")]) && *end == ']' && seconds < UINT32_MAX)
		return seconds * SEC + 1;
	for (size_t i = 0; i < ARRAY_SIZE(date_forms); i++) {
		struct tm date = { .tm_year = 72 };
		int64_t since_epoch = strptime(text, date_forms[i], &date) ? timegm(&date) : 0;

		if (since_epoch > 0 && since_epoch < UINT32_MAX)
			return since_epoch * SEC;
	}
	return 0;
}

/* The message after the prefixes of @line.  Sets @stamp to where its time is, if it has one. */
static const char *strip_prefixes(const char *line, const char **stamp)
{
	const char *at = strstr(line, "kernel: ");

	*stamp = NULL;
	if (at && at - line < 80 && (at == line || at[-1] == ' ')) {
		*stamp = line + (*line == '[');
		line = at + strlen("kernel: ");
	} else if (!strncmp(line, "kern  :", strlen("kern  :")) && strstr(line, ": ")) {
		line = strstr(line, ": ") + 2;
	} else if (isdigit((uint8_t)*line) && line[strspn(line, "0123456789-")] == 'T') {
		*stamp = line;
		line = strchrnul(line, ' ');
	}
	for (line += strspn(line, " "); *line == '[' || *line == '<'; line += strspn(line, " ")) {
		at = strchr(line, *line == '[' ? ']' : '>');
		if (!at || at - line > 40)
			break;
		if (*line == '[' && !*stamp)
			*stamp = line + 1;
		line = at + 1;
	}
	return line;
}

/* A log can have two boots, or two hosts, so a step back is taken for a long pause. */
static u64 advance(struct clock *clock, u64 time)
{
	if (!time)
		clock->now += MSEC;
	else if (!clock->latest)
		clock->now += time < UNKNOWN_UPTIME / 100 ? time : EARLY_SHIFT;
	else if (time + DISORDER < clock->latest)
		clock->now += 2 * LOG_REPEAT;
	else
		clock->now += elapsed(clock->latest, time);
	clock->latest = time ?: clock->latest;
	return clock->now;
}

struct held {
	char	text[2 * MAX_MESSAGE];
	bool	stamped;
};

static void take(struct digest *digest, struct clock *clock, const char *line)
{
	const char *stamp, *message = strip_prefixes(line, &stamp);
	char cut[MAX_MESSAGE];
	struct reading reading;

	*(char *)mempcpy(cut, message, strnlen(message, sizeof(cut) - 1)) = '\0';
	/* Most lines are of no interest, and reading a date costs more than finding that out. */
	if (digest->rows_left || strstr(cut, "cqe_dump") || message_read(cut, &reading))
		digest_add(digest, advance(clock, stamp ? time_in(stamp) : 0), cut, line);
	else
		digest->nr_lines++;
}

static bool is_known_message(const char *line)
{
	const char *stamp;
	struct reading reading;

	return message_read(strip_prefixes(line, &stamp), &reading) &&
	       !(reading.message->flags & MESSAGE_SPEAKER);
}

/* Whether @line is the rest of the @held line, which a mailer has wrapped. */
static bool continues(const struct held *held, const char *line)
{
	const char *stamp;
	size_t len = strlen(held->text);

	strip_prefixes(line, &stamp);
	return held->stamped && !stamp && *line && len >= WRAP_WIDTH / 2 &&
	       len + strlen(line) + 1 < MAX_MESSAGE &&
	       len + 1 + strcspn(line, " ") > WRAP_WIDTH && !is_known_message(held->text);
}

/* Add the lines of @file to @digest.  Returns whether @file looks like a kernel's log. */
bool digest_read_text(struct digest *digest, FILE *file)
{
	char *buffer = zalloc(MAX_TEXT_LINE + 1);
	struct clock clock = {};
	struct held held = {};
	bool is_log = false;

	while (text_next_line(file, buffer, NULL) > 0) {
		const char *line = buffer + strspn(buffer, " >|"), *stamp;

		line += strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3;
		if (continues(&held, line)) {
			stpcpy(stpcpy(strchr(held.text, '\0'), " "), line);
			continue;
		}
		if (*held.text)
			take(digest, &clock, held.text);
		*(char *)mempcpy(held.text, line, strnlen(line, sizeof(held.text) - 1)) = '\0';
		strip_prefixes(held.text, &stamp);
		held.stamped = stamp;
		is_log = is_log || (stamp && (strstr(line, "kernel: ") || time_in(stamp)));
	}
	take(digest, &clock, held.text);
	free(buffer);
	return is_log || digest->nr_known;
}
