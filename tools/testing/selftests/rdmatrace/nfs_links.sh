#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The path or the device fails under a mount of another guest.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() {
	forget_last_transport
	paired_server "$@"
}

peer_unreachable() {
	watch explain
	nfs_mount "$SERVER" vers=3,timeo=600
	write_file
	on_peer black_hole
	defer on_peer mend_link
	background write_file
	expect_event 'xprtrdma_teardown: .*reason=completion-error .*wc_status=RETRY_EXC_ERR' 1 60
	expect_findings 'fault xprtrdma peer-unreachable'
}

device_removed() {
	watch explain
	nfs_mount "$SERVER" vers=3
	rdma link delete "${DRIVER}0"
	expect_event "xprtrdma_teardown: .*reason=device-removal .*device=${DRIVER}0"
	background write_file
	expect_event 'xprtrdma_connect_failed:'
	expect_findings 'fault xprtrdma device-removed' -- '.[0].reconnect_cause == "no-rdma-device"'
}

run_cases {peer_unreachable,device_removed}:rxe:{4,6} device_removed:siw:{4,6}
