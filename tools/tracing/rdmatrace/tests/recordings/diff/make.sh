#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# make.sh record DIR [ROUNDS]: run each workload of guest.sh that often in each of three guests,
# and those that differ from a healthy run in a fourth.
# make.sh compare DIR: run "rdmatrace diff" on every two healthy runs of a workload.
# make.sh keep DIR: renew the recordings that test_diff.sh reads.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../../../../../../lab/lib.sh"

HEALTHY=(ipoib-{connected,datagram} nfs-{siw,rxe}-{3,4.1} rds_{tcp,rxe}-{one,both})
OTHERS=(refused-rxe small_inline nconnect rds_rxe-one-64 overflow extracted cut_short)
# BOOT/WORKLOAD.ROUND, kept as WORKLOAD.BOOT-ROUND.  The second round has no
# teardown, and the third has the data path.
KEPT=(
	1/{nfs-rxe-{3,4.1},rds_rxe-one,rds_tcp-one,ipoib-{connected,datagram}}.1
	2/{nfs-rxe-4.1.{2,3},nfs-siw-3.2,rds_tcp-both.2,ipoib-{connected,datagram}.2}
	1/{nfs-rxe-4.1,rds_rxe-one,ipoib-connected}.1.stock
	2/{nfs-rxe-4.1,nfs-siw-3,ipoib-connected}.1.stock
	3/{{nfs-siw-3,rds_rxe-both}.1{,.stock},rds_rxe-both.2}
	4/{refused-rxe,small_inline,nconnect}.1{,.stock}
	4/{{rds_rxe-one-64,overflow,extracted}.1,cut_short.1.stock}
)

record() {
	local boot
	for boot in 1 2 3; do
		"$TOP/lab/run" --cpus $((boot == 3 ? 1 : 2)) --timeout 3600 --out "$1/$boot" \
			"$here/guest.sh" "${2:-4}" "${HEALTHY[@]}"
	done
	"$TOP/lab/run" --out "$1/4" "$here/guest.sh" 1 "${OTHERS[@]}"
}

# With and without a race is one workload.  The two files of one run are no pair.
compare() {
	local workload good bad files pairs failed total=0
	shopt -s nullglob
	for workload in ipoib-{connected,datagram} nfs-{siw,rxe}-{3,4.1} rds_{tcp,rxe}; do
		files=("$1"/*/"$workload"{,-one,-both}.*.dat) pairs=0 failed=0
		for good in "${files[@]}"; do
			for bad in "${files[@]}"; do
				[ "${good/.stock/}" != "${bad/.stock/}" ] || continue
				((++pairs))
				"$TOP/build/rdmatrace" diff "$good" "$bad" >/dev/null 2>&1 ||
					{ echo "status $?: $good $bad"; ((++failed, ++total)); }
			done
		done
		echo "$workload: ${#files[@]} recordings, $pairs ordered pairs, $failed with a status other than 0"
	done
	[ $total = 0 ]
}

keep() {
	local name file
	for name in "${KEPT[@]}"; do
		file=$1/$name.dat
		name=$(sed -E 's|(.*)/(.*)\.([0-9]+(\.stock)?)$|\2.\1-\3.dat|' <<<"$name")
		trace-cmd convert -i "$file" -o "$tmp/plain" --file-version 7 --compression none >/dev/null 2>&1
		! grep -aqF -e "$TOP" -e "$CACHE" -e "$1" "$tmp/plain" || die "$file holds a path of this machine"
		trace-cmd convert -i "$tmp/plain" -o "$tmp/draft" --file-version 7 --compression zstd >/dev/null 2>&1
		cmp -s <(trace-cmd report -N "$file") <(trace-cmd report -N "$tmp/draft") ||
			die "trace-cmd convert changed the events of $file"
		install -m 644 "$tmp/draft" "$here/$name"
	done
}

[[ $# -ge 2 && $1 =~ ^(record|compare|keep)$ ]] || die "usage: make.sh record|compare|keep DIR"
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
"$1" "$(realpath -m -- "$2")" "${@:3}"
