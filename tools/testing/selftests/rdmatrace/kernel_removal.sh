#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Faults of the stock kernel that the series fixes: an NFS/RDMA endpoint outlives
# its transport, and then its device is removed.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/reproducer.sh"

prepare_case() { :; }

# The endpoint waits for a DREP that does not come.
freed_transport() {
	paired_server rxe
	nfs_mount "$SERVER" vers=3
	sleep 1
	trace sunrpc:xprt_{destroy,disconnect_force} rpcrdma:rpcrdma_client_{wait_on,remove_one_done}
	on_peer black_hole
	defer on_peer mend_link
	unmount
	wait_for 30 traced xprt_destroy
	sleep 1

	rdma link delete rxe0 &
	wait_for 30 traced rpcrdma_client_
	! traced xprt_disconnect_force || reproduced "the transport was used after it was freed"
	wait $!
}

# No DREQ can be sent after the failover, so DISCONNECTED never comes.
leaked_endpoint() {
	bonded_server rxe 4
	nfs_mount "$SERVER" vers=3
	trace rpcrdma:xprtrdma_disconnect
	activate standby
	wait_for 30 traced xprtrdma_disconnect
	rdma link delete rxe0 &
	eventually 10 ended $! || reproduced "the device cannot be removed"
}

run_cases_without_readers freed_transport leaked_endpoint
