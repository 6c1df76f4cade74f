# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and helpers for the host side of the lab.

set -euo pipefail
shopt -s inherit_errexit

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
SELF=$(realpath -- "$0")
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/rdmatrace
JOBS=${JOBS:-$(nproc)}
# lab/kernel/fetch puts programs there that the tests need, and Debian 12 cannot install.
PATH=$CACHE/programs/bin:$PATH:/usr/sbin:/sbin
# Depend mode spares each miss a run of the preprocessor: a sixth of a first build.
export CCACHE_DIR=$CACHE/ccache CCACHE_DEPEND=1
# Whether the user can be asked.  Only the script that they started can tell.
[[ -v LAB_TERMINAL ]] || { [ -t 0 ] && LAB_TERMINAL=1 || LAB_TERMINAL=''; }
export LAB_TERMINAL

say() { printf 'lab: %s\n' "$*" >&2; }
die() { say "$@"; exit 125; }
digest() { sha256sum | cut -c1-16; }

# The revision of Debian's linux-source package that each base is tested on, and
# its suite if Debian 12 has none.  Once the archive drops it, the newest is used.
declare -A BASES=([6.12]='6.12.122-1~deb12u1' [7.3]='7.3.11-1~bpo13+1')
declare -A SUITES=([6.12]='' [7.3]=trixie-backports)
FIRST_BASE=6.12

if [ -n "${KSRC:-}" ]; then
	[ -f "$KSRC/Kbuild" ] || die "KSRC=$KSRC is not a kernel source tree"
	KSRC=$(realpath "$KSRC")
	! grep -qsE '^VERSION = ([7-9]|[1-9][0-9])' "$KSRC/Makefile" || BASE=${BASE:-7.3}
elif [ -n "${REVISION:-}" ]; then
	[[ $REVISION =~ ^([0-9]+\.[0-9]+)\.[0-9]+-[0-9a-z~+.]+$ ]] ||
		die "REVISION=$REVISION: give a version of Debian's linux-source package, such as ${BASES[$FIRST_BASE]}"
	BASE=${BASH_REMATCH[1]}
fi
BASE=${BASE:-$FIRST_BASE}
[[ -v BASES[$BASE] ]] ||
	die "BASE=$BASE: the bases are $(printf '%s\n' "${!BASES[@]}" | sort -V | xargs); KSRC=dir takes a tree of your own"
