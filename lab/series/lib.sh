# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Read and apply what is stored in patches/.  lab/lib.sh includes this file.

# The variant that "make port" writes for a user's own tree.
LOCAL_VARIANT=${KSRC:+local-${WORK##*-}}

# The names of the patches that match $LAB_PATCHES, by default all, in order.
series_patches() { sed -n 's|^[^#[:space:]]*/||p' "$TOP/patches/series" | grep -E -e "${LAB_PATCHES:-}" || true; }

# patch_folder PATCH: the mailed series that it belongs to.
patch_folder() { awk -F/ -v want="$1" '/^[^#\t]/ && $2 == want { print $1 }' "$TOP/patches/series"; }

# series_files [PATCH]: the files and directories that it, or any patch, adds.
series_files() {
	awk -v want="${1:-}" '/^[^#\t]/ { patch = $0; sub(/.*\//, "", patch) }
		/^\t/ && (want == "" || want == patch) { print $1 }' "$TOP/patches/series"
}

# choose_variants COMMAND...: set VARIANTS for the tree whose FILE "COMMAND... FILE" prints.
choose_variants() {
	local name file test pattern found names=()
	local -A unfit
	while read -r name file test pattern; do
		[[ " ${names[*]} " = *" $name "* ]] || names+=("$name")
		found=lacks
		if [[ $file = *.patch ]]; then
			! series_patches | grep -xF "$file" >/dev/null || found=has
		else
			! grep -qzP -e "(?m)$pattern" <("$@" "$file" 2>/dev/null) || found=has
		fi
		[ $found = "$test" ] || unfit[$name]=1
	done < <(grep -s '^[^#]' "$TOP/patches/variants/list")
	VARIANTS=()
	for name in "${names[@]}"; do
		[[ -v unfit[$name] ]] || VARIANTS+=("$name")
	done
	[ -z "$LOCAL_VARIANT" ] || VARIANTS+=("$LOCAL_VARIANT")
}

base_file() { git --git-dir="$LINUX/.git" show "base:$1"; }

# kernel_release: from a kernel's Makefile on standard input.
kernel_release() { awk '/^(VERSION|PATCHLEVEL|SUBLEVEL) = / { print $3 }' | paste -sd.; }
base_release() { base_file Makefile | kernel_release; }

# split_series DIR [SED_SCRIPT]: set SPLIT, which has our files as they are added, and what
# later patches bring to them.  The script can leave files out.
split_series() {
	local patches
	SPLIT=$1
	mapfile -t patches < <(series_patches)
	series_files | sed -E "${2:-}" | our_files | (cd "$TOP" && lab/series/marks split "$SPLIT" "${patches[@]}") ||
		die "patches/series and the files that it names do not agree"
}

# patch_stack PATCH: its file, its lines of our files, and what VARIANTS have for it.
patch_stack() {
	local variant
	echo "$TOP/patches/$(patch_folder "$1")/$1"
	[ ! -e "$SPLIT/$1" ] || echo "$SPLIT/$1"
	for variant in "${VARIANTS[@]}"; do
		[ ! -e "$TOP/patches/variants/$variant/$1" ] || echo "$TOP/patches/variants/$variant/$1"
	done
}

# A patch is a message, a line of dashes, and hunks.  A variant has a message only if that differs.
patch_message() { sed -e '1s/^Subject: //' -e '/^Without: /d' -e '/^---$/,$d' "$(grep -l '^Subject: ' "$@" | tail -n 1)"; }
patch_paths() { sed -n 's|^--- a/||p' "$@" | sort -u; }

commit_message() { git log -1 --format='Subject: %B' "$1" | sed '/^Signed-off-by:/d' | git stripspace; }

# as_hunks DIFF_TREE_ARGUMENT...
as_hunks() {
	echo ---
	git diff-tree -p --no-renames "$@" | sed '/^index /d'
}

# A commit's patch is named after its subject.
patch_name() { echo "$(git log -1 --format=%f "$1" | tr '[:upper:]' '[:lower:]').patch"; }

# cover_field SERIES FIELD: from the head of its cover.
cover_field() { sed -n "/^\$/q; s/^$2: *//p" "$TOP/patches/$1/cover"; }

mailed_series() { sed -n 's|^\([^#[:space:]]*\)/.*|\1|p' "$TOP/patches/series" | uniq; }

# needed_patches SERIES FIELD: SERIES/PATCH for each patch that that field of its cover names, in order.
needed_patches() {
	local needed
	for needed in $(cover_field "$1" "$2"); do
		grep -E "^$needed(/|\$)" "$TOP/patches/series"
	done
}

# series_alone SERIES: a value for LAB_PATCHES that leaves only that series and what it needs.
series_alone() {
	local series
	for series in $(cover_field "$1" Needs) "$1"; do
		needed_patches "$series" With
		grep "^$series/" "$TOP/patches/series"
	done | sed 's|.*/|^|' | paste -sd'|'
}

# our_files: each file under the paths of the checkout that standard input lists.
our_files() { (cd "$TOP" && xargs -r sh -c 'find "$@" -type f' find); }

# copy_missing: copy those of our files that standard input lists, unless the current
# directory has them.  It has them if its tree has the patch that adds them.
copy_missing() { tar -C "$SPLIT/files" -cT - | tar -x --skip-old-files --no-same-owner; }

# series_key [all]: a digest of what in the series can reach a kernel binary, or of all of it.
series_key() {
	local other='^(tools|Documentation)/' patch
	[ $# = 0 ] || other='^$'
	(
		cd "$TOP" || exit
		{
			printf '%s\n' lab/series/{hunks,marks}
			compgen -G patches/variants/list || true
			for patch in $(series_patches); do
				compgen -G "patches/*/$patch" || die "patches/series names $patch, which does not exist"
				compgen -G "patches/variants/*/$patch" || true
				series_files "$patch" | grep -vE "$other" || true
			done
		} | our_files | LC_ALL=C sort | xargs sha256sum
		series_patches
	) | digest
}
