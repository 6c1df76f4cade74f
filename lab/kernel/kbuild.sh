# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Drive kbuild in the cached tree.  The caller holds the build lock.

OBJ=$WORK/obj
CONFIGS=("$TOP/lab/kernel/lab.config")

# With relative paths, ccache shares objects among the trees of all bases.
kmake() {
	env -u MAKEFLAGS -u MFLAGS CCACHE_BASEDIR="$WORK" make -C "$LINUX" -j"$JOBS" O="$OBJ" \
		CC="ccache gcc" LOCALVERSION= "$@"
}

configure() {
	mkdir -p "$OBJ"
	kmake "$@" tinyconfig &&
		"$LINUX/scripts/kconfig/merge_config.sh" -m -O "$OBJ" "$OBJ/.config" \
			"${CONFIGS[@]}" &&
		kmake "$@" olddefconfig
}

check_out() {
	local commit
	commit=$("$TOP/lab/series/apply")
	rm -f "$LINUX/.git/index.lock"	# left by Ctrl-C
	git -C "$LINUX" checkout -qf --detach "$commit"
	cd "$WORK" || exit
}

# prepare_build NAME: check out and configure.
prepare_build() {
	local stamp dropped
	check_out
	stamp=$({
		git -C "$LINUX" ls-files -s '*Kconfig*'
		cat "${CONFIGS[@]}"
	} | digest)
	[ ! -e "$OBJ/configured-$stamp" ] || return 0

	rm -f "$OBJ"/configured-*
	step "configuring the $1 kernel" configure
	dropped=$(grep -h ^CONFIG_ "${CONFIGS[@]}" | grep -vxFf "$OBJ/.config" || true)
	[ -n "${LAB_PATCHES:-}" ] || [ -z "$dropped" ] || say "options that did not take: ${dropped//$'\n'/ }"
	touch "$OBJ/configured-$stamp"
}
