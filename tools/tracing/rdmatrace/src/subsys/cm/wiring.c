// SPDX-License-Identifier: GPL-2.0
#include "subsys/cm/cm.h"
#include "subsys/cm/wiring.h"

static void free_ports(struct wiring *wiring)
{
	list_for_each(port, &wiring->ports)
		list_free(&port->gids);
	list_free(&wiring->ports);
}

/* Read once a look, by whoever asks first. */
struct wiring *wiring_of(struct look *look)
{
	struct wiring *wiring = look_private(look, &cm_layer, sizeof(*wiring));

	if (wiring->serial == look->serial)
		return wiring;
	wiring->serial = look->serial;
	list_free(&wiring->links);
	if (look->depth != LOOK_GLANCE) {
		wiring_release(wiring);
		wiring->nr_qp_queries = 0;
		wiring->namespaces = netns_find_all();
		ports_read(look, wiring);
		ids_read(look, wiring);
	}
	links_read(look, wiring);
	return wiring;
}

/* The common layer is read last, when the subsystems have asked for their routes. */
void wiring_put(struct look *look)
{
	struct wiring *wiring = wiring_of(look);

	ports_put(look, wiring);
	routes_put(look, wiring);
	links_put(look, wiring);
	modules_put(look);
}

void wiring_release(void *private)
{
	struct wiring *wiring = private;

	free_ports(wiring);
	list_free(&wiring->namespaces);
	list_free(&wiring->links);
	list_free(&wiring->ids);
	list_free(&wiring->asks);
}

/* @flapped: it is up, and has been down since the last look. */
void downtime_note(struct downtime *downtime, const struct look *look, bool down, bool flapped)
{
	if (!downtime->down && (down || (flapped && downtime->seen)))
		downtime->from = look->before;
	if (down)
		downtime->until = 0;
	else if (downtime->down || (flapped && downtime->seen))
		downtime->until = look->now;
	downtime->down = down;
	downtime->seen = true;
}
