// SPDX-License-Identifier: GPL-2.0
/*
 * How the stock events of RPC and its RDMA transport are printed.
 */
#include "subsys/nfs/nfs.h"

#define PEER	"peer=[{addr}]:{port}"
#define REMOVAL	"device {name} to be removed, disconnecting {addr}"

const struct print_form nfs_print_forms[] = {
	{ "rpcrdma", "xprtrdma_*", "?" PEER },
	{ "rpcrdma", "xprtrdma_*connect", "?connection status={connect_status}" },
	{ "rpcrdma", "xprtrdma_chunk_*", "?{length}@0x{}:{}" },
	{ "rpcrdma", "xprtrdma_inline_thresh", "{srcaddr} -> {dstaddr}" },
	{ "rpcrdma", "xprtrdma_inline_thresh",
	  "neg send/recv={inline_send}/{inline_recv}, calc send/recv={max_send}/{max_recv}" },
	{ "rpcrdma", "xprtrdma_qp_event", "?{srcaddr} -> {dstaddr} device={name} {event} ({})" },
	{ "rpcrdma", "*rdma_device_removal", REMOVAL },
	{ "rpcrdma", "*rdma_wc_*", "?status={status} ({}/{vendor_err})" },
	{ "rpcrdma", "svcrdma_qp_error", "dev={device} event={event} ({})" },
	{ "rpcrdma", "svcrdma_*" },
	{ "rpcrdma", "rpcrdma_client_*", "?device={name}" },
	{ "sunrpc", "xprt_*", "?" PEER },
	{ "sunrpc", "rpc_connect_status", "status={status}" },
	{ "sunrpc", "rpc_*" },
	{ "sunrpc", "svc_*" },
	{}
};
