// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdio.h>

#include "property.h"

static void expect_address(const char *text, const struct in6_addr *ip, unsigned int port)
{
	struct address got;

	expect(address_parse(text, &got) && IN6_ARE_ADDR_EQUAL(&got.ip, ip) && got.port == port,
	       "%s is misread", text);
}

/* @host as it is, in brackets, and with a port. */
static void expect_spellings(const char *host, const struct in6_addr *ip)
{
	unsigned int port = one_in(10) ? UINT16_MAX : random_below(UINT16_MAX);
	char text[128];

	expect_address(host, ip, 0);
	sprintf(text, "[%s]", host);
	expect_address(text, ip, 0);
	sprintf(text, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
	expect_address(text, ip, port);
}

static void ipv4_spellings(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		struct in6_addr ip = { .s6_addr16[5] = 0xffff };
		const unsigned char *b = ip.s6_addr + 12;
		char host[64];

		ip.s6_addr32[3] = random_below(1ULL << 32);
		sprintf(host, "%u.%u.%u.%u", b[0], b[1], b[2], b[3]);
		expect_spellings(host, &ip);
		sprintf(host, "::ffff:%u.%u.%u.%u", b[0], b[1], b[2], b[3]);
		expect_spellings(host, &ip);
		sprintf(host, "::FFFF:%X:%x", b[0] << 8 | b[1], b[2] << 8 | b[3]);
		expect_spellings(host, &ip);
	}
}

static void ipv6_spellings(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		char host[64], *end = host;
		struct in6_addr ip;

		for (int i = 0; i < 8; i++) {
			unsigned int group = one_in(2) ? 0 : random_below(0x10000);

			ip.s6_addr16[i] = htons(group);
			end += sprintf(end, one_in(2) ? "%s%04X" : "%s%x", i ? ":" : "", group);
		}
		expect_spellings(host, &ip);
		inet_ntop(AF_INET6, &ip, host, sizeof(host));
		expect_spellings(host, &ip);
		strcat(host, "%ib0.8001");
		expect_spellings(host, &ip);
	}
}

static void ports_do_not_wrap(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		unsigned long long port = (1ULL << (16 + random_below(48))) + random_below(3);
		struct address address;
		char text[64];

		sprintf(text, "192.0.2.1:%llu%s", port, one_in(4) ? "00000" : "");
		expect(!address_parse(text, &address), "%s is accepted", text);
	}
}

static void junk_is_split_or_refused(void)
{
	unsigned int nr_split = 0;

	for (int round = 0; round < 10 * ROUNDS; round++) {
		struct host_port parts;
		char text[300];

		if (one_in(10))
			random_text(text, sizeof(text), "a");
		else
			random_text(text, 10, "[]:%.01a -");
		if (!address_split(text, &parts))
			continue;
		nr_split++;
		expect(*parts.host && strstr(text, parts.host) && !strchr(parts.host, '%') &&
		       parts.port <= UINT16_MAX,
		       "'%s' gives host '%s' and port %u", text, parts.host, parts.port);
	}
	expect(nr_split, "nothing was split");
}

const struct property address_properties[] = {
	{ "every spelling of an IPv4 address is that address", ipv4_spellings },
	{ "every spelling of an IPv6 address is that address", ipv6_spellings },
	{ "a port above 65535 is refused", ports_do_not_wrap },
	{ "junk is refused, or has a host that is part of it", junk_is_split_or_refused },
	{}
};
