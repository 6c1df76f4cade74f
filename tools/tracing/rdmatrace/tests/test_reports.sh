# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each recording's text must give the findings that the recording does, word for word.
. ./lib.sh

# Their clock counts jiffies, which trace-cmd prints as if they were nanoseconds.
# Nothing in the text tells, so the times of the findings differ.
OTHER_TIMES=' recordings/buffers/uptime.dat recordings/buffers/v6-instance.dat '

# To save on starts, one run reads many files.  Each finding names its own.
findings() {
	run "${COMMAND[@]}" --json "${@/#/--input=}"
	[ "$STATUS" -le 2 ] || fail "status $STATUS"
	jq -c --arg others "$OTHER_TIMES" '(.file, .host | strings) |= ltrimstr("reports.tmp/") |
		if (" \(.file) " | inside($others)) then del(.first, .last, .evidence[].time) else . end' "$TMP/out"
}

agree() {
	local file files
	read -ra COMMAND <<<"$1"
	read -ra files <<<"$2"
	for file in "${files[@]}"; do
		mkdir -p "$TMP/${file%/*}"
		trace-cmd report -N -t "$file" >"$TMP/$file"
	done
	findings "${files[@]}" >"$TMP/wanted"
	findings "${files[@]/#/$TMP/}" >"$TMP/got"
	[[ $ERR != *"left out "[0-9]* ]] || fail "lines were left out"
	diff "$TMP/wanted" "$TMP/got"
	cat "$TMP/got" >>"$TMP/all"
}

declare -A groups
for file in recordings/{,*/}*.dat; do
	command=explain
	[ ! -e "${file%.dat}.expected" ] || read -r command <"${file%.dat}.expected"
	groups[$command]+=" $file"
done
for command in "${!groups[@]}"; do
	check "$command" agree "$command" "${groups[$command]}"
done
check "those were findings" test "$(wc -l <"$TMP/all")" -gt 250
