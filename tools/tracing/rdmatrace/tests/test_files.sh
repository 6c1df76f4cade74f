# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Files that are not a whole trace.dat.
. ./lib.sh

bad_file() {
	refuses "$2" explain -i "$1"
	expect_err "$1"
}

# made_by MESSAGE COMMAND...: a file that holds its output.
made_by() {
	"${@:2}" >"$TMP/made"
	bad_file "$TMP/made" "$1"
}

unreadable() {
	install -m 0 "$HEALTHY" "$TMP/unreadable"
	bad_file "$TMP/unreadable" "Permission denied"
}

# It has no writer, so a plain open() would wait for ever.
fifo() {
	mkfifo "$TMP/fifo"
	bad_file "$TMP/fifo" "cannot be read from a pipe"
}

check "missing" bad_file "$TMP/missing" "No such file or directory.  Make a recording"
check "a directory" bad_file recordings "not a regular file"
check "a pipe" fifo
check "unreadable" unreadable
check "empty" made_by "is empty" true
# Its magic and the size of its header: perf itself may not be allowed to record.
check "perf.data" made_by "is a perf.data" printf 'PERFILE2h\0\0\0\0\0\0\0'
check "the text of a report" made_by "not a trace.dat" trace-cmd report -N "$HEALTHY"
check "gzip" made_by "not a trace.dat" gzip -c "$HEALTHY"
check "zeroes" made_by "not a trace.dat" head -c 8192 /dev/zero

# convert RECORDING VERSION COMPRESSION: to $TMP/converted
convert() {
	trace-cmd convert -i "$1" -o "$TMP/converted" --file-version "$2" --compression "$3"
	expect_same "$2" "$(head -c 11 "$TMP/converted" | tail -c 1)"
}

same_answer() {
	local before
	run explain -i "$FAULTY"
	before=$OUT
	convert "$FAULTY" "$@"
	run explain -i "$TMP/converted"
	expect_status 1
	expect_same "$before" "$OUT"
}
check "version 6 reads the same" same_answer 6 none
check "compressed version 7 reads the same" same_answer 7 zstd

# cut_to RECORDING LENGTH...
cut_to() {
	local length
	for length in "${@:2}"; do
		head -c "$length" "$1" >"$TMP/cut-$length"
		bad_file "$TMP/cut-$length" "is truncated"
	done
}

# In the header, all over, at the last pages, and ever nearer to the end.
truncated() {
	local size n
	size=$(stat -c %s "$1")
	cut_to "$1" 1 10 12 20 32 $((size - 1 & ~4095)) $((size - 4097 & ~4095))
	for n in {1..9}; do
		cut_to "$1" $((size * n / 10)) $((size - 2 ** (n - 1)))
	done
}

truncated_6() {
	convert "$HEALTHY" 6 none
	truncated "$TMP/converted"
}

# A section's header is 16 bytes, and ends with the size of the rest.
between_sections() {
	local offset=32 size rest
	size=$(stat -c %s "$FAULTY")
	while ((offset < size)); do
		cut_to "$FAULTY" $offset
		rest=$(od -An -tu8 --endian=little -j $((offset + 8)) -N8 "$FAULTY")
		offset=$((offset + 16 + rest))
	done
	expect_same "$size" $offset
}

check "truncated, as recorded" truncated "$FAULTY"
check "truncated, in version 6" truncated_6
check "truncated, in compressed version 7" truncated "$HEALTHY"
check "truncated between any two sections" between_sections

# overwrite FILE OFFSET BYTE
overwrite() { printf %b "\\x$(printf %x "$3")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# A file has no checksum, so damage may go unseen; it must never crash or hang the
# tool.  A sanitizer's report on the library stands for the library's crash.
scribbled() {
	local size round n commands=(explain stalls timeline top irqs) refused=0
	export ASAN_OPTIONS=$ASAN_OPTIONS:abort_on_error=1:detect_leaks=0:hard_rss_limit_mb=512
	RANDOM=${SEED:-1} size=$(stat -c %s "$1")
	for round in {1..25}; do
		cp "$1" "$TMP/scribbled"
		for ((n = 0; n < round; n += 5)); do
			overwrite "$TMP/scribbled" $(((RANDOM << 15 | RANDOM) % size)) $((RANDOM % 256))
		done
		run "${commands[round % 5]}" -i "$TMP/scribbled"
		[[ $STATUS -le 2 && ! $ERR =~ runtime\ error|SUMMARY.*\ src/ ]] || fail "round $round: status $STATUS"
		[ "$STATUS" != 2 ] || expect_err "rdmatrace: "
		[[ $ERR != *damaged* ]] || refused=1
	done
	[ $refused = 1 ] || fail "none was refused as damaged"
}
check "random damage" scribbled "$FAULTY"
check "random damage, compressed" scribbled "$HEALTHY"
