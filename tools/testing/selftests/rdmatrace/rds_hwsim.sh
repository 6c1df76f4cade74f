#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RDS faults that need an adapter that misbehaves.  Both ends are in this guest.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/rds.sh"

MODULES=(rds_rdma ib_ipoib ib_hwsim)

near() { "$@"; }
far() { "$@"; }

# One connection serves all the cases.
prepare_case() {
	TRANSPORT=ib
	addresses 4
	if ! says $NEAR_NET/ib0/operstate up; then
		sysctl -q net.rds.ib.max_{recv,send}_wr=32
		ipoib_up_together
	fi
	traffic ping
	QP=$(cm_qp hwsim0)
}

hold() {
	knob hold_qp "$QP" Y
	defer knob hold_qp "$QP" N
	traffic stream -n 3
}

stall_without_end() {
	watch explain --peer "$PEER"
	hold
	found '"cause":"send-stalled"'
	expect_findings 'fault rds send-stalled' -- '.[0] | .pending and (.summary | contains("none of 4 sends"))'
}

stall_that_ends() {
	watch stalls --peer "$PEER" --threshold 1s
	hold
	found '"state":"ongoing"'
	knob hold_qp "$QP" N
	found '"state":"ended"'
	expect_findings 'fault rds send-stalled' -- \
		'.[0] | .waiting_for == "completions" and .outstanding == 4 and (.at_least | not)'
}

stall_before_the_trace() {
	hold
	sleep 2
	watch stalls --peer "$PEER" --threshold 500000
	found '"state":"ongoing"'
	expect_findings 'fault rds send-stalled' -- '.[0] | .duration > 2 and .state == "ongoing" and .outstanding == 4'
}

# It is over before any reading can see it.
short_stall() {
	watch stalls --peer "$PEER"
	knob hold_qp "$QP" Y
	hanging_traffic stream -n 1
	POLL=0.05 await 20 grep -q 'signaled=[1-9]' /sys/kernel/debug/rds/active
	sleep 0.15
	knob hold_qp "$QP" N
	found '"state":"ended"'
	expect_findings 'fault rds send-stalled' -- '.[0].duration > 0.14'
}

# The peer's CM turns every request away, as a kernel with an older RDS does.
old_peer() {
	knob reject_req 28
	defer knob reject_req 0
	watch explain --peer "$PEER"
	hanging_traffic ping -t 6
	expect_rds rds_drop 'reason=rejected' 3
	expect_findings 'fault rds version-mismatch'
}

completion_error() {
	watch explain --peer "$PEER"
	knob fail_send "$QP" loc_prot_err
	traffic ping
	expect_rds rds_ib_wc_error 'queue=send wc_status=LOC_PROT_ERR'
	expect_findings 'fault rds completion-error' -- '.[0].recovered > .[0].last'
}

qp_error() {
	local fired=true
	watch explain --peer "$PEER"
	knob fail_qp "$QP"
	expect_rds rds_drop 'first=1'
	traffic ping
	expect_rds rds_state_change 'to=up'
	# The flushes come first, and RDS may destroy the QP before its event is delivered.
	has_events 'rds_ib_qp_event: .*event=QP_FATAL' || fired=false
	expect_findings 'fault rds qp-error' -- ".[0].summary | contains(\"QP_FATAL\") == $fired"
}

event_first() {
	watch explain --peer "$PEER"
	fail_send_after_event "$QP"
	traffic ping
	expect_rds rds_ib_qp_event 'event=QP_ACCESS_ERR'
	expect_findings 'fault rds peer-unreachable'
}

# A sender that never blocks is turned away thousands of times.
turned_away() {
	local started=$SECONDS
	watch explain --peer "$PEER"
	congest -N -b
	expect_rds rds_cong_blocked 'port=4000 error=-105 count=[0-9]{4}' 1 30
	with_series test "$(count_events rds_cong_blocked:)" -le $((SECONDS - started + 3))
	found '"cause":"congested"'
	expect_findings 'fault rds congested'
}

# RDS registers memory without the right to atomic operations, so each one fails.
atomics() {
	serve lend
	watch explain --peer "$PEER"
	hanging_traffic atomic
	expect_events 'rds_ib_post_send: .*op=fetch-add .*len=8 .*remote_addr=0x' \
		'rds_ib_rdma_done: .*op=fetch-add len=8 .*status=REM_ACCESS_ERR' 'rds_rdma_notify: .*=remote-error'
	expect_findings 'fault rds completion-error'
}

run_cases stall_without_end stall_that_ends stall_before_the_trace short_stall completion_error qp_error \
	event_first turned_away atomics old_peer
