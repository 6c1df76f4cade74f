#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# IPoIB interfaces that work, and those that the port or the administrator fails.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/ipoib.sh"

# Once ib0 is down, ib1 has a fault: its connections are rejected.
healthy() {
	watch explain --device ib0
	ipoib_up "$MODE" 6
	ipoib_ping "$PEER" -s 1500
	ip link set ib0 down
	expect_events 'ipoib_link_change: .*change='{opened,started,carrier-on,closed,stopped} \
		'ipoib_mcast_result: .*kind='{broadcast,member,send-only}' answer=granted' \
		"ipoib_path_result: .*peer=$PEER_GID answer=granted .*dlid=3 " \
		'ipoib_'{send,recv}'_done: .*status=SUCCESS' "ipoib_mtu: .*mode=$MODE "
	[ "$MODE" = datagram ] || expect_events 'ipoib_cm_established: .*role='{active,passive} \
		'icm_receive: .*message='{REQ,REP,RTU,DREQ,DREP}' ' 'icm_send_done: .*message=RTU .*=SUCCESS' \
		'ipoib_cm_teardown: .*reason='{link-down,neighbour,peer}
	expect_findings
}

children() {
	knob hwsim0/pkeys ffff 8001
	knob hwsim1/pkeys ffff 8001
	watch explain
	ipoib_up "$MODE"
	ipoib_children 8001
	wait_carrier $NEAR_NET/ib0.8001 $FAR_NET/ib1.8001
	ipoib_ping "$CHILD_PEER"
	expect_event 'ipoib_link_change: .*netdev=ib0.8001 change=carrier-on parent=[1-9].* pkey=0x8001'
	expect_findings
	ip link set ib0 down
	# On 7.3 a work item takes the child down, a moment later.
	expect_event 'ipoib_link_change: .*netdev=ib0.8001 change=closed'
	ip link set ib0.8001 up
	expect_event 'ipoib_link_change: .*change=parent-down'
}

# The subnet manager's doings, which IPoIB takes in its stride.
fabric_changes() {
	working_pair
	# ib1 is left alone in its partition.
	watch explain --device ib0
	knob hwsim0/reregister Y
	expect_events 'ipoib_flush: .*level=light outcome=begun' ipoib_path_invalidate:
	knob hwsim0/pkeys ffff 8002
	expect_event 'ipoib_flush: .*level=heavy outcome=same-pkey'
	knob hwsim0/pkeys 8002 ffff
	expect_event 'ipoib_pkey_change: .*old_pkey=0xffff .*pkey=0x8002'
	knob hwsim0/lid 9
	expect_events 'ipoib_port_event: .*event=LID_CHANGE' 'ipoib_flush: .*level=normal outcome=begun'
	wait_carrier $NEAR_NET/ib0
	ip link set ib0 mtu 1500
	expect_event 'ipoib_mtu: .*mtu=1500 limit=admin'
	expect_findings
}

# An idle neighbour expires, and takes its connection with it.
neighbour_expiry() {
	sysctl -q net.ipv4.neigh.default.gc_interval=1
	defer sysctl -q net.ipv4.neigh.default.gc_interval=30
	hwsim_unload
	hwsim_load
	ipoib_up "$MODE"
	watch explain
	ipoib_ping "$PEER"
	expect_events "ipoib_neigh_expire: .*peer=$PEER_GID" 'ipoib_cm_rx_step: .*step='{error,flush,drain} \
		'ipoib_cm_qp_event: .*LAST_WQE_REACHED' 'ipoib_cm_free: .*role=passive' icm_timewait_exit:
	expect_findings
}

join_unanswered() {
	knob ignore_joins Y
	watch explain --device ib0
	ipoib_start "$MODE"
	expect_events 'ipoib_mcast_result: .*netdev=ib0 .*answer=unanswered' 'ipoib_mcast_backoff: .*delay_s=2'
	expect_findings 'fault ipoib sa-unanswered' -- '.[0].stage == "join"'
}

path_unanswered() {
	ipoib_up "$MODE"
	knob ignore_paths Y
	watch explain --device ib1
	keep_pinging "$PEER"
	expect_event 'ipoib_path_result: .*netdev=ib1 .*answer=unanswered'
	expect_findings 'fault ipoib sa-unanswered' -- '.[0].stage == "path"'
}

join_refused() {
	knob refuse_joins Y
	watch explain --device hwsim0
	ipoib_start "$MODE"
	expect_event 'ipoib_mcast_result: .*netdev=ib0 .*kind=broadcast answer=refused error=-22 has_pkey=1'
	expect_findings 'fault ipoib join-refused'
}

pkey_absent() {
	ipoib_up "$MODE"
	watch explain --device hwsim0
	ipoib_children 8001
	expect_event 'ipoib_link_blocked: .*netdev=ib0.8001 block=pkey'
	expect_findings 'fault ipoib pkey-missing' -- '.[0] | .pending and (.summary | contains("0x8001"))'
}

pkey_withdrawn() {
	knob hwsim0/pkeys ffff 8001
	ipoib_up "$MODE"
	ipoib_children 8001
	wait_carrier $NEAR_NET/ib0.8001
	watch explain --device hwsim0
	knob hwsim0/pkeys ffff
	expect_event 'ipoib_link_blocked: .*netdev=ib0.8001 block=pkey' 1 20
	# A recorder beside the tool looks at the state at other moments.
	[ -z "${STOCK:-}" ] || sleep 2
	knob hwsim0/pkeys ffff 8001
	expect_event 'ipoib_link_change: .*netdev=ib0.8001 change=carrier-on' 2
	expect_findings 'fault ipoib pkey-missing' -- '.[0].pending | not'
}

path_not_found() {
	ipoib_up "$MODE"
	ip neighbour replace "$ABSENT" dev ib0 lladdr 00:00:01:01:fe:80:00:00:00:00:00:00:00:00:00:00:00:00:00:98
	watch explain --peer FE80:0:0::0098
	keep_pinging "$ABSENT"
	expect_events 'ipoib_path_result: .*peer=fe80::98 answer=refused' 'ipoib_drop: .*reason=flushed'
	expect_findings 'fault ipoib path-not-found'
}

port_down() {
	ipoib_up "$MODE"
	watch explain
	knob hwsim0/port_down Y
	expect_event 'ipoib_link_blocked: .*block=port port_state=down' 1 20
	knob hwsim0/port_down N
	expect_event 'ipoib_link_change: .*netdev=ib0 change=carrier-on' 2
	expect_findings 'fault ipoib port-down' -- '.[0] | .count == 1 and .device == "hwsim0" and (.pending | not)'
}

down_before_the_trace() {
	knob hwsim1/port_down Y
	ipoib_start "$MODE"
	watch explain
	found '"cause":"port-down"'
	expect_findings 'fault ipoib port-down' -- '.[0] | .pending and .device == "hwsim1"'
}

run_cases healthy:{datagram,connected,connected:srq=N} children:connected fabric_changes \
	neighbour_expiry:connected join_unanswered path_unanswered join_refused pkey_absent pkey_withdrawn \
	path_not_found port_down down_before_the_trace \
	{join_unanswered,pkey_withdrawn,path_not_found,port_down}:datagram:offload=Y
