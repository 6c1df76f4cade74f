#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The simulated fabric itself: it carries IPoIB and NFS/RDMA intact, its
# interrupts are real, and it leaves nothing behind.  Each case loads it anew.
# lab/run: --cpus 2
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"
. "$HERE/lib/hwsim.sh"

MODULES=(ib_ipoib rpcrdma nfsv4 nfsd)
DATA=$TMP/data
SIZE=$((2 << 20))

# The variant is a mode, an address family, and any parameters of the module.
prepare_case() {
	[ -e $DATA ] || head -c $SIZE /dev/urandom >$DATA
	hwsim_load "${@:3}"
	ipoib_up "$1" "$2"
	MODE=$1 PARAMETERS=${*:3}
}

# On port 5001, in the namespace of that process.
listening() { says "/proc/$1/net/tcp6" ':1389 00000000000000000000000000000000:0000 0A'; }

# transfer ADDRESS: by TCP, to the far namespace.
transfer() {
	local sums
	nsenter --net=/run/netns/far busybox nc -l -p 5001 -e busybox dd of=$TMP/copy status=none &
	defer stop_job $!
	POLL=0.05 wait_for 20 listening $!
	busybox nc "$1" 5001 <$DATA
	wait $!
	mapfile -t sums < <(cksum $DATA $TMP/copy)
	[ "${sums[0]% *}" = "${sums[1]% *}" ] || fail "the copy differs: ${sums[*]}"
}

# carried QPN BYTES: the QP sent enough messages of that size to hold the data.
carried() {
	local sent
	sent=$(qp_field sent "^hwsim0 $1 ")
	((sent >= SIZE / $2)) || fail "QP $1 sent only $sent messages"
}

ipoib() {
	local mtu
	ipoib_ping "$PEER" -s 5000
	transfer "$PEER"
	mtu=$(<$NEAR_NET/ib0/mtu)
	if [ "$MODE" = connected ]; then
		((mtu > 4096)) || fail "the MTU is $mtu"
		carried "$(tx_qp hwsim0)" "$mtu"
	else
		((mtu == 2044)) || fail "the MTU is $mtu"
		carried "$(ud_qp hwsim0)" "$mtu"
	fi

	case $PARAMETERS:$(rdma resource show srq) in
	srq=N: | :*ib_ipoib*) ;;
	*) fail "IPoIB's use of an SRQ does not fit the parameters" ;;
	esac
}

child() {
	ipoib_children 8001
	knob hwsim0/pkeys ffff 8001
	knob hwsim1/pkeys ffff 0 8001
	wait_carrier $NEAR_NET/ib0.8001 $FAR_NET/ib1.8001
	transfer "$CHILD_PEER"
	carried "$(ud_qp hwsim0 8001)" 2044
}

# Large direct I/O makes the server read and write the client's memory.
nfs() {
	start_nfsd
	defer stop_nfsd
	far_mount rsize=1048576,wsize=1048576
	dd if=$DATA of=$MNT/file bs=1M oflag=direct status=none
	cmp $DATA $EXPORT/file
	dd if=$MNT/file of=$TMP/copy bs=300001 iflag=direct status=none
	cmp $DATA $TMP/copy
	[ "$(qp_field peer "^hwsim1 $(cm_qp hwsim1) ")" = hwsim0 ] || fail "the mount is not on the fabric"
}

# IPoIB's receive CQ is on the first vector.
interrupts() {
	local irq cpu here there
	irq=$(vector_irq hwsim1 0)
	for cpu in 1 0; do
		echo $((1 << cpu)) >"/proc/irq/$irq/smp_affinity"
		ipoib_ping "$PEER"
		here=$(irq_count "$irq" $cpu) there=$(irq_count "$irq" $((1 - cpu)))
		ipoib_ping "$PEER" -c 3 -i 0.05
		(($(irq_count "$irq" $cpu) > here)) || fail "no interrupt on CPU $cpu"
		(($(irq_count "$irq" $((1 - cpu))) == there)) || fail "an interrupt on the other CPU"
	done
}

# With a connection up, and a completion of it held.
reload() {
	local left
	knob hwsim1/hold_towards Y
	ipoib_ping "$PEER"
	[ "$(qp_field held "^hwsim0 $(tx_qp hwsim0) ")" = 1 ] || fail "no completion is held"
	hwsim_unload
	for left in $HWSIM /sys/class/infiniband/* $NEAR_NET/ib0 $FAR_NET/ib1 \
		/sys/devices/platform/ib_hwsim* /proc/irq/*/hwsim*; do
		[ ! -e "$left" ] || fail "$left is still there"
	done

	hwsim_load adapters=3 vectors=1
	ipoib_up "$MODE"
	ipoib_ping "$PEER"
	vector_irq hwsim2 0
	! vector_irq hwsim2 1 || fail "there is a second vector"
}

run_cases ipoib:{datagram,connected}:{4,6:srq=N} child:datagram:4 nfs:datagram:4 \
	interrupts:datagram:4 reload:connected:4
