# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The live commands, on the kernel of mock/kernel.c.
. ./lib.sh

on_mock

MIXED=recordings/top/mixed.dat
STOCK=recordings/format-1/unpatched/nfs_drops-rpc_timeout-rxe-4.dat

expect_on() { expect_err "kernel: $1 enable = 1"; }
expect_off() { [[ $ERR != *"kernel: $1 enable"* ]] || fail "wanted $1 to stay off"; }

explain_names_the_fault() {
	KERNEL=$1 run explain --json
	expect_status 1
	expect_json 'any(.cause == "rpc-timeout")'
	expect_err 'kernel: remove the instance'
}

stock_events_stand_in() {
	explain_names_the_fault $STOCK
	expect_err $'xprtrdma_wc_send filter = status != 0\nkernel: rpcrdma:xprtrdma_wc_send enable'
}

explain_is_quiet() {
	KERNEL=$MIXED run explain
	expect_on rds:rds_drop
	expect_off rds:rds_send_queued
	expect_on rdma_cma:cm_event_handler
	expect_off ib_cma:icm_receive
}

top_enables_what_it_counts() {
	KERNEL=$MIXED run top --subsystem rds --data
	expect_status 0
	expect_on rds:rds_recv_message
	expect_off ipoib:ipoib_post_send
	expect_err 'kernel: buffer_size_kb'
}

counters_leave_the_data_path_off() {
	local command
	for command in top stalls; do
		KERNEL=$MIXED run $command --subsystem rds
		expect_off rds:rds_send_queued
		expect_off rds_rdma:rds_ib_post_send
		expect_off rds:rds_path_state
		expect_err 'trace_options = norecord-cmd'
		KERNEL=$MIXED run $command --subsystem rds --data
		expect_on rds_rdma:rds_ib_post_send
	done
	KERNEL=$MIXED run stalls --threshold 20ms
	expect_on rds_rdma:rds_ib_post_send
}

irqs_enables_the_exit_first() {
	KERNEL=recordings/irqs/hwsim.dat run irqs --subsystem svcrdma
	expect_err $'irq_handler_exit enable = 1\nkernel: irq:irq_handler_entry enable'
	expect_on rdma_core:cq_schedule
	expect_off rds_rdma:rds_ib_send_callback
}

modules_come_and_go() {
	KERNEL=$MIXED LATE=rds run explain
	expect_on rds:rds_drop
	KERNEL=$MIXED GONE=rds run explain
	expect_status 2
	expect_err 'the module with the rds events was unloaded'
}

check "explain names a fault, and removes its instance" explain_names_the_fault "$FAULTY"
check "without the series, stock events stand in, and are filtered" stock_events_stand_in
check "explain leaves the data path off" explain_is_quiet
check "top enables what it counts, of the subsystem that is asked for" top_enables_what_it_counts
check "on counters, the data path stays off unless it is needed" counters_leave_the_data_path_off
check "irqs enables the exit of a handler before its entry" irqs_enables_the_exit_first
check "a module that comes is followed, and one that goes ends the trace" modules_come_and_go

# The recordings' kernels have events that are named as the rosters' lines are.
state_events_stay_off() {
	local command
	on_mock
	rm -r "$DEBUGFS"
	for command in explain stalls top irqs timeline "record --data -o $TMP/all.dat"; do
		# shellcheck disable=SC2086
		KERNEL="$MIXED recordings/irqs/hwsim.dat" run $command
		expect_err 'enable = 1'
		! grep -E '(rdma|path|tcp|_ib|ipoib|_cm)_state enable' <<<"$ERR" || fail "wanted those off"
	done
}

