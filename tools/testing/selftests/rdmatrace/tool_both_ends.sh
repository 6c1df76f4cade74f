#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdmatrace explain on the recordings of two guests: one verdict for both.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/tool.sh"

MODULES=(rpcrdma nfsv3 rdma_rxe rdma_ucm)

prepare_case() {
	addresses 4
	[ -e $TMP/paired ] || paired_server rxe
	: >$TMP/paired
}

# shellcheck disable=SC2016
record_both() {
	on_peer eval ': >$TMP/notes
		rdmatrace record -o $TMP/'"$CASE_NAME"'.dat 2>$TMP/notes &
		echo $! >$TMP/pid'
	start rdmatrace record -o "$TMP/$CASE_NAME.dat"
	on_peer wait_for 30 says $TMP/notes tracing
}

# verdicts JQ_TEST: it sees the verdicts as an array.  The recordings stay in $OUT.
# shellcheck disable=SC2016
verdicts() {
	local files=$OUT/$CASE_NAME
	kill -TERM "$WATCHER"
	on_peer eval 'kill -TERM $(<$TMP/pid); wait_for 30 test ! -e /proc/$(<$TMP/pid)/exe'
	wait "$WATCHER"
	cp "$TMP/$CASE_NAME.dat" "$files-client.dat"
	on_peer cp "$TMP/$CASE_NAME.dat" "$files-server.dat"
	exits 1 rdmatrace explain --json -i "$files-client.dat" -i "$files-server.dat"
	jq -es "map(select(.type == \"verdict\")) | $1" $TMP/found
}

# The first request allows no RDMA Read, so the server refuses it.  The second is lost.
requests() {
	record_both
	rdma_peer -z connect "$PEER" 20049
	ip neighbour change "$PEER" dev eth0 nud permanent
	black_hole
	defer mend_link
	background rdma_peer connect "$PEER" 20049
	sleep 4
	verdicts 'map([.basis, .cause, .ends[].host]) == [
		["both-failed", "bad-connect-request", "peer", "main"],
		["never-arrived", "connect-unanswered", "main", "peer"]]'
}

jumbo_mount() {
	! says /proc/mounts " $MNT " || return 0
	ip link set eth0 mtu 9000
	on_peer dd if=/dev/zero of=$EXPORT/large bs=64k count=1 status=none
	mount_command "$PEER" vers=3,timeo=600
	"${MOUNT[@]}"
}

# The MTUs differ, but are not why this call is lost, so they must not be called the cause.
outage() {
	jumbo_mount
	record_both
	black_hole
	defer mend_link
	background stat -f $MNT
	sleep 8
	verdicts 'map(.basis) == ["mtus-differ"] and .[0].cause != "mtu-mismatch"'
}

# The client asks for packets of 4096 bytes, which the server cannot send.  Neither
# host can tell that alone.
mtu() {
	jumbo_mount
	stat -f $MNT
	record_both
	background dd if=$MNT/large of=/dev/null bs=64k iflag=direct
	sleep 5
	verdicts 'length == 1 and .[0].cause == "mtu-mismatch" and
		(.[0].ends | map({(.host): .mtu}) | add) == {main: 9000, peer: 1500}'
}

run_cases_without_readers requests outage mtu
