# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Small messages with both ends in this guest: NFS and RDS on rxe, and IPoIB on
# ib_hwsim.  load_NAME COUNT sends that many.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
. "$TOP/tools/testing/selftests/rdmatrace/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/tool.sh"

RDS_PEER=192.0.2.3 IPOIB_PEER=203.0.113.2

load_nfs() { dd if=$MNT/file of=/dev/null bs=1k count="$1" iflag=direct status=none; }
load_rds() { rds_traffic -T ib -b -s 64 -n "$1" stream "$HOST" 0 $RDS_PEER 4000; }
load_ipoib() { ping -q -n -f -c "$1" $IPOIB_PEER >/dev/null; }

prepare_nfs() {
	lone_server rxe
	truncate -s 1G $EXPORT/file
	# With --fast-forward the clock skips while a program is first read from the host.
	nfs_mount "$HOST" vers=3 || nfs_mount "$HOST" vers=3 || nfs_mount "$HOST" vers=3
}

# The reader's buffer is so large that its port is never congested.
prepare_rds() {
	sysctl -q net.core.rmem_max=100000000
	ip address replace $RDS_PEER/24 dev veth0
	: >"$TMP/sink"
	rds_traffic -T ib -r 100000000 sink $RDS_PEER 4000 >"$TMP/sink" 2>&1 &
	wait_for 60 says "$TMP/sink" ready
}

prepare_ipoib() {
	modprobe ib_hwsim
	if [ ! -e /run/netns/far ]; then ip netns add far; fi
	ip -batch - <<<$'address add 203.0.113.1/24 dev ib0\nlink set ib0 up\nlink set ib1 netns far'
	ip -netns far -batch - <<<"address add $IPOIB_PEER/24 dev ib1"$'\nlink set ib1 up'
	wait_carrier $NEAR_NET/ib0
	wait_for 20 ipoib_ping $IPOIB_PEER >/dev/null
}

prepare_loads() {
	local load
	sysctl -q net.ipv6.conf.default.{router_solicitations,dad_transmits}=0
	modprobe -a rpcrdma nfsv3 nfsd rdma_rxe rds_rdma ib_ipoib
	for load in nfs rds ipoib; do
		"prepare_$load"
		"load_$load" 100
	done
}
