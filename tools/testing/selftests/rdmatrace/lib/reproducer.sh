# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the reproducers of the stock kernel's faults.  They read only stock events,
# and lab/check/reproduce expects each to say "reproduced" on the unpatched kernel.

reproduced() { fail "reproduced: $*"; }

# trace EVENT...: until the case ends.
trace() {
	mkdir -p "$TRACING"
	: >"$TRACING/trace"
	echo "$@" >"$TRACING/set_event"
}

traced() { cat "$TRACING/trace" >"$TMP/case.txt"; has_events "$@"; }

# eventually SECONDS COMMAND...: whether it succeeds in that time.
eventually() { (wait_for "$@") >/dev/null; }

ended() { ! kill -0 "$1" 2>/dev/null; }

# A WARN is then the case's to report, and still fails the guest.
survive_warnings() { echo 0 >/proc/sys/kernel/panic_on_warn; }
warned() { dmesg | grep -q "WARNING: .*$1"; }
