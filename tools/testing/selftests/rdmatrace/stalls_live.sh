#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "rdmatrace stalls", when the kernel's counters and its events come apart.
# lab/run: --cpus 2
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() { lone_server "$@"; }

# Let the server answer, and keep CPU 1 from its other tasks for three readings.
answer_and_spin() {
	local me=$BASHPID mountd end
	mountd=$(pgrep rpc.mountd)
	taskset -pc 1 $me
	chrt -fp 1 $me
	end=$((${EPOCHREALTIME/./} + 800000))
	kill -CONT "$mountd"
	while ((${EPOCHREALTIME/./} < end)); do :; done
}

# A reply is counted as it arrives, but its event waits until the caller runs.
late_caller() {
	local caller
	taskset -pc 0 $BASHPID
	nfs_mount "$SERVER" vers=3,timeo=600
	watch stalls --threshold 2s
	stall_the_server
	background taskset -c 1 stat -f $MNT
	caller=$!
	found '"state":"ongoing"'
	(answer_and_spin)
	wait $caller
	expect_findings 'fault xprtrdma call-stalled' -- '.[0] | .state == "ended" and .duration > 2'
}

run_cases_without_readers late_caller:rxe:4
