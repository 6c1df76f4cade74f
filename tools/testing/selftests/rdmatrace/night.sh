#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# night.sh WORK SEED FAULTS: steady work under the recorder and a timer, through a
# seeded sequence of faults and healthy spells.  lib/night.jq then judges the answers
# by what was injected and by whether the work moved.  An odd seed adds background loss.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/rds.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/nvme.sh"
. "$HERE/lib/night_faults.sh"

WORK=$1 SEED=$2 FAULTS=$3
LOG=$TMP/log.json
# A fault may show for this many seconds after the work has moved again.
SETTLE=12

now() { read -r NOW _ </proc/uptime; }

# draw CHOICE...: set DRAWN.  The sequence of $RANDOM depends on the version of bash.
draw() {
	STATE=$(((STATE * 1103515245 + 12345) % 2147483648))
	shift $((STATE / 65536 % $#))
	DRAWN=$1
}

# The work prints a line whenever it has moved.
log_pauses() {
	local last=
	while read -r _; do
		now
		[[ -z $last ]] || ((10#${NOW/./} - 10#${last/./} < 100)) ||
			echo "{\"type\":\"pause\",\"from\":$last,\"to\":$NOW}" >>$LOG
		last=$NOW
		echo >$TMP/moved
	done
}

# A reply that was on its way before the fault is no proof, but the next one is.
wait_for_work() {
	for _ in 1 2; do
		: >$TMP/moved
		POLL=0.1 wait_for 400 test -s $TMP/moved
	done
}

ask_forever() {
	local from status rows
	while sleep 2; do
		now
		from=$NOW status=0
		rdmatrace status --json "${OWN_SIDE[@]}" >$TMP/answer 2>$TMP/answer-notes || status=$?
		now
		mapfile -t rows <$TMP/answer
		IFS=, eval 'rows=("${rows[*]}")'
		echo "{\"type\":\"answer\",\"from\":$from,\"to\":$NOW,\"status\":$status,\"rows\":[${rows[0]}]}" >>$LOG
	done
}

# As rdmatrace-metrics.timer does.  Each file is named after the time at which it was complete.
write_metrics_forever() {
	while :; do
		sleep 15 &
		rdmatrace status --textfile $TMP/rdmatrace.prom "${OWN_SIDE[@]}"
		now
		mv $TMP/rdmatrace.prom "$TMP/metrics/$NOW"
		wait $!
	done
}

# One fault, or two that overlap.
episode() {
	local from mended names=() name causes=() layers=()
	draw "${KINDS[@]}"
	names=("$DRAWN")
	draw alone alone alone overlapping
	if [ "$DRAWN" = overlapping ]; then
		draw "${KINDS[@]}"
		[[ $DRAWN = "${names[0]}" || "$DRAWN ${names[0]}" =~ $ALONE ]] || names+=("$DRAWN")
	fi
	now
	from=$NOW
	for name in "${names[@]}"; do
		"begin_$name"
		causes+=("${TRUE_OF[$name]}")
		layers+=("${LAYERS_OF[$name]}")
		draw "${LENGTHS[@]}"
		sleep "$DRAWN"
	done
	for name in "${names[@]}"; do
		now
		mended=$NOW
		"end_$name"
		[ "$name" = "${names[-1]}" ] || sleep 3
	done
	wait_for_work
	now
	echo "{\"type\":\"episode\",\"faults\":\"${names[*]}\",\"causes\":\"${causes[*]}\",\"layers\":\"${layers[*]}\",\"from\":$from,\"mended\":$mended,\"to\":$NOW}" >>$LOG
	((FAULTS -= ${#names[@]})) || true
}

night() {
	STATE=$((SEED * 7919))
	LENGTHS=(1 2 4 13 13 16 16 22)
	# NFS changes its ways after the 60 s of its first timeout.
	((FAULTS < 10)) || LENGTHS+=("${LENGTHS[@]}" 70)
	"start_${WORK%%[-0-9]*}"
	wait_for_work
	rdmatrace record -o $TMP/night.dat 2>$TMP/recorder &
	RECORDER=$!
	wait_for 60 says $TMP/recorder tracing
	rdmatrace explain --json --save $TMP/fault.dat >$TMP/found 2>$TMP/notes &
	WATCHER=$!
	wait_for 60 says $TMP/notes tracing
	background ask_forever
	background write_metrics_forever
	sleep 5
	while ((FAULTS > 0)); do
		episode
		draw 1 3 $((SETTLE + 6)) $((SETTLE + 6)) $((SETTLE + 6))
		sleep $((FAULTS > 0 ? DRAWN : SETTLE + 6))
	done
	# Every night ends with an outage that must raise an alert, and a spell that must clear it.
	LENGTHS=(65)
	# An IPoIB peer whose path is known can be reached without the subnet manager.
	[[ $WORK != ipoib-* ]] || KINDS=(port pkey)
	episode
	sleep $((SETTLE + 60))
	stop_watching
	echo "{\"type\":\"night\",\"name\":\"$WORK, seed $SEED\",\"settle\":$SETTLE,\"retry\":${RETRY:-0},\"far\":\"${FAR_DEVICE:-}\"}" >>$LOG
}

prepare_guest
mkdir $TMP/metrics
touch $LOG $TMP/{recorder,notes,found}
(
	trap 'eval "${DEFERRED:-}"' EXIT
	trap 'echo "FAILED: $BASH_COMMAND"' ERR
	set -eE
	night
) >$TMP/log 2>&1
status=$?
cp -R $LOG $TMP/{found,notes,metrics,night.dat} "$OUT"
echo 'KTAP version 1'
result $status "$WORK, seed $SEED: the night ran"
[ $status != 0 ] || jq -rn --slurpfile log $LOG --slurpfile found $TMP/found -f "$HERE/lib/night.jq"
