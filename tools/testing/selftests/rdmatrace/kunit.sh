#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run the KUnit suites, or the one named, and print their KTAP.  They fire every
# event with every label, so this also shows every reader agreeing on all of it.
. "$(dirname "$0")/lib/harness.sh"

STOCK_EVENTS=()
MOVING=nothing
modprobe kunit ${ONLY:+"filter_glob=$ONLY"}
modprobe -a rpcrdma rds_rdma rds_tcp ib_ipoib
start_readers
modprobe -a rpcrdma_kunit rds_kunit ib_cm_kunit ib_ipoib_kunit ib_hwsim_kunit rdma_roster_kunit
cat /sys/kernel/debug/kunit/*/results >"$OUT/kunit.ktap"
for event in $(our_events); do
	printf 'system: %s\n%s\n' "${event%:*}" "$(<"/sys/kernel/tracing/events/${event/://}/format")"
done >"$OUT/formats"

printf 'KTAP version 1\n1..1\n'
(check_same_text) >$TMP/log 2>&1
result $? "every reader prints the same for all that KUnit fires"
[ -z "${FAILED:-}" ]
