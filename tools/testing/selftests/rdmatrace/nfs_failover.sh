#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A bond fails over, and then its RDMA device cannot be removed.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

MODULES+=(bonding)

# The standby slave leads nowhere, and takes its own MAC address to the bond.
prepare_case() {
	addresses "$2"
	DRIVER=$1 SERVER=$PEER
	on_peer eval "stop_nfsd; configure_link eth0 2; use_device $1 eth0; start_nfsd"
	[ -e /sys/class/net/bond1 ] || ip -batch - <<-END
		link add standby type veth peer name nowhere
		link set nowhere up
		link add bond1 type bond mode active-backup fail_over_mac active
		link set eth0 master bond1
		link set standby master bond1
	END
	configure_link bond1 1
	activate eth0
	use_device "$1" bond1
	on_peer ip neighbour flush dev eth0
}

activate() { echo "$1" >/sys/class/net/bond1/bonding/active_slave; }

address_changed() {
	watch explain
	nfs_mount "$SERVER" vers=3
	activate standby
	expect_event 'xprtrdma_cm_event: .*event=ADDR_CHANGE'
	expect_event 'xprtrdma_teardown: .*reason=address-change'
	expect_findings 'fault xprtrdma address-changed'
	activate eth0
}

teardown_stuck() {
	also_true device-removed
	nfs_mount "$SERVER" vers=3
	watch explain
	activate standby
	expect_event 'xprtrdma_drain: .*step=wait-cm'
	rdma link delete "${DRIVER}0" &
	found teardown-stuck
	expect_findings 'fault xprtrdma '{address-changed,teardown-stuck} -- \
		'.[1].summary | contains("DISCONNECTED")'
}

run_cases address_changed:{siw,rxe}:{4,6} teardown_stuck:rxe:4
