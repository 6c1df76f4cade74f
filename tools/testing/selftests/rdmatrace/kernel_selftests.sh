#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The selftests that are mailed with the series, with nothing of ours on the PATH.
. "$(dirname "$0")/lib/harness.sh"

prepare_case() { PATH=/usr/sbin:/usr/bin; }

rpcrdma() { "$HERE/../rpcrdma/reasons.sh"; }
rds() { "$HERE/../net/rds/drop_reasons.sh"; }

run_cases_without_readers rpcrdma rds
