# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153
# The tests of lab/series, for lab/check/selftest.

# Enter a checkout that has the lab, a series of two patches, and a kernel of
# two files as its base: a real one takes too long to check out.
small_checkout() {
	export KSRC=$PWD/base TREE=$PWD/tree XDG_CACHE_HOME=$PWD/cache GIT_CONFIG_GLOBAL=/dev/null
	git init -q -b main base
	echo 'obj-y += core.o' >base/Kbuild
	echo old >base/core.c
	git -C base add .
	as_nobody git -C base commit -qm base

	mkdir -p checkout/{patches/01-all,include}
	cd checkout || exit
	cp -r "$TOP/lab" .
	echo header >include/new.h
	printf '%s\n' '# Patches in order.  Under each, the new files that it adds.' \
		01-all/add-a-header.patch $'\tinclude/' 01-all/change-the-core.patch >patches/series
	printf '%s\n' 'Subject: Add a header' --- >patches/01-all/add-a-header.patch
	cat >patches/01-all/change-the-core.patch <<-END
		Subject: Change the core

		It was old.
		---
		diff --git a/core.c b/core.c
		--- a/core.c
		+++ b/core.c
		@@ -1 +1 @@
		-old
		+new
	END
}

# What differs from ../before, a copy of the checkout.
changes() { diff -rq -x build ../before . || true; }
amend_tree() { as_nobody git -C "$TREE" commit -qa --amend --no-edit; }

test_tree_then_refresh_changes_nothing() {
	small_checkout
	cp -r . ../before
	exits 0 lab/series/tree
	diff <(git -C build/linux log --format=%s base..) - <<<$'Change the core\nAdd a header'
	diff <(cat build/linux/{core.c,include/new.h}) - <<<$'new\nheader'
	exits 0 lab/series/refresh
	has "$STDERR" 'nothing changed'
	changes | diff /dev/null -
}

test_refresh_writes_edits_back() {
	small_checkout
	cp -r . ../before
	exits 0 lab/series/tree
	echo newer >"$TREE/core.c"
	refuses 'uncommitted changes' lab/series/refresh
	refuses 'uncommitted changes' lab/series/tree
	amend_tree
	echo added >"$TREE/added.c"
	git -C "$TREE" add added.c
	as_nobody git -C "$TREE" commit -qm 'Add a file'
	refuses 'not written back' lab/series/tree
	exits 0 lab/series/refresh

	sed -i 's/^+new$/+newer/' ../before/patches/01-all/change-the-core.patch
	printf '01-all/add-a-file.patch\n\tadded.c\n' >>../before/patches/series
	printf '%s\n' 'Subject: Add a file' --- >../before/patches/01-all/add-a-file.patch
	echo added >../before/added.c
	changes | diff /dev/null -

	TREE=$TREE-again exits 0 lab/series/tree
	diff -r -x .git "$TREE" "$TREE-again"
}

test_a_file_grows_over_several_patches() {
	small_checkout
	exits 0 lab/series/tree
	printf '%s\n' before header after >"$TREE/include/new.h"
	amend_tree
	exits 0 lab/series/refresh
	diff include/new.h - <<<$'//+ change-the-core\nbefore\n//-\nheader\n//+ change-the-core\nafter'
	! grep new.h patches/01-all/change-the-core.patch || fail "the lines are stored twice"

	# An edit in place belongs to the patch of its mark.
	sed -i 's/^after$/later/' include/new.h
	exits 0 lab/series/tree
	diff <(git -C "$TREE" show HEAD^:include/new.h HEAD:include/new.h) - <<<$'header\nbefore\nheader\nlater'

	sed -i 's/^header$/changed/' "$TREE/include/new.h"
	amend_tree
	rm -rf ../before
	cp -r . ../before
	refuses 'change-the-core changes or removes a line of include/new.h' lab/series/refresh
	changes | diff /dev/null -

	sed -i 's/change-the-core/renamed/' include/new.h
	refuses 'no patch is called renamed.patch' lab/series/apply
}

test_refresh_keeps_an_edit_made_on_both_sides() {
	small_checkout
	exits 0 lab/series/tree
	sed -i 's/^+new$/+ours/' patches/01-all/change-the-core.patch
	cp -r . ../before
	echo theirs >"$TREE/core.c"
	# This one alone could be written, and sorts first.
	echo added >"$TREE/added.c"
	git -C "$TREE" add added.c
	amend_tree
	refuses 'patches/01-all/change-the-core.patch changed both here and in the tree' lab/series/refresh
	changes | diff /dev/null -
}

test_tree_names_a_patch_that_does_not_apply() {
	small_checkout
	sed -i 's/^-old$/-other/' patches/01-all/change-the-core.patch
	refuses 'change-the-core.patch does not apply' lab/series/tree
	[ ! -e "$TREE" ] || fail "half a tree is left"
}

