// SPDX-License-Identifier: GPL-2.0
/*
 * What the host's state proves, for any subsystem.  The facts of a review are in
 * diagnosis/review.c and state_facts.c; {said} is what the finding's own rule said.
 */
#include "diagnosis/advice.h"
#include "diagnosis/rule.h"

#define OF_SILENCE	"silent=yes"
#define RESULT		"  As a result, the work with {peer} failed ({cause})."
#define UNRESOLVED	"cause=address-unresolved "
#define NOT_UP		"cause=connect-error waits=yes "
#define NO_DEVICE	"cause=no-rdma-device route_error=0 "
#define USE_OTHER \
	"Connect to the peer's address on the network of one of those interfaces, or add a route to the peer through one of them: ip route add {peer_host} via GATEWAY dev INTERFACE"
#define GIVE_ADDRESS \
	"Give {idle} an address in the peer's network, and bring it up: ip address add ADDRESS/PREFIX dev {idle}; ip link set {idle} up"
#define FLUSH_NEIGHBOUR \
	"If the address has moved to another port, as in a failover, the entry is stale: ip neigh flush to {peer_host}"
#define CHECK_MTU \
	"Give both hosts and every switch between them the same MTU."
#define PING_LARGE	CHECK_MTU "  To test large packets from this host: ping -M do -s $(({mtu} - 48)) {peer_host}"
#define ONLY_LARGE \
	"Each new connection came up at once, so the peer is up and small packets pass.  Large packets are being dropped: the peer or a switch has a different MTU"
#define LOSS_COUNTS	"In {age} the port sent {sent} and received {received}, and its counters rose: {climbed}."
#define CHECK_LOSS \
	"Look for discards and errors on each switch port of the path and on this host's port (ethtool -S INTERFACE), and for a mismatch in PFC or ECN.  To watch: rdma statistic show link {device}/{port}"

