#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RDS over soft RoCE, to another guest.
# lab/run: --peer
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/rds.sh"

near() { "$@"; }
far() { on_peer "$@"; }

# A connection lasts, and retries, until its module is unloaded.  So each case
# has a peer address of its own, and looks at no other.
prepare_case() {
	local own=$((100 + ${NUMBER:-0}))
	TRANSPORT=ib
	addresses "${1:-4}"
	if [ ! -e /sys/class/infiniband/rxe0 ]; then
		paired_link rxe
		sysctl -q net.rds.ib.max_{recv,send}_wr=32 net.rds.reconnect_max_delay_ms=60000
	fi
	if [ "$FAMILY" = 6 ]; then
		PEER=2001:db8::$own RDS_PORT=16385
		far ip address add "$PEER/64" dev eth0 nodad
	else
		PEER=192.0.2.$own RDS_PORT=18634
		far ip address add "$PEER/24" dev eth0
	fi
	# A stock kernel can take 5 s to resolve a neighbour that it does not know.
	[ -z "${STOCK:-}" ] || busybox ping -q -c 1 "$PEER" >/dev/null
}

load_peer() { far load_rds rds_rdma; }

no_listener() {
	fails_with no-listener rds_ib_cm_event 'event=REJECTED status=8 ' 5 '.[0].count >= 4 and .[0].rate > 0'
	expect_rds rds_reconnect 'role=active delay_ms=[0-9]+ ceiling_ms=[1-9]'
	silence_retries
}

no_tcp_listener() {
	TRANSPORT=tcp
	fails_with no-listener rds_drop 'reason=tcp-closed status=-111' 3
	silence_retries
}

# A connect that fails before it has a QP costs the later cases little.
silence_retries() { ip route add unreachable "$PEER"; }

impostor() {
	far start_daemon rdma_peer "$@" listen "$PEER" "$RDS_PORT"
	defer far pkill -x rdma_peer
	defer silence_retries
}

rejected_by_peer() {
	impostor -r -p 676f2061776179
	fails_with rejected-by-peer rds_ib_cm_event 'reject=consumer-defined payload=676f2061776179 ' 3 \
		'.[0] | .count >= 2 and (.summary | contains("go away") and (contains("does not try again") | not))'
	expect_rds rds_drop 'reason=rejected status=28 first=1'
}

version_mismatch() {
	impostor -r -p 01000000
	watch explain --peer "$PEER"
	hanging_traffic ping
	await 30 says $TMP/notes version-mismatch
	expect_findings 'fault rds version-mismatch' -- '.[0].count >= 4'
}

