// SPDX-License-Identifier: GPL-2.0
/*
 * Follow the running kernel until a signal, a deadline or the end of a command.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "diagnosis/judge.h"
#include "lib/outlet.h"
#include "lib/process.h"
#include "lib/timed.h"
#include "model/roster.h"
#include "source/instance.h"
#include "source/merge.h"
#include "source/program.h"
#include "trace/version.h"

static bool signalled;

/* A mount loads rpcrdma and connects within milliseconds: too fast to follow. */
static void load_modules(const struct host *host)
{
	for_each_subsystem(subsystem) {
		char *argv[] = { "modprobe", (char *)subsystem->module, NULL };
		scoped_char *events = format("events/%s", subsystem->hooks->system);

		if (subsystem->load_module && host_wants(host, subsystem) &&
		    !tracefs_dir_exists(NULL, events) && !process_run(argv))
			note("loaded %s, so that its first connect can be traced",
			     subsystem->module);
	}
}

static bool is_loaded(const struct subsystem *subsystem)
{
	scoped_char *path = format("/sys/module/%s", subsystem->module);

	return !access(path, F_OK);
}

/* An event of each message that the loaded module of @subsystem was built without, or NULL. */
static const char *absent_data_event(const struct subsystem *subsystem)
{
	for_each_hook(hook, subsystem->hooks)
		if (hook->flags == (EVENT_DATA | EVENT_ESSENTIAL) &&
		    streq(hook->system, subsystem->hooks->system) &&
		    !tracefs_event_file_exists(NULL, hook->system, hook->name, "enable"))
			return hook->name;
	return NULL;
}

#define NO_DATA_EVENTS	"%s was built without the events of each message, such as %s.  Build the module with its TRACE_DATA option, or choose another --subsystem."

/* With nothing to count, top would show a busy connection as idle. */
static void check_data_events(const struct session *session, const struct subsystem *subsystem)
{
	bool is_top = session->lean && session->counts;
	const char *absent = is_top || session->data ? absent_data_event(subsystem) : NULL;

	if (absent && is_top && (session->data || !roster_is_readable(subsystem)))
		die(NO_DATA_EVENTS, subsystem->module, absent);
	if (absent && session->data)
		note(NO_DATA_EVENTS, subsystem->module, absent);
}

#define NOT_LOADED	"%s is not loaded, so it has no events yet.  Try: modprobe %s"

/* Refuse to wait for events that will never come, unless the host's state may tell. */
static void check_events(const struct instance *instance, struct host *host)
{
	const struct subsystem *unloaded = NULL, *unpatched = NULL;
	bool usable = false, takes_snapshots = !host->needs_series;

	for_each_subsystem(subsystem) {
		if (!host_wants(host, subsystem) ||
		    (!takes_snapshots && has_trait(subsystem, TRAIT_ANY_USER)))
			continue;
		if (host_traces(host, subsystem))
			usable = true;
		else if (!is_loaded(subsystem))
			unloaded = unloaded ?: subsystem;
		else if (instance->session->poll && !instance->session->data &&
			 subsystem->stock_roster)
			usable = true;
		else if (takes_snapshots && subsystem->cm &&
			 host_follows_stock(host, common_part))
			usable = true;
		else if (instance->session->survey)
			usable = true;
		else
			unpatched = unpatched ?: subsystem;
	}
	for_each_subsystem(subsystem)
		if (host_traces(host, subsystem))
			check_data_events(instance->session, subsystem);
	/* The verdict says what a module without the series has hidden. */
	if (unpatched && (usable || takes_snapshots || instance->session->spool))
		return;
	if (unpatched)
		die("this %s lacks the rdmatrace series: it has no event %s.  Load the patched module, or boot a patched kernel.",
		    unpatched->module, host_missing_event(host, unpatched));
	else if (!usable && !unloaded)
		die("the rdmatrace series has no events for that subsystem");
	else if (!usable && takes_snapshots && instance->session->command)
		note(NOT_LOADED, unloaded->module, unloaded->module);
	else if (!usable)
		die(NOT_LOADED, unloaded->module, unloaded->module);
}

static bool is_any_loaded(const struct host *host)
{
	for_each_subsystem(subsystem)
		if (host_wants(host, subsystem) && is_loaded(subsystem))
			return true;
	return false;
}

