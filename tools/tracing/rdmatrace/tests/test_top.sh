# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# "rdmatrace top".  recordings/top has what the scenario top_live.sh leaves with
# RECORD=1, compressed by "trace-cmd convert"; the counts here are what it sends.
. ./lib.sh

MIXED=recordings/top/mixed.dat
RECONNECTS=recordings/top/reconnects.dat
DATAGRAMS=recordings/top/datagrams.dat
LOST=recordings/top/lost.dat
HELD=recordings/format-1/ipoib_traffic-held_and_released-datagram.dat
MULTIPATH=recordings/format-1/rds_tcp-unacknowledged-6.dat
OUTAGE=recordings/format-1/rds_rdma-outage-6.dat

DEFINITIONS='
def totals: .[] | select(.type == "total");
def intervals: .[] | select(.type == "interval");
def rds($local; $tos): totals | select(.subsystem == "rds" and .local == $local and .tos == $tos);
def ipoib($netdev; $mode): totals | select(.netdev == $netdev and .mode == $mode);
def nfs: totals | select(.subsystem == "xprtrdma");
def flow: [.messages, .bytes];
def op: [.count, .bytes, .max_bytes, .latency.count];
'

# expect JQ_TEST...: each must give one answer.
expect() {
	local test
	for test; do
		[ "$(jq -s "$DEFINITIONS $test" <<<"$OUT")" = true ] || OUT='' fail "not true: $test"
	done
}

# json RECORDING [OPTION...]
json() {
	run top --json -i "$@"
	expect_status 0
}

unpack() { trace-cmd convert -i "$1" -o "$TMP/plain.dat" --file-version 6 --compression none >/dev/null 2>&1; }

# altered RECORDING SED_SCRIPT [OPTION...]: run on a copy.  The script must keep lengths.
altered() {
	unpack "$1"
	sed -E "$2" "$TMP/plain.dat" >"$TMP/altered.dat"
	! cmp -s "$TMP/plain.dat" "$TMP/altered.dat" || fail "nothing was altered"
	run top -i "$TMP/altered.dat" "${@:3}"
}

rds_counts() {
	json $MIXED
	expect 'rds("192.0.2.1"; 0) | [.transport, .device, .peer, (.sent | flow)] ==
			["ib", "hwsim0", "192.0.2.3", [41, 400000]]' \
		'rds("192.0.2.3"; 0).received | flow == [41, 400000]' \
		'rds("192.0.2.1"; 4).rdma | map_values(op) ==
			{"rdma-write": [3, 60000, 20000, 3], "rdma-read": [3, 60000, 20000, 3]}' \
		'rds("198.51.100.1"; 0) | .transport == "tcp" and (.sent | flow) == [52, 17000]' \
		'rds("198.51.100.2"; 0) | (.received | flow) == [52, 17000] and .message_drops == {"no-socket": 20}' \
		'all(totals; .reconnects == 0 and .connection_drops == {})'
	json $MULTIPATH
	expect 'rds("2001:db8::1"; 0) | [.paths[] | [.path, .sent.bytes]] == [[0, 0], [4, 40000]] and
		(.sent | flow) == [6, 40000] and .peak_outstanding == 5 and .outstanding == 0'
}

nfs_counts() {
	json $MIXED
	expect 'nfs | [.peer, .sent.messages, .received.messages] == ["192.0.2.1:20049", 15, 15]' \
		'nfs.rdma | map_values(op) ==
			{"read-chunk": [6, 393216, 65536, 6], "write-chunk": [5, 163840, 32768, 5]}'
	# Without the event that ties them to an xid, chunks are nobody's.
	altered $MIXED 's/name: xprtrdma_marshal$/name: xprtrdma_unknown/' --json
	expect 'nfs | .rdma == {} and .sent.messages == 15'
}

transport_number_reused() {
	json recordings/irqs/hwsim.dat
	expect '[nfs | [.xprt, .closed, .sent.messages, .reconnects]] == [[2, false, 6, 0], [2, true, 0, 0]]'
}

ipoib_counts() {
	json $MIXED
	expect 'ipoib("ib0"; "active").sent | flow == [20, 20640]' \
		'ipoib("ib1"; "passive").received | flow == [20, 20640]'
	json $DATAGRAMS
	expect 'ipoib("ib0"; "datagram") | [.sent, .received | flow] == [[25, 13300], [25, 13300]]'
	json $HELD
	expect 'ipoib("ib0"; "datagram") | .peak_outstanding == 128 and .outstanding == 0'
}

