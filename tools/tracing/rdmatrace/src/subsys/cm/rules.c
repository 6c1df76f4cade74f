// SPDX-License-Identifier: GPL-2.0
/*
 * What stock events prove.  The facts subsystem, peer, local, device, fabric,
 * stage, reason, error and wc_status are derived by the stock model.
 */
#include "subsys/cm/cm.h"
#include "subsys/cm/rules.h"

#define ADDS(what)	"  The rdmatrace series would add " what "."
#define RECORD_MORE \
	"Reproduce the failure under 'rdmatrace record', which records every useful stock event, or on a kernel with the rdmatrace series."
#define USE_SERIES	"Look in dmesg, or reproduce the failure on a kernel with the rdmatrace series."
#define FIND_REMOVER \
	"Find what removed the device in dmesg (a driver unload, a firmware reset, 'rdma link delete'), and bring the device back."
#define SNAPSHOT_THERE	"Look in dmesg for the driver's error message, and run 'rdmatrace explain' on the peer."

/* A completion names no peer, so these do not either. */
#define STOCK_COMPLETION_RULES \
	{ DROPPED, "reason=completion-error wc_status=RETRY_EXC_ERR", "peer-unreachable", \
	  "The peer stopped acknowledging, and the device ran out of retries ({wc_status}).  The peer is down, or the path to it drops packets.", \
	  "Check that the peer is up, then the links, the MTU and any firewall between the two hosts.  RoCE uses UDP port 4791." }, \
	{ DROPPED, "reason=completion-error wc_status=RNR_RETRY_EXC_ERR", "peer-not-receiving", \
	  "The peer accepted the connection, but had no Receive posted for a message ({wc_status}).", \
	  "Check which program owns the port on the peer (rdma resource show cm_id), and whether it is short of memory." }, \
	{ DROPPED, "reason=completion-error", "completion-error", \
	  "A work request failed with {wc_status} (vendor error {vendor_err}).", \
	  SNAPSHOT_THERE, .apart = "wc_status" }, \
	{ DROPPED, "reason=device-removal", "device-removed", \
	  "The RDMA device was removed while the connection used it.", FIND_REMOVER }

