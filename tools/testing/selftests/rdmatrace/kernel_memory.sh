#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the kernel remembers with nobody tracing, who may read it, and a host with 50,000 connections.
# On 7.3 the kernel takes 900 MB for so many.
# lab/run: --memory 2
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/rds.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/tool.sh"

MODULES=(rpcrdma nfsv3 nfsv4 nfsd rds_rdma rds_tcp ib_ipoib ib_hwsim)
MODULE_OPTIONS=$'options ib_ipoib recv_queue_size=16\noptions ib_hwsim adapters=4'
ROSTERS=/sys/kernel/debug
FINDING='map(select(.type == "finding" and .remembered)) | max_by(.last)'
RDS_HOST=198.18.0.1 RDS_PEER=198.18.0.2

prepare_case() {
	addresses 4
	defer cat $ROSTERS/{rpcrdma,rds,ib_ipoib}/failures
	[ ! -e $FAR_NET ] || return 0
	ipoib_up connected
	start_nfsd
	sysctl -q net.ipv4.conf.ib{2,3}.{accept_local,arp_ignore}=1 net.rds.ib.max_{recv,send}_wr=32
	ip -batch - <<<"address add $RDS_HOST/24 dev ib2"$'\n'"address add $RDS_PEER/24 dev ib3"$'\nlink set ib2 up\nlink set ib3 up'
	wait_carrier $NEAR_NET/ib{2,3}
}

rds_ping() { rds_traffic -T ib "$@" ping $RDS_HOST 0 $RDS_PEER 0; }
remembers() { wait_for 20 grep -qE "$2" "$ROSTERS/$1/failures"; }

mount_failed() {
	far_mount port=20050 && fail "the mount succeeded"
	remembers rpcrdma '^xprtrdma_connect_failed: peer=192.0.2.1:20050 stage=handshake reason=rejected error=8 reject=invalid-service-id .* count=[1-9]'
	wait_for 60 no_transport
	sleep 2
	PAST=true STATUS_OF='--subsystem xprtrdma' STATUS_IS=2 expect_status_of 'info xprtrdma no-listener' -- \
		"$FINDING | .peer == \"192.0.2.1:20050\" and (.summary | test(\"Last seen [0-9.]+ s ago\"))"
}

mount_dropped() {
	far_mount vers=3
	knob fail_send "$(cm_qp hwsim1)" retry_exc_err
	write_file
	PAST='.stage == "connected"' STATUS_OF='--subsystem xprtrdma' expect_status_of 'info xprtrdma peer-unreachable' -- \
		"$FINDING | .mount == \"$MNT\" and .recovered >= .last and .device == \"hwsim1\""
}

client_dropped() {
	far_mount vers=3
	knob fail_send "$(cm_qp hwsim0)" rem_access_err
	write_file
	remembers rpcrdma '^svcrdma_teardown: peer=192.0.2.2 .*wc_status=REM_ACCESS_ERR'
	PAST='.cause == "completion-error"' STATUS_OF='--subsystem svcrdma' expect_status_of 'info svcrdma completion-error'
}

rds_dropped() {
	rds_ping
	knob fail_send "$(cm_qp hwsim2)" loc_prot_err
	rds_ping
	PAST=true STATUS_OF="--peer $RDS_PEER" expect_status_of 'info rds completion-error' -- \
		"$FINDING | .summary | contains(\"LOC_PROT_ERR\") and contains(\"connected again\")"
}

rds_still_down() {
	knob reject_req 8
	defer knob reject_req 0
	background rds_ping -t 4
	defer pkill -KILL -x rds_traffic
	remembers rds 'reject=invalid-service-id .* tos=4 .*count=[2-9].* lasts=1'
	STATUS_OF="--peer $RDS_PEER" expect_status_of 'fault rds no-listener' -- "$FINDING | .tos == 4 and .count > 1"
	rdmatrace top --json --subsystem rds --duration 2s >$TMP/found
	jq -es 'map(select(.type == "interval" and .sick).tos) | unique == [4]' $TMP/found

	# RDS goes on connecting, but no message waits any longer.
	pkill -KILL -x rds_traffic
	wait_for 20 grep -q '^rds_path_state: .* queued=0 .* tos=4 ' $ROSTERS/rds/connections
	STATUS_OF="--peer $RDS_PEER" expect_status_of
}

port_was_down() {
	knob hwsim1/port_down Y
	remembers ib_ipoib '^ipoib_port_event: netdev=ib1 .* lasts=1'
	knob hwsim1/port_down N
	remembers ib_ipoib '^ipoib_port_event: netdev=ib1 .* lasts=0'
	PAST='.cause == "port-down"' STATUS_OF='--subsystem ipoib --device ib1' expect_status_of 'info ipoib port-down'
}

link_dropped() {
	wait_for 20 ipoib_ping "$PEER" -W 1
	knob fail_send "$(tx_qp hwsim0)" retry_exc_err
	wait_for 20 ipoib_ping "$PEER" -W 1
	remembers ib_ipoib '^ipoib_cm_wc_error: netdev=ib0 .*wc_status=RETRY_EXC_ERR'
	PAST=true STATUS_OF='--subsystem ipoib --device ib0' expect_status_of 'info ipoib peer-unreachable'
}

# More different failures than a ring holds, each of a mount to another port.
ring_overflows() {
	local port
	for port in {20100..20170}; do
		far_mount "port=$port" && fail "the mount succeeded"
	done
	remembers rpcrdma '^xprtrdma_connect_failed: peer=192.0.2.1:20170 '
	remembers rpcrdma '^xprtrdma_evicted: count=[1-9]'
	# Its first failure began a burst.  The server's is of client_dropped.
	remembers rpcrdma '^xprtrdma_connect_failed: peer=192.0.2.1:20050 '
	remembers rpcrdma '^svcrdma_teardown: '
	! grep ^svcrdma_evicted $ROSTERS/rpcrdma/failures || fail "the client's failures evicted the server's"
	rdmatrace status --json >$TMP/found || true
	jq -es 'map(.unseen[]? | select(.evicted)) | length == 1 and .[0].subsystem == "xprtrdma" and .[0].evicted >= 8' $TMP/found
}

only_root() {
	[ "$(stat -c %a $ROSTERS/{rpcrdma,rds,ib_ipoib}/* | sort -u)" = 400 ] || fail "others may read the files"
}

# RDS makes a connection to each loopback address, and keeps it.
crowded() {
	local count=$((50000 / SLOWNESS / SLOWNESS))
	rds_traffic -T tcp -b -s 64 -a $count -n $count stream 127.0.0.1 0 127.1.0.1 4000
	(($(grep -c ^rds_path_state $ROSTERS/rds/connections) >= count)) || fail "there are too few connections"
	far_mount vers=3
	cd $TMP || exit
	start rdmatrace explain --save crowded.dat
	knob fail_send "$(cm_qp hwsim1)" loc_prot_err
	write_file
	noted 'in crowded.dat'
	stop 1
	printed 'FAULT completion-error'
	! says $TMP/notes lost || fail "events were lost"
	exits 0 rdmatrace record -o idle.dat --duration 1s
	! says $TMP/notes lost || fail "events were lost"
	exits 1 rdmatrace explain -i crowded.dat
}

modprobe -q rpcrdma
[ -e $ROSTERS/rpcrdma ] || skip_all "a stock kernel remembers nothing"
run_cases_without_readers mount_failed mount_dropped client_dropped rds_dropped rds_still_down \
	port_was_down link_dropped only_root crowded ring_overflows
