#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Faults of the path that only the host's state and counters tell apart.
# lab/run: --kernel debian
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/switch.sh"

prepare_case() {
	switched_link "${1:-4}"
	start_nfsd
	defer end_connects
}

# Each end is judged by its own device, and must come to it alone.
both_ends_see_the_mtu() {
	watch explain
	patient_mount
	echo small >$MNT/small
	start_writing
	wait_for 90 has_counted 3
	sleep 3
	expect_findings 'fault '{xprtrdma,svcrdma}' mtu-mismatch' -- \
		"map(select(.mount == \"$MNT\"))[0].summary | contains(\"near0 on this host, whose MTU is 9000\")"
}

# has_counted COUNT: the client has connected that often.
has_counted() {
	local count
	count=$(awk '$1 == "xprt:" && $2 == "rdma" { print $5; exit }' /proc/self/mountstats)
	((count > $1))
}

mtu_ends_differ() {
	switched_link "$FAMILY" 9000 1500
	both_ends_see_the_mtu
}

mtu_of_the_switch() {
	switched_link "$FAMILY" 9000 9000
	in_switch link set to_far mtu 1500
	both_ends_see_the_mtu
}

cable_pulled() {
	patient_mount
	watch explain --device near0
	pull_cable
	start_writing
	# The teardown, with its wait for the peer, and the connect that fails are all one incident.
	wait_for 90 grep -q "$SERVER.* stage=address.* count=[2-9]" /sys/kernel/debug/rpcrdma/failures
	expect_findings 'fault xprtrdma port-down' -- \
		".[0] | .mount == \"$MNT\" and (.summary | test(\"near0.* no carrier\"))"
}

cable_pulled_before() {
	pull_cable
	expect_status_of 'fault rdma_cm port-down' -- 'map(select(.type == "port"))[0] | .sick and .netdev == "near0"'
	watch explain
	found '"cause":"port-down"'
	expect_findings 'fault rdma_cm port-down' -- '.[0] | .at_least and .pending'
}

lossy_path() {
	patient_mount
	UNBOUNDED=1 watch explain --device rxe_near
	lose 20
	background dd if=/dev/zero of=$MNT/file bs=2k count=100000 oflag=direct
	background dd if=/dev/zero of=$MNT/other bs=64k count=1000 oflag=direct
	defer stop_losing
	found '"cause":"packet-loss"' 180
	stop_losing
	# By chance, so much loss can also hold a call up or end the connection.
	# What is proved then leads the incident, and the loss is one of its phases.
	stop_watching
	jq -es "$LATEST"' | all(.cause | test("packet-loss|call-stalled|peer-unreachable|peer-disconnected|qp-error")) and
		any(.severity == "fault" and any(.phases[]; .cause == "packet-loss") and
		    (.cause != "packet-loss" or (.summary | test("(_err|_request) [+][0-9]+"))))' "$TMP/found"
}

peer_without_rdma() {
	# A reconnect of RDS can race with the removal, and the stock RDMA CM then warns.
	[ ! -e /sys/module/rds_rdma ] || wait_for 30 rmmod rds_rdma
	rdma link delete rxe_far
	ip neighbour flush dev near0
	busybox ping -q -c 1 "$PEER"
	watch explain --subsystem xprtrdma
	hanging_mount "$SERVER"
	found '"cause":"connect-unanswered"'
	expect_findings 'fault xprtrdma connect-unanswered' -- '.[0].summary | contains("The peer is up")'
}

wrong_source() {
	local own=203.0.113.1
	[ "$FAMILY" = 4 ] || own=2001:db8:9::1
	ip -batch - <<<$'link add mgmt up type dummy\n'"address add $own dev mgmt $([ "$FAMILY" = 4 ] || echo nodad)"
	defer ip link delete mgmt
	ip route replace "$PEER" dev near0 src $own table 10
	watch explain
	failing_mount "$SERVER"
	expect_findings 'fault xprtrdma wrong-source-address' -- \
		'.[0].summary | contains("by near0, which has the RDMA device rxe_near") and contains("of mgmt")'
}

loopback() {
	watch explain
	failing_mount 127.0.0.1
	expect_findings 'fault xprtrdma no-rdma-device' -- '.[0].summary | contains("loopback")'
}

# These two come late: they load RDS, whose connections cannot be ended.
rds_mtu() {
	switched_link 4 9000 9000
	in_switch link set to_far mtu 1500
	modprobe rds_rdma
	sysctl -q net.rds.ib.max_{recv,send}_wr=32
	watch explain --subsystem rds
	background rds_traffic -T ib -s 8000 -n 1000 -i 100 stream "$HOST" 0 "$PEER" 4000
	wait_for 90 grep -qE 'RETRY_EXC_ERR.* count=([5-9]|[0-9]{2})' /sys/kernel/debug/rds/failures
	# The counters of each port may show the lost packets too.
	BESIDE=packet-loss expect_findings 'fault rds mtu-mismatch'{,} -- true
}

rds_cable_pulled() {
	modprobe rds_rdma
	wait_for 60 rds_traffic -T ib ping "$HOST" 0 "$PEER" 0
	watch explain --peer "$PEER"
	pull_cable
	background rds_traffic -T ib -n 1000 -i 100 ping "$HOST" 0 "$PEER" 0
	wait_for 60 grep -q port-down "$TMP/notes" "$TMP/found"
	expect_findings 'fault rds port-down'
}

# The first would see the failures of the others.
run_cases_without_readers cable_pulled_before {mtu_ends_differ,cable_pulled,wrong_source}:{4,6} \
	mtu_of_the_switch lossy_path loopback rds_mtu rds_cable_pulled peer_without_rdma