/* Of the side that connects, for NFS/RDMA and for RDS. */
const struct rule stock_client_rules[] = {
	{ CONNECT_FAILED, "event=DEVICE_REMOVAL", "device-removed",
	  "The RDMA device was removed during the connect.", FIND_REMOVER },
	{ CONNECT_FAILED, "reason=device-removal subsystem=xprtrdma", "device-removed",
	  "The RDMA device was removed during the connect.", FIND_REMOVER },
	{ CONNECT_FAILED, "event=ADDR_CHANGE", "address-changed",
	  "The hardware address under {local} changed during the connect, as in a bond failover.",
	  "Find out why the link failed over: dmesg; cat /proc/net/bonding/*" },
	{ CONNECT_FAILED, "stage=address error=-101|-113", "no-route",
	  "There is no route to {peer_host} ({error}).",
	  "Check the address, and the routing table: ip route get {peer_host}" },
	{ CONNECT_FAILED, "stage=address error=-19|-99", "no-rdma-device",
	  "No RDMA device fits the interface and the source address of the route to {peer_host} ({error}).",
	  "Compare 'ip route get {peer_host}' with 'rdma link'." },
	{ CONNECT_FAILED, "stage=address error=-110", "address-unresolved",
	  NOT_RESOLVED("did not resolve in time"), CHECK_NEIGHBOUR },
	{ CONNECT_FAILED, "reason=qp", "out-of-resources",
	  "Creating the QP failed ({error}).", CHECK_MEMORY, .apart = "stage" },
	{ CONNECT_FAILED, "error=-12", "out-of-resources",
	  "The connect ran out of memory, or hit a limit of the device ({error})."
	  ADDS("which allocation or limit it was"), CHECK_MEMORY, .apart = "stage" },
	{ CONNECT_FAILED, "event=ROUTE_ERROR", "path-not-found",
	  "The address resolved, but the device found no path to that address ({error}).",
	  CHECK_GIDS },
	{ CONNECT_FAILED, "stage=route error=-110", "path-not-found",
	  "The address resolved, but the query for a path to that address timed out.",
	  CHECK_GIDS },
	/* A positive status is the IB CM's reason: 8 is "invalid service ID". */
	{ CONNECT_FAILED, "event=REJECTED status=8 subsystem=rds", "no-listener",
	  "Nothing listens for RDS over RDMA at {peer_host}.", "On the peer: modprobe rds_rdma" },
	{ CONNECT_FAILED, "event=REJECTED status=8", "no-listener",
	  "Nothing listens for RDMA on port {peer_port} at {peer_host}.", START_NFSD },
	CM_REJECT_RULES("event=REJECTED status=12", "event=REJECTED status=10", ""),
	IWARP_RULES("event=REJECTED status=-104", "event=REJECTED status=-111", "", START_NFSD),
	{ CONNECT_FAILED, "event=REJECTED", "rejected-by-peer",
	  "{peer_host} rejected the connection, with status {status}."
	  ADDS("the name of that status, and the reject's payload, which for RDS shows a version mismatch"),
	  "Check which program owns that port on the peer (rdma resource show cm_id), and run 'rdmatrace explain' there too.",
	  .apart = "status" },
	{ CONNECT_FAILED, "stage=handshake error=-111", "no-listener",
	  "Nothing listens for RDMA on port {peer_port} at {peer_host}: the TCP connection under iWARP was refused.",
	  START_NFSD },
	{ CONNECT_FAILED, "stage=handshake error=-110|-113", "connect-unanswered",
	  "{peer_host} never answered the connect request; the device gave up.",
	  CHECK_PATH },
	{ CONNECT_FAILED, "stage=connect error=-111", "connect-error",
	  "{peer_host} refused the connection.  The trace lacks the rdma_cma events that show whether nothing listens or a listener rejected the request.",
	  RECORD_MORE, .apart = "error" },
	{ CONNECT_FAILED, "stage=connect", "connect-error",
	  "The connect failed ({error}).  Several causes give that error, and the trace does not show the step."
	  ADDS("the step, and the error before it was translated"), RECORD_MORE, .apart = "error" },
	{ CONNECT_FAILED, "stage=accept", "connect-error",
	  "This side turned {peer_host} away, and no connection has been made since."
	  ADDS("the reason, such as a protocol version that this host does not support"), USE_SERIES, .apart = "stage" },
	{ CONNECT_FAILED, "error=none", "connect-error",
	  "The connect was given up in the {stage} stage, and no event in the trace says why."
	  ADDS("the step that failed, and its error"), USE_SERIES, .apart = "stage" },
	{ CONNECT_FAILED, "", "connect-error",
	  "The connect failed in the {stage} stage ({error}).  The stock events do not say more."
	  ADDS("the step that failed, and the error before it was translated"), USE_SERIES,
	  .apart = "stage" },

	{ CONNECT_PENDING, "stage=address", "address-unresolved",
	  NOT_RESOLVED("has not resolved in {age}"), CHECK_NEIGHBOUR },
	{ CONNECT_PENDING, "stage=route", "path-not-found",
	  "The address resolved, but the query for a path to that address has had no answer for {age}.",
	  CHECK_GIDS },
	{ CONNECT_PENDING, "stage=handshake", "connect-unanswered",
	  "The connect request to {peer_host} has had no answer for {age}, and is still pending.",
	  CHECK_PATH },
	{ CONNECT_PENDING, "", "connect-stalled",
	  "The connect has been in the {stage} stage for {age}.", UNSTICK },
	{ CONNECT_SLOW, "", "slow-connect",
	  "{peer_host} accepted the connection only after {age}.",
	  "Look for packet loss on the path, and for a server with no idle nfsd thread.",
	  .info = true, .stage = "handshake" },

	STOCK_COMPLETION_RULES,
	{ DROPPED, "reason=peer fabric=ib", "peer-disconnected",
	  "The peer closed the connection.", ASK_PEER },
	{ DROPPED, "reason=peer", "dropped",
	  "The connection ended before this side closed it.  Either the peer closed the connection, or on iWARP the local device closed it after an error."
	  ADDS("the QP's events, which tell the two apart"), ASK_PEER },
	{ DROPPED, "reason=rpc-timeout", "rpc-timeout",
	  "A call got no reply in time, so the client dropped the connection to send the call again.",
	  "Check that nfsd and rpc.mountd are running and not stuck on {peer_host}, and that timeo= is not too short." },
	{ DROPPED, "reason=address-change", "address-changed",
	  "The hardware address under {local} changed, as in a bond failover.",
	  "Find out why the link failed over: dmesg; cat /proc/net/bonding/*" },
	{ DROPPED, "reason=injected", "injected-disconnect",
	  "Fault injection dropped the connection.",
	  "To stop fault injection: echo 0 > /sys/kernel/debug/fail_sunrpc/probability" },
	{ DROPPED, "reason=idle", "idle-close",
	  "The client closed the connection because it was idle.",
	  "Nothing: the next call reconnects.", .info = true },
	{ DROPPED, "reason=flushed", "dropped",
	  "The QP was flushed, and no completion had an error.  The device may have a fault, or may have refused a request from the peer.  On iWARP, the peer may also have closed the connection."
	  ADDS("the QP's events, which tell these apart"), USE_SERIES },
	{ DROPPED, "reason=disconnected", "dropped",
	  "The connection ended, and the trace does not show which side closed it.",
	  RECORD_MORE, .info = true, .inconclusive = true, .apart = "reason" },
	{ DROPPED, "", "dropped",
	  "This side closed the connection, and no event in the trace says why.  The close may or may not have been caused by a fault."
	  ADDS("the reason"), USE_SERIES, .info = true, .inconclusive = true },

	{ TEARDOWN_STUCK, "", "teardown-stuck",
	  "Removing {name} has been blocked for {age} by an NFS/RDMA connection that is not freed."
	  ADDS("which connection that is, and what it waits for"), UNSTICK },
	{}
};

