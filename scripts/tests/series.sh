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

engine=tools/perf/engine

# plan LINE...: the toy's one part
plan() { printf '%s\n' 'Subject: The toy' '' 'A toy.' "$@" >patches/series/00-toy.txt; }

# A hook walks a table, which the first patch brings with one row and the second gives another.
toy_series() {
	cp "$TOP"/MAINTAINERS .
	mkdir $engine patches/series
	rm tools/perf/ours.c
	printf 'perf-y += %s\n' one.o table.o two.o >$engine/Build
	echo 'const struct row one = {};' >$engine/one.c
	echo 'const struct row two = {};' >$engine/two.c
	printf '%s\n' 'extern const struct row '{one,two}';' 'const struct row *rows[] = {' \
		'&one,' '#ifdef TWO' '&two,' '#endif' '};' >$engine/table.c
	plan %% 'Subject: Add one' 'Files: engine/*' 'Tables: engine/table.c' '' Why. \
		%% 'Hook: 300-hook' %% 'Subject: Add two' 'Files: engine/{two}.c' '' Why.
	mk tree
	echo 'rows[0]' >>build/7.3/linux/tools/perf/a.c
	mk refresh PATCH=300-hook SUBJECT='Hook it' BODY='Why.'
}

test_real_series_gives_the_tree_that_was_built() {
	local build=${TYPEFLOW_BUILD:?run this through make test} source

	source=$(cat "$build/source")
	"$TOP/scripts/series.py" "$(basename "$build")" "$source" ../series
	not grep '^Signed-off-by:' ../series/*
	test -z "$(grep -L '^Assisted-by: LLM$' ../series/*.patch)"
	# Only the tables are touched twice.
	sed -n 's,^+++ b/,,p' ../series/*.patch | sort | uniq -d |
		grep -Fxf <(cd "$TOP" && find tools -type f) | tee ../twice
	test "$(wc -l <../twice)" -le 15

	mkdir -p ../applied/tools
	cd ../applied
	cp -rL "$source"/tools/{build,lib,perf} tools
	am ../series
	git diff --name-only "$(git rev-list --max-parents=0 HEAD)" >../changed
	while read -r file; do
		cmp "$file" "$build/linux/$file"
		test "$(owner_may_run "$file")" = "$(owner_may_run "$build/linux/$file")"
	done <../changed
	diff -r -x '.*' -x __pycache__ -x 'perf.data*' tools/perf "$build/linux/tools/perf" |
		not grep -v '^Only in tools/'
}

test_a_row_comes_with_its_file() {
	toy_series
	mk series
	grep -q 'part0 0/3] The toy' build/series/00-0000-cover-letter.txt
	not grep '\*\*\*' build/series/00-0000-cover-letter.txt
	cd ../linux-7.3
	am ../checkout/build/series
	test "$(git show HEAD~2:$engine/Build | xargs)" = 'perf-y += one.o perf-y += table.o'
	test "$(git show HEAD~2:$engine/table.c | xargs)" = \
		'extern const struct row one; const struct row *rows[] = { &one, };'
	diff -r $engine ../checkout/$engine
}

test_a_file_that_is_no_table_is_never_cut() {
	toy_series
	echo 'const struct row *next = &two;' >>$engine/one.c
	fails_with 'one.c needs two of tools/perf/engine/two.c' mk series
}

test_a_hook_out_of_order_is_named() {
	toy_series
	sed -i s/300-hook/400-other/ patches/series/00-toy.txt
	fails_with 'the next in order is 300-hook' mk series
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
