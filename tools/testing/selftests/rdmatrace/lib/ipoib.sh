# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034
# What the IPoIB scenarios share.  Each case gets a new fabric.

MODULES=(ib_ipoib)
STOCK_EVENTS=()
# A small ring is quick to post.
MODULE_OPTIONS='options ib_ipoib recv_queue_size=16'
PEER_GID=fe80::200:0:0:2

prepare_case() {
	MODE=${1:-datagram}
	hwsim_load "${@:2}"
}

# Both up, and in connected mode with a connection each way.
working_pair() {
	ipoib_up "$MODE"
	ipoib_ping "$PEER"
}

# In the background, so that a case need not wait for replies that never come.
keep_pinging() { background busybox ping -q -i 0.2 "$@"; }
