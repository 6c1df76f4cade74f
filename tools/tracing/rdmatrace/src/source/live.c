// SPDX-License-Identifier: GPL-2.0
/*
 * Follow the running kernel until a signal, a deadline or the end of a command.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/options.h"
#include "lib/process.h"
#include "source/instance.h"
#include "source/merge.h"

static pid_t command;

static void stop_command(void)
{
	if (command > 0)
		kill(command, SIGTERM);
	command = 0;
}

static void start_command(void)
{
	command = process_start(options.command, options.json ? OUTPUT_TO_STDERR : OUTPUT_INHERIT);
	if (command < 0)
		die("cannot run %s: %s", options.command[0], strerror(errno));
	atexit(stop_command);
}

static bool command_ended(void)
{
	int status;

	if (!command || waitpid(command, &status, WNOHANG) != command)
		return false;
	command = 0;
	if (WIFEXITED(status) && WEXITSTATUS(status))
		note("%s exited with status %d", options.command[0], WEXITSTATUS(status));
	return true;
}

/* A mount loads rpcrdma and connects within milliseconds: too fast to follow. */
static void load_modules(void)
{
	for (int i = 0; subsystems[i]; i++) {
		const struct subsystem *subsystem = subsystems[i];
		char *argv[] = { "modprobe", (char *)subsystem->module, NULL };
		char *events = format("events/%s", subsystem->handlers->system);

		if (subsystem->load_module && filter_subsystem(subsystem) &&
		    !tracefs_dir_exists(NULL, events) && !process_run(argv))
			note("loaded %s, so that its first connect can be traced",
			     subsystem->module);
		free(events);
	}
}

/* Refuse to wait for events that will never come. */
static void check_events(const struct instance *instance, struct host *host)
{
	const struct subsystem *unloaded = NULL, *unpatched = NULL;
	bool usable = false;

	for (int i = 0; subsystems[i]; i++) {
		const struct subsystem *subsystem = subsystems[i];
		char *path = format("/sys/module/%s", subsystem->module);

		if (!filter_subsystem(subsystem))
			;
		else if (!host_missing_event(host, subsystem))
			usable = true;
		else if (access(path, F_OK))
			unloaded = unloaded ?: subsystem;
		else if (subsystem != &ipoib_subsystem && host_is_stock(host, subsystem) &&
			 host_follows(host, "rdma_cma", "cm_event_handler"))
			usable = true;
		else
			unpatched = unpatched ?: subsystem;
		free(path);
	}

	if (unpatched && (usable || instance->analysis->spool))
		note("this %s lacks the rdmatrace series, so it cannot say why it fails",
		     unpatched->module);
	else if (unpatched)
		die("this %s lacks the rdmatrace series: it has no event %s.  Load the patched module, or boot a patched kernel.",
		    unpatched->module, host_missing_event(host, unpatched));
	else if (!usable)
		die("%s is not loaded, so it has no events yet.  Try: modprobe %s",
		    unloaded->module, unloaded->module);
}

static bool is_any_loaded(void)
{
	bool loaded = false;

	for (int i = 0; subsystems[i]; i++) {
		char *path = format("/sys/module/%s", subsystems[i]->module);

		loaded |= filter_subsystem(subsystems[i]) && !access(path, F_OK);
		free(path);
	}
	return loaded;
}

static bool is_traced(const struct host *host, const struct subsystem *subsystem)
{
	return filter_subsystem(subsystem) && !host_missing_event(host, subsystem);
}

static void dump_state(struct instance *instance, const struct host *host)
{
	instance_filter_dumps(instance, false);
	for (int i = 0; subsystems[i]; i++)
		if (subsystems[i]->dump && is_traced(host, subsystems[i]))
			subsystems[i]->dump();
	instance_filter_dumps(instance, true);
}

static void sample_state(struct instance *instance, struct host *host)
{
	if (host->needs_dump) {
		host->needs_dump = false;
		dump_state(instance, host);
		return;
	}
	for (int i = 0; subsystems[i]; i++)
		if (subsystems[i]->sample && is_traced(host, subsystems[i]))
			subsystems[i]->sample();
}

/* Returns false if the trace cannot go on. */
static bool watch_modules(struct instance *instance, struct host *host)
{
	const char *unloaded = instance_unloaded_system(instance);

	if (unloaded) {
		note("the module with the %s events was unloaded, which wipes the trace buffer; stopping",
		     unloaded);
		instance_mark(instance, MARK_WIPED, "");
		return false;
	}
	if (instance_follow_modules(instance))
		dump_state(instance, host);
	return true;
}

static void follow(struct instance *instance, struct host *host, const sigset_t *stops)
{
	const struct timespec interval = { .tv_nsec = POLL_INTERVAL };
	u64 now = monotonic_now(), last_tick = now, last_sample = now;
	u64 deadline = options.duration ? now + options.duration : UINT64_MAX;

	while (now < deadline && sigtimedwait(stops, NULL, &interval) < 0) {
		now = monotonic_now();
		if (command_ended() && now + COMMAND_SLACK < deadline)
			deadline = now + COMMAND_SLACK;
		merge_streams(host, instance->streams, instance->nr_cpus, now - COMMIT_SLACK);
		if (now - last_tick < TICK_INTERVAL)
			continue;
		last_tick = now;
		if (!watch_modules(instance, host))
			return;
		if (now - last_sample >= SAMPLE_INTERVAL) {
			last_sample = now;
			sample_state(instance, host);
		}
		host_tick(host, now - COMMIT_SLACK, false);
		if (instance->analysis->progress)
			instance->analysis->progress(host);
	}
	watch_modules(instance, host);
}

enum status analyse_live(const struct analysis *analysis)
{
	struct instance *instance;
	struct utsname system;
	enum status status;
	struct host *host;
	sigset_t stops;

	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGQUIT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGHUP);
	sigprocmask(SIG_BLOCK, &stops, NULL);
	signal(SIGPIPE, SIG_IGN);

	instance = instance_open(analysis);
	uname(&system);
	host = analysis_host(analysis, system.nodename, instance->tep);
	host->ours = true;
	load_modules();
	instance_mark(instance, MARK_START, system.nodename);
	instance_follow_modules(instance);
	if (analysis->patient && !is_any_loaded())
		note("no module to trace is loaded yet; waiting for one");
	else
		check_events(instance, host);
	dump_state(instance, host);

	if (options.command)
		start_command();
	else
		note("tracing%s", options.duration ? "" : "; press Ctrl-C to stop");
	follow(instance, host, &stops);

	/* A dump could load a module that has just been removed. */
	if (analysis->conclude && !instance_unloaded_system(instance)) {
		dump_state(instance, host);
		analysis->conclude(instance);
	}
	instance_mark(instance, MARK_END, "");
	tracefs_instance_file_write(instance->tracefs, "tracing_on", "0");
	stop_command();
	merge_streams(host, instance->streams, instance->nr_cpus, UINT64_MAX);
	instance_close();
	host_tick(host, host->now, true);
	status = analysis->finish(host);
	host_free(host);
	return status;
}
