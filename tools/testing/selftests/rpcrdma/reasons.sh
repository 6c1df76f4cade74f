#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Check the reasons that xprtrdma_connect_failed and xprtrdma_teardown give,
# over soft RoCE.  It needs no nfs-utils: without them the server accepts a
# connection, and the mount then waits for an export.

tracing=/sys/kernel/tracing
instance=$tracing/instances/rpcrdma-$$
net=203.0.113
tests=0 status=0

skip() {
	echo "1..0 # SKIP $1"
	exit 4
}

# expect NAME PATTERN: a test that passes once the trace has such a line.
expect() {
	((++tests))
	for _ in {1..100}; do
		if grep -qE -- "$2" "$instance/trace"; then
			echo "ok $tests $1"
			return
		fi
		sleep 0.2
	done
	sed 's/^/# /' "$instance/trace"
	echo "not ok $tests $1"
	status=1
}

# try_mount ADDRESS: in place of the previous try.
try_mount() {
	stop_mount
	mount -i -t nfs4 -o "vers=4,proto=rdma,port=20049,addr=$1,clientaddr=$net.1,soft" \
		"$1:/" "$dir/mnt" 2>/dev/null &
}

stop_mount() {
	jobs -rp | xargs -r kill -KILL
	wait 2>/dev/null
}

# shellcheck disable=SC2317 # the trap calls it
cleanup() {
	stop_mount
	echo 0 >"$dir/nfsd/threads"
	rdma link delete rpcrdma 2>/dev/null
	ip link delete rpcrdma0
	umount "$dir"/* 2>/dev/null
	rmdir "$instance" "$dir"/* "$dir"
}

echo "KTAP version 1"
[ "$EUID" = 0 ] || skip "must be run as root"
modprobe -qa rdma_rxe veth rpcrdma nfsv4 nfsd
[ -d "$tracing/events/rpcrdma/xprtrdma_teardown" ] || skip "there is no xprtrdma_teardown event"
command -v rdma >/dev/null || skip "there is no rdma command"
[ -z "$(ip address show to $net.0/24)" ] || skip "$net.0/24 is in use"
! pgrep -x nfsd >/dev/null || skip "this host is an NFS server"

dir=$(mktemp -d)
mkdir "$dir/mnt" "$dir/nfsd"
mount -t nfsd nfsd "$dir/nfsd" || skip "there is no NFS server in this kernel"
trap cleanup EXIT
if ! { mkdir "$instance" &&
	ip link add rpcrdma0 type veth peer name rpcrdma1 &&
	ip address add $net.1/24 dev rpcrdma0 &&
	ip link set rpcrdma1 up &&
	ip link set rpcrdma0 up &&
	rdma link add rpcrdma type rxe netdev rpcrdma0; }; then
	skip "cannot set up soft RoCE"
fi
echo rpcrdma:xprtrdma_{connect,connect_failed,teardown} >"$instance/set_event"
echo 1..4

try_mount $net.9
expect "an address that nobody has" "failed: .*peer=$net.9:20049 stage=address .*error=-110 "

try_mount $net.1
expect "nothing listens" "failed: .*peer=$net.1:20049 stage=handshake reason=rejected error=8 "

echo "-3 +4" >"$dir/nfsd/versions"
echo "rdma 20049" >"$dir/nfsd/portlist"
echo 1 >"$dir/nfsd/threads"
try_mount $net.1
expect "the server accepts" "xprtrdma_connect: .*rc=0 "

# The client goes first: a reconnect that a closing listener has queued is never answered.
stop_mount
expect "the mount is given up" "teardown: .*peer=$net.1:20049 reason=destroyed "

exit $status
