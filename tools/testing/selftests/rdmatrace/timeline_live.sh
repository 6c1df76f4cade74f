#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdmatrace timeline on a running kernel.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/ipoib.sh"

# timeline_of_ping STATUS OPTION...
timeline_of_ping() {
	local status=0
	rdmatrace timeline --subsystem ipoib "${@:2}" -- busybox ping -q -c 1 -W 1 "$PEER" \
		>"$TMP/found" 2>"$TMP/notes" || status=$?
	[ $status = "$1" ] || fail "wanted status $1, and got $status"
}

ping_with_data() {
	ipoib_up "$MODE"
	timeline_of_ping 0 --data --json --device ib0
	jq -es 'map(select(.type == "event")) | group_by(.group) | any(
		map(.message // empty) == ["REQ", "REP", "RTU"] and
		.[0].event == "ipoib_path_query" and any(.event == "ipoib_post_send"))' "$TMP/found"
}

rejected() {
	ipoib_up "$MODE"
	knob reject_req 28
	timeline_of_ping 1 --svg "$TMP/ladder.svg"
	says "$TMP/found" '<-- REJ reject=consumer-defined'
	says "$TMP/found" '^ FAULT rejected-by-peer'
	says "$TMP/ladder.svg" '<rect class="fault"'
}

run_cases {ping_with_data,rejected}:connected