BASE_ARGUMENTS="BASE=$BASE${REVISION:+ REVISION=$REVISION}${KSRC:+ KSRC=${KSRC@Q}}"
WANTED_REVISION=${REVISION:-${BASES[$BASE]}}
DEBS=$CACHE/$WANTED_REVISION/debs
# WORK holds what derives from one base: its git tree, objects and kernels.
WORK=${DEBS%/*}
[ -z "${KSRC:-}" ] || WORK=$CACHE/ksrc-$(digest <<<"$KSRC")
LINUX=$WORK/linux
TREE_GIVEN=${TREE:-}
TREE=$(realpath -ms -- "${TREE:-$WORK/tree-$(digest <<<"$TOP")}")

# What the shipped modules are built from, and checked against the headers by.
MODULE_SOURCE=(Makefile net/sunrpc/xprtrdma net/rds drivers/infiniband/{ulp/ipoib,core} include/{linux/sunrpc,rdma,trace/misc})

# The options that the series adds to Kconfig, but for those of tests.
SERIES_OPTIONS=(CONFIG_RDMA_ROSTER CONFIG_{SUNRPC_XPRT_RDMA,RDS,INFINIBAND_IPOIB}_TRACE_DATA)

# Stored patches have no author: whoever mails the series supplies one.
as_nobody() {
	GIT_AUTHOR_NAME=rdmatrace GIT_AUTHOR_EMAIL=rdmatrace@invalid \
	GIT_COMMITTER_NAME=rdmatrace GIT_COMMITTER_EMAIL=rdmatrace@invalid "$@"
}

# lock NAME: held until this script exits.
lock() {
	local fd
	mkdir -p "$CACHE/locks"
	exec {fd}>"$CACHE/locks/$1"
	flock -n "$fd" || { say "waiting for another run's $1"; flock "$fd"; }
}

# step TITLE COMMAND...: run quietly, with a sign of life every 15 seconds.
step() {
	local title=$1 log ticker status=0
	shift
	say "$title"
	log=$(mktemp)
	(
		start=$SECONDS
		while sleep 1 && kill -0 $$ 2>/dev/null; do
			(((SECONDS - start) % 15)) ||
				say "  $((SECONDS - start)) s: $(tail -n 1 "$log" | cut -c1-70)"
		done
	) >&2 &
	ticker=$!
	"$@" >"$log" 2>&1 </dev/null || status=$?
	kill "$ticker"
	[ "$status" = 0 ] || { grep -m 20 -E '(error|ERROR):' "$log" || true; tail -n 15 "$log"; } >&2
	rm -f "$log"
	[ "$status" = 0 ] || die "failed: $title"
}

# build_quietly [MAKE_ARGUMENT...]: the tool, or what the arguments say.
build_quietly() { env -u MAKEFLAGS make -s -j"$JOBS" -C "$TOP" "$@"; }

. "$TOP/lab/series/lib.sh"

# Keep the kernels that were used last; the rest can be rebuilt from ccache.
prune_kernels() {
	find "$1" -mindepth 1 -maxdepth 1 -printf '%T@ %p\0' | sort -zrn |
		tail -zn +13 | cut -zd' ' -f2- | xargs -0r rm -rf
}

# expect_nothing TITLE: a test that passes if standard input is empty.
expect_nothing() {
	local found
	found=$(cat)
	if [ -z "$found" ]; then
		echo "ok $1"
	else
		printf '# %s\nnot ok %s\n' "${found//$'\n'/$'\n'# }" "$1"
	fi
}

# cached KEY COMMAND...: its output, which only depends on KEY and the script.
cached() {
	local file
	file=$WORK/lint-results/$({ echo "$1"; cat "$SELF" "$TOP"/lab/{lib.sh,kernel/lab.config}; } | digest)
	mkdir -p "${file%/*}"
	if [ -e "$file" ] || { "${@:2}" >"$file.part" && mv "$file.part" "$file"; }; then
		cat "$file"
	else
		cat "$file.part"
		echo "$2 did not run"
	fi
}

# header_events HEADER...: the events that they define, as system:name.
header_events() {
	awk -F'[ (),]+' '$2 == "TRACE_SYSTEM" && $3 { sys = $3 }
		/^TRACE_EVENT/ { print sys ":" $2 }
		/^DEFINE_EVENT/ { print sys ":" $3 }' "$@" | sort
}

# our_headers [TEXT]: the headers that the series adds, or those of them that have that text.
our_headers() { series_files | grep '\.h$' | sed "s|^|$TOP/|" | xargs -d'\n' grep -lF -e "${1:-}"; }
event_headers() { our_headers '<trace/define_trace.h>'; }
our_events() { event_headers | while read -r header; do header_events "$header"; done | sort; }

# data_events: the names of those that a Kconfig option leaves out.
data_events() {
	event_headers | xargs -d'\n' sed -nE 's/^(TRACE_EVENT_\w+_DATA\(|DEFINE_EVENT_\w+_DATA\(\w+, )(\w+),/\2/p'
}

# label_tables: for each table its name, a pattern of the events that print it, and its labels.
# If only a macro names the table, the pattern is ".*".
label_tables() {
	# shellcheck disable=SC2016 # for awk
	our_headers | xargs -d'\n' awk -F'[ (),]+' '
		/^#define [A-Z_]+\(EM\)/ { table = $2 }
		/^\tEM\(/ { split($0, quoted, "\""); labels[table] = labels[table] " " quoted[2] }
		/^(TRACE_EVENT|DECLARE_EVENT_CLASS)/ { class = $2 }
		/^TRACE_EVENT/ { events[$2] = "|" $2 }
		/^DEFINE_EVENT/ { events[$2] = events[$2] "|" $3 }
		class { for (i = 1; i <= NF; i++) if ($i ~ /^[A-Z_]+$/) prints[$i, class] }
		# A macro prints this table, in events that are not known here.
		!class && /rdma_show_label\(/ { for (i = 1; i <= NF; i++) shared[$i] }
		/^\);/ { class = "" }
		END {
			for (table in labels) {
				pattern = ""
				for (class in events)
					if ((table, class) in prints)
						pattern = pattern events[class]
				print table, (pattern && !(table in shared) ? substr(pattern, 2) : ".*") labels[table]
			}
		}' | sort
}

# unfired_labels PATTERN LABELS FILE...: those of the labels that no such event has in the files.
unfired_labels() {
	{ grep -hE "^($1):" "${@:3}" || true; } | awk -v labels="$2" '
		{ for (i = 2; i <= NF; i++) fired[substr($i, index($i, "=") + 1)] }
		END { for (n = split(labels, label); n; n--) if (!(label[n] in fired)) print label[n] }'
}

# tool_causes [stock-causes]: every cause that the tool names, or names without the series.
tool_causes() {
	"$TOP/lab/deps" tool
	build_quietly
	"$TOP/build/rdmatrace" --list "${1:-causes}"
}
