// SPDX-License-Identifier: GPL-2.0
/*
 * The RDMA devices and their ports, with their GIDs and P_Keys.
 */
#include <arpa/inet.h>
#include <ctype.h>
#include <rdma/rdma_netlink.h>

#include "core/driver.h"
#include "lib/files.h"
#include "lib/netlink.h"
#include "subsys/cm/wiring.h"

#define DEVICE		"/sys/class/infiniband/%s"
#define PORT		DEVICE "/ports/%u"
#define port_line(port, file, ...) \
	file_line(PORT "/" file, (port)->device.str, (port)->number, ##__VA_ARGS__)
/* The tables fill from the front, and have hundreds of entries that each cost a read. */
#define MAX_EMPTY	16
#define MAX_GIDS	256

/* "4: ACTIVE" as "active". */
static struct short_text label_of(struct short_text text)
{
	const char *colon = strchr(text.str, ':');
	struct short_text label = {};

	strncat(label.str, colon ? colon + 1 + (colon[1] == ' ') : "unknown", sizeof(label) - 1);
	for (char *c = label.str; *c; c++)
		*c = *c == '_' || *c == ' ' ? '-' : tolower((unsigned char)*c);
	return label;
}

static void read_gids(struct port *port)
{
	for (unsigned int i = 0, empty = 0; i < MAX_GIDS && empty < MAX_EMPTY; i++, empty++) {
		struct gid gid = {};

		if (inet_pton(AF_INET6, port_line(port, "gids/%u", i).str, &gid.value) != 1 ||
		    (!gid.value.s6_addr32[2] && !gid.value.s6_addr32[3]))
			continue;
		gid.netdev = port_line(port, "gid_attrs/ndevs/%u", i);
		*list_add_new(&port->gids) = gid;
		empty = 0;
	}
}

static void read_pkeys(struct port *port)
{
	for (unsigned int i = 0, empty = 0; port->nr_pkeys < MAX_PKEYS && empty < MAX_EMPTY;
	     i++, empty++) {
		uint16_t pkey = strtoul(port_line(port, "pkeys/%u", i).str, NULL, 16);

		if (!(pkey & 0x7fff))
			continue;
		port->pkeys[port->nr_pkeys++] = pkey;
		empty = 0;
	}
}

bool port_has_gid(const struct port *port, const struct in6_addr *value)
{
	list_for_each(gid, &port->gids)
		if (IN6_ARE_ADDR_EQUAL(&gid->value, value))
			return true;
	return false;
}

static void on_device(const struct nlmsghdr *message, void *context)
{
	const char *name = netlink_string(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME));
	struct wiring *wiring = context;

	list_for_each(port, &wiring->ports) {
		if (!streq(port->device.str, name))
			continue;
		port->index = netlink_number(netlink_attribute(message, 0,
							       RDMA_NLDEV_ATTR_DEV_INDEX));
		port->has_index = true;
	}
}

static void on_port(const struct nlmsghdr *message, void *port)
{
	const char *name = netlink_string(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_NDEV_NAME));

	strncat(((struct port *)port)->netdev.str, name, IFNAMSIZ);
}

/* An interface that is down has no GID, so only netlink knows whose it is. */
static void find_netdevs(struct look *look, struct wiring *wiring)
{
	char buffer[NETLINK_QUESTION_SIZE];
	struct nlmsghdr *question;

	/* The question would load ib_core. */
	if (!wiring->ports.count)
		return;
	question = netlink_question(buffer, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET),
				    true, 0);
	netlink_ask(NETLINK_RDMA, question, on_device, wiring);
	list_for_each(port, &wiring->ports) {
		question = netlink_question(buffer,
					    RDMA_NL_GET_TYPE(RDMA_NL_NLDEV,
							     RDMA_NLDEV_CMD_PORT_GET),
					    false, 0);
		mnl_attr_put_u32(question, RDMA_NLDEV_ATTR_DEV_INDEX, port->index);
		mnl_attr_put_u32(question, RDMA_NLDEV_ATTR_PORT_INDEX, port->number);
		if (port->has_index && !streq(port->fabric, "ib"))
			netlink_ask(NETLINK_RDMA, question, on_port, port);
		if (!*port->netdev.str && port->gids.count)
			port->netdev = port->gids.at[0]->netdev;
	}
}

