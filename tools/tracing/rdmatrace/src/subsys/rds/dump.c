// SPDX-License-Identifier: GPL-2.0
/*
 * Make the kernel trace its RDS connections.  It does so as it counts them for
 * an RDS_INFO socket option, but only those of the socket's network namespace.
 */
#include <sys/socket.h>
#include <linux/rds.h>
#include <unistd.h>

#include "lib/netns.h"
#include "subsys/rds/rds.h"

static void ask(int info)
{
	int fd = socket(AF_RDS, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return;
	getsockopt(fd, SOL_RDS, info, NULL, &(socklen_t) { 0 });
	close(fd);
}

static void ask_transports(void)
{
	ask(RDS_INFO_IB_CONNECTIONS);
	ask(RDS_INFO_TCP_SOCKETS);
}

static void ask_all(void)
{
	ask(RDS_INFO_CONNECTIONS);
	ask_transports();
}

void rds_dump(void)
{
	in_each_netns(ask_all);
}

void rds_sample(void)
{
	in_each_netns(ask_transports);
}
