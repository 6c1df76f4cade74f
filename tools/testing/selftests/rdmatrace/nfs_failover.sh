#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A bond fails over.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() { bonded_server "$@"; }

address_changed() {
	watch explain
	nfs_mount "$SERVER" vers=3
	activate standby
	expect_event 'xprtrdma_cm_event: .*event=ADDR_CHANGE'
	expect_event 'xprtrdma_teardown: .*reason=address-change'
	expect_findings 'fault xprtrdma address-changed'
	activate eth0
}

# Only a kernel that leaks the endpoint has this fault.
teardown_stuck() {
	nfs_mount "$SERVER" vers=3
	watch explain
	activate standby
	expect_event 'xprtrdma_teardown: .*reason=address-change'
	rdma link delete "${DRIVER}0" &
	found teardown-stuck
	expect_findings 'fault xprtrdma '{address-changed,teardown-stuck}
}

modprobe rpcrdma
cases=(address_changed:rxe:{4,6})
# A stock kernel leaks their endpoints, and the deletion would use their freed transports.
has_series || cases=(teardown_stuck:rxe:4)
run_cases address_changed:siw:{4,6} "${cases[@]}"
