# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2086,SC2153
# Run the tool, and check what it prints and what it leaves behind.

TOP_BUFFER=/sys/kernel/tracing

# exits STATUS COMMAND...: its output is $TMP/found, its errors $TMP/notes.
exits() {
	local status=0
	"${@:2}" >$TMP/found 2>$TMP/notes || status=$?
	[ $status = "$1" ] || fail "wanted status $1, and got $status from: ${*:2}"
}

printed() { says $TMP/found "$1" || fail "the output lacks: $1"; }
noted() { POLL=0.1 wait_for 60 says $TMP/notes "$1"; }

# start COMMAND...: in the background, until "stop STATUS".
start() {
	: >$TMP/notes
	"$@" >$TMP/found 2>$TMP/notes &
	WATCHER=$!
	defer stop_job $WATCHER
	noted tracing
}

stop() {
	stop_watching
	[ $STATUS = "$1" ] || fail "wanted status $1, and got $STATUS"
}

no_instance() { ! compgen -G "$TOP_BUFFER/instances/rdmatrace-*" || fail "an instance is left"; }

# The tool holds a module while it reads the module's files, and rmmod does not wait.
unload_under_tool() { wait_for 10 rmmod "$1"; }