test_port_stops_at_a_conflict_and_goes_on() {
	small_checkout
	echo other >../base/core.c
	as_nobody git -C ../base commit -qam 'Move on'
	cp -r . ../before
	refuses 'make port' lab/series/tree
	refuses 'change-the-core.patch does not apply.  It is merged in build/linux' lab/series/port
	refuses 'still conflict markers in: core.c' lab/series/port
	git -C build/linux reset -q --hard
	refuses 'change-the-core.patch does not apply' lab/series/port
	changes | diff /dev/null -
	echo merged >build/linux/core.c
	exits 0 lab/series/port
	has "$STDERR" 'the whole series applies'
	changes | diff - <(echo 'Only in ./patches: variants')
	! grep Subject patches/variants/local-*/* || fail "the variant repeats the message"

	# On such a tree, a change to one of our files is a hunk too.
	echo ported >build/linux/include/new.h
	amend_tree
	BASE=7.3 refuses 'the tree is of another base; run: make refresh BASE=6.12' lab/series/refresh
	exits 0 lab/series/refresh
	has include/new.h header
	TREE=$TREE-again exits 0 lab/series/tree
	diff <(cat build/linux/{core.c,include/new.h}) - <<<$'merged\nported'
}

move_base() { as_nobody git -C ../base commit -qam 'Move on'; }

test_a_patch_that_the_tree_has_is_skipped() {
	small_checkout
	echo new >../base/core.c
	move_base
	cp -r . ../before
	exits 0 lab/series/tree
	has "$STDERR" 'skipping change-the-core.patch'
	diff <(git -C build/linux log --format=%s base..) - <<<'Add a header'
	exits 0 lab/series/refresh
	changes | diff /dev/null -
}

test_a_variant_goes_with_its_tree_and_its_edit() {
	small_checkout
	install -D /dev/stdin patches/variants/list <<<'other core.c has ^other$'
	echo other >../base/core.c
	move_base
	refuses 'does not apply' lab/series/port
	echo merged >build/linux/core.c
	exits 0 lab/series/port
	mv patches/variants/local-* patches/variants/other
	diff <(git -C build/linux show "$(lab/series/apply):core.c") - <<<merged

	sed -i 's/^+new$/+newer/' patches/01-all/change-the-core.patch
	refuses 'replaces an edit that has changed' lab/series/apply
	echo old >../base/core.c
	move_base
	diff <(git -C build/linux show "$(lab/series/apply):core.c") - <<<newer
}

# function_with LINE...: the function "work" in file.c, after one that has the same last lines.
function_with() {
	printf '%s\n' 'int rest(void)' '{' $'\tthird();' $'\tlast();' '}' 'int work(void)' '{' "${@/#/$'\t'}" '}' >file.c
}

# patch_between OLD NEW: as our.patch.
patch_between() {
	{ echo ---; git diff --no-index "$1" "$2" || true; } | sed -E '/^index /d; s,^(--- a/|\+\+\+ b/).*,\1file.c,' >our.patch
}

test_an_edit_is_placed_only_where_it_must_be() {
	function_with 'one();' 'two();' 'first();' 'second();' 'third();' 'last();'
	cp file.c old
	sed '/second/{n; s/third()/third_reason(1)/}' old >new
	patch_between old new

	function_with 'one();' 'two();' 'backported();' 'second();' 'third();' 'backported_too();'
	exits 0 "$TOP/lab/series/hunks" apply our.patch
	diff <(grep -n third file.c) - <<<$'3:\tthird();\n12:\tthird_reason(1);'
	exits 3 "$TOP/lab/series/hunks" apply our.patch

	# The call is gone from its function, or is there twice, or has none of its neighbours.
	for body in 'second();' 'second(); third(); other(); second(); third();' 'other(); third(); other();'; do
		# shellcheck disable=SC2086
		function_with $body 'end();'
		cp file.c before
		exits 1 "$TOP/lab/series/hunks" apply our.patch
		cmp file.c before
	done
}

# Our edits and a release's are drawn at random, and never touch or adjoin each other.
test_edits_commute_with_a_release() {
	local round
	for round in {1..40}; do
		awk -v seed=$((${SEED:-1} * 1000 + round)) 'BEGIN {
			srand(seed)
			for (i = 1; i <= 60; i++) {
				line = "\tstep_" i "();"; kind = i % 2 || i > 56 ? 9 : int(rand() * 10)
				changed = kind % 3 == 0 ? "" : kind % 3 == 1 ? "\tnew_" i "();\n" : line "\n\tadded_" i "();\n"
				printf "%s", line "\n" >"old"
				printf "%s", kind < 3 ? changed : line "\n" >"ours"
				printf "%s", (kind >= 3 && kind < 6) ? changed : line "\n" >"file.c"
				printf "%s", kind < 6 ? changed : line "\n" >"both"
			}
		}'
		patch_between old ours
		exits 0 "$TOP/lab/series/hunks" apply our.patch
		cmp file.c both || fail "round $round"
	done
}
