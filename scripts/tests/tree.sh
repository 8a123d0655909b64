#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Laying the build tree, and saving edits in patches.
. "$(dirname "$0")/lib.sh"

PERF=build/7.3/linux/tools/perf

mk() { make KERNEL_SRC=../linux-7.3 "$@"; }

# edit FILE LINE TEXT
edit() { sed -i "s/^line $2\$/$3/" "$PERF/$1"; }

two_patches() {
	mk tree
	edit a.c 10 first
	mk refresh PATCH=100-first SUBJECT='perf a: First' BODY="It's \"needed\"."
	edit a.c 30 second
	mk refresh PATCH=200-second SUBJECT='perf a: Second'
}

test_patches_give_the_tree_again() {
	two_patches
	grep -q "^It's \"needed\".$" patches/7.3/100-first.patch
	cp $PERF/a.c ../wanted
	make clean
	mk tree
	cmp ../wanted $PERF/a.c
	test "$(cat $PERF/ours.c)" = ours
}

test_edit_goes_into_the_named_patch_alone() {
	two_patches
	edit a.c 28 more
	edit b.c 1 other
	says 'no patch yet' mk refresh PATCH=100 FILES=a.c
	grep -q '^+more' patches/7.3/100-first.patch
	grep -q '^Subject: perf a: First' patches/7.3/100-first.patch
	grep -q '^ more' patches/7.3/200-second.patch
	not grep -r other patches
	grep -q other $PERF/b.c
}

test_edit_of_a_later_patch_is_refused() {
	two_patches
	sed -i s/second/changed/ $PERF/a.c
	fails_with 'comes after 100-first.patch' mk refresh PATCH=100
	not grep -r changed patches
	grep -q changed $PERF/a.c
}

test_older_base_keeps_only_what_differs() {
	two_patches
	toy_linux ../linux-6.12 6.12
	make tree BASE=6.12 KERNEL_SRC=../linux-6.12
	sed -i s/first/older/ build/6.12/linux/tools/perf/a.c
	make refresh BASE=6.12 KERNEL_SRC=../linux-6.12 PATCH=100
	grep -q ^+older patches/6.12/100-first.patch
	grep -q ^+first patches/7.3/100-first.patch
	test ! -e patches/6.12/200-second.patch
	grep -q second build/6.12/linux/tools/perf/a.c
}

test_undone_patch_is_removed() {
	two_patches
	sed -i 's/second/line 30/' $PERF/a.c
	mk refresh PATCH=second
	test ! -e patches/7.3/200-second.patch
}

test_only_changed_files_are_written() {
	two_patches
	edit b.c 5 third
	mk refresh PATCH=300-third SUBJECT=Third
	before=$(stat -c %y $PERF/b.c $PERF/MANIFEST)
	sed -i s/^+second/+newer/ patches/7.3/200-second.patch
	mk tree
	grep -q newer $PERF/a.c
	test "$before" = "$(stat -c %y $PERF/b.c $PERF/MANIFEST)"
	before=$(stat -c %y build/7.3/fingerprint)
	mk tree
	test "$before" = "$(stat -c %y build/7.3/fingerprint)"
}

test_unsaved_edit_survives_newer_patches() {
	two_patches
	edit a.c 20 unsaved
	rm patches/7.3/200-second.patch
	says 'no patch yet' mk tree
	grep -q unsaved $PERF/a.c
	not grep second $PERF/a.c
	fails_with 'no patch yet' make clean
	grep -q unsaved $PERF/a.c
}

test_conflict_keeps_both_sides() {
	two_patches
	sed -i s/second/mine/ $PERF/a.c
	sed -i s/^+second/+theirs/ patches/7.3/200-second.patch
	fails_with 'conflict with newer patches' mk tree
	grep -q mine $PERF/a.c
	grep -q theirs $PERF/a.c
	fails_with 'resolve the <<<<<<< markers' mk refresh PATCH=200
}

test_patch_that_does_not_apply_can_be_mended() {
	two_patches
	sed -i 's/^line 10$/moved on/' ../linux-7.3/tools/perf/a.c
	fails_with '100-first.patch does not apply' mk tree
	mk tree PARTLY=1
	sed -i 's/moved on/first/' $PERF/a.c
	mk refresh PATCH=100
	mk tree
	grep -q '^-moved on' patches/7.3/100-first.patch
}

test_own_files_come_and_go() {
	mk tree
	mv tools/perf/ours.c tools/perf/renamed.c
	echo stray >$PERF/stray.c
	says 'stray.c is in no patch' mk tree
	test -e $PERF/renamed.c -a ! -L $PERF/ours.c -a -e $PERF/stray.c
	sed -i s/ours/edited/ $PERF/renamed.c
	fails_with 'should be a link' mk tree
	grep -q edited $PERF/renamed.c
}

test_own_file_may_not_replace_one_of_perfs() {
	touch tools/perf/a.c
	fails_with "one of perf's own files" mk tree
}

test_refresh_says_what_it_lacks() {
	fails_with 'nothing to save' mk refresh PATCH=100-a SUBJECT=a
	edit a.c 1 x
	fails_with "has no patch 'nosuch'" mk refresh PATCH=nosuch
	fails_with 'b.c has no edits' mk refresh PATCH=100-a SUBJECT=a FILES=b.c
}

run_tests
