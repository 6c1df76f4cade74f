#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# IPoIB packets that do not get through, in datagram and in connected mode.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/ipoib.sh"

sending_qp() { if [ "$MODE" = datagram ]; then ud_qp hwsim0; else tx_qp hwsim0; fi; }
receiving_qp() { if [ "$MODE" = datagram ]; then ud_qp hwsim1; else rx_qp hwsim1; fi; }

rejected_by_peer() {
	ipoib_up "$MODE"
	knob reject_req 28
	watch explain
	keep_pinging "$PEER"
	expect_events 'ipoib_cm_event: .*event=REJ_RECEIVED .*reject=consumer-defined' 'icm_receive: .*message=REJ' \
		"ipoib_cm_stage: .*role=active stage=handshake service_qpn=$(($(ud_qp hwsim1))) .*netns=$(stat -Lc %i /proc/self/ns/net)\$"
	expect_findings 'fault ipoib rejected-by-peer' -- ".[0].peer == \"$PEER_GID\""
}

connect_unanswered() {
	ipoib_up "$MODE"
	knob drop_cm req
	watch explain
	keep_pinging "$PEER"
	found '"cause":"connect-unanswered"'
	expect_event 'ipoib_drop: .*reason=queue-full'
	expect_findings 'fault ipoib connect-unanswered' -- '.[0].pending'
}

send_stalled() {
	working_pair
	watch explain
	knob hold_qp "$(sending_qp)" Y
	ipoib_ping "$PEER"
	found '"cause":"send-stalled"'
	expect_findings 'fault ipoib send-stalled' -- ".[0] | .pending and .peer == \"$PEER_GID\""
}

# The ring fills, the queue stops, and both recover.  A held ARP packet would be a
# second stall.
held_and_released() {
	working_pair
	ip neighbour replace "$PEER" lladdr "$(<$FAR_NET/ib1/address)" dev ib0
	ip -netns far neighbour replace "$HOST" lladdr "$(<$NEAR_NET/ib0/address)" dev ib1
	echo 1 >/proc/sys/net/ipv6/conf/ib0/disable_ipv6
	watch stalls --threshold 1s
	# A slow guest takes longer than the threshold to fill the ring.
	kill -STOP "$WATCHER"
	defer kill -CONT "$WATCHER"
	knob hwsim1/hold_towards Y
	background busybox ping -q -i 0.001 -c 140 "$PEER"
	expect_event 'ipoib_queue_stop: .*in_ring=127'
	kill -CONT "$WATCHER"
	found '"state":"ongoing"'
	knob hwsim1/hold_towards N
	expect_event ipoib_queue_wake:
	expect_findings 'fault ipoib send-stalled' -- \
		'.[0] | .state == "ended" and .waiting_for == "completions" and .outstanding > 100'
}

watchdog() {
	working_pair
	watch explain
	knob hold_qp "$(sending_qp)" Y
	background busybox ping -q -i 0.001 -c 140 "$PEER"
	expect_event 'ipoib_tx_timeout: .*in_ring=128' 1 40
	expect_findings 'fault ipoib send-stalled'
}

slow_sender() {
	working_pair
	watch stalls --threshold 800ms
	busybox ping -q -c 3 "$PEER"
	expect_findings
}

send_error() {
	working_pair
	watch explain --device ib0
	knob fail_send "$(sending_qp)" loc_prot_err
	keep_pinging "$PEER"
	expect_event 'ipoib_(cm_)?wc_error: .*queue=send wc_status=LOC_PROT_ERR'
	expect_findings 'fault ipoib completion-error' -- '.[0].count == 1'
}

receive_error() {
	working_pair
	watch explain --device ib1
	knob fail_recv "$(receiving_qp)" loc_len_err
	ipoib_ping "$PEER" -W 1 && fail "the ping was answered"
	expect_event 'ipoib_(cm_)?wc_error: .*queue=recv wc_status=LOC_LEN_ERR'
	expect_findings 'fault ipoib completion-error'
}

qp_error() {
	working_pair
	watch explain
	knob fail_qp "$(sending_qp)"
	expect_event 'ipoib_(cm_)?qp_event: .*event=QP_FATAL'
	expect_findings 'fault ipoib qp-error'
}

event_first() {
	working_pair
	watch explain --device ib0
	fail_send_after_event "$(sending_qp)"
	keep_pinging "$PEER"
	expect_event 'ipoib_cm_qp_event: .*event=QP_ACCESS_ERR'
	expect_event 'ipoib_cm_wc_error: .*wc_status=RETRY_EXC_ERR'
	expect_findings 'fault ipoib peer-unreachable'
}

# flood EVENT PING_ARGUMENT...: it goes on, with one record a second and a count.
flood() {
	local started=$SECONDS
	background busybox ping -q -i 0.002 "${@:2}"
	expect_event "$1: .*count=[0-9]{3}" 1 30
	with_series test "$(count_events "$1:")" -le $((SECONDS - started + 2))
}

# The event is long past; the flushes alone give it away, and no counter does.
packets_vanish() {
	working_pair
	knob fail_qp "$(sending_qp)"
	watch explain
	flood ipoib_cm_wc_error "$PEER"
	expect_event 'ipoib_cm_wc_error: .*wc_status=WR_FLUSH_ERR' 2
	[ "$(<$NEAR_NET/ib0/statistics/tx_errors)" = 0 ]
	expect_findings 'fault ipoib qp-error' -- '.[0] | .count == 1 and (.summary | contains("vanishes"))'
}

too_long_for_the_group() {
	knob group_mtu 1024
	ipoib_up "$MODE"
	# Or IP learns the limit from the first packet, and fragments the rest.
	defer sysctl -q net.ipv4.route.min_pmtu=552
	sysctl -q net.ipv4.route.min_pmtu=2000
	watch explain
	flood ipoib_too_long -s 1500 192.0.2.255
	expect_event 'ipoib_too_long: .*len=1528 group_mtu=1020 multicast=1'
	expect_findings 'fault ipoib mtu-exceeded' -- '.[0] | .count > 50 and (.summary | contains("group'\''s MTU, 1020"))'
}

# By its address the peer has no connected mode, so the path to it is one of datagrams.
too_long_for_the_peer() {
	ipoib_up "$MODE"
	ip neighbour replace "$PEER" dev ib0 lladdr "$(sed 's/^80/00/' $FAR_NET/ib1/address)"
	watch explain
	keep_pinging -s 9000 "$PEER"
	expect_event 'ipoib_too_long: .*len=9028 group_mtu=2044 multicast=0 mode=connected'
	expect_findings 'fault ipoib mtu-exceeded' -- '.[0].summary | contains("reached by datagrams")'
}

debug_level() {
	local level
	for level in 1 0 1; do echo $level >/sys/module/ib_ipoib/parameters/mcast_debug_level; done
	says /sys/module/ib_ipoib/parameters/mcast_debug_level 1
	with_series test "$(dmesg | grep -c 'mcast_debug_level prints nothing; .* ipoib_mcast_')" = 1
	echo 0 >/sys/module/ib_ipoib/parameters/mcast_debug_level
}

run_cases debug_level {event_first,rejected_by_peer,connect_unanswered,send_stalled,slow_sender,packets_vanish}:connected \
	{held_and_released,send_error,receive_error,qp_error}:{datagram,connected} watchdog \
	too_long_for_the_{group,peer}:connected
