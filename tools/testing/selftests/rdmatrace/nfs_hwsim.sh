#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# NFS/RDMA faults that need an InfiniBand fabric, or an adapter that misbehaves.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/hwsim.sh"

MODULES=(rpcrdma nfsv3 nfsd ib_ipoib ib_hwsim)

# The client is on hwsim1.  One fabric serves all the cases.
prepare_case() {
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

path_not_found() {
	knob ignore_paths Y
	defer knob ignore_paths N
	watch explain --subsystem xprtrdma
	mount_command "$HOST" vers=3
	background nsenter --net=/run/netns/far "${MOUNT[@]}"
	expect_event 'xprtrdma_connect_failed: .*stage=route'
	expect_findings 'fault xprtrdma path-not-found'
}

run_cases few_sges few_work_requests few_pages no_registration qp_error server_qp_error path_not_found
