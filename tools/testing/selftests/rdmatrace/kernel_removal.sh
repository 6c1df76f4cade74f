#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An NFS/RDMA endpoint outlives its transport, and then its device is removed.
# This reads only stock events, so it shows the fault on an unpatched kernel.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() { paired_server rxe; }

traced() { cat "$TRACING/trace" >$TMP/case.txt; says $TMP/case.txt " $1: "; }

# The endpoint waits for a DREP that does not come.
freed_transport() {
	mkdir "$TRACING"
	nfs_mount "$SERVER" vers=3
	sleep 1
	echo sunrpc:xprt_{destroy,disconnect_force} rpcrdma:xprtrdma_device_removal \
		rpcrdma:rpcrdma_client_wait_on >"$TRACING/set_event"
	[ ! -e "$TRACING/events/rpcrdma/xprtrdma_drain" ] || echo rpcrdma:xprtrdma_drain >>"$TRACING/set_event"
	on_peer black_hole
	unmount
	wait_for 30 traced xprt_destroy
	sleep 1

	rdma link delete rxe0 &
	wait_for 30 traced rpcrdma_client_wait_on
	traced xprtrdma_device_removal
	cp $TMP/case.txt "$OUT/trace.txt"
	! says $TMP/case.txt xprt_disconnect_force || fail "the transport was used after it was freed"
}

run_cases_without_readers freed_transport
