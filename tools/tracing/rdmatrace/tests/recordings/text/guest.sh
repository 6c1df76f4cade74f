#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab/run --out DIR guest.sh: one refused mount, as each program writes it down.
set -e
ip link add veth0 type veth peer name veth1
ip link set veth1 up
ip link set veth0 up
ip address add 192.0.2.1/24 dev veth0
rdma link add rxe0 type rxe netdev veth0
modprobe -a rpcrdma nfsv4
mkdir /run/mnt
tracing=/sys/kernel/tracing
events='rpcrdma:xprtrdma_connect_*,rpcrdma:xprtrdma_cm_event,rpcrdma:xprtrdma_op_connect'
events+=,rdma_cma:cm_event_handler,rdma_cma:cm_id_attach,rdma_cma:cm_id_destroy
events+=,rdma_cma:cm_qp_create,rdma_cma:cm_send_req,sunrpc:rpc_connect_status

mkdir $tracing/instances/{pipe,dat}
echo 1 >$tracing/options/record-tgid
for buffer in $tracing $tracing/instances/{pipe,dat}; do
	trace-cmd list -e | grep -E "^($(sed 's/,/|/g; s/\*/.*/' <<<"$events"))$" >"$buffer/set_event"
done
cd /run
perf record -q -B -N --synth=task -a -o perf.data -e "$events" -- \
	perf trace -a --libtraceevent_print -o perf-trace.txt -e "$events" -- \
	mount.nfs 192.0.2.1:/ /run/mnt -o vers=4.1,proto=rdma,port=20050,retry=0 || true
set +e
perf script -i perf.data >"$OUT/perf-script.txt"
cp perf-trace.txt "$OUT"
xz <perf.data >"$OUT/perf.data.xz"
cat $tracing/trace >"$OUT/trace-tgid.txt"
echo 0 >$tracing/options/record-tgid
cat $tracing/trace >"$OUT/trace.txt"
echo 0 >$tracing/options/irq-info
cat $tracing/trace >"$OUT/trace-no-flags.txt"
echo 1 >$tracing/options/latency-format
cat $tracing/trace >"$OUT/trace-latency.txt"
echo 0 >$tracing/options/latency-format
timeout 1 cat $tracing/instances/pipe/trace_pipe >"$OUT/trace_pipe.txt"
echo z >/proc/sysrq-trigger
dmesg | grep -B5 -A100 'Dumping ftrace' >"$OUT/console.txt"
trace-cmd extract -B dat -o "$OUT/run.dat" >/dev/null
