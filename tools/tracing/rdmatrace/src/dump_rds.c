// SPDX-License-Identifier: GPL-2.0
/*
 * Make the kernel trace its RDS connections.  It does so as it counts them for
 * an RDS_INFO socket option, but only those of the socket's network namespace.
 */
#include <fcntl.h>
#include <glob.h>
#include <sys/socket.h>
#include <linux/rds.h>
#include <sched.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model_rds.h"

static void ask(const int *infos)
{
	int fd = socket(AF_RDS, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return;
	for (; *infos; infos++)
		getsockopt(fd, SOL_RDS, *infos, NULL, &(socklen_t) { 0 });
	close(fd);
}

static int compare_inodes(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static void keep(void *inode)
{
}

static bool is_new(const char *path, void **seen)
{
	struct stat st;

	if (stat(path, &st) || tfind((void *)st.st_ino, seen, compare_inodes))
		return false;
	return must(tsearch((void *)st.st_ino, seen, compare_inodes));
}

/* No descriptor is kept between calls: it would keep a deleted namespace alive. */
static void ask_everywhere(const int *infos)
{
	const char *self = "/proc/self/ns/net";
	int home = open(self, O_RDONLY | O_CLOEXEC);
	glob_t paths = {};
	void *seen = NULL;

	ask(infos);
	if (home < 0)
		return;
	is_new(self, &seen);
	glob("{/run/netns/*,/proc/[0-9]*/ns/net}", GLOB_BRACE | GLOB_NOSORT, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		int fd = is_new(paths.gl_pathv[i], &seen) ?
			 open(paths.gl_pathv[i], O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;

		if (fd < 0)
			continue;
		if (!setns(fd, CLONE_NEWNET)) {
			ask(infos);
			if (setns(home, CLONE_NEWNET))
				die("cannot return to this network namespace");
		}
		close(fd);
	}
	globfree(&paths);
	tdestroy(seen, keep);
	close(home);
}

void rds_dump(void)
{
	ask_everywhere((const int []) {
		RDS_INFO_CONNECTIONS, RDS_INFO_IB_CONNECTIONS, RDS_INFO_TCP_SOCKETS, 0
	});
}

void rds_sample(void)
{
	ask_everywhere((const int []) { RDS_INFO_IB_CONNECTIONS, RDS_INFO_TCP_SOCKETS, 0 });
}
