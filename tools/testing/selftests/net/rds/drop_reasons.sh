#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Check the reason that rds_drop gives, over soft RoCE.  RDS uses RDMA only in
# the initial network namespace, so this adds a veth pair there.

tracing=/sys/kernel/tracing
instance=$tracing/instances/rds-drop-$$
net=198.51.100
tests=0 status=0

skip() {
	echo "1..0 # SKIP $1"
	exit 4
}

# expect NAME PATTERN: a test that passes once the trace has such a line.
expect() {
	((++tests))
	for _ in {1..100}; do
		if grep -qE -- "$2" "$instance/trace"; then
			echo "ok $tests $1"
			return
		fi
		sleep 0.2
	done
	sed 's/^/# /' "$instance/trace"
	echo "not ok $tests $1"
	status=1
}

# ping_rds ADDRESS [wait]: send to port 0, which the peer's kernel answers.
ping_rds() {
	python3 - $net.1 "$1" "${2:-}" <<-END
		import socket, sys
		SO_RDS_TRANSPORT, RDS_TRANS_IB = 8, 0
		s = socket.socket(socket.AF_RDS, socket.SOCK_SEQPACKET)
		s.setsockopt(socket.SOL_RDS, SO_RDS_TRANSPORT, RDS_TRANS_IB)
		s.bind((sys.argv[1], 0))
		s.sendto(b"", (sys.argv[2], 0))
		s.settimeout(30)
		if sys.argv[3] == "wait": s.recv(1)
	END
}

# shellcheck disable=SC2317 # the trap calls it
cleanup() {
	rdma link delete rdsdrop 2>/dev/null
	ip link delete rdsdrop0
	rmdir "$instance"
}

echo "KTAP version 1"
[ "$EUID" = 0 ] || skip "must be run as root"
modprobe -qa rdma_rxe veth rds_rdma
[ -d "$tracing/events/rds/rds_drop" ] || skip "there is no rds_drop event"
command -v rdma >/dev/null || skip "there is no rdma command"
[ -z "$(ip address show to $net.0/24)" ] || skip "$net.0/24 is in use"
command -v python3 >/dev/null || skip "there is no python3"

trap cleanup EXIT
if ! { mkdir "$instance" &&
	ip link add rdsdrop0 type veth peer name rdsdrop1 &&
	ip address add $net.1/24 dev rdsdrop0 &&
	ip link set rdsdrop1 up &&
	ip link set rdsdrop0 up &&
	rdma link add rdsdrop type rxe netdev rdsdrop0; }; then
	skip "cannot set up soft RoCE"
fi
ip address add $net.2/24 dev rdsdrop0
echo rds:rds_drop >"$instance/set_event"
echo 1..2

ping_rds $net.9
expect "an address that nobody has" "peer=$net.9 reason=addr-error status=-110 first=1 "

ping_rds $net.2 wait
rdma link delete rdsdrop
expect "a device that is removed" "peer=$net.[12] reason=(cm-)?device-removal status=0 first=1 "

exit $status
