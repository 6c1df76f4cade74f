#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Faults of the stock kernel that the series fixes, and that one guest can show.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/rds.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/reproducer.sh"

prepare_case() { lone_server "${1:-rxe}"; }

unresolved_enums() {
	! grep -lE 'RPC_TASK_[A-Z]|RPC_XPRTSEC_|IPPROTO_' /sys/kernel/tracing/events/sunrpc/*/format ||
		reproduced "those formats name enums that user space cannot resolve"
}

# The interval doubles from 0.1 s to 3 s, so there are seven attempts in 6.1 s.
reconnect_storm() {
	local started=$SECONDS connects
	rogue_listener 20051 -p $DEFAULT_OFFER -d
	trace rpcrdma:xprtrdma_op_connect
	defer wait_for 20 no_transport
	hanging_mount "$SERVER" port=20051
	wait_for 30 traced op_connect 3
	sleep 3
	traced op_connect
	connects=$(count_events op_connect)
	((connects <= 8 + (SECONDS - started) / 3)) || reproduced "$connects connects in $((SECONDS - started)) s"
}

swapped_ids() {
	local id
	trace ib_cma:icm_{send_req,issue_rej}
	failing_mount "$SERVER" port=20050
	traced icm_issue_rej
	id=$(case_events | grep -om1 'icm_send_req: local_id=[0-9]*')
	traced "icm_issue_rej: local_id=0 remote_id=${id##*=}\$" || reproduced "the requester's id is not the remote one"
}

# Over veth, the ARP reply is in before the request has been sent off.
cold_neighbour() {
	local took
	ip netns add cold
	ip link set veth1 netns cold
	ip netns exec cold sysctl -q net.ipv6.conf.veth1.disable_ipv6=1
	ip -netns cold -batch - <<<"address add $PEER/24 dev veth1"$'\nlink set veth1 up'
	trace rpcrdma:xprtrdma_op_connect rdma_cma:cm_event_handler
	hanging_mount "$PEER"
	wait_for 30 traced 'ADDR_(RESOLVED|ERROR)'
	took=$(case_events | sed -nE 's/.* ([0-9.]+): .*(op_connect|ADDR_).*/\1/p' | awk 'NR == 1 { t = $1 } NR == 2 { print int($1 - t) }')
	((took < 4)) || reproduced "the address took $took s, and the neighbour is: $(ip neighbour show "$PEER")"
}

# early_sender's first message follows the MPA reply within the same soft interrupt.
accept_race() {
	local status=0
	tc qdisc del dev lo root 2>/dev/null || true
	sysctl -q net.ipv4.tcp_early_retrans=0
	# It must have queued that message before nfsd gets the CPU.
	chrt -f 1 early_sender "$SERVER" 20049 || status=$?
	[ $status != 1 ] || reproduced "the first call got no reply"
	[ $status = 0 ]
}

# RDS does without its IPv6 listener, so another program can have that port first.
unknown_reject() {
	addresses 6
	rogue_listener 16385 -r -p 676f2061776179
	modprobe rds_rdma
	defer rmmod rds_rdma
	trace rdma_cma:cm_event_handler
	background rds_traffic -T ib ping "$HOST" 0 "$HOST" 0
	wait_for 30 traced REJECTED
	eventually 5 traced REJECTED 2 || reproduced "RDS did not try again"
}

has_warned_of_the_wait() { (($(dmesg | grep -c 'RDS/IB: rxe0: removal waits' || true) >= $1)); }

# While a socket holds an MR, the teardown of its connection keeps krdsd busy.
late_pd() {
	local lender first second
	survive_warnings
	modprobe rds_rdma
	sysctl -q net.rds.ib.max_{recv,send}_wr=32
	ip address add 192.0.2.3/24 dev veth0
	rdma link add rxe1 type rxe netdev plain0
	start_daemon rds_traffic -T ib lend 192.0.2.3 4000
	lender=$!
	rds_traffic -T ib rdma "$HOST" 0 192.0.2.3 4000
	trace rdma_cma:cm_disconnect
	stop_nfsd
	rdma link delete rxe0 &
	first=$!
	wait_for 30 traced cm_disconnect

	rdma link delete rxe1 &
	second=$!
	eventually 5 ended $second || fail "the removal of another device waits for the MR"
	! warned rxe_pool_cleanup || reproduced "the PD outlived its device"

	# However long the socket keeps its MR, the removal ends once the socket is closed.
	eventually 60 has_warned_of_the_wait 4 || ! has_series
	kill $lender
	eventually 20 ended $first || reproduced "the removal goes on after the socket is closed"
	! warned rxe_pool_cleanup || reproduced "the PD outlived its device"
}

