# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Two soft-RoCE ports of one guest, with a switch between them that can lose
# packets and cables: near0 has $HOST and rxe_near, and far0 has $PEER and rxe_far.
# Needs fabric.sh and nfs.sh, and a kernel with a bridge and policy routing.

in_switch() { ip -netns switch "$@"; }

# Both addresses are this guest's, so a rule must keep their traffic off the loopback.
route_by_switch() {
	ip "-$1" -batch - <<-END
		route replace $3 dev near0 src $2 table 10
		route replace $2 dev far0 src $3 table 10
	END
}

build_switch() {
	local version
	ip netns add switch
	ip -batch - <<-END
		link add near0 type veth peer name to_near mtu 9000 netns switch
		link add far0 type veth peer name to_far mtu 9000 netns switch
	END
	in_switch -batch - <<<$'link add bridge up type bridge mcast_snooping 0
		link set to_near master bridge up\nlink set to_far master bridge up'
	sysctl -q net.ipv4.conf.{near0,far0}.{accept_local=1,arp_ignore=1,rp_filter=0} \
		net.ipv6.conf.{near0,far0}.{accept_dad=0,keep_addr_on_down=1}
	for version in 4 6; do
		addresses $version
		ip -$version -batch - <<-END
			rule add pref 100 lookup local
			rule delete pref 0
			rule add pref 10 iif lo lookup 10
		END
	done
	# The CM checks that a request came in by the interface that the routes give.
	ip -6 -batch - <<<$'rule add pref 8 oif far0 to 2001:db8::1 lookup 10\nrule add pref 9 oif near0 to 2001:db8::2 lookup 10'
	ip -batch - <<<$'rule add pref 11 iif far0 to 192.0.2.1 lookup 10\nrule add pref 12 iif near0 to 192.0.2.2 lookup 10'
}

# switched_link FAMILY [NEAR_MTU FAR_MTU]: whole again, whatever the last case did to it.
switched_link() {
	local end
	[ -e /sys/class/net/near0 ] || build_switch
	in_switch -batch - <<<$'link set to_near up mtu 9000\nlink set to_far up mtu 9000'
	ip -batch - <<-END
		link set near0 up mtu ${2:-1500}
		link set far0 up mtu ${3:-1500}
		address replace 192.0.2.1/24 dev near0
		address replace 192.0.2.2/24 dev far0
		address replace 2001:db8::1/64 dev near0 nodad
		address replace 2001:db8::2/64 dev far0 nodad
	END
	route_by_switch 4 192.0.2.{1,2}
	route_by_switch 6 2001:db8::{1,2}
	for end in near far; do
		[ -e /sys/class/infiniband/rxe_$end ] || rdma link add rxe_$end type rxe netdev ${end}0
	done
	addresses "$1"
	SERVER=$PEER
	# A stock kernel can miss the first answer to ARP.
	wait_for 20 busybox ping -q -c 1 -W 1 "$PEER" >/dev/null
}

# rxe then fails the CM's own QP for good, so mend_path must make a new device.
take_link_down() { ip link set near0 down; defer rdma link delete rxe_near; }

# The kernel may put off a carrier's loss for a second, and a send in that time fails
# the CM's QP too.  Reading the carrier makes the kernel act on the loss at once.
pull_cable() {
	in_switch link set to_near down
	defer mend_path
	[ "$(</sys/class/net/near0/carrier)" = 0 ]
}

# lose PERCENT: of what goes to the far end.
lose() {
	tc -netns switch qdisc add dev to_far root netem loss "$1%"
	defer stop_losing
}
stop_losing() { tc -netns switch qdisc del dev to_far root 2>/dev/null || true; }

# A mount that waits as long as a real one does.
patient_mount() { nfs_mount "$SERVER" vers=3,timeo=600; }

# A write cannot be killed, so the path is mended before it is waited for.
start_writing() {
	"${@:-write_file}" &
	defer wait $!
	defer mend_path
}

mend_path() {
	stop_losing
	switched_link "$FAMILY"
}

# A connect that is under way keeps its transport.
end_connects() {
	mend_path
	wait_for 90 no_transport
}