void ports_read(struct look *look, struct wiring *wiring)
{
	for_each_path(path, DEVICE "/ports/*", "*") {
		struct port *port = list_add_new(&wiring->ports);

		if (sscanf(path, "/sys/class/infiniband/%63[^/]/ports/%u", port->device.str,
			   &port->number) != 2)
			port->number = 0;
		port->driver = driver_in_sysfs(port->device.str);
		if (streq(port_line(port, "link_layer").str, "InfiniBand"))
			port->fabric = "ib";
		else if (strstr(file_line(DEVICE "/node_type", port->device.str).str, "RNIC"))
			port->fabric = "iwarp";
		else
			port->fabric = "roce";
		read_gids(port);
		if (streq(port->fabric, "ib"))
			read_pkeys(port);
		port->active = streq(label_of(port_line(port, "state")).str, "active");
	}
	find_netdevs(look, wiring);
}

static void put_tables(struct look *look, const struct port *port, const char *id)
{
	scoped_char *gids = NULL, *pkeys = NULL;
	const char *device = port->device.str;

	look_put(look, "device", device, "driver=%s firmware=%s board=%s",
		 look_word(look, port->driver.str),
		 look_word(look, file_line(DEVICE "/fw_ver", device).str),
		 look_word(look, file_line(DEVICE "/board_id", device).str));
	for (size_t i = 0; i < port->nr_pkeys; i++)
		append(&pkeys, "%s0x%04x", i ? "," : "", port->pkeys[i]);
	list_for_each(gid, &port->gids)
		append(&gids, "%s%s", gids ? "," : "", ip_text(&gid->value).str);
	look_put(look, "tables", id, "pkeys=%s gids=%s", look_word(look, pkeys ?: ""),
		 look_word(look, gids ?: ""));
}

static void put_port(struct look *look, struct port *port, const char *id)
{
	struct downtime *downtime = look_memory(look, struct downtime, "port %s", id);
	struct short_text state = label_of(port_line(port, "state"));

	/* The device has been removed since the last close look. */
	if (streq(state.str, "unknown"))
		return;
	port->active = is_among(state.str, "active|active-defer");
	downtime_note(downtime, look, !port->active, false);
	look_put(look, "port", id,
		 "device=%s port=%u fabric=%s port_state=%s physical=%s port_netdev=%s rate=%s lid=%lu sm_lid=%lu down_ms=%llu up_ms=%llu",
		 look_word(look, port->device.str), port->number, port->fabric, state.str,
		 label_of(port_line(port, "phys_state")).str, look_word(look, port->netdev.str),
		 look_word(look, port_line(port, "rate").str),
		 strtoul(port_line(port, "lid").str, NULL, 0),
		 strtoul(port_line(port, "sm_lid").str, NULL, 0), in_ms(downtime->from),
		 in_ms(downtime->until));
	counters_put(look, port);
}

static size_t count_ports(void)
{
	size_t count = 0;

	for_each_path(path, DEVICE "/ports/*", "*")
		count++;
	return count;
}

void ports_put(struct look *look, struct wiring *wiring)
{
	bool closely = look_closely(look, "tables");

	look_closely(look, "device");
	look_closely(look, "counters");
	if (!closely && count_ports() != wiring->ports.count)
		look->host->needs_look = LOOK_NOW;
	list_for_each(port, &wiring->ports) {
		scoped_char *id = format("%s/%u", port->device.str, port->number);

		if (closely)
			put_tables(look, port, id);
		put_port(look, port, id);
	}
}
