// SPDX-License-Identifier: GPL-2.0
/*
 * Visit every network namespace that has a name or a process.
 */
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/map.h"
#include "lib/netns.h"

static bool is_new(const char *path, void **seen)
{
	struct stat st;

	return !stat(path, &st) && map_add(seen, "%ju", (uintmax_t)st.st_ino);
}

/* No descriptor is kept between calls: it would keep a deleted namespace alive. */
void in_each_netns(void (*visit)(void))
{
	const char *self = "/proc/self/ns/net";
	int home = open(self, O_RDONLY | O_CLOEXEC);
	glob_t paths = {};
	void *seen = NULL;

	visit();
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
			visit();
			if (setns(home, CLONE_NEWNET))
				die("cannot return to this network namespace");
		}
		close(fd);
	}
	globfree(&paths);
	map_free(&seen);
	close(home);
}
