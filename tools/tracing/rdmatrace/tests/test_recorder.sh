# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What --save refuses, the files that it saved, and those of several hosts together.
. ./lib.sh

# From the cluster case of tool_recorder.sh.  The client's ring had wrapped.
CLIENT=recordings/recorder/client.dat
SERVER=recordings/recorder/server.dat

# These never run as root, so what is accepted meets that refusal next.
accepts() {
	rm -rf "$TMP/dir"
	mkdir "$TMP/dir"
	refuses "needs root" explain --save "$TMP/dir/f.dat" "$@"
	expect_same "" "$(ls -A "$TMP/dir")"
}

check "--save with -i" refuses "does not go with --save" explain --save "$TMP/f" -i "$FAULTY"
check "--save is for explain" refuses "does not take --save" stalls --save "$TMP/f"
check "--ring without --save" refuses "need --save" explain --ring 1M
check "--max-files without --save" refuses "need --save" explain --max-files 3
for size in 65536 64k 64KB 1.5M '16 MiB' 2mb 0.01G; do
	check "--ring '$size' is a size" accepts --ring "$size"
done
for size in '' 0 16 63K 1025M 2G -1M 1e6 0x100000 4Mbit 4T 1iB M; do
	check "--ring '$size' is not" \
		refuses "give a size from 64K to 1G" explain --save "$TMP/f" --ring "$size"
done
check "--max-files 1" accepts --max-files 1
for count in '' 0 -1 1.5 ten 99999999999999999999; do
	check "--max-files '$count'" \
		refuses "give a number" explain --save "$TMP/f" --max-files "$count"
done

bad_path() { refuses "$2" explain --save "$1"; }
mkdir -m 555 "$TMP/read-only"
check "an empty path" bad_path "" "needs a file name"
check "a directory" bad_path "$TMP" "not a regular file"
check "a directory that is not there" bad_path "$TMP/absent/" "not a regular file"
check "a device" bad_path /dev/null "not a regular file"
check "a file in no directory" bad_path "$TMP/absent/f.dat" "No such file or directory"
check "a file under a file" bad_path "$FAULTY/f.dat" "Not a directory"
check "a directory that cannot be written" bad_path "$TMP/read-only/f.dat" "Permission denied"
check "a name with no room for a number" bad_path "$TMP/$(printf %0252d 0)" "too long"

# shellcheck disable=SC2317
no_trace_cmd() {
	rdmatrace() { PATH=/nowhere ./rdmatrace "$@"; }
	refuses "needs trace-cmd" explain --save "$TMP/f"
}
check "without trace-cmd" no_trace_cmd

restart() {
	echo precious | tee "$TMP/old.dat" >"$TMP/old.4.dat"
	run explain --save "$TMP/old.dat"
	expect_err "the next file is $TMP/old.5.dat"
	run explain --save "$TMP/old.dat" --max-files 2
	expect_err "has 2 files, and --max-files is 2"
	expect_same "precious precious" "$(cat "$TMP"/old.* | xargs)"
}
check "a restart goes on after the highest number" restart

saved_file() {
	run explain -i "$CLIENT"
	expect_status 1
	expect_out "== $CLIENT: saved on main at 20"
	expect_out "FAULT peer-disconnected: NFS/RDMA client on main,"
	expect_same "" "$ERR"
}
check "a saved file names the cause and the host" saved_file

cluster() {
	run explain -i "$CLIENT" -i "$SERVER" -i "$HEALTHY"
	expect_status 1
	expect_out "FAULT peer-disconnected: NFS/RDMA client on main,"
	expect_out "FAULT listen-failed: NFS/RDMA server on peer,"
	expect_out "peer: 1 fault in "
	expect_out "== $HEALTHY: recorded on main"$'\n\n'"main: No fault in "
	run explain --json -i "$CLIENT" -i "$SERVER"
	expect_json 'map([.id, .host, .cause]) ==
		[[1, "main", "peer-disconnected"], [2, "peer", "listen-failed"]]'
}
check "each finding of a cluster names its host" cluster

namesakes() {
	run explain --json -i "$CLIENT" -i "$FAULTY"
	expect_json "map([.host, .file]) == [[\"main\", \"$CLIENT\"], [\"main\", \"$FAULTY\"]]"
	run explain -i "$CLIENT" -i "$FAULTY"
	expect_out "== $FAULTY: recorded on main"$'\n\n'"FAULT rpc-timeout"
}
check "hosts of one name are told apart by their files" namesakes

foreign() {
	sed 's/rdmatrace: start host=/someone else wrote it=/' "$FAULTY" >"$TMP/foreign.dat"
	run explain -i "$CLIENT" -i "$TMP/foreign.dat"
	expect_out "== $TMP/foreign.dat: does not name its host"
	expect_out "FAULT rpc-timeout: NFS/RDMA client on $TMP/foreign.dat,"
	expect_out "$TMP/foreign.dat: 1 fault in "
}
check "a recording without a marker goes by its file's name" foreign

timeline() {
	run timeline -i "$CLIENT" -i "$SERVER"
	expect_status 1
	expect_out "FAULT peer-disconnected"
}
check "timeline reads saved files too" timeline

after_a_kill() {
	mkdir -p "$TMP"/killed/{.rdmatrace.abc123/events,.rdmatrace.mine}
	# As a recorder holds it while it saves.
	flock -s "$TMP/killed" ./rdmatrace explain --save "$TMP/killed/f.dat" || true
	[ -d "$TMP/killed/.rdmatrace.abc123" ] || fail "a save that is under way was removed"
	run explain --save "$TMP/killed/f.dat"
	expect_same .rdmatrace.mine "$(ls -A "$TMP/killed")"
}
check "a start removes what a killed save left" after_a_kill