# same_latency RECORDING JQ_ROW BEGIN END TAG: as trace-cmd's lines that match give it.
same_latency() {
	local want
	want=$(trace-cmd report -N -t "$1" | awk -v begin="$3" -v end="$4" -v key="$5" '
		!match($0, " " key "=[^ ]+") { next }
		{ tag = substr($0, RSTART, RLENGTH); time = $3 * 1e9 }
		$0 ~ begin && !(tag in began) { began[tag] = time }
		$0 ~ end && tag in began { printf "%.0f\n", time - began[tag]; delete began[tag] }' | jq -sc sort)
	json "$1"
	expect "$want as \$all | $2"'.latency | .count == ($all | length) and .count > 2 and .max_ns == $all[-1] and
		all([.median_ns, 50], [.p99_ns, 99]; $all[(.[1] * ($all | length) / 100 | ceil) - 1] as $true |
			(.[0] - $true | fabs) <= $true / 64)'
}

latency_agrees_with_trace_cmd() {
	same_latency $MIXED 'rds("192.0.2.1"; 0)' 'rds_ib_post_send: +conn=1 ' 'rds_ib_send_done: +conn=1 ' wr_id
	same_latency $MIXED nfs xprtrdma_call_sent xprtrdma_call_done xid
	same_latency $RECONNECTS nfs xprtrdma_call_sent xprtrdma_call_done xid
	same_latency $HELD 'ipoib("ib0"; "datagram")' 'ipoib_post_send: +conn=49 ' 'ipoib_send_done: +conn=49 ' wr_id
	json $MULTIPATH
	expect 'rds("2001:db8::1"; 0).latency | .count == 6 and .median_ns > 1.4e9 and .max_ns < 1.5e9'
}

drops_and_reconnects() {
	json $RECONNECTS
	expect 'rds("192.0.2.3"; 8) | .reconnects == 1 and .connection_drops == {"disconnected": 1}' \
		'nfs | [.reconnects, .resent, .sent.messages, .rdma["read-chunk"].count] == [1, 1, 3, 1] and
			.connection_drops == {"completion-error": 1}' \
		'[ipoib("ib0"; "active") | [.closed, .reconnects, .message_drops, .latency.count]] ==
			[[true, 0, {"LOC_PROT_ERR": 1}, null], [false, 1, {}, 1]]'
	# The 33 that were sent again are not 33 more, and flushed Sends have no latency.
	json $OUTAGE --peer 2001:db8::124
	expect 'totals | [.sent.messages, .resent, .reconnects, .peak_outstanding] == [42, 33, 1, 41] and
		.connection_drops == {"rejected": 1, "send-completion": 1} and .latency.max_ns < 1e8' \
		'any(intervals; .outstanding == 41 and .sent.messages == 0 and .latency == null)'
}

intervals_add_up() {
	local recording
	for recording in $MIXED $RECONNECTS $OUTAGE; do
		json "$recording" --interval 100ms
		expect 'def sums: [.sent.messages, .sent.bytes, .received.messages, .received.bytes, .resent,
				.reconnects, .latency.count // 0, (.message_drops | add) // 0];
			([intervals | sums] | transpose | map(add)) == ([totals | sums] | transpose | map(add))' \
			'last.end as $last | [intervals | select(.end < $last)] | length > 5 and
				all((.end - .start - 0.1 | fabs) < 2e-6 and .sent.bytes_per_second == 10 * .sent.bytes)' \
			'map(.type) | . == sort'
	done
}

histograms() {
	json $MIXED --hist
	expect '[.[] | ., .rdma[] | .latency | values] | length > 10 and all(
		.count == ([.histogram[].count] | add) and
		.max_ns >= .histogram[-1].from_ns and .max_ns < 2 * .histogram[-1].from_ns)'
	run top -i $MIXED --hist --subsystem xprtrdma
	expect_same '15 6 5' "$(sed -n '/total of/,$p' <<<"$OUT" |
		awk '/latency:$/ { n++ } $2 == "-" { sum[n] += $4 } END { print sum[1], sum[2], sum[3] }')"
	run top -i $MIXED
	[[ $OUT != *'#'* ]] || fail "a histogram was not asked for"
}

