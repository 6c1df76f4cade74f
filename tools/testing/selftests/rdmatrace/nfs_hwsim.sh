#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# NFS/RDMA faults that need an InfiniBand fabric, or an adapter that misbehaves.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/hwsim.sh"

MODULES=(rpcrdma nfsv3 nfsv4 nfsd ib_ipoib ib_hwsim)

# The client is on hwsim1.  One fabric serves all the cases.
prepare_case() {
	forget_last_transport
	addresses 4
	[ -e $FAR_NET ] || { ipoib_up datagram; start_nfsd; }
}

# limited KNOB VALUE REASON
limited() {
	defer knob "hwsim1/$1" "$(<"$HWSIM/hwsim1/$1")"
	knob "hwsim1/$1" "$2"
	watch explain --subsystem xprtrdma
	far_mount vers=3 && fail "the mount succeeded"
	expect_event "xprtrdma_connect_failed: .*stage=limits reason=$3 "
	expect_findings 'fault xprtrdma out-of-resources' -- ".[0].summary | contains(\"$3\") and contains(\" $2 \")"
}
few_sges() { limited max_send_sge 2 max-send-sge; }
few_work_requests() { limited max_qp_wr 36 max-qp-wr; }
few_pages() { limited max_fast_reg_pages 8 max-frwr-pages; }
no_registration() { limited max_fast_reg_pages 0 no-frwr; }

qp_error() {
	far_mount vers=3
	watch explain --subsystem xprtrdma
	knob fail_qp "$(cm_qp hwsim1)"
	expect_events 'xprtrdma_qp_event: .*event=QP_FATAL' 'xprtrdma_teardown: .*reason=qp-error'
	write_file
	expect_findings 'fault xprtrdma qp-error' -- '.[0].recovered > .[0].last'
}

server_qp_error() {
	far_mount vers=3
	watch explain --subsystem svcrdma
	knob fail_qp "$(cm_qp hwsim0)"
	expect_events 'svcrdma_qp_event: .*event=QP_FATAL' 'svcrdma_teardown: .*reason=qp-error'
	expect_findings 'fault svcrdma qp-error'
}

read_megabyte() { dd of=/dev/null bs=1M count=1 iflag=direct status=none <&3; }
write_megabyte() { dd if=/dev/zero bs=1M count=1 oflag=direct status=none >&3; }

# server_fails COMMAND: the first work request of a chain fails, and only the last
# is signalled.  The connection is older than the trace.  The file is open before,
# so that no other call has its reply fail instead.
server_fails() {
	head -c 1M /dev/zero >$EXPORT/large
	far_mount vers=3,actimeo=600
	exec 3<>$MNT/large
	defer eval 'exec 3>&-'
	watch explain --subsystem svcrdma 3>&-
	knob fail_send "$(cm_qp hwsim0)" rem_access_err
	"$1"
	expect_event 'svcrdma_teardown: .*reason=completion-error .*wc_status=REM_ACCESS_ERR .*fabric=ib '
	expect_findings 'fault svcrdma completion-error' -- '.[0].summary | contains("REM_ACCESS_ERR")'
}
server_read_fails() { server_fails write_megabyte; }
server_write_fails() { server_fails read_megabyte; }

# event_first ADAPTER SUBSYSTEM: the adapter reports a dead peer as an access error first.
event_first() {
	far_mount vers=3
	watch explain --subsystem "$2"
	fail_send_after_event "$(cm_qp "$1")"
	write_file
	expect_events "$2_qp_event: .*event=QP_ACCESS_ERR" "$2_teardown: .*reason=completion-error .*wc_status=RETRY_EXC_ERR"
	expect_findings "fault $2 peer-unreachable"
}
client_event_first() { event_first hwsim1 xprtrdma; }
server_event_first() { event_first hwsim0 svcrdma; }

# A call that waits for mountd keeps the server from draining the QP.
lingering_qp_error() {
	far_mount vers=3
	watch explain --subsystem svcrdma
	pkill -STOP rpc.mountd
	defer pkill -CONT rpc.mountd
	exportfs -f
	background write_file
	sleep 1
	knob fail_qp "$(cm_qp hwsim0)"
	expect_event 'svcrdma_qp_event: .*event=QP_FATAL'
	await 10 says "$TMP/notes" qp-error
	expect_findings 'fault svcrdma qp-error' -- '.[0].summary | contains("QP_FATAL")'
	with_series test "$(count_events svcrdma_teardown:.*qp-error)" = 0
}

# withhold ADAPTER COMMAND...: the adapter keeps its completions while that runs.
withhold() {
	local qp
	qp=$(cm_qp "$1")
	knob hold_qp "$qp" Y
	"${@:2}" &
	defer wait $!
	defer knob hold_qp "$qp" N
}

# The server has answered, so it must not be blamed.
completions_withheld() {
	far_mount vers=3,timeo=600
	write_file
	watch explain --subsystem xprtrdma
	withhold hwsim1 dd if=/dev/zero of=$MNT/file bs=2k count=200 oflag=direct
	found '"cause":"send-stalled"'
	expect_findings 'fault xprtrdma send-stalled' -- '.[0].summary | contains("hwsim1 on this host")'
}

server_stalled() {
	far_mount vers=3,timeo=600
	watch explain --subsystem svcrdma
	withhold hwsim0 write_file
	found '"cause":"send-stalled"'
	with_series expect_server_row
	expect_findings 'fault svcrdma send-stalled' -- '.[0].peer | startswith("192.0.2.2:")'
}

expect_server_row() {
	STATUS_OF='--subsystem svcrdma' expect_status_of 'fault svcrdma send-stalled' -- \
		'map(select(.type == "connection"))[0] | .sick and .outstanding > 0 and .waited > 1.5'
}

namespaces() {
	local here far
	here=$(stat -Lc %i /proc/self/ns/net) far=$(stat -Lc %i /run/netns/far)
	watch explain
	far_mount vers=3
	expect_events "xprtrdma_established: .* netns=$far\$" "svcrdma_accepted: .* netns=$here\$"
	expect_findings
}

path_not_found() {
	knob ignore_paths Y
	defer knob ignore_paths N
	watch explain --subsystem xprtrdma
	mount_command "$HOST" vers=3
	background nsenter --net=/run/netns/far "${MOUNT[@]}"
	expect_event 'xprtrdma_connect_failed: .*stage=route'
	expect_findings 'fault xprtrdma path-not-found'
}

run_cases few_sges few_work_requests few_pages no_registration qp_error server_qp_error \
	server_{read,write}_fails {client,server}_event_first completions_withheld server_stalled \
	namespaces lingering_qp_error path_not_found