# offer MAJOR MINOR [CREDITS]: the private data of a connect from PEER, or of an accept.
offer() {
	# shellcheck disable=SC2086
	printf '%02x' ${PEER//./ } ${HOST//./ } "$1" "$2" 0 3 0{,,,,,,,,,,,,,,} "${3:-0}" 0 0 0 0
}

old_version() {
	impostor -p "$(offer 3 0)"
	fails_with version-mismatch rds_drop 'reason=old-version' 1 '.[0].summary | contains("chose 3.0")'
}

# Linux offers no credits, and so never has flow control with itself.
no_credits() {
	impostor -p "$(offer 4 1 6)"
	sysctl -q net.rds.ib.flow_control=1
	defer sysctl -q net.rds.ib.flow_control=0
	hanging_traffic stream -n 20
	expect_event 'rds_ib_send_blocked: .*reason=no-credits'
	watch stalls --peer "$PEER" --threshold 1s
	found '"waiting_for":"credits"'
	expect_findings 'fault rds send-stalled' -- '.[0].state == "ongoing"'
}

unknown_version() {
	watch explain --peer 192.0.2.2
	far rdma_peer -p "$(offer 5 0)" connect "$HOST" "$RDS_PORT"
	expect_event 'rds_ib_request: .*offered=5.0 agreed=none .*peer_guid=0x0000ffffc0000202 local_guid=0x0000ffffc0000201'
	expect_event 'rds_accept_refused: .*refusal=version'
	expect_findings 'fault rds version-mismatch' -- '.[0].summary | contains("5.0")'
}

# bad_message REASON HEX: from a client that connects as RDS would, and
# lets its RTU arrive first.
bad_message() {
	watch explain --peer "$PEER"
	far timeout 20 rdma_peer -p "$(offer 4 1)" -w 1 -s "$2" -l "$3" connect "$HOST" "$RDS_PORT"
	expect_rds rds_drop "reason=$1 .*first=1"
	silence_retries
	expect_findings 'fault rds bad-message' -- ".[0].summary | contains(\"$1\")"
}
# Sequence 1, no acknowledgment, 100 bytes, from port 1 to port 2.
HEADER=000000000000000100000000000000000000006400010002000000000000
short_header() { bad_message short-header 00 8; }
bad_checksum() { bad_message bad-checksum "${HEADER}ffff" 148; }
short_fragment() { bad_message short-fragment $HEADER 58; }

address_unresolved() {
	PEER=$ABSENT
	fails_with address-unresolved rds_drop 'reason=addr-error status=-110'
	silence_retries
}

no_route() {
	PEER=$UNROUTED
	fails_with no-route rds_connect_failed 'call=resolve-addr error=-101'
}

no_rdma_device() {
	ip link add plain0 type veth
	ip address add 198.51.100.1/24 dev plain0
	watch explain
	HOST=198.51.100.1 traffic ping && fail "the bind succeeded"
	expect_event 'rds_bind: .*transport=ib error=-92'
	expect_event 'rds_ib_address_check: local=198.51.100.1 .*node_type=none error=-99'
	expect_findings 'fault rds no-rdma-device'
}

healthy() {
	load_peer
	serve sink
	watch explain --peer "$PEER"
	traffic stream -t 4 -n 12 -s 20000
	traffic ping
	expect_rds rds_ib_negotiated 'role=active agreed=3.1 frag_size=4096 send_ring=32 .*device=rxe0 .* tos=4 '
	expect_rds rds_ib_negotiated 'tos=0 '
	expect_event 'rds_ib_send_done: .*status=SUCCESS .*signaled=0'
	expect_findings
}

rdma_operations() {
	load_peer
	serve lend -s 20000
	watch explain --peer "$PEER"
	traffic rdma -s 20000
	for op in rdma-{write,read}; do
		expect_event "rds_ib_rdma_done: .*op=$op len=20000 .*status=SUCCESS"
	done
	expect_event 'rds_rdma_notify: .*status=success' 2
	traffic rdma -s 20000 -o && fail "the write was accepted"
	expect_event 'rds_rdma_refused: .*refusal=length error=-22 len=20001 remote_len=20000'

	start_daemon rds_traffic -T ib lend "$HOST" 4000
	defer pkill -x rds_traffic
	far rds_traffic -T ib rdma "$PEER" 0 "$HOST" 4000
	expect_event 'rds_mr_get: .*len=1024 error=0'
	expect_findings
}

stale_key() {
	load_peer
	serve lend
	watch explain --peer "$PEER"
	traffic rdma -k && fail "the write succeeded"
	expect_rds rds_ib_wc_error 'queue=send wc_status=REM_ACCESS_ERR'
	expect_rds rds_state_change 'to=down'
	expect_findings 'fault rds completion-error'
}

# The QP and CQs are those that "rdma" knows.
numbers_join() {
	local qpn cq
	expect_listed rds "^rds_ib_state: .*peer=$PEER .*device=rxe0"
	read -r cq qpn < <(sed -nE "s/^rds_ib_state: .*peer=$PEER .* send_cq=([0-9]+) .* qpn=([0-9]+) .*/\\1 \\2/p" \
		/sys/kernel/debug/rds/connections)
	rdma resource show qp | grep " lqpn $qpn .* type RC state RTS"
	rdma resource show cq | grep " cqn $cq .*rds_rdma"
}

older_than_the_trace() {
	load_peer
	traffic ping
	watch explain --peer "$PEER"
	with_series numbers_join
	expect_findings
}

# The peer's request is still on its way when this side sends its own.
connect_race() {
	load_peer
	watch explain --peer "$PEER"
	far eval "ping -qc1 -I $PEER $HOST; tc qdisc add dev eth0 root netem delay 3s
		rds_traffic -T ib ping $PEER 0 $HOST 0 >/dev/null 2>&1 &"
	hanging_traffic ping
	defer far mend_link
	expect_rds rds_connect_stage 'stage=handshake'
	# What is queued stays late.  A connection that came up under the delay would drop.
	far tc qdisc change dev eth0 root netem delay 0
	expect_rds rds_accept_refused 'refusal=race'
	# On a slow guest, the delay and the retries would make a true stall of the message.
	pkill -KILL -x rds_traffic || true
	expect_rds rds_state_change 'to=up' 1 60
	expect_findings 'info rds connect-race'
}

lose_packets() {
	load_peer
	serve sink
	traffic ping
	far tc qdisc add dev eth0 root netem loss 100%
	defer far mend_link
	hanging_traffic stream -n 40
}

peer_unreachable() {
	watch explain --peer "$PEER"
	lose_packets
	expect_event 'rds_ib_send_blocked: .*reason=ring-full ring_used=32'
	expect_rds rds_ib_wc_error 'wc_status=RETRY_EXC_ERR' 1 60
	expect_rds rds_state_change 'to=down'
	expect_findings 'fault rds peer-unreachable'
}

# One stall spans the lost completions and the reconnect, and nothing is lost.
outage() {
	load_peer
	traffic ping
	watch stalls --peer "$PEER" --threshold "${SLOWNESS}s"
	lose_packets
	found '"state":"ongoing"'
	expect_rds rds_state_change 'to=down' 1 60
	far mend_link
	found '"state":"ended"' 60
	expect_event 'rds_send_retransmit:'
	expect_findings 'fault rds send-stalled' -- \
		'.[0] | .waiting_for == "reconnect" and .outstanding >= 40 and .tos == 0'
}

gaps() {
	load_peer
	traffic ping
	watch stalls --peer "$PEER" --gaps --threshold 900ms
	traffic ping -n 3 -i 1000
	expect_findings 'info rds gap'{,} -- 'all(.duration >= 0.9)'
}

rdma_slow_sender() { load_peer; slow_sender; }
rdma_congested() { load_peer; congested; }

peer_disconnected() {
	load_peer
	traffic ping
	watch explain --peer "$PEER"
	far rmmod rds_rdma
	expect_rds rds_drop 'reason=disconnected .*first=1'
	expect_rds rds_drop 'reason=rejected'
	expect_findings 'fault rds peer-disconnected' -- '.[0].reconnect_cause == "no-listener"'
}

device_removed() {
	load_peer
	traffic ping
	watch explain --peer "$PEER"
	rdma link delete rxe0
	expect_rds rds_drop 'reason=(cm-)?device-removal .*first=1'
	expect_rds rds_connect_failed 'call=resolve-addr' 2
	expect_findings 'fault rds device-removed' -- '.[0].reconnect_cause == "no-rdma-device"'
}

# Those before "healthy" need a peer without RDS.
run_cases no_rdma_device no_listener:{4,6} no_tcp_listener rejected_by_peer:6 version_mismatch old_version unknown_version \
	no_credits short_header bad_checksum short_fragment address_unresolved no_route:6 \
	healthy:{4,6} rdma_operations stale_key older_than_the_trace:6 connect_race rdma_slow_sender gaps \
	rdma_congested:6 peer_unreachable outage:6 peer_disconnected device_removed
