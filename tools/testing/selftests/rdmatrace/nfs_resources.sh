#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Allocations that fail, on each side and in each stage.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

prepare_case() {
	forget_last_transport
	lone_server "$@"
}

# starve FUNCTION SUBSYSTEM EVENT_PATTERN [OTHER_FINDING]
starve() {
	watch explain
	fail_allocations "$1"
	hanging_mount "$SERVER"
	expect_event "$3"
	expect_findings "fault $2 out-of-resources" "${@:4}"
}

client() { starve "$1" xprtrdma "xprtrdma_connect_failed: .*reason=$2 error=-"; }
server() { starve "$1" svcrdma "svcrdma_accept_failed: .*reason=$2 " 'fault xprtrdma rejected-by-peer'; }

endpoint() { client xprt_rdma_connect_worker endpoint; }
cm_id() { client __rdma_create_kernel_id cm-id; }
resolve_addr() { client rdma_resolve_addr resolve-addr; }
resolve_route() { client rdma_resolve_route resolve-route; }
send_cq() { client __ib_alloc_cq_any send-cq; }
pd() { client __ib_alloc_pd pd; }
qp() { client rdma_create_qp qp; }
requests() { client rpcrdma_req_setup requests; }
write_pad() { client frwr_mr_init write-pad; }
server_transport() { server svc_rdma_create_xprt transport; }
server_receives() { server svc_rdma_post_recvs receives; }

# The first callback has to allocate its buffer.
backchannel_overflow() {
	echo old >$EXPORT/shared
	watch explain
	nfs_mount "$SERVER"
	sleep 1
	exec 3<$MNT/shared
	cat <&3
	fail_allocations rpcrdma_bc_receive_call
	background sh -c "echo new >>$EXPORT/shared"
	expect_event 'xprtrdma_cb_error: .*reason=overflow'
	allow_allocations
	expect_event 'xprtrdma_teardown: .*reason=cb-overflow'
	exec 3<&-
	expect_findings 'fault xprtrdma backchannel-overflow'
}

run_cases {endpoint,cm_id,resolve_addr,resolve_route,send_cq,pd,qp,requests,write_pad}:rxe:4 \
	{server_transport,server_receives,backchannel_overflow}:rxe:4 qp:rxe:6 qp:siw:{4,6}
