#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each command, where the adapter's driver has IPoIB's datagram path.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/ipoib.sh"
. "$HERE/lib/tool.sh"

# Nothing is sent but what a case sends.
prepare_case() {
	sysctl -q net.ipv6.conf.default.router_solicitations=0
	hwsim_load offload=Y
	ipoib_up datagram
	echo 1 >/proc/sys/net/ipv6/conf/ib0/disable_ipv6
	in_far sysctl -q net.ipv6.conf.ib1.disable_ipv6=1
	ip neighbour replace "$PEER" lladdr "$(<$FAR_NET/ib1/address)" dev ib0
	ip -netns far neighbour replace "$HOST" lladdr "$(<$NEAR_NET/ib0/address)" dev ib1
	ipoib_ping "$PEER"
}

# A send that never completes would not show, so nobody may say "No fault".
silence_proves_nothing() {
	local command
	grep -q ' netdev=ib0 .* offloaded=1 .* sent=0 ' /sys/kernel/debug/ib_ipoib/connections
	for command in explain stalls; do
		exits 2 rdmatrace $command -- busybox ping -q -c 1 "$PEER"
		noted 'not visible'
		! says $TMP/found 'No fault' || fail "$command says that there is no fault"
	done
	exits 2 rdmatrace irqs --json --device ib0 --duration 100ms
	printed '"offloaded"'
}

# A ping of 1,000 bytes has headers of 8, 20 and 4.
counted_by_the_interface() {
	exits 0 rdmatrace top --json --device ib0 -- ping -q -f -c 20 -s 1000 "$PEER"
	jq -es 'map(select(.type == "total")) | length == 1 and (.[0] |
		[.sent, .received | .messages, .bytes] == [20, 20640, 20, 20640] and .latency == null)' $TMP/found
	noted 'it has no latency'
}

watchdog() {
	watch explain
	knob hold_qp "$(ud_qp hwsim0)" Y
	background busybox ping -q -i 0.001 -c 50 "$PEER"
	noted 'send-stalled; the details follow'
	expect_findings 'fault ipoib send-stalled' -- ".[0] | .device == \"hwsim0\" and
		(.summary | contains(\"adapter's driver\")) and (.advice | contains(\"ethtool\"))"
}

run_cases_without_readers silence_proves_nothing counted_by_the_interface watchdog