/* After a loss, or as the recorder's ring turns, the trace needs every connection again. */
static void renew_snapshot(struct instance *instance, struct host *host)
{
	host->needs_full_snapshot = false;
	kprobes_mark(instance);
	roster_write(instance, true);
	if (!host->needs_series)
		state_write(instance, SNAPSHOT_FULL, false);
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
	if (instance_follow_modules(instance)) {
		roster_write(instance, true);
		host->needs_snapshot = host->needs_snapshot ?: SNAPSHOT_SOON;
	}
	return true;
}

static void follow(struct instance *instance, struct host *host, const sigset_t *stops)
{
	const struct session *session = instance->session;
	/* A program that fails at once must be seen before it has. */
	u64 interval = session->command ? FIRST_POLL : POLL_INTERVAL;
	struct timespec pause = { .tv_nsec = interval };
	u64 now = monotonic_now(), last_tick = now, last_sample = now, next;
	u64 deadline = session->duration ? now + session->duration : UINT64_MAX;

	while (now < deadline) {
		signalled = sigtimedwait(stops, NULL, &pause) > 0;
		if (signalled)
			break;
		outlets_poll();
		now = monotonic_now();
		if (program_poll() && now + COMMAND_SLACK < deadline)
			deadline = now + COMMAND_SLACK;
		merge_streams(host, instance->streams, instance->nr_cpus, now - COMMIT_SLACK);
		if (!host->needs_series || host->stall_limit)
			state_poll(instance);
		next = roster_poll(instance);
		interval = MIN(POLL_INTERVAL, interval + interval / 4);
		pause.tv_nsec = MIN(interval, elapsed(monotonic_now(), next));
		if (now - last_tick < TICK_INTERVAL)
			continue;
		last_tick = now;
		if (!watch_modules(instance, host))
			return;
		if (now - last_sample >= SAMPLE_INTERVAL) {
			last_sample = now;
			if (host->needs_full_snapshot)
				renew_snapshot(instance, host);
		}
		host_tick(host, now - COMMIT_SLACK, false);
		if (session->progress)
			session->progress(host);
	}
	watch_modules(instance, host);
}

/*
 * Trace this host until a signal, the duration or the command ends the run.  Returns the
 * status that the finish() of @session gives.
 */
enum status read_live(const struct session *session)
{
	scoped_char *version = version_words();
	struct instance *instance;
	struct utsname system;
	enum status status;
	struct host *host;
	sigset_t stops;

	timed_start(READ_LIMIT);
	sigemptyset(&stops);
	sigaddset(&stops, SIGINT);
	sigaddset(&stops, SIGQUIT);
	sigaddset(&stops, SIGTERM);
	sigaddset(&stops, SIGHUP);
	sigprocmask(SIG_BLOCK, &stops, NULL);
	signal(SIGPIPE, SIG_IGN);
	outlets_open(&stops);

	tep_set_loglevel(TEP_LOG_NONE);
	instance = instance_open(session);
	uname(&system);
	host = session_start(session, system.nodename);
	records_learn(host, instance->tep);
	instance->host = host;
	host->ours = true;
	host->task_name = instance_task_name;
	load_modules(host);
	instance_mark(instance, MARK_START, system.nodename);
	instance_mark(instance, MARK_VERSION, version);
	instance_follow_modules(instance);
	if (session->patient && !is_any_loaded(host))
		note("no module to trace is loaded yet; waiting for one");
	else
		check_events(instance, host);
	roster_write(instance, true);
	state_write(instance, SNAPSHOT_FULL, false);

	if (session->command)
		program_start(session->command,
			      session->owns_stdout ? STDERR_FILENO : STDOUT_FILENO);
	else
		note("tracing%s", session->duration ? "" : "; press Ctrl-C to stop");
	follow(instance, host, &stops);

	if (session->survey && !instance_unloaded_system(instance)) {
		roster_write(instance, true);
		survey_write(instance);
	}
	if (session->poll)
		roster_write(instance, false);
	/* The last snapshot asks for the routes of what the events so far have shown. */
	nanosleep(&(struct timespec) { .tv_nsec = COMMIT_SLACK }, NULL);
	merge_streams(host, instance->streams, instance->nr_cpus, monotonic_now() - COMMIT_SLACK);
	state_write(instance, SNAPSHOT_DETAILED, true);
	instance_mark(instance, MARK_END, "");
	tracefs_instance_file_write(instance->tracefs, "tracing_on", "0");
	program_stop();
	merge_streams(host, instance->streams, instance->nr_cpus, UINT64_MAX);
	instance_close();
	host_tick(host, host->now, true);
	outlets_wait(signalled);
	status = session->finish(host);
	host_free(host);
	return status;
}
