#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Modules that were built without the rosters and without the events of each message.
# lab/run: --kernel debian-lean
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/tool.sh"

prepare_case() { lone_server rxe; }

failed_mount() {
	[[ ! -e /sys/kernel/debug/rpcrdma && ! -e $TOP_BUFFER/events/rpcrdma/xprtrdma_call_sent ]] || fail "an option is on"
	watch explain
	failing_mount "$SERVER" port=20050
	expect_findings 'fault xprtrdma no-listener'
}

# The kernel's own counters follow the calls.
healthy() {
	nfs_mount "$SERVER" vers=3
	write_file
	exits 0 rdmatrace status
	exits 2 rdmatrace explain --duration 1s
	noted CONFIG_RDMA_ROSTER
	exits 2 rdmatrace stalls --duration 1s
	noted CONFIG_RDMA_ROSTER
}

# Without a roster and without these events, a busy connection would look idle.
nothing_to_measure_with() {
	local command
	nfs_mount "$SERVER" vers=3
	for command in top 'top --data' 'stalls --data'; do
		# shellcheck disable=SC2086
		exits 2 rdmatrace $command --duration 1s
		noted 'rpcrdma was built without the events of each message'
	done
}

server_never_replies() {
	nfs_mount "$SERVER" vers=3,timeo=600
	write_file
	stall_the_server
	write_file &
	wait_for 60 eval "rdmatrace status --json | grep '\"cause\":\"call-stalled\"'"
	pkill -CONT rpc.mountd
	wait $!
}

run_cases_without_readers failed_mount healthy nothing_to_measure_with server_never_replies