# Behind a router, each attempt to resolve an address sends a request to ibacm.  A stock
# kernel tries again when any neighbour answers, and once as the time runs out.
routed_request() {
	local requests answers
	ip address flush dev veth0
	hwsim_load
	ipoib_up datagram
	ip route add 203.0.113.0/24 via "$PEER" dev ib0
	defer ip route delete 203.0.113.0/24
	# As ibacm does, join the group RDMA_NL_GROUP_LS of NETLINK_RDMA.
	# shellcheck disable=SC2016
	start_daemon perl -e '$| = 1; socket(S, 16, 3, 20) && bind(S, pack("SSLL", 16, 0, 0, 4)) or die $!;
		print "ready\n"; print "request\n" while defined recv(S, $_, 4096, 0)'
	defer stop_job $!
	trace neigh:neigh_update_done rdma_cma:cm_id_destroy
	[[ $(rdma_peer connect 203.0.113.2 4000) = *ADDR_ERROR* ]] || fail "the address resolved"
	traced cm_id_destroy
	requests=$(grep -c request "$TMP/daemon") answers=$(count_events neigh_update_done)
	((requests >= 1 && requests <= 2 + answers)) || fail "$requests requests, and $answers neighbours changed"
}

# The work that destroys the QP waits 5 s for the send.
early_cqs() {
	survive_warnings
	ip address flush dev veth0
	hwsim_load
	ipoib_up connected
	ipoib_ping "$PEER"
	knob hold_qp "$(tx_qp hwsim0)" Y
	ipoib_ping "$PEER"
	rmmod ib_hwsim &
	wait_for 30 eval "warned ipoib_transport_dev_cleanup || ended $!"
	! warned ipoib_transport_dev_cleanup || reproduced "a CQ was destroyed before its QP"
}

# The send that the stop flushes completes while NAPI is disabled.
unarmed_send_cq() {
	local counter=$NEAR_NET/ib0/statistics/tx_packets before
	ip address flush dev veth0
	hwsim_load
	ipoib_up datagram
	ipoib_ping "$PEER"
	knob hwsim1/hold_towards Y
	ipoib_ping "$PEER" -W 1 || true
	ip link set ib0 down
	knob hwsim1/hold_towards N
	before=$(<"$counter")
	ip link set ib0 up
	wait_carrier $NEAR_NET/ib0
	wait_for 30 ipoib_ping "$PEER"
	ipoib_ping "$PEER"
	(($(<"$counter") > before)) || reproduced "two pings were answered, and no send has completed"
}

is_asleep_in() { says "/proc/$1/wchan" "$2"; }

# The receiver is at another address of this host, and its socket holds four messages.
sleeping_sender() {
	local sink sender
	modprobe rds_rdma
	sysctl -q net.rds.ib.max_{recv,send}_wr=32
	ip address add 192.0.2.4/24 dev veth0
	defer ip address delete 192.0.2.4/24 dev veth0
	defer rmmod rds_rdma
	start_daemon rds_traffic -T ib -r 4096 sink 192.0.2.4 4001
	sink=$!
	defer stop_job $sink
	kill -STOP $sink
	background rds_traffic -T ib -n 30 -i 10 stream "$HOST" 0 192.0.2.4 4001
	sender=$!
	wait_for 60 is_asleep_in $sender rds_cong_wait
	kill -CONT $sink
	eventually 30 ended $sender || reproduced "the sender sleeps, though the receiver has read all"
}

# The fault needs sock_def_readable() at an odd address, as in the kernels that are named *-odd.
odd_callback() {
	modprobe rds_tcp
	ip -batch - <<-END
		netns add odd
		link add odd0 up type veth peer name odd1 netns odd
		address add 198.18.0.1/24 dev odd0
	END
	defer ip netns delete odd
	defer rmmod rds_tcp
	ip -netns odd -batch - <<<$'address add 198.18.0.2/24 dev odd1\nlink set odd1 up'
	rds_traffic -T tcp ping 198.18.0.1 0 198.18.0.2 0
}

qp1_is_up() { ! rdma resource show qp | grep -q 'type GSI state ERR'; }

# The CM works again once the link is back.
connects_again() {
	wait_for 20 says /sys/class/net/veth0/operstate up
	qp1_is_up || reproduced "QP1 is in the error state"
	nfs_mount "$SERVER"
}

interface_was_down() {
	ip link set veth0 down
	configure_link veth0 1
	connects_again
}

# A queue of no length refuses each packet, as a veth does between the loss of its carrier and
# the kernel's answer to the loss.  A refused packet gives the sender the same error.
carrier_was_lost() {
	local client
	tc qdisc add dev veth0 root pfifo limit 0
	background rdma_peer connect "$SILENT" 4000
	client=$!
	wait_for 30 grep -qvx 0 /sys/class/infiniband/rxe0/ports/1/hw_counters/send_err
	stop_job $client || true
	tc qdisc delete dev veth0 root
	connects_again
}

run_cases_without_readers unresolved_enums reconnect_storm swapped_ids unknown_reject accept_race:siw \
	sleeping_sender odd_callback interface_was_down carrier_was_lost late_pd cold_neighbour routed_request \
	unarmed_send_cq early_cqs
