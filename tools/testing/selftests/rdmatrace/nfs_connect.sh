#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Mounts that never connect.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() {
	forget_last_transport
	lone_server "$@"
}

no_route() {
	watch explain
	failing_mount "$UNROUTED"
	expect_event 'xprtrdma_connect_failed: .*stage=address reason=resolve-addr error=-101'
	expect_findings 'fault xprtrdma no-route' -- ".[0].peer == \"$(bracketed "$UNROUTED"):20049\""
}

no_rdma_device() {
	watch explain
	failing_mount "$PLAIN"
	expect_event 'xprtrdma_connect_failed: .*stage=address reason=addr-error error=-19'
	expect_findings 'fault xprtrdma no-rdma-device' -- '.[0].summary | contains("by plain0,")'
}

# The killed mount leaves an attempt behind, which must not reach the next case.
attempts_ended() {
	(($(count_events 'connect_stage: .*stage=address') == $(count_events connect_failed:)))
}

address_unresolved() {
	watch explain
	defer await 20 attempts_ended
	hanging_mount "$ABSENT"
	expect_event 'xprtrdma_connect_failed: .*stage=address reason=addr-(error|wait) error=-110'
	expect_findings 'fault xprtrdma address-unresolved' -- '.[0].summary | contains("on veth0")'
}

# A task that slept through the failure would wake with -110, after timeo=60 s.
# A task that preempts the worker between its two wake-ups sees -107 first.
woken_at_once() {
	case_events | grep -A1 -m1 'xprtrdma_drain: .*step=free' | grep -E 'rpc_connect_status: .*status=-(111|107)'
}

no_listener() {
	watch explain
	failing_mount "$SERVER" port=20050,timeo=600
	if [ "$DRIVER" = rxe ]; then
		expect_event 'xprtrdma_cm_event: .*event=REJECTED status=8 reject=invalid-service-id'
	else
		expect_event 'xprtrdma_connect_failed: .*stage=handshake reason=connect error=-111'
	fi
	expect_event 'rpc_connect_status: .*status=-111'
	with_series woken_at_once
	expect_findings 'fault xprtrdma no-listener' -- '.[0].stage == "handshake"'
}

nfsd_stopped() {
	stop_nfsd
	watch explain
	failing_mount "$SERVER"
	failing_mount "$SERVER"
	expect_event 'svcrdma_unlisten:'
	expect_findings 'fault xprtrdma no-listener' -- \
		".[0].count == $(count_events xprtrdma_connect_failed:) and .[0].count > 1"
}

rejected_by_peer() {
	rogue_listener 20051 -r -p 676f2061776179
	watch explain
	failing_mount "$SERVER" port=20051
	expect_event 'xprtrdma_cm_event: .*status=(28 reject=consumer-defined|-104 reject=connection-reset) payload=676f2061776179 '
	expect_findings 'fault xprtrdma rejected-by-peer' -- '.[0].summary | contains("go away")'
}

has_ready_qp() { [[ $(rdma resource show qp) = *'type RC state RTS'* ]]; }

slow_connect() {
	rogue_listener 20051 -p $DEFAULT_OFFER -w 3
	watch explain
	hanging_mount "$SERVER" port=20051
	sleep 3
	# The listener answers no call, so a stock kernel's pause would end in a stall.
	has_series || wait_for 20 has_ready_qp
	with_series expect_event 'xprtrdma_established:'
	expect_findings 'info xprtrdma slow-connect'
}

listen_failed() {
	rogue_listener 20051
	watch explain
	(echo 'rdma 20051' >/proc/fs/nfsd/portlist) && fail "nfsd got the port"
	expect_event 'svcrdma_listen: .*:20051 error=-(98|99)'
	expect_findings 'fault svcrdma listen-failed'
}

bad_connect_request() {
	watch explain
	rdma_peer -z connect "$SERVER" 20049
	expect_event 'svcrdma_accept_failed: .*reason=read-depth error=-22'
	expect_findings 'fault svcrdma bad-connect-request' 'fault rdma_cm rejected-by-peer'
}

run_cases {no_route,no_rdma_device,address_unresolved,no_listener,rejected_by_peer}:rxe:{4,6} \
	{nfsd_stopped,slow_connect,listen_failed,bad_connect_request}:rxe:4 \
	{no_route,no_rdma_device,address_unresolved,no_listener,rejected_by_peer}:siw:{4,6}
