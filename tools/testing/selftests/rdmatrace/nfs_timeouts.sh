#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Faults that take minutes to show.
# lab/run: --fast-forward
. "$(dirname "$0")/lib/harness.sh"
. "$HERE/lib/fabric.sh"
. "$HERE/lib/nfs.sh"

# The clock leaps to the next timer while the guest waits for a file of the host.
CASE_LIMIT=

prepare_case() { lone_server "$@"; }

# Reported while it is pending, and then again when the CM gives up.
connect_unanswered() {
	watch explain
	hanging_mount "$SILENT"
	expect_event 'xprtrdma_connect_stage: .*stage=handshake'
	await 6 grep -q '"cause":"connect-unanswered".*"pending":true' $TMP/found
	POLL=5 expect_event 'xprtrdma_connect_failed: .*stage=handshake .*error=-110' 1 200
	expect_findings 'fault xprtrdma connect-unanswered' -- '.[0].last - .[0].first > 60'
}

idle_close() {
	watch explain
	nfs_mount "$SERVER" vers=3
	POLL=10 expect_event 'xprtrdma_teardown: .*reason=closed' 1 330
	expect_findings 'info xprtrdma idle-close'
}

run_cases connect_unanswered:rxe:{4,6} idle_close:rxe:4 connect_unanswered:siw:{4,6} idle_close:siw:6
