// SPDX-License-Identifier: GPL-2.0
/*
 * The client's transports, from sysfs, and the calls that wait on them, from debugfs.
 */
#include <time.h>

#include "core/review.h"
#include "lib/files.h"
#include "lib/map.h"
#include "subsys/nfs/state.h"

#define DEBUG		"/sys/kernel/debug/sunrpc"
/* Bits of rpc_xprt::state and of rpc_task::tk_flags. */
#define XPRT_CONNECTED		0x0002
#define XPRT_WRITE_SPACE	0x0800
#define RPC_CALL_MAJORSEEN	0x0020
/* A client with a long queue has far more, and the oldest come first. */
#define MAX_TASKS	4096

/* A task that has waited for a reply or a connection in a look. */
struct waiter {
	u64	first_seen, since;
	bool	older;
};

static u64 field_of(const char *directory, const char *name, const char *key)
{
	scoped_file *file = file_open("%s/%s", directory, name);

	for_each_line(line, file)
		if (!strncmp(line, key, strlen(key)))
			return strtoull(line + strlen(key), NULL, 0);
	return 0;
}

static bool has_flag(const char *directory, const char *flag)
{
	scoped_file *file = file_open("%s/xprt_state", directory);

	for_each_line(line, file)
		return strstr(line, flag);
	return false;
}

/* Only a transport that is connected shows its port, so that of a mount stands in. */
static struct server *mounted_at(const struct servers *servers, const char *host)
{
	list_for_each(server, &servers->all)
		if (server->nr_mounts && same_peer_host(server->peer.str, host))
			return server;
	return NULL;
}

/* A server's transport for callbacks has no port. */
bool transports_read_sysfs(struct servers *servers)
{
	for_each_path(path, "/sys/kernel/sunrpc/xprt-switches/*/xprt-*-rdma*") {
		struct short_text host = file_line("%s/dstaddr", path);
		bool connected = has_flag(path, "CONNECTED");
		struct server *server;

		if (connected)
			server = server_at(servers, host.str,
					   field_of(path, "xprt_info", "dst_port="));
		else
			server = mounted_at(servers, host.str);
		if (!server)
			continue;
		server->nr_transports++;
		server->nr_connected += connected;
		server->connecting |= has_flag(path, "CONNECTING");
		server->out_of_sends |= has_flag(path, "WRITE_SPACE");
		server->work += field_of(path, "xprt_info", "tasks_queuelen=");
	}
	return file_exists("/sys/kernel/sunrpc/xprt-switches");
}

static struct server *server_of_client(struct servers *servers, const char *client,
				       unsigned int *state)
{
	scoped_file *file = file_open("%s/xprt/info", client);
	char netid[16] = "", host[64] = "";
	unsigned int port = 0;

	for_each_line(line, file)
		if (sscanf(line, "netid: %15s", netid) != 1 &&
		    sscanf(line, "addr: %63s", host) != 1 &&
		    sscanf(line, "port: %u", &port) != 1)
			sscanf(line, "state: %x", state);
	return is_among(netid, "rdma|rdma6") ? server_at(servers, host, port) : NULL;
}

/* The coarse clock moves a jiffy at a time. */
static u64 jiffy(void)
{
	struct timespec step;

	clock_getres(CLOCK_MONOTONIC_COARSE, &step);
	return step.tv_nsec;
}

/*
 * A task shows how much of its timeout is left, and that began as timeo=.  Each
 * timeout starts it anew, longer, so after the first the age is a lower bound.
 */
static void estimate(struct waiter *waiter, const struct look *look, const struct server *server,
		     u64 left, bool timed_out)
{
	u64 age = left && server->timeout ? elapsed(left, server->timeout) : 0;

	timed_out |= server->timeout && left > server->timeout;
	waiter->first_seen = look->now;
	waiter->since = elapsed(age + (timed_out ? server->timeout : 0), look->now);
	waiter->older = timed_out || !server->timeout || !left || !server->nr_connected;
}

static void read_task(struct look *look, struct server *server, const char *line)
{
	const char *action = strstr(line, " a:"), *name;
	unsigned int pid, flags, client, xid;
	struct waiter *waiter;
	long left;

	server->nr_tasks++;
	if (!action || !strstr(action, " q:xprt_pending") ||
	    sscanf(line, "%u %x %*d %x %x %ld", &pid, &flags, &client, &xid, &left) != 5)
		return;
	waiter = look_memory(look, struct waiter, "task %u %u %u", client, pid, xid);
	if (!waiter->first_seen)
		estimate(waiter, look, server, left > 0 ? left * jiffy() : 0,
			 flags & RPC_CALL_MAJORSEEN);
	/* The estimate rests on the mount's timeo=, so it counts only for a call that stays. */
	if (waiter->first_seen == look->now ||
	    (server->call_since && server->call_since <= waiter->since))
		return;
	server->call_since = waiter->since;
	server->call_older = waiter->older;
	name = memrchr(line, ' ', action - line) + 1;
	snprintf(server->call.str, sizeof(server->call), "%.*s", (int)(action - name), name);
}

/* sysfs shows one network namespace, and only since Linux 5.14. */
static void read_client(struct look *look, struct servers *servers, const char *client)
{
	unsigned int state = 0;
	struct server *server = server_of_client(servers, client, &state);
	scoped_file *file = server ? file_open("%s/tasks", client) : NULL;

	if (server && !server->nr_transports) {
		server->nr_transports = 1;
		server->nr_connected = !!(state & XPRT_CONNECTED);
		server->out_of_sends = state & XPRT_WRITE_SPACE;
	}
	for_each_line(line, file) {
		read_task(look, server, line);
		if (server->nr_tasks >= MAX_TASKS)
			break;
	}
}

/* For a kernel whose sysfs has no transports.  Returns whether debugfs has them. */
bool transports_read_debugfs(struct servers *servers)
{
	for_each_path(client, DEBUG "/rpc_clnt/*") {
		unsigned int state = 0;
		struct server *server = server_of_client(servers, client, &state);
		scoped_file *file = server ? file_open("%s/tasks", client) : NULL;

		if (server && state & XPRT_CONNECTED)
			server->nr_connected = 1;
		for_each_line(line, file)
			if (strstr(line, " q:xprt_") && ++server->work >= MAX_TASKS)
				break;
	}
	return file_exists(DEBUG "/rpc_clnt");
}

void transports_read(struct look *look, struct servers *servers)
{
	bool sees_transports = transports_read_sysfs(servers);

	servers->sees_tasks = file_exists(DEBUG "/rpc_clnt");
	for_each_path(client, DEBUG "/rpc_clnt/*")
		read_client(look, servers, client);
	if (servers->all.count && !servers->sees_tasks)
		look_unseen(look, sees_transports ? "the age of each NFS call" : "the NFS calls that wait",
			    "that takes root, and debugfs on /sys/kernel/debug");
}
