// SPDX-License-Identifier: GPL-2.0
/*
 * The counters by which a port shows that packets are being lost.
 */
#include <sys/param.h>

#include "core/limits.h"
#include "lib/files.h"
#include "subsys/cm/wiring.h"

/* An out-of-sequence packet proves that others get through.  A timeout or a duplicate does not. */
enum sense { SENT, RECEIVED, SEQUENCE, REPEAT, NR_SENSES };

/*
 * By the drivers' sources, under drivers/infiniband.  A port has the files of one
 * driver, or of two that share a name for the same thing.
 */
static const struct {
	const char	*file;
	enum sense	sense;
} counters[] = {
	/* sw/rxe/rxe_hw_counters.c */
	{ "hw_counters/sent_pkts", SENT }, { "hw_counters/rcvd_pkts", RECEIVED },
	{ "hw_counters/rcvd_seq_err", SEQUENCE }, { "hw_counters/out_of_seq_request", SEQUENCE },
	{ "hw_counters/completer_retry_err", REPEAT },
	{ "hw_counters/duplicate_request", REPEAT },
	/* hw/mlx5/counters.c, with core/sysfs.c for the packets */
	{ "counters/port_xmit_packets", SENT }, { "counters/port_rcv_packets", RECEIVED },
	{ "hw_counters/packet_seq_err", SEQUENCE }, { "hw_counters/out_of_sequence", SEQUENCE },
	{ "hw_counters/implied_nak_seq_err", SEQUENCE },
	{ "hw_counters/local_ack_timeout_err", REPEAT },
	/* hw/irdma/verbs.c */
	{ "hw_counters/ip4OutPkts", SENT }, { "hw_counters/ip6OutPkts", SENT },
	{ "hw_counters/ip4InPkts", RECEIVED }, { "hw_counters/ip6InPkts", RECEIVED },
	{ "hw_counters/tcpRetransSegs", REPEAT }, { "hw_counters/RetransSegs", REPEAT },
	/* hw/bnxt_re/hw_counters.c */
	{ "hw_counters/tx_pkts", SENT }, { "hw_counters/rx_pkts", RECEIVED },
	{ "hw_counters/seq_err_naks_rcvd", SEQUENCE }, { "hw_counters/oos_drop_count", SEQUENCE },
	{ "hw_counters/to_retransmits", REPEAT }, { "hw_counters/dup_req", REPEAT },
};

#define NR_COUNTERS	ARRAY_SIZE(counters)

struct history {
	bool	known, has[NR_COUNTERS];
	u64	values[NR_COUNTERS];
	/* The latest episode: the looks in which a counter of loss climbed. */
	u64	rises[NR_COUNTERS];
	u64	from, until;
	u64	rounds;		/* those in which packets arrived too */
};

static const char *name_of(size_t counter)
{
	return strchr(counters[counter].file, '/') + 1;
}

static void take_reading(struct look *look, const struct port *port, struct history *history)
{
	u64 rises[NR_COUNTERS] = {}, lost = 0, received = 0;

	for (size_t i = 0; i < NR_COUNTERS; i++) {
		struct short_text text = {};
		u64 value;

		if (!history->known || history->has[i])
			text = file_line("/sys/class/infiniband/%s/ports/%u/%s", port->device.str,
					 port->number, counters[i].file);
		value = strtoull(text.str, NULL, 10);
		history->has[i] |= *text.str >= '0' && *text.str <= '9';
		/* A counter can wrap, and be reset. */
		rises[i] = history->known && *text.str ? elapsed(history->values[i], value) : 0;
		history->values[i] = *text.str ? value : history->values[i];
		received += counters[i].sense == RECEIVED ? rises[i] : 0;
		lost += counters[i].sense >= SEQUENCE ? rises[i] : 0;
	}
	history->known = true;
	if (!lost)
		return;
	if (!history->until || elapsed(history->until, look->before) > LOSS_WINDOW) {
		memset(history->rises, 0, sizeof(history->rises));
		history->from = look->before;
		history->rounds = 0;
	}
	history->rounds += !!received;
	history->until = look->now;
	for (size_t i = 0; i < NR_COUNTERS; i++)
		history->rises[i] += rises[i];
}

static void put_loss(struct look *look, const struct port *port, const struct history *history,
		     const char *id)
{
	scoped_char *climbed = NULL;
	u64 sums[NR_SENSES] = {};

	for (size_t i = 0; i < NR_COUNTERS; i++) {
		sums[counters[i].sense] += history->rises[i];
		if (counters[i].sense >= SEQUENCE && history->rises[i])
			append(&climbed, "%s%s +%" PRIu64, climbed ? ", " : "", name_of(i),
			       history->rises[i]);
	}
	look_put(look, "loss", id,
		 "device=%s port=%u climbed=%s sequence=%" PRIu64 " repeats=%" PRIu64 " rounds=%" PRIu64 " sent=%" PRIu64 " received=%" PRIu64 " from_ms=%llu until_ms=%llu going_on=%d",
		 look_word(look, port->device.str), port->number, look_word(look, climbed ?: ""),
		 sums[SEQUENCE], sums[REPEAT], history->rounds, sums[SENT], sums[RECEIVED],
		 in_ms(history->from), in_ms(history->until), elapsed(history->until, look->now) <= LOSS_WINDOW);
}

void counters_put(struct look *look, const struct port *port)
{
	scoped_char *id = format("%s/%u", port->device.str, port->number), *values = NULL;
	struct history *history = look_memory(look, struct history, "counters %s", id);

	take_reading(look, port, history);
	if (history->until)
		put_loss(look, port, history, id);
	for (size_t i = 0; i < NR_COUNTERS; i++)
		if (history->has[i])
			append(&values, "%s%s=%" PRIu64, values ? " " : "", name_of(i),
			       history->values[i]);
	if (values && look->depth != LOOK_GLANCE)
		look_put(look, "counters", id, "%s", values);
}
