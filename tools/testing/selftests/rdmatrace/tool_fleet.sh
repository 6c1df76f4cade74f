#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a monitoring system sees: the metrics as their unit writes them, and the journal.
# lab/run: --kernel debian
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

UNIT=$HERE/../../../tracing/rdmatrace/rdmatrace-metrics.service
TEXTFILE=/run/rdmatrace.prom

prepare_case() {
	forget_last_transport
	lone_server rxe
}

scrape() {
	local command
	read -ra command < <(sed -n "/^ExecStart=/{s///; s|\${TEXTFILE}|$TEXTFILE|p}" "$UNIT")
	"${command[@]}" || fail "the unit would fail"
}

has() { grep -Eq "^rdmatrace_$1" $TEXTFILE || fail "wanted $1 in: $(grep -v '^#' $TEXTFILE)"; }
lacks() { ! grep -E "^rdmatrace_$1" $TEXTFILE || fail "wanted no $1"; }
comes() { scrape && grep -Eq "^rdmatrace_$1" $TEXTFILE; }

# Nothing is traced: the drop and its end are from the kernel's memory.
outage() {
	local drop="\\{subsystem=\"xprtrdma\",cause=\"peer-disconnected\",peer=\"$SERVER\".*\\}"
	nfs_mount "$SERVER" vers=3,hard
	scrape
	has 'status 0'
	has 'connections\{subsystem="xprtrdma",state="connected"\} 1'
	lacks '(faults|failures|stalls)'
	stop_nfsd
	background write_file
	wait_for 30 comes "failed_reconnects$drop [1-9]"
	has 'status 1'
	has "faults$drop 1"
	has "drops$drop 1"
	has 'failures\{subsystem="xprtrdma",cause="no-listener"'
	lacks last_reconnect
	start_nfsd
	wait_for 60 comes "last_reconnect_timestamp_seconds$drop"
	has "drops$drop 1"
	lacks faults
}

# nfsd cannot check its export without mountd, and puts the call off.
stall() {
	nfs_mount "$SERVER" vers=3,hard,timeo=600
	write_file
	pkill -STOP rpc.mountd
	defer pkill -CONT rpc.mountd
	exportfs -f
	background write_file
	defer pkill -CONT rpc.mountd
	sleep 6
	wait_for 20 comes 'stalls\{subsystem="xprtrdma",cause="call-stalled".*\} 1'
	has 'stall_age_seconds\{.*\} ([5-9]|[1-3][0-9])\.'
}

logged() {
	journalctl --directory /run/log/journal -o json RDMATRACE_CAUSE=no-listener "RDMATRACE_PEER=$SERVER" \
		>$TMP/entries && [ -s $TMP/entries ]
}

# The guest has no systemd, so this gives the recorder its output as systemd would.
journal() {
	local began journald recorder
	mkdir -p /run/systemd/journal /run/log/journal
	echo 0123456789abcdef0123456789abcdef >/run/machine-id
	mount --bind /run/machine-id /etc/machine-id
	defer umount /etc/machine-id
	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	sysctl -q net.unix.max_dgram_qlen=0
	background env SYSTEMD_LOG_TARGET=console /lib/systemd/systemd-journald
	journald=$!
	wait_for 15 systemd-cat true
	: >$TMP/notes
	# shellcheck disable=SC2016
	systemd-cat sh -c 'JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/1) exec "$@" 2>"$0"' $TMP/notes \
		rdmatrace explain --subsystem xprtrdma --save $TMP/fault.dat &
	recorder=$!
	defer stop_job $recorder
	wait_for 60 says $TMP/notes tracing
	began=$(date +%s)
	failing_mount "$SERVER" port=20050
	wait_for 60 logged
	jq -es --argjson began "$began" --arg saved $TMP/fault.dat '.[0] |
		(.RDMATRACE_FIRST | sub("\\.[0-9]+"; "") | fromdate) as $first |
		.PRIORITY == "4" and .RDMATRACE_SAVED == $saved and
		$first >= $began and $first < (.__REALTIME_TIMESTAMP | tonumber) / 1e6' $TMP/entries ||
		fail "the entry is wrong: $(<$TMP/entries)"

	# Its socket has room for one entry, and the second must not hold the recorder up.
	kill -STOP $journald
	failing_mount "$SERVER" port=20051
	failing_mount "$SERVER" port=20052
	wait_for 30 says $TMP/notes 'it is not reading'
}

# The kernel remembers the failures of earlier cases, so the one that wants none is first.
run_cases_without_readers outage stall journal
