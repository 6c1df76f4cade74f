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

# A send that waited for 50 ms would be shown, so only the quick ones are looked for.
samples_are_data() {
	local quick='any(.event == "ipoib_send_timed" and (.text | contains("waited_ms=0")))'
	ipoib_up "$MODE"
	rdmatrace record --data --subsystem ipoib -o "$TMP/data.dat" -- busybox ping -q -c 3 -i 0.1 "$PEER"
	rdmatrace timeline --json --all --data -i "$TMP/data.dat" | jq -es "$quick"
	rdmatrace timeline --json --all -i "$TMP/data.dat" | jq -es "length > 0 and ($quick | not)"
}

run_cases {ping_with_data,rejected,samples_are_data}:connected
