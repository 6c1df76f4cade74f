#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# guest.sh ROUNDS [WORKLOAD...]: what make.sh runs in a guest.  Each run leaves
# $OUT/WORKLOAD.ROUND.dat, and some a .stock.dat of the events that need no series.
. "$(dirname "$0")/../../../../../testing/selftests/rdmatrace/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/hwsim.sh"
. "$HERE/lib/nfs.sh"

STOCK=(-e rdma_cma -e ib_cma -erpcrdma:xprtrdma_{op_connect,connect,disconnect,inline_thresh,cb_setup}
	-v -eib_cma:icm_{id_create,receive,send_done,timewait_exit})

# record [RECORDER...]: what RUN does.  Every third round has the data path.
record() {
	local data=
	((ROUND % 3)) || data=--data
	rm -f "$TMP/worked"
	"$@" "$(command -v rdmatrace)" record $data -o "$NAME.dat" -- bash -c "$RUN && : >$TMP/worked"
	[ -e "$TMP/worked" ] || fail "$RUN"
}

# Only in the first round: under emulation trace-cmd takes longer than the run.
record_both() {
	if [ "$ROUND" = 1 ]; then record trace-cmd record -o "$NAME.stock.dat" "${STOCK[@]}"; else record; fi
}

# mounting DRIVER [OPTIONS]: set RUN.  Even rounds end before the unmount.
mounting() {
	# Over siw, the listener of RDS wants the TCP port that rds_tcp has.
	[[ $1 != siw || ! -e /sys/module/rds ]] || fail "name the siw workloads before those of RDS"
	lone_server "$1"
	mount_command "$SERVER" "${2:-}"
	defer unmount
	RUN="${MOUNT[*]} && dd if=/dev/zero of=$MNT/file bs=64k count=2 oflag=direct status=none"
	((ROUND % 2 == 0)) || RUN+=" && umount -i $MNT"
}

nfs() {
	if [ "$2" = 3 ]; then mounting "$1" vers=3; else mounting "$1"; fi
	record_both
}

# pinging TRANSPORT one|both [NEAR_PREFIX FAR_PREFIX]: set RUN.  Both at once make a race.
pinging() {
	RUN="${3:-} rds_traffic -T $1 ping $HOST 0 $PEER 0"
	[ "$2" = one ] || RUN+=" & ${4:-} rds_traffic -T $1 ping $PEER 0 $HOST 0 && wait \$!"
}

# A connection lasts as long as the module, so each run has addresses of its own.
rds_addresses() {
	lone_link
	[ -e /sys/class/infiniband/rxe0 ] || stop_nfsd
	use_device rxe veth0
	HOST=192.0.2.$((100 + 2 * SERIAL % 150)) PEER=192.0.2.$((101 + 2 * SERIAL % 150))
	ip -batch - <<<"address add $HOST/24 dev veth0"$'\n'"address add $PEER/24 dev veth0"
}

rds_rxe() {
	modprobe rds_rdma
	rds_addresses
	sysctl -q net.rds.ib.max_{recv,send}_wr="${2:-32}"
	pinging ib "$1"
	# Two programs start too far apart for a race on this fabric.
	cat >"$TMP/race.py" <<-END
		import socket
		ends = {"$HOST": "$PEER", "$PEER": "$HOST"}
		sockets = {own: socket.socket(socket.AF_RDS, socket.SOCK_SEQPACKET) for own in ends}
		for own, s in sockets.items(): s.bind((own, 0)); s.settimeout(30)
		for own, s in sockets.items(): s.sendto(b"", (ends[own], 0))
		for s in sockets.values(): s.recv(1)
	END
	[ "$1" = one ] || RUN="chrt -f 1 python3 -S $TMP/race.py"
	record_both
}

delete_namespaces() {
	ip -n left link delete eth0
	ip netns exec left ss -HKt
	ip netns exec right ss -HKt
	ip -batch - <<<$'netns delete left\nnetns delete right'
}

rds_tcp() {
	modprobe rds_tcp
	addresses 4
	ip -batch - <<-END
		netns add left
		netns add right
		link add eth0 netns left type veth peer name eth0 netns right
	END
	defer delete_namespaces
	configure_link eth0 1 left
	configure_link eth0 2 right
	pinging tcp "$1" "ip netns exec left" "ip netns exec right"
	record
}

# The addresses are those of veth0 too.
ipoib() {
	[ ! -e /sys/class/net/veth0 ] || fail "name the IPoIB workloads first"
	hwsim_load
	ipoib_start "$1"
	ip link set ib0 down
	ip -n far link set ib1 down
	RUN="ip link set ib0 up; ip -n far link set ib1 up; sleep 0.5; busybox ping -q -c 2 -i 0.2 -W 5 $PEER"
	((ROUND % 2 == 0)) || RUN+=" && ip link set ib0 down"
	if [ "$1" = connected ]; then record_both; else record; fi
}

# The rest differ from a healthy run.
refused() {
	mounting "$1" port=20050
	RUN="! ${MOUNT[*]}"
	record_both
}

small_inline() {
	mounting rxe
	sysctl -q sunrpc.rdma_max_inline_{read,write}=2048
	defer sysctl -q sunrpc.rdma_max_inline_{read,write}=4096
	record_both
}

nconnect() {
	mounting rxe nconnect=3
	record_both
}

# The trace ends as soon as the request is out.
cut_short() {
	lone_server rxe
	mount_command "$SILENT"
	RUN="! timeout -s KILL 1 ${MOUNT[*]}"
	record_both
}

# A buffer that overflows, in a file with the formats of events that were off.
overflow() {
	mounting rxe
	trace-cmd start -b 8 -e rpcrdma -e rdma_cma -e ib_cma
	bash -c "$RUN"
	trace-cmd extract -o "$NAME.dat"
	trace-cmd reset
}

# Such a file without a loss, and with only the RDMA CM on.
extracted() {
	mounting rxe
	trace-cmd start -b 1024 -e rdma_cma
	bash -c "$RUN"
	trace-cmd extract -o "$NAME.dat"
	trace-cmd reset
}

[ -e /run/lab ] || skip_all "this takes over the network: use make.sh"
mkdir -p /run/modprobe.d
echo 'options ib_ipoib recv_queue_size=16' >/run/modprobe.d/selftest.conf
modprobe -a rpcrdma nfsv3 nfsv4 nfsd rdma_rxe siw
# trace-cmd would save the kernel's symbols, at ten times the size of the rest.
mount --bind /dev/null /proc/kallsyms

SERIAL=0
for workload in "${@:2}"; do
	IFS=- read -ra words <<<"$workload"
	for ((ROUND = 1; ROUND <= $1; ROUND++, SERIAL++)); do
		NAME=$OUT/$workload.$ROUND
		(
			trap 'status=$?; set +e; eval "${DEFERRED:-}"; exit $status' EXIT
			set -e
			"${words[@]}"
		) >"$TMP/log" 2>&1
		result $? "$workload, round $ROUND, at $SECONDS s"
	done
done
[ -z "${FAILED:-}" ]
