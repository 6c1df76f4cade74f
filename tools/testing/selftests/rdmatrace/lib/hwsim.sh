# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034
# The simulated InfiniBand fabric, with IPoIB on its first two adapters: ib0 on
# hwsim0 has $HOST, and ib1 on hwsim1 has $PEER.  Needs fabric.sh.

HWSIM=/sys/kernel/debug/ib_hwsim
NEAR_NET=/sys/class/net
FAR_NET=/run/far/class/net

# in_far COMMAND...: run it in the network namespace that ib1 moves to.
in_far() { nsenter --net=/run/netns/far "$@"; }

# knob NAME VALUE...: such as "knob hwsim1/port_down Y".
knob() { echo "${*:2}" >"$HWSIM/$1"; }

# hwsim_load [PARAMETER...]: a new fabric, until the case ends.
hwsim_load() {
	[ -e /sys/module/ib_ipoib ] || modprobe ib_ipoib
	modprobe ib_hwsim "$@"
	defer hwsim_unload
}

hwsim_unload() {
	[ -e /sys/module/ib_hwsim ] || return 0
	has_series || close_connections
	rmmod ib_hwsim
}

# Stock IPoIB frees its CQs without waiting for the QPs of connected mode.
close_connections() {
	local adapter
	for adapter in "$HWSIM"/hwsim*; do knob "${adapter##*/}/port_down" Y; done
	wait_for 20 eval "! grep -qE ' RC .* [1-9][0-9]* 0 [0-9]+ ib_ipoib\$' $HWSIM/qps"
}

# ipoib_modes MODE [SUFFIX]
ipoib_modes() {
	echo "$1" >"$NEAR_NET/ib0${2:-}/mode"
	echo "$1" >"$NEAR_NET/ib1${2:-}/mode"
}

# ipoib_commands INTERFACE HOST_NUMBER: for "ip -batch".
ipoib_commands() {
	echo "address add 192.0.2.$2/24 dev $1"
	echo "address add 2001:db8::$2/64 dev $1 nodad"
	echo "link set $1 up"
}

# ipoib_start datagram|connected [FAMILY]: do not wait for carrier.  ib1 moves
# to a namespace, as between addresses of one the kernel would use loopback.
ipoib_start() {
	addresses "${2:-4}"
	if [ ! -e $FAR_NET ]; then
		ip netns add far
		in_far mount --mkdir -t sysfs sysfs /run/far
	fi
	ipoib_modes "$1"
	ip -batch - <<<"$(ipoib_commands ib0 1)"$'\nlink set ib1 netns far'
	ip -netns far -batch - <<<"$(ipoib_commands ib1 2)"
}

has_carrier() { says "$1/carrier" 1; }

# wait_carrier DIRECTORY...: such as $FAR_NET/ib1.
wait_carrier() {
	local interface
	for interface; do
		POLL=0.05 wait_for 20 has_carrier "$interface"
	done
}

# ipoib_up datagram|connected [FAMILY]
ipoib_up() {
	ipoib_start "$@"
	wait_carrier $NEAR_NET/ib0 $FAR_NET/ib1
}

# ipoib_up_together: both in this namespace, for RDS/IB.  An RDMA CM id that is
# bound to one IPv4 address reaches the other over the fabric; IP does not.
ipoib_up_together() {
	local interface
	addresses 4
	for interface in /proc/sys/net/ipv4/conf/ib{0,1}; do
		echo 1 >"$interface/accept_local"
		echo 1 >"$interface/arp_ignore"
	done
	ip -batch - <<<"$(ipoib_commands ib0 1; ipoib_commands ib1 2)"
	wait_carrier $NEAR_NET/ib{0,1}
}

# ipoib_children PKEY: after ipoib_up, add ib0.PKEY with $CHILD_HOST and ib1.PKEY
# with $CHILD_PEER, in the same mode.  Each has carrier once its port has the P_Key.
ipoib_children() {
	CHILD_HOST=198.51.100.1 CHILD_PEER=198.51.100.2
	echo "0x$1" >$NEAR_NET/ib0/create_child
	echo "0x$1" >$FAR_NET/ib1/create_child
	ipoib_modes "$(<$NEAR_NET/ib0/mode)" ".$1"
	ip -batch - <<-END
		address add $CHILD_HOST/24 dev ib0.$1
		link set ib0.$1 up
		link set ib1.$1 netns far
	END
	ip -netns far -batch - <<<"address add $CHILD_PEER/24 dev ib1.$1"$'\n'"link set ib1.$1 up"
}

# ipoib_ping ADDRESS [OPTION...]: once, from this namespace.
ipoib_ping() { busybox ping -q -c 1 -W 5 "${@:2}" "$1"; }

# far_mount [OPTIONS]: mount $HOST from $PEER, so hwsim1 is the client.  Needs
# nfs.sh, and start_nfsd after ipoib_up.
far_mount() {
	mount_command "$HOST" "$@"
	defer unmount
	in_far "${MOUNT[@]}"
}

# qp_field COLUMN PATTERN: of the newest QP whose line in "qps" matches.
qp_field() {
	local lines names values i
	mapfile -t lines <$HWSIM/qps
	read -ra names <<<"${lines[0]}"
	for i in "${lines[@]:1}"; do
		[[ ! $i =~ $2 ]] || read -ra values <<<"$i"
	done
	for i in "${!values[@]}"; do
		[ "${names[i]}" != "$1" ] || { echo "${values[i]}"; return 0; }
	done
	echo "no QP with a $1 matches $2" >&2
	return 1
}

# The number of an adapter's newest QP that works: for datagrams [of a P_Key],
# for sending and receiving in connected mode, and made by the RDMA CM.
ud_qp() { qp_field qpn "^$1 .* UD RTS 0x${2:-ffff} "; }
tx_qp() { qp_field qpn "^$1 .* RC RTS .* [1-9][0-9]* 0 [0-9]+ ib_ipoib$"; }
rx_qp() { qp_field qpn "^$1 .* RC RTS .* 0 [1-9][0-9]* [0-9]+ ib_ipoib$"; }
cm_qp() { qp_field qpn "^$1 .* RC RTS .* rdma_cm$"; }

# fail_send_after_event QPN: as on an adapter that reports a dead peer as an access
# error, before the completion that says what it was.
fail_send_after_event() {
	knob event_first Y
	defer knob event_first N
	knob fail_send "$1" retry_exc_err
}

# vector_irq ADAPTER VECTOR
vector_irq() {
	local path=(/proc/irq/*/"hwsim_comp$2@platform:ib_hwsim.${1#hwsim}")
	[ -e "${path[0]}" ] || return 1
	path[0]=${path[0]%/*}
	echo "${path[0]##*/}"
}

# irq_count IRQ CPU: from /proc/interrupts.
irq_count() {
	local line counts
	line=$(</proc/interrupts)
	[[ $line =~ $'\n'\ *$1:([ 0-9]+) ]] || return 1
	read -ra counts <<<"${BASH_REMATCH[1]}"
	echo "${counts[$2]}"
}
