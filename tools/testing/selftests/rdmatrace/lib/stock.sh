# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Run the same cases on a kernel that lacks the series.
#
# There are none of our events to wait for, so time stands in for them.  A case
# passes if the tool names its cause or admits that it cannot, and fails if the
# tool names another.

STOCK=1
# A WARN of the stock kernel still fails the run, but not the cases after it.
echo 0 >/proc/sys/kernel/panic_on_warn

with_series() { :; }
also_true() { ALSO_TRUE=$1; }
has_fault() { says "$TMP/notes" 'the details follow' || says "$TMP/found" '"severity":"fault"'; }

# pause SECONDS: or until the tool has found a fault.
pause() {
	local deadline=$((SECONDS + $1))
	until has_fault || ((SECONDS >= deadline)); do sleep 0.3; done
}

await() { sleep 4; }

# A wait of minutes is for a kernel timeout, which a pending finding comes before.
expect_event() {
	if ((${3:-0} > 100)); then
		sleep "$3"
	else
		sleep "${PAUSED:-2}"
		pause $((${3:-0} / 2))
		PAUSED=0.2
	fi
}

# Stalls take the data path, so see what "explain" makes of them.
watch() {
	local filter=()
	[[ " $*" != *" --peer "* && " $*" != *" --subsystem "* ]] || filter=("${@:2:2}")
	start_watching explain "${filter[@]}"
}

# What a finding may say in place of the cause: no more than is true.
is_honest() {
	[[ ${1##* } =~ ^(connect-error|dropped)$ || ", $2," = *" ${1##* },"* ]] ||
		[[ "${1##* } for $2" = rejected-by-peer\ for\ *version-mismatch* ]] ||
		[[ ${ALSO_TRUE:-} = "${1##* }" ]]
}

expect_findings() {
	local want=() got finding
	while [ $# -gt 0 ] && [ "$1" != -- ]; do
		want+=("$1")
		shift
	done
	if [[ ${want[*]} = *fault* ]]; then pause 6; else sleep 1; fi
	stop_watching
	got=$(jq -rs "$LATEST | $CAUSES" "$TMP/found")
	log_verdict "$(joined "${want[@]}")" "$got"
	[ -z "${RECORDER:-}" ] || printf '%s\n' "$WATCHING" "$got" "$STATUS" >"$RECORDING.expected"

	[[ ${want[*]} = *fault* || $got != *fault* ]] || fail "there is no fault, and the tool found: $got"
	while read -r finding; do
		[ -z "$finding" ] || is_honest "$finding" "$(joined "${want[@]}")" ||
			fail "the cause is ${want[*]:-none}, and the tool found: $finding"
	done <<<"${got//, /$'\n'}"
}
