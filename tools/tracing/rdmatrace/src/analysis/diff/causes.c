// SPDX-License-Identifier: GPL-2.0
/*
 * Find the faults that "explain" has for one recording and not for the other.
 */
#include "analysis/diff/diff.h"

static void *pairs, *found;

/* Only a client's peer has a port that lasts. */
static const char *place_of(const struct subsystem *subsystem, const char *peer, unsigned int port)
{
	scoped_char *text = format("%s %s %u", subsystem ? subsystem->name : "", peer,
				   has_trait(subsystem, TRAIT_CLIENT) ? port : 0);

	return intern(text);
}

static const char *place_of_track(const struct track *track)
{
	return place_of(track->subsystem, track->peer, track->port);
}

static struct pair **pair_slot(int side, const char *place)
{
	return map_get(&pairs, struct pair *, "%d %s", side, place);
}

static void index_pairs(void)
{
	list_for_each(pair, &diff.pairs) {
		for (int side = 0; side < NR_SIDES; side++) {
			struct pair **slot;

			if (!pair->tracks[side])
				continue;
			slot = pair_slot(side, place_of_track(pair->tracks[side]));
			if (!*slot || (pair->wanted && !(*slot)->wanted))
				*slot = pair;
		}
	}
}

/* In GOOD's terms, so that a peer with another address is the same place. */
static const char *locate(const struct cause *cause, bool *wanted)
{
	const struct pair *pair;
	struct host_port peer;
	const char *place;

	if (streq(cause->peer, "none") || !address_split(cause->peer, &peer))
		peer = (struct host_port) {};
	place = place_of(cause->subsystem, peer.host, peer.port);
	pair = *pair_slot(cause->side, place);
	*wanted = (pair && pair->wanted) ||
		  (filter_peer(diff.filter, cause->peer) &&
		   filter_device(diff.filter, cause->device));
	return pair && pair->tracks[GOOD] ? place_of_track(pair->tracks[GOOD]) : place;
}

static struct cause **slot_of(const struct cause *cause, int side, bool *wanted)
{
	return map_get(&found, struct cause *, "%d %s %s", side, cause->name,
		       locate(cause, wanted));
}

static const char *doubt_of(const struct cause *cause)
{
	if (diff.sides[!cause->side].nr_lost)
		return DOUBT(!cause->side, "lost events");
	return cause->comparable ? NULL :
				   DOUBT(!cause->side, "lacks the events that would show it");
}

static void judge(struct cause *cause)
{
	bool wanted;

	if (*slot_of(cause, cause->side, &wanted) != cause || !wanted)
		return;
	if (*slot_of(cause, !cause->side, &wanted)) {
		if (cause->side == BAD)
			list_add(&diff.shared, cause);
		return;
	}
	cause->doubt = doubt_of(cause);
	diff.nr_doubtful += !!cause->doubt;
	diff.nr_certain += !cause->doubt;
	list_add(&diff.causes, cause);
}

void compare_causes(void)
{
	index_pairs();
	for (int side = 0; side < NR_SIDES; side++) {
		list_for_each(cause, &diff.sides[side].causes) {
			bool wanted;
			struct cause **slot = slot_of(cause, side, &wanted);

			/* The first speaks for those of other transports to the same peer. */
			if (*slot)
				(*slot)->count += cause->count;
			else
				*slot = cause;
		}
	}
	for (int side = BAD; side >= GOOD; side--)
		list_for_each(cause, &diff.sides[side].causes)
			judge(cause);
}