const struct rule stock_server_rules[] = {
	{ CONNECT_FAILED, "reason=svcrdma_initdepth_err", "bad-connect-request",
	  "The server turned a client away because the client or the device does not allow RDMA Read.",
	  "Check that the program that connects is an NFS/RDMA client.", .stage = "accept" },
	{ CONNECT_FAILED, "reason=svcrdma_pd_err|svcrdma_qp_err", "out-of-resources",
	  "The server turned a client away because it could not create a PD or a QP ({error}).",
	  CHECK_MEMORY, .stage = "accept" },
	{ CONNECT_FAILED, "error=none", "connect-error",
	  "The server turned {peer_host} away, and no event says why."
	  ADDS("the step that failed, and its error"), USE_SERIES, .stage = "accept" },
	{ CONNECT_FAILED, "", "connect-error",
	  "The server could not accept a client ({error}).  The client may have given up first.",
	  SNAPSHOT_THERE, .stage = "accept" },
	STOCK_COMPLETION_RULES,
	{ DROPPED, "reason=qp-error", "qp-error",
	  "{device} put the QP into the error state ({event}).", SNAPSHOT_THERE },
	{ DROPPED, "reason=post-failed", "post-failed",
	  "The server's send queue had no room for a reply, so the server closed the connection.",
	  "The server counts its send queue wrongly.  Report this bug, with the kernel's version and the adapter." },
	{ DROPPED, "reason=closed", "dropped",
	  "The server closed its connection with {peer_host}, which connected again at once, and no event says why.  An RDMA Read or Write may have failed, or nfsd may have restarted."
	  ADDS("the reason"), USE_SERIES, .info = true, .inconclusive = true },
	{ NOTICED, "", "listen-failed",
	  "The server could not listen on {local} ({error}).",
	  "Check whether another program has that port (rdma resource show cm_id), and that the address is on an RDMA device.",
	  .stage = "listen", .apart = "local" },
	{}
};