text() {
	run top -i $MIXED --interval 1m --device hwsim0 --subsystem rds
	expect_status 0
	expect_same '' "$ERR"
	expect_out $'\n TX/s TX-B/s  RX/s RX-B/s  OUT    P50    P99    MAX DROP RECON  CONNECTION\n 13.3   130k '
	expect_out $'\n   41 400000     4      0    3 66.6us  677us  677us    0     0  rds/ib 192.0.2.1 > 192.0.2.3 tos 0\n'
	expect_out $'\n    8 message drops: cancelled\n    rdma-read: 3 of 20000 B (max 20000), p50 87.0us'
}

narrow_terminal() {
	local width
	for width in 80 40; do
		OUT=$(script -qec "stty cols $width -onlcr; ./rdmatrace top --hist -i $MIXED" /dev/null)
		expect_same '' "$(awk -v width=$width 'length > width || /\033/' <<<"$OUT")"
		expect_out $'\nrds/ib 192.0.2.1 > 192.0.2.3 tos 0\n   41 400000     4      0    3 66.6us'
	done
	OUT=$(script -qec "stty cols 80 -onlcr; ./rdmatrace top --subsystem rds -i $MIXED" /dev/null)
	expect_out $'\n 41.0   400k  4.00      0    0  677us    0  rds/ib 192.0.2.1 > 192.0.2.3 tos 0\n'
}

narrow_stalls() {
	OUT=$(script -qc "stty cols 80 -onlcr; ./rdmatrace stalls -i recordings/outages/fault.6.dat.xz" /dev/null)
	expect_same '' "$(awk 'length > 80' <<<"$OUT")"
	expect_out $'36.5 s  1 call       a reply\n    xprtrdma /mnt/home +1 > 192.0.2.2:20049\n'
}

# Two transports to one server, one after the other.
sums() {
	run top -i recordings/irqs/hwsim.dat --subsystem xprtrdma
	OUT=$(sed -n '/total of/,$p' <<<"$OUT")
	expect_same '6 1 xprtrdma 192.0.2.1' "$(awk '/ xprtrdma / { print $1, $11, $12, $13 }' <<<"$OUT")"
	run top -i recordings/irqs/hwsim.dat --subsystem xprtrdma --all
	expect_same 2 "$(sed -n '/total of/,$p' <<<"$OUT" | grep -c ' xprtrdma 192.0.2.1:20049 xprt 2')"
}

filters() {
	json $MIXED --peer 192.0.2.3
	expect '[totals | [.subsystem, .tos]] == [["rds", 0], ["rds", 4]] and all(.peer == "192.0.2.3")'
	json $MIXED --device ib1
	expect 'length > 3 and all(.netdev == "ib1")'
	json $MIXED --subsystem xprtrdma -i $RECONNECTS
	expect '[totals | [.subsystem, .sent.messages]] == [["xprtrdma", 15], ["xprtrdma", 3]]'
	refuses 'matches the filters' top -i $MIXED --peer 203.0.113.9
	refuses 'cannot measure other users of the RDMA CM' top -i $MIXED --subsystem rdma_cm
}

lost_events() {
	run top -i $LOST
	expect_status 2
	expect_err 'at least 3188 events were lost'
	expect_out 'EVENTS LOST  main: total'
	run top -i $LOST --json
	expect 'rds("192.0.2.1"; 0) | .events_lost and .sent.messages == 6' \
		'rds("198.51.100.1"; 0).outstanding == null'
}

# Set the kernel's flag for a loss on the page that has the first late completion.
no_latency_across_a_loss() {
	local offset
	json $HELD
	expect 'ipoib("ib0"; "datagram").latency | .count == 142 and .median_ns > 5e8'
	unpack $HELD
	offset=$(trace-cmd report -N --debug "$TMP/plain.dat" | awk -F '[]:]' '
		/SUBBUFFER START/ { page = $(NF - 1) }
		/ipoib_send_done: .* outstanding=127 / && !found++ { print page }')
	printf '\x80' | dd of="$TMP/plain.dat" bs=1 seek=$((offset + 11)) conv=notrunc status=none
	run top -i "$TMP/plain.dat" --json
	expect_status 2
	expect 'ipoib("ib0"; "datagram") | .sent.messages == 142 and .latency.count > 0 and .latency.max_ns < 5e8' \
		'[intervals.events_lost] | any and (all | not)'
}

# The lab has no such adapter, so read the flag from the byte that says "up".
offloaded() {
	local script='s/(u8 offloaded;\toffset:)52/\150/'
	altered $DATAGRAMS "$script" --json --device ib0
	expect_status 2
	expect_err 'the datagram path of ib0 is in the adapter'
	expect 'length > 1 and all(.visible == false and
		([.sent, .received, .outstanding, .peak_outstanding, .resent] | unique) == [null])'
	altered $DATAGRAMS "$script" --device ib2
	expect_out $'\nRECON  CONNECTION\n    0  ipoib ib2 datagram (not visible)'
}

