# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034
# Soft RDMA links, and a second guest to be at the other end of one.

# addresses FAMILY: set the documentation addresses that the cases use.
addresses() {
	FAMILY=$1
	if [ "$FAMILY" = 6 ]; then
		HOST=2001:db8::1 PEER=2001:db8::2 ABSENT=2001:db8::98 SILENT=2001:db8::99
		PLAIN=2001:db8:1::2 UNROUTED=2001:db8:2::2
	else
		HOST=192.0.2.1 PEER=192.0.2.2 ABSENT=192.0.2.98 SILENT=192.0.2.99
		PLAIN=198.51.100.2 UNROUTED=203.0.113.2
	fi
}

# As an address is written before a port or a path.
bracketed() { if [[ $1 = *:* ]]; then echo "[$1]"; else echo "$1"; fi; }

# configure_link INTERFACE HOST_NUMBER [NAMESPACE]
configure_link() {
	ip ${3:+-n "$3"} -batch - <<-END
		address replace 192.0.2.$2/24 dev $1
		address replace 2001:db8::$2/64 dev $1 nodad
		link set $1 up
		link set lo up
		neighbour replace 192.0.2.99 lladdr 02:00:00:00:00:99 dev $1
		neighbour replace 2001:db8::99 lladdr 02:00:00:00:00:99 dev $1
	END
}

# For a guest that is its own server.  plain0 never has an RDMA device.
lone_link() {
	[ ! -e /sys/class/net/veth0 ] || return 0
	ip -batch - <<-END
		link add veth0 type veth peer name veth1
		link set veth1 up
		link add plain0 type veth peer name plain1
		link set plain1 up
		link set plain0 up
		address add 198.51.100.1/24 dev plain0
		address add 2001:db8:1::1/64 dev plain0 nodad
		neighbour add 198.51.100.2 lladdr 02:00:00:00:00:02 dev plain0
		neighbour add 2001:db8:1::2 lladdr 02:00:00:00:00:02 dev plain0
	END
	configure_link veth0 1
}

# use_device rxe|siw INTERFACE: make that the only RDMA device.
use_device() {
	local device
	[ ! -e "/sys/class/infiniband/${1}0" ] || return 0
	for device in /sys/class/infiniband/*; do
		[ ! -e "$device" ] || rdma link delete "${device##*/}"
	done
	[ "$1" != siw ] || modprobe siw
	rdma link add "${1}0" type "$1" netdev "$2"
	# Stock siw accepts before it listens for data, and misses a call that comes in between.
	tc qdisc del dev lo root 2>/dev/null || true
	[ "$1" != siw ] || has_series || tc qdisc add dev lo root netem delay 3ms
}

# on_peer COMMAND...: run it in the guest that runs peer.sh, with this library.
on_peer() {
	local mail=$OUT/mail
	mkdir -p "$mail"
	echo "${*@Q}" >"$mail/draft"
	mv "$mail/draft" "$mail/command"
	POLL=0.05 wait_for 120 test -e "$mail/status"
	cat "$mail/output"
	set -- "$(<"$mail/status")"
	rm "$mail/status"
	return "$1"
}

# paired_link rxe|siw: eth0 of both guests.
paired_link() {
	configure_link eth0 1
	use_device "$1" eth0
	on_peer eval "configure_link eth0 2; use_device $1 eth0"
}

# Drop all that leaves this guest, or stop doing so.
black_hole() { tc qdisc add dev eth0 root netem loss 100%; }
mend_link() { tc qdisc del dev eth0 root; }

# rogue_listener PORT RDMA_PEER_OPTION...
rogue_listener() {
	: >"$TMP/rogue"
	background rdma_peer "${@:2}" listen "$HOST" "$1" >"$TMP/rogue"
	wait_for 30 says "$TMP/rogue" ready
}

# fail_allocations FUNCTION: those of kernel threads, in it or in what it calls.
fail_allocations() {
	local knobs=/sys/kernel/debug/failslab range task
	[ -e "$TMP/symbols" ] || grep ']$' /proc/kallsyms | sort >"$TMP/symbols"
	read -ra range < <(grep -A1 -m1 -E " $1(\.[a-z]+\.[0-9]+)?([[:space:]]|\$)" "$TMP/symbols" |
		cut -d' ' -f1 | xargs)
	[ ${#range[@]} = 2 ] || fail "the kernel has no function $1"
	# Walking the stack is slow, so spare the programs.  New threads inherit the mark.
	for task in /proc/[0-9]*; do
		[ -e "$task/exe" ] || echo 1 2>/dev/null >"$task/make-it-fail" || true
	done
	echo Y >$knobs/task-filter
	echo "0x${range[0]}" >$knobs/require-start
	echo "0x${range[1]}" >$knobs/require-end
	echo 32 >$knobs/stacktrace-depth
	echo N >$knobs/ignore-gfp-wait
	echo 0 >$knobs/verbose
	echo -1 >$knobs/times
	echo 100 >$knobs/probability
	defer allow_allocations
}

allow_allocations() { echo 0 >/sys/kernel/debug/failslab/probability; }