# The trace has no event of this connection, whose Send has waited for 9 s.
roster_shows_a_stall() {
	local path='conn=77 path=0 peer=192.0.2.9' rest='local=192.0.2.1 tos=0 transport=ib netns=1'
	on_mock
	KERNEL=$HEALTHY run explain --subsystem rds
	expect_status 0
	tee "$DEBUGFS"/rds/{connections,active} <<-END
		rds_path_state: $path state=up queued=0 unacked=1 congested=none blocked=0 $rest
		rds_ib_state: $path ring_used=1 signaled=1 completed=4 waited_ms=9000 starved=0 device=mlx5_0 $rest
	END
	KERNEL=$HEALTHY run explain --subsystem rds --json
	expect_status 1
	expect_json 'map([.cause, .peer]) | unique == [["send-stalled", "192.0.2.9"]]'
}

# without_rosters PATH: the debugfs of the mock lacks that.
without_rosters() {
	local command note='/sys/kernel/debug/rds/connections could not be read'
	on_mock
	rm -r "${DEBUGFS:?}/$1"
	# This kernel has no events of each message either.
	KERNEL=$HEALTHY run top --subsystem rds
	expect_status 2
	expect_err 'rds was built without the events of each message'
	for command in explain stalls timeline irqs; do
		KERNEL=$HEALTHY run $command --subsystem rds
		expect_status 2
		expect_err "$note"
		[[ $OUT != *'No '@(fault|stall)* ]] || fail "wanted no verdict"
	done
	KERNEL=$HEALTHY run record --subsystem rds -o "$FILES/blind.dat"
	expect_err "$note"
	for command in 'explain -i' 'status -i' "diff $FILES/blind.dat"; do
		# shellcheck disable=SC2086
		KERNEL=$HEALTHY run $command "$FILES/blind.dat"
		expect_status 2
		expect_err "$note"
	done
	KERNEL=$FAULTY run explain
	expect_status 1
}

check "no command enables the state events of older modules" state_events_stay_off
check "a roster shows a stall that is older than the trace" roster_shows_a_stall
check "without debugfs no command says that all is well, nor does the recording" without_rosters ''
check "the same with a module that has no roster" without_rosters rds
on_mock

# versioned ARGUMENT...: the command writes $TMP/made.dat.
versioned() {
	local format
	KERNEL=$FAULTY run --version
	format=${OUT//[^0-9]}
	rm -f "$TMP/made.dat"
	KERNEL=$FAULTY run "$@"
	trace-cmd report -N "$TMP/made.dat" | grep -o 'rdmatrace: .*' >"$TMP/markers"
	expect_same "rdmatrace: version tool=test format=$format" "$(sed -n 2p "$TMP/markers")"
	expect_same 1 "$(grep -c ': version' "$TMP/markers")"
}
check "record writes the version" versioned record -o "$TMP/made.dat"
check "and so does explain --save" versioned explain --save "$TMP/made.dat"

newer_format() {
	local command newer=$TMP/newer.dat
	KERNEL=$HEALTHY run record --data --subsystem rds -o "$TMP/current.dat"
	KERNEL=$HEALTHY run explain -i "$TMP/current.dat"
	expect_status 0
	sed -E 's/(version tool=)test format=./\1next format=9/' "$TMP/current.dat" >"$newer"
	for command in {explain,status,stalls,timeline,top,irqs}' -i' "diff $newer"; do
		# shellcheck disable=SC2086
		KERNEL=$HEALTHY run $command "$newer"
		expect_status 2
		expect_err 'rdmatrace next made this recording, in format 9'
	done
}
check "each command tells of a newer format, and does not clear it" newer_format

# buffers CPUS KIB ARGUMENT...
buffers() {
	CPUS=$1 KERNEL=$FAULTY run "${@:3}"
	expect_same "kernel: buffer_size_kb = $2" "$(grep buffer_size_kb <<<"$ERR" | tail -n 1)"
}
check "a small host has whole buffers" buffers 4 8192 top --data
check "256 CPUs share 64 MiB for the data path" buffers 256 256 top --data
check "and without it" buffers 256 256 explain
check "--buffer is shared among the CPUs" buffers 256 4096 explain --buffer 1G
KERNEL=$FAULTY check "--buffer has bounds" refuses "give a size from 1M" explain --buffer 1K