const struct rule state_rules[] = {
	{ STATE_SHOWS, "symptom=shares-subnet filtered=1", "shared-subnet",
	  "{netdev} and {shares} are in one subnet, and the route back from {netdev}'s address leaves by {shares}.  Reverse-path filtering therefore drops what arrives on {netdev}, ARP included, so peers cannot reach {addresses}.",
	  "Give each port a routing table of its own (ip rule add from ADDRESS table N; ip route add SUBNET dev {netdev} table N), or set net.ipv4.conf.{netdev}.rp_filter=2.  Keep arp_ignore=1 on both.",
	  .info = true, .stage = "link", .apart = "netdev" },
	{ STATE_SHOWS, "symptom=shares-subnet", "shared-subnet",
	  "{netdev} and {shares} are in one subnet, and {shares} may answer ARP for {addresses} too.  A peer that takes that answer sends its RDMA packets to the wrong port.",
	  "Set net.ipv4.conf.all.arp_ignore=1 and arp_announce=2, and give each port a routing table of its own (ip rule add from ADDRESS table N).",
	  .info = true, .stage = "link", .apart = "netdev" },
	{ STATE_SHOWS, "symptom=loss harmful=no", "packet-loss",
	  "Port {port} of {device} loses some packets.  The counters alone do not prove that work suffers.  " LOSS_COUNTS,
	  CHECK_LOSS, .info = true, .apart = "id" },
	{ STATE_SHOWS, "symptom=loss out_of_sequence=yes", "packet-loss",
	  "Packets to or from port {port} of {device} are being lost, while others get through.  "
	  LOSS_COUNTS, CHECK_LOSS, .apart = "id" },
	{ STATE_SHOWS, "symptom=loss", "packet-loss",
	  "Port {port} of {device} and its peers keep sending packets again, while others get through.  "
	  LOSS_COUNTS "  The cause may be a path that loses packets, or one dead peer among live ones.",
	  CHECK_LOSS, .apart = "id" },
	{ STATE_SHOWS, "symptom=refused", "peer-not-receiving",
	  "For {age}, port {port} of {device} has received nothing but RNR NAKs ({refusals}).  A peer has no Receive posted, and a sender here tries again for ever.",
	  "Find the sender's peer, and on that host the program that has stopped posting Receives: rdma resource show qp link {device}/{port}",
	  .apart = "id", .reach = REACH_ITSELF, .layer = LAYER_PROGRESS },
	{ STATE_SHOWS, "symptom=link-errors", "link-errors",
	  "The link of port {port} of {device} is failing.  In {age} its counters rose: {climbed}.",
	  .stage = "link", .apart = "id" },
	{ STATE_SHOWS, "symptom=old-link-errors", "link-errors",
	  "The link of port {port} of {device} has had many errors since its counters were cleared: {standing}.  The counters are not rising now.",
	  "Clear the counters (perfquery -R -C {device} -P {port}), and see whether they rise again.",
	  .info = true, .stage = "link", .apart = "id" },
	{ STATE_SHOWS, "symptom=reconnecting", "reconnecting",
	  "The client has connected to {peer_host} {connects} times in {mounted_for}, which is more than idle closes explain.  The count does not say when, or why.",
	  .info = true },

	{ REPLY_STALLED, "", "call-stalled",
	  "A call has had no reply for {age}.  The trace does not name its server." },
	{ RECONNECT_STALLED, "", "connect-error",
	  "Work has waited {age} for a connection.  The trace does not name its peer." },

	{ REVIEWED, "cause=port-down used=0", NULL,
	  "{said}  {netdev} has no address and is in no bond, so it is taken to be a spare.",
	  .info = true },
	{ REVIEWED, "cause=port-down stuck_bond!=none", "bond-stuck", BOND_STAYS, MONITOR_BOND },
	{ REVIEWED, OF_SILENCE " down=admin up=0 link_down_means=all-qps-fail", "port-down",
	  "{netdev} on this host is administratively down." RESULT,
	  "Bring the interface up: ip link set {netdev} up.  In some kernels soft RoCE cannot connect after that until its device is created again: rdma link delete {device}; rdma link add {device} type rxe netdev {netdev}",
	  .layer = LAYER_LINK },
	{ REVIEWED, "cause=qp-error down=admin up=0 link_down_means=all-qps-fail", "port-down",
	  "{netdev} on this host is administratively down, and {device} then fails its QPs." RESULT,
	  "Bring the interface up: ip link set {netdev} up", .layer = LAYER_LINK },
	{ REVIEWED, "cause=qp-error down=was up_ms!=none link_down_means=all-qps-fail", "port-down",
	  "This host's own link ({netdev}) was down at the time, and {device} then fails its QPs." RESULT,
	  "Find in dmesg when the link went down, and why." },
	{ REVIEWED, OF_SILENCE " down=admin up=0", "port-down",
	  "{netdev} on this host is administratively down." RESULT,
	  "Bring the interface up: ip link set {netdev} up", .layer = LAYER_LINK },
	{ REVIEWED, OF_SILENCE " down=carrier carrier=0", "port-down",
	  "{netdev} on this host has no carrier." RESULT, CHECK_CABLE },
	{ REVIEWED, OF_SILENCE " down=init", "port-down",
	  "Port {port} of {device} on this host has a link, but no subnet manager has made it active ({port_state})."
	  RESULT, CHECK_SM },
	{ REVIEWED, OF_SILENCE " down=port", "port-down",
	  "Port {port} of {device} on this host is down ({physical})." RESULT, CHECK_PORT },
	{ REVIEWED, OF_SILENCE " down=was up_ms!=none", "port-down",
	  "This host's own link ({netdev}) was down at the time, and is up again." RESULT,
	  "Find in dmesg when the link went down and why, and check its cable and the switch's port." },

	{ REVIEWED, "cause=peer-unreachable bounces=yes path_has_mtu=no mtu!=0", "mtu-mismatch",
	  "{device} ran out of retries on one connection after another.  " ONLY_LARGE
	  " from {netdev} on this host, whose MTU is {mtu}.", PING_LARGE },
	{ REVIEWED, "cause=peer-unreachable bounces=yes path_has_mtu=no", "mtu-mismatch",
	  "{device} ran out of retries on one connection after another.  " ONLY_LARGE ".",
	  CHECK_MTU },
	{ REVIEWED, "cause=peer-disconnected bounces=yes retried=choked each_lost=yes mtu!=0",
	  "mtu-mismatch",
	  "The peer closed one connection after another, while the counters of {device} showed lost packets ({climbed}).  "
	  ONLY_LARGE " from {netdev} on this host, whose MTU is {mtu}.", PING_LARGE },
	{ REVIEWED, "cause=peer-disconnected bounces=yes retried=some|much|choked", "peer-disconnected",
	  "{said}  The peer accepted each new connection at once.  {device} also lost packets ({climbed}), which proves no cause; if only large transfers fail, compare the MTUs.",
	  ASK_PEER },
	{ REVIEWED, "cause=peer-disconnected bounces=yes", "peer-disconnected",
	  "{said}  The peer accepted each new connection at once, so it is running.  Something on each connection makes the peer close that connection.",
	  ASK_PEER },
	{ REVIEWED, "cause=qp-error retried=much", "qp-error",
	  "{said}  Meanwhile {device} lost many packets ({climbed}), which may be the cause.",
	  CHECK_LOSS },
	{ REVIEWED, "cause=call-stalled retried=much|choked", "call-stalled",
	  "Calls have waited {age} for a reply.  Meanwhile {device} lost many packets ({climbed}), so the path may be at fault, and not the server.",
	  CHECK_LOSS },

	{ REVIEWED, UNRESOLVED "recovered=at-once reconnect=no", "slow-connect",
	  "The address stage took {age} and timed out, and the next try connected at once.  The peer may have been late to answer ARP, or the kernel may have missed its answer.",
	  "Nothing, if only the first connect is slow.  The rdmatrace series fixes a kernel that misses the answer.",
	  .info = true },
	/* An answer during the last of several attempts says nothing of the attempts before. */
	{ REVIEWED, UNRESOLVED "answered=meanwhile neighbour=reachable repeated=no", "connect-stalled",
	  "The address stage has taken {age}, though the next hop on {via} has answered ARP.  The kernel has missed that answer.",
	  "Try again: the next connect finds the neighbour known.  The rdmatrace series fixes this kernel bug." },
	{ REVIEWED, UNRESOLVED "membership=limited heard=0", "pkey-limited",
	  "{peer_host} does not answer ARP on {netdev}, and nor does any other peer.  " LIMITED_MEMBER,
	  MAKE_FULL_MEMBER },
	{ REVIEWED, UNRESOLVED "neighbour=silent gateway=none", "address-unresolved",
	  "Nothing on {via} answered ARP or neighbour discovery for {peer_host}." },
	{ REVIEWED, UNRESOLVED "neighbour=silent", "address-unresolved",
	  "The route to {peer_host} goes by the gateway {gateway}, which did not answer ARP or neighbour discovery on {via}.",
	  "Check the gateway, and the route: ip neigh show {gateway}; ip route get {peer_host}" },

	{ REVIEWED, "cause=connect-unanswered neighbour=permanent", "connect-unanswered",
	  "{said}  The neighbour entry on {via} is a permanent one, so it proves nothing of the peer.",
	  "Check that the entry is right (ip neigh show dev {via}).  " CHECK_PATH },
	{ REVIEWED, "cause=connect-unanswered gateway=none answered=meanwhile|afterwards after_outage=yes",
	  "connect-unanswered",
	  "{said}  The peer now answers ARP on {via}.  If the peer has just come back, the request is waiting to be sent again, which can take 20 s." },
	{ REVIEWED, "cause=connect-unanswered gateway=none answered=before|meanwhile|afterwards fabric=roce",
	  "connect-unanswered",
	  "{said}  The peer is up, as it answered ARP on {via}.  Either its interface has no RDMA device, or UDP port 4791 is blocked on the way.",
	  "On {peer_host}, check that 'rdma link' lists the interface with that address, and that rdma_cm is loaded.  Then look for a firewall.  "
	  FLUSH_NEIGHBOUR },
	{ REVIEWED, "cause=peer-unreachable|connect-unanswered gateway=none neighbour=reachable answered=no fabric=roce",
	  NULL,
	  "{said}  The neighbour entry of {peer_host} on {via} counts as reachable, but the peer has not answered ARP since the trouble began.",
	  FLUSH_NEIGHBOUR ".  " CHECK_PATH },

	{ REVIEWED, "cause=no-rdma-device|path-not-found|connect-error|connect-unanswered via=lo", "no-rdma-device",
	  "{peer_host} is a loopback address, and RDMA does not run over the loopback interface.",
	  "Use the address of an RDMA interface, also to reach this host itself: rdma link; ip -brief address",
	  .layer = LAYER_ROUTE },
	{ REVIEWED, NO_DEVICE "via_device!=none source_fits=0 foreign_source=yes",
	  "wrong-source-address",
	  "The route to {peer_host} leaves by {via}, which has the RDMA device {via_device}, but its source address is {source}, of {source_netdev}.  RDMA needs a source address of the interface that the route leaves by.",
	  "Give the route a source address of {via} (ip route replace ... src ADDRESS), and check it: ip route get {peer_host}" },
	{ REVIEWED, NO_DEVICE "via_device!=none source_fits=0", "wrong-source-address",
	  "The route to {peer_host} leaves by {via}, which has the RDMA device {via_device}, but that device has no GID for the source address, {source}.",
	  "The device's table of GIDs may be full, or RoCE may be turned off: grep -rs . /sys/class/infiniband/{via_device}/ports/*/gid_attrs/ndevs" },
	{ REVIEWED, NO_DEVICE "via_device!=none", "no-rdma-device",
	  "No RDMA device fitted the route to {peer_host}, but the route now leaves by {via}, which has {via_device}.  Either the route or the device came later, or the connect was made in a network namespace that is gone, or the address has no GID of the RoCE version that the CM uses.",
	  "Try again.  For a container, check that it is given an RDMA device.  On RoCE, compare default_roce_mode in configfs with the GIDs: grep -rs . /sys/class/infiniband/{via_device}/ports/*/gid_attrs/types" },
	{ REVIEWED, NO_DEVICE "where!=own", "no-rdma-device",
	  "The connect was made in another network namespace ({where}).  There the route to {peer_host} leaves by {via}, which has no RDMA device.",
	  "Give the container an RDMA interface (a virtual function, a macvlan or an IPoIB child), or run it in the host's network namespace." },
	{ REVIEWED, NO_DEVICE "lacks!=none", "module-missing",
	  "The route to {peer_host} leaves by {via}, an adapter of {driver}.  The adapter has no RDMA device, and its RDMA module, {lacks}, is not loaded.",
	  "Load the module: modprobe {lacks}" },
	{ REVIEWED, NO_DEVICE "offers=usable", "no-rdma-device",
	  "The route to {peer_host} leaves by {via}, which has no RDMA device.  This host has RDMA on {usable}.",
	  USE_OTHER, .layer = LAYER_ROUTE },
	{ REVIEWED, NO_DEVICE "offers=idle idle_up=1", "address-missing",
	  "{idle}, the interface of {idle_device}, has no address.  The route to {peer_host} therefore leaves by {via}, which has no RDMA device.",
	  GIVE_ADDRESS, .reach = REACH_SERVICE },
	{ REVIEWED, NO_DEVICE "offers=idle", "no-rdma-device",
	  "The route to {peer_host} leaves by {via}, which has no RDMA device.  {idle}, the interface of {idle_device}, {idle_state}.",
	  GIVE_ADDRESS, .layer = LAYER_LINK },
	/* A QP keeps the path that it was given.  A TCP socket needs a route for each packet. */
	{ REVIEWED, "cause=send-stalled carried_by=tcp route_error=-101|-113", "no-route",
	  "There is no route to {peer_host}, which the TCP connection needs.  {said}",
	  "Check the routing table: ip route get {peer_host}" },
	{ REVIEWED, NOT_UP "route_error=-101|-113", "no-route",
	  "There is no route to {peer_host}.  {said}",
	  "Check the address, and the routing table: ip route get {peer_host}" },
	{ REVIEWED, NOT_UP "neighbour=silent", "address-unresolved",
	  "The next hop to {peer_host} has not answered ARP or neighbour discovery on {via}.  {said}",
	  "Check the address and the route, and that the peer is up: ip route get {peer_host}; ping {peer_host}" },
	{ REVIEWED, "cause=connect-error stage=address route_error=-101|-113", "no-route",
	  "There is no route to {peer_host}.",
	  "Check the address, and the routing table: ip route get {peer_host}" },
	{ REVIEWED, "cause=no-route offers=idle idle_up=1 route_error!=0", "address-missing",
	  "{idle}, the interface of {idle_device}, has no address.  {said}", GIVE_ADDRESS,
	  .reach = REACH_SERVICE },
	{ REVIEWED, "cause=no-route offers=idle route_error!=0", "no-route",
	  "{said}  {idle}, the interface of {idle_device}, {idle_state}.",
	  GIVE_ADDRESS, .layer = LAYER_LINK },
	{ REVIEWED, NO_DEVICE "offers=bare-ib", "no-rdma-device",
	  "The route to {peer_host} leaves by {via}, which has no RDMA device.  {idle_device} has an InfiniBand port, but no IPoIB interface to give it an address.",
	  "Load ib_ipoib (modprobe ib_ipoib), and give its interface an address in the peer's network." },
	{ REVIEWED, NO_DEVICE "offers=nothing", "no-rdma-device",
	  "The route to {peer_host} leaves by {via}, and this host has no RDMA device at all.",
	  "Load the adapter's RDMA driver, or for soft RoCE: rdma link add rxe0 type rxe netdev {via}" },
	{}
};
