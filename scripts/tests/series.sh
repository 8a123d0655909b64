#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The series for the mailing list: the real one, and the rules on a toy.
. "$(dirname "$0")/lib.sh"

mk() { make KERNEL_SRC=../linux-7.3 "$@"; }

# am SERIES: makes the current folder a repository, and applies the series to it.
am() {
	export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@localhost}
	git init -q
	git add -Af
	git commit -qm base
	git am -q "$1"/*.patch
}

owner_may_run() { stat -Lc %A "$1" | cut -c4; }

toy_series() {
	cp "$TOP"/{README.md,MAINTAINERS} .
	cp "$TOP/patches/cover-letter.txt" patches
	mkdir tools/perf/engine
	printf 'perf-y += %s\n' one.o two.o >tools/perf/engine/Build
	echo '#include "two.h"' | tee tools/perf/engine/one.c >tools/perf/engine/two.c
	echo 'int two;' >tools/perf/engine/two.h
	printf '%s\n' '[000]' 'part = The toy' 'blurb = A toy.' 'letter = cover-letter.txt' \
		'[100-one]' 'subject = Add one' 'body = Why.' 'files = engine/one.*' \
		'[200-two]' 'subject = Add two' 'body = Why.' 'files = engine/two.*' \
		>patches/series.ini
	echo 'perf-y += a.o' >../linux-7.3/tools/perf/Build
	mk tree
	echo 'perf-y += ours.o' >>build/7.3/linux/tools/perf/Build
	mk refresh PATCH=300-hook SUBJECT='Hook it' BODY='Why.'
}

test_real_series_gives_the_tree_that_was_built() {
	local build=${TYPEFLOW_BUILD:?run this through make test} source

	source=$(cat "$build/source")
	"$TOP/scripts/series.py" "$(basename "$build")" "$source" ../series
	not grep '^Signed-off-by:' ../series/*
	test -z "$(grep -L '^Assisted-by: LLM$' ../series/*.patch)"

	mkdir -p ../applied/tools
	cd ../applied
	cp -rL "$source"/tools/{lib,perf} tools
	am ../series
	git diff --name-only "$(git rev-list --max-parents=0 HEAD)" >../changed
	while read -r file; do
		cmp "$file" "$build/linux/$file"
		test "$(owner_may_run "$file")" = "$(owner_may_run "$build/linux/$file")"
	done <../changed
	diff -r -x '.*' -x __pycache__ -x 'perf.data*' tools/perf "$build/linux/tools/perf" |
		not grep -v '^Only in tools/'
}

test_each_commit_has_what_it_needs_and_no_more() {
	toy_series
	mk series
	grep -q 'part1 0/3] The toy' build/series/1-0000-cover-letter.txt
	grep -q '^| Program' build/series/1-0000-cover-letter.txt
	not grep '@[A-Z]*@\|\*\*\*' build/series/1-0000-cover-letter.txt
	cd ../linux-7.3
	am ../checkout/build/series
	test "$(git show HEAD~2:tools/perf/engine/Build)" = 'perf-y += one.o'
	git show HEAD~2:tools/perf/engine/two.h
	not git show HEAD~1:tools/perf/ours.c
	cmp tools/perf/engine/Build ../checkout/tools/perf/engine/Build
	test -f tools/perf/ours.c
}

test_file_comes_with_its_first_caller() {
	toy_series
	echo 'perf-y += three.o' >>tools/perf/engine/Build
	printf 'int three(void)\n{\n}\n' >tools/perf/engine/three.c
	printf 'static inline int thrice(void)\n{\n\treturn three();\n}\n' \
		>>tools/perf/engine/two.h
	echo 'static int three; /* Not thrice(). */' >>tools/perf/engine/one.c
	echo 'int six(void) { return 2 * thrice(); }' >>tools/perf/engine/two.c
	mk series
	test "$(grep -l '^+++ .*/three.c' build/series/*)" = build/series/1-0002-Add-two.patch
	test "$(grep -l '^+.*three.o' build/series/*)" = build/series/1-0002-Add-two.patch

	echo 'int nine(void) { return 3 * thrice(); }' >tools/perf/engine/one.c
	sed -i 's,engine/two.\*,& engine/three.c,' patches/series.ini
	says '^note: 100-one needs .*/three.c, which .* gives to 200-two' mk series
}

test_lines_wait_for_the_commit_that_edits_them() {
	toy_series
	printf 'int second(void)\n{\n}\n' >>tools/perf/engine/two.c
	printf 'int first(void)\n{\n\treturn second();\n}\n' >tools/perf/engine/one.c
	printf 'edits = engine/one.c\n\t-\treturn 0;\n\t+\treturn second();\n' \
		>>patches/series.ini
	mk series
	not grep second build/series/1-0001-*
	grep -P '^-\treturn 0;' build/series/1-0002-*
	grep -P '^\+\treturn second' build/series/1-0002-*

	sed -i 's/second()/& + 1/' tools/perf/engine/one.c
	fails_with '200-two.* not in tools/perf/engine/one.c exactly once' mk series
}

test_stub_comes_with_its_function_and_no_call_before_its_object() {
	toy_series
	printf 'int ours(void)\n{\n}\n' >tools/perf/ours.c
	printf '#include "two.h"\nint one;\n\nint ours(void)\n{\n}\n' \
		>tools/perf/engine/one-minimal.c
	sed -i 's,engine/one.\*,engine/one*,' patches/series.ini
	mk series
	grep '^+int one;' build/series/1-0001-*
	not grep 'ours(' build/series/1-000[12]-*
	test "$(grep -c '^+int ours' build/series/1-0003-*)" = 2

	echo 'int one(void) { return ours(); }' >tools/perf/engine/one.c
	fails_with '100-one needs tools/perf/ours.c, which only 300-hook builds' mk series
}

test_file_in_no_patch_is_named() {
	toy_series
	touch tools/perf/forgotten.c
	fails_with 'in no patch of the series' mk series
	fails_with '^  tools/perf/forgotten.c' mk series
}

test_unsaved_edit_is_refused() {
	toy_series
	echo edit >>build/7.3/linux/tools/perf/a.c
	fails_with '^error: these edits are in no patch yet' mk series
}

run_tests
