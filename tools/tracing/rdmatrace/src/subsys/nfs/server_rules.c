// SPDX-License-Identifier: GPL-2.0
#include "subsys/cm/rules.h"
#include "subsys/nfs/nfs.h"

const struct rule svcrdma_rules[] = {
	{ CONNECT_FAILED, "reason=read-depth", "bad-connect-request",
	  "The server turned {peer_host} away because it, or {device}, allows no RDMA Read.",
	  "Check that the program on {peer_host} is an NFS/RDMA client.", .stage = "accept" },
	{ CONNECT_FAILED, "reason=watch-device error=-101", "device-removed",
	  "The server turned {peer_host} away because {device} was being removed.",
	  "Find what removed it in dmesg, and bring it back.", .stage = "accept" },
	{ CONNECT_FAILED, "reason=accept|fabric error!=-12", "connect-error",
	  "The server could not accept {peer_host} ({reason}: {error}).  The client may have given up first.",
	  ASK_PEER, .stage = "accept", .apart = "reason" },
	{ CONNECT_FAILED, "reason=receives", "out-of-resources",
	  "The server turned {peer_host} away because it could not allocate or post its first Receives.",
	  CHECK_MEMORY, .stage = "accept", .apart = "reason" },
	{ CONNECT_FAILED, "", "out-of-resources",
	  "The server turned {peer_host} away because creating '{reason}' on {device} failed ({error}).",
	  CHECK_MEMORY, .stage = "accept", .apart = "reason" },

	RPCRDMA_COMPLETION_RULES,
	/* A client that unmounts disconnects; on iWARP the flush can come first. */
	{ DROPPED, "reason=peer|closed|accept-failed" },
	{ DROPPED, "reason=flushed fabric=ib|roce", "qp-error",
	  "{device} flushed the QP, and no completion or event said why.  A fault of the device fits that, and so does a client that gave up.",
	  ASK_PEER, .info = true },
	{ DROPPED, "reason=flushed" },
	{ DROPPED, "reason=receives", "out-of-resources",
	  "The server dropped the connection because it could not allocate or post more Receives.",
	  CHECK_MEMORY },
	{ DROPPED, "reason=read-chunk", "bad-request",
	  "The server could not fetch the Read chunks of a call ({error}).", ASK_PEER },
	{ DROPPED, "reason=reply-failed|callback-failed|post-failed", "post-failed",
	  "A message could not be handed to {device} ({reason}: {error}).",
	  "Look in dmesg for the driver's account of it, and for memory pressure." },
	{ DROPPED, "", "dropped",
	  "The connection was dropped for a reason that this rdmatrace does not know: {reason}.",
	  "Use the rdmatrace that came with this kernel.", .apart = "reason" },

	{ TEARDOWN_STUCK, "step=queues", "teardown-stuck",
	  "The teardown has waited {age} for {device} to flush the QP.", UNSTICK },
	{ TEARDOWN_STUCK, "step=disconnect", "teardown-stuck",
	  "The teardown has waited {age} for the transport's last user: an nfsd thread, or an NFSv4 client's state or callback channel.",
	  "It is released when that client's lease expires.  If it is not: " UNSTICK },
	{ TEARDOWN_STUCK, "", "teardown-stuck",
	  "The connection was doomed ({reason}) {age} ago, but no nfsd thread has been free to close it.",
	  UNSTICK },

	{ NOTICED, "", "listen-failed",
	  "The server could not listen on {local} ({error}).",
	  "Check whether another program has that port (rdma resource show cm_id), and that the address is on an RDMA device.",
	  .stage = "listen", .apart = "local" },
	{}
};
