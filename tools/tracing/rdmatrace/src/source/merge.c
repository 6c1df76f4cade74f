// SPDX-License-Identifier: GPL-2.0
/*
 * Feed the model in order of time.
 *
 * The libraries' iterators report a loss with the first record after it.  By
 * then the other CPUs' records from the gap have been taken for the whole
 * story.  Looking one record ahead tells the model as the gap begins.
 */
#include "source/merge.h"

static void advance(struct host *host, struct stream *stream)
{
	long long missed;

	stream->head = stream->next(stream);
	missed = stream->head ? stream->head->missed_events : 0;
	if (missed)
		host_lost(host, missed > 0 ? missed : 1, stream->head->ts);
}

/* Records later than @until wait in their streams for the next call. */
void merge_streams(struct host *host, struct stream **streams, size_t count, u64 until)
{
	for (size_t i = 0; i < count; i++)
		if (!streams[i]->head)
			advance(host, streams[i]);

	for (;;) {
		struct stream *first = NULL;

		for (size_t i = 0; i < count; i++)
			if (streams[i]->head && (!first || streams[i]->head->ts < first->head->ts))
				first = streams[i];
		if (!first || first->head->ts > until)
			return;
		record_deliver(host, first->head, first->buffer);
		advance(host, first);
	}
}
