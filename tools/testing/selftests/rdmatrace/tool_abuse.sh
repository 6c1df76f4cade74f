#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tool when its buffer, its disk, its pipe or its module goes from under it,
# and beside other users of the tracer.
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/tool.sh"

MODULES+=(rds)

prepare_case() {
	lone_server rxe
	mkdir "$TMP/$CASE_NAME"
	cd "$TMP/$CASE_NAME" || exit
}

bad_bind() { ! rds_traffic sink 203.0.113.1 4000 2>/dev/null || fail "the bind succeeded"; }
instance_of() { echo "$TOP_BUFFER/instances/rdmatrace-$1"; }

# ends_by_itself STATUS
ends_by_itself() {
	POLL=0.1 wait_for 60 test ! -e "/proc/$WATCHER"
	STATUS=0
	wait "$WATCHER" || STATUS=$?
	[ $STATUS = "$1" ] || fail "wanted status $1, and got $STATUS"
	no_instance
}

# The tool sees a call go out, and loses its reply, the unmount and much else.
overflow() {
	local instance lost
	nfs_mount "$SERVER" vers=3,timeo=600
	write_file
	start rdmatrace stalls --data --json --threshold 4s
	instance=$(instance_of "$WATCHER")
	echo 4 >"$instance/buffer_size_kb"
	pkill -STOP rpc.mountd
	defer pkill -CONT rpc.mountd
	exportfs -f
	write_file &
	sleep 1
	kill -STOP "$WATCHER"
	# The page that the reader holds is never overwritten, so fill it first.
	for _ in {1..5}; do printf '%-900s.' filler >"$instance/trace_marker"; done
	pkill -CONT rpc.mountd
	wait $!
	dd if=$MNT/file of=/dev/null bs=128 iflag=direct status=none
	unmount
	lost=$(awk '$1 == "overrun:" { sum += $2 } END { print sum }' "$instance"/per_cpu/*/stats)
	kill -CONT "$WATCHER"
	sleep 4
	stop 2
	[[ $(<$TMP/notes) =~ at\ least\ ([0-9]+)\ event ]] || fail "it did not tell of the loss"
	((lost > 100 && BASH_REMATCH[1] <= lost)) || fail "the kernel lost $lost"
	[ ! -s $TMP/found ] || fail "it found a stall"
}

others_state() { cat "$1"/{tracing_on,trace_clock,buffer_size_kb,set_event,trace}; }

two_at_once() {
	local other=$TOP_BUFFER/instances/rdmatrace-of-mine first
	mkdir $other
	defer rmdir $other
	echo rds:rds_unbind >$other/set_event
	echo mine >$other/trace_marker
	echo 0 >$other/tracing_on
	others_state $other >before

	start rdmatrace explain
	first=$WATCHER
	mv $TMP/found first
	start rdmatrace explain
	bad_bind
	stop 1
	printed '1 fault in'
	bad_bind
	WATCHER=$first stop 1
	says first 'FAULT no-rdma-device'
	says first '2 times'
	others_state $other | diff before -
}

# The commands that rescue the trace are those of rdmatrace-record(1).
full_disk() {
	local i marker
	mkdir small
	mount -t tmpfs -o size=1m tmpfs small
	TMPDIR=$PWD/small start rdmatrace record --subsystem rds
	bad_bind
	# An open marker file keeps the tool from removing its instance, so they take turns.
	marker=$(instance_of "$WATCHER")/trace_marker
	for _ in {1..20}; do
		kill -STOP "$WATCHER" 2>/dev/null || break
		sleep 0.05
		for i in {1..100}; do printf '%-900d.' "$i" 2>/dev/null >"$marker" || break; done
		kill -CONT "$WATCHER" 2>/dev/null || break
		sleep 0.2
	done
	ends_by_itself 2
	noted 'No space left on device'
	noted "what was recorded is kept in $PWD/small/rdmatrace."
	! compgen -G 'trace.dat*' || fail "a file is left"

	cp -r small/rdmatrace.* kept
	cd kept
	touch cpu{0..3} saved_cmdlines
	echo '[mono]' >trace_clock
	trace-cmd restore -c -t . -k /dev/null -o head.dat
	# shellcheck disable=SC2046
	trace-cmd restore -i head.dat -o trace.dat $(seq -f cpu%g 0 $(($(nproc --all) - 1)))
	exits 1 rdmatrace explain -i trace.dat
	printed 'FAULT no-rdma-device'
}

# The fault cannot be printed, and is saved all the same.
closed_pipe() {
	rdmatrace explain --save fault.dat 2>$TMP/notes > >(:) &
	WATCHER=$!
	defer stop_job $WATCHER
	noted tracing
	bad_bind
	ends_by_itself 2
	noted 'cannot write the output: Broken pipe'
	exits 1 rdmatrace explain -i fault.dat
}

module_unloaded() {
	start rdmatrace record
	bad_bind
	sleep 1
	unload_under_tool rds
	defer modprobe rds
	ends_by_itself 0
	noted 'the rds events was unloaded, which wipes the trace buffer'
	exits 1 rdmatrace explain -i trace.dat
	printed 'FAULT no-rdma-device'
	noted 'lost'
}

no_escape() { ! says "$1" $'\e' || fail "$1 has an escape character"; }

hostile_names() {
	local name=$'<b>"&\'\e[7m\\\xff'
	ip -batch - <<<$'link set plain0 down\nneighbour flush dev plain0 nud all'
	ip link set plain0 name "$name"
	ip link set "$name" up
	ip neighbour replace "$PLAIN" lladdr 02:00:00:00:00:02 dev "$name"
	cp "$(command -v mount)" "$name"
	exits 0 rdmatrace record -- "./$name" -i -t nfs4 "$PLAIN:/" $MNT \
		-o "vers=4.1,addr=$PLAIN,clientaddr=$HOST,proto=rdma,port=20049,soft,timeo=20,retrans=1"
	grep -qaF -e "$name" trace.dat

	exits 1 rdmatrace explain -i trace.dat
	printed "leaves by <b>\"&'"
	no_escape $TMP/found
	exits 1 rdmatrace explain --json -i trace.dat
	jq -r .summary $TMP/found >summary
	says summary "leaves by <b>\"&'"
	no_escape summary
	exits 1 rdmatrace timeline --all --svg ladder.svg -i trace.dat
	no_escape $TMP/found
	says ladder.svg '&#60;b&#62;'
	! says ladder.svg '<b>' || fail "the name became markup"
	iconv -f UTF-8 -t UTF-8 ladder.svg >/dev/null
	no_escape ladder.svg
}

run_cases_without_readers overflow two_at_once full_disk closed_pipe module_unloaded hostile_names