# Written from the order in xprt_rdma_destroy(): the teardown, the disconnect, the last counts.
# With "data", the trace has the events of each call in place of those counts.
reading_during_an_unmount() {
	local line time=0 mark='print: tracing_mark_write: rdmatrace:' peer='xprt=2 peer=192.0.2.1:20049'
	local counts='sent=1 sent_bytes=900 received=1 received_bytes=90' rosters='counted=xprtrdma stock=none listed=xprtrdma'
	local calls=() last=("xprtrdma_counted: xprt=2 $counts")
	[ "$1" != data ] || last=() calls=(xprtrdma_call_{sent:' xprt=2 len=900 calls=1',done:' xprt=2 len=90 calls=0'}' xid=0x00000001')
	for line in "$mark start host=main" \
		"$mark roster poll: first=1 $rosters" "$mark roster polled: busy_left_out=0" \
		"${calls[@]}" "xprtrdma_teardown: conn=3 $peer reason=destroyed error=0" \
		"$mark roster poll: first=0 $rosters" \
		"$mark roster xprtrdma_state: conn=3 $peer state=closing calls=0 $counts" \
		"$mark roster polled: busy_left_out=0" \
		"${last[@]}" \
		"$mark roster poll: first=0 $rosters" "$mark roster polled: busy_left_out=0"; do
		printf 'task-1 [000] 10.%06d: %s\n' $((time += 1000)) "$line"
	done >"$TMP/text"
	run top --json -i "$TMP/text"
	expect '[nfs | [.peer, .closed, (.sent | flow)]] == [["192.0.2.1:20049", true, [1, 900]]]'
}

names_stay_text() {
	altered $DATAGRAMS 's/ib0\x00/\x1b"\xff\x00/g'
	expect_out 'ipoib \x1b"\xff datagram'
	run top -i "$TMP/altered.dat" --json
	expect 'any(.netdev == "\\x1b\"\\xff")'
}

cannot_tell() {
	refuses "the data path of rds was not recorded.  Record with 'rdmatrace record --data'" top -i "$HEALTHY"
	refuses 'the data path of xprtrdma was not recorded' top -i "$FAULTY" --json
	altered "$HEALTHY" 's/name: rds_/name: old_/'
	expect_status 2
	expect_no_out
	expect_err 'cannot tell'
	refuses 'give a time from 100ms' top -i $MIXED --interval 1ms
	STDOUT=/dev/full refuses 'cannot write the output' top -i $MIXED
}

check "RDS counts are what rds_traffic sent" rds_counts
check "NFS calls and chunks are what dd sent" nfs_counts
check "a transport's number is used again" transport_number_reused
check "a transport that is read while it is destroyed is counted once" reading_during_an_unmount counters
check "the same transport has one row with --data" reading_during_an_unmount data
check "IPoIB counts are what ping sent" ipoib_counts
check "latency agrees with trace-cmd" latency_agrees_with_trace_cmd
check "drops have reasons, and reconnects are counted" drops_and_reconnects
check "the intervals add up to the total" intervals_add_up
check "histograms hold every latency" histograms
check "the table" text
check "the table fits a narrow terminal" narrow_terminal
check "so does that of stalls" narrow_stalls
check "the transports to a server are summed, unless --all" sums
check "filters, and two inputs" filters
check "lost events are told" lost_events
check "no latency spans a loss" no_latency_across_a_loss
check "an offloaded interface is not visible" offloaded
check "names stay text" names_stay_text
check "what cannot be measured is refused" cannot_tell

gaps_after_a_loss() {
	run stalls --gaps --threshold 1us -i recordings/top/lost.dat
	expect_err ' lost.'
	expect_status 2
}
check "a long gap does not hide that events were lost" gaps_after_a_loss
