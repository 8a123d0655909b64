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

# A hook calls one(), which calls two() and three().  The second commit claims two.c.
toy_series() {
	cp "$TOP"/{README.md,MAINTAINERS} .
	cp "$TOP"/patches/{cover-letter,rule-gains}.txt patches
	mkdir $engine
	rm tools/perf/ours.c
	printf 'perf-y += %s\n' one.o two.o three.o >$engine/Build
	printf 'int %s(void);\n' one two three >$engine/all.h
	printf '#include "all.h"\n\nint two(void)\n{\n\treturn 2;\n}\n' >$engine/two.c
	sed s/two/three/ $engine/two.c >$engine/three.c
	cat >$engine/one.c <<-EOF
	#include "all.h"

	int one(void)
	{
	$(printf '\t%s\n' 'if (two() || three())' $'\treturn 1;' 'return 0;')
	}
	EOF
	printf '%s\n' '[000]' 'part = The toy' 'blurb = A toy.' 'letter = cover-letter.txt' \
		'[100-one]' 'subject = Add one' 'body = Why.' 'files = engine/one.c' \
		'[200-two]' 'subject = Add two' 'body = Why.' 'files = engine/two.c' \
		>patches/series.ini
	echo 'int a;' >../linux-7.3/tools/perf/a.c
	mk tree
	printf 'int hook(void)\n{\n\treturn one();\n}\n' >>build/7.3/linux/tools/perf/a.c
	mk refresh PATCH=300-hook SUBJECT='Hook it' BODY='Why.'
}

test_real_series_gives_the_tree_that_was_built() {
	local build=${TYPEFLOW_BUILD:?run this through make test} source

	source=$(cat "$build/source")
	"$TOP/scripts/series.py" "$(basename "$build")" "$source" ../series
	not grep '^Signed-off-by:' ../series/*
	test -z "$(grep -L '^Assisted-by: LLM$' ../series/*.patch)"
	# Only part 1 is longer than the maintainers ask.  An older base's series is not for them.
	not grep -P '^Subject: .* part(?!1 )\d+ 0+/(1[6-9]|[2-9]\d)\]' ../series/*.txt
	[[ $build == */6.12 ]] ||
		not grep -P '^ \d+ files? changed, (?!1000 )\d{4,} insertions' ../series/*.patch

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
	grep -q 'part0 0/3] The toy' build/series/00-0000-cover-letter.txt
	grep -q '^| Program' build/series/00-0000-cover-letter.txt
	not grep '@[A-Z]*@\|\*\*\*' build/series/00-0000-cover-letter.txt
	cd ../linux-7.3
	am ../checkout/build/series
	test "$(git show HEAD~2:$engine/Build | xargs)" = 'perf-y += one.o perf-y += three.o'
	git show HEAD~2:$engine/one.c | grep -F 'if (three())'
	git show HEAD~2:$engine/all.h | not grep two
	diff -r $engine ../checkout/$engine
}

test_static_stays_when_its_namesake_is_withheld() {
	toy_series
	printf 'static int two(void)\n{\n\treturn 3;\n}\n\nint three(void)\n{\n\treturn two();\n}\n' \
		>$engine/three.c
	mk series
	grep '^+static int two' build/series/00-0001-*
}

test_fixture_needs_nothing_of_ours() {
	toy_series
	mkdir -p tools/perf/tests/typeflow
	echo 'int main(void) { return four(); }' >tools/perf/tests/typeflow/fixture.c
	printf '\nint four(void)\n{\n\treturn 4;\n}\n' >>$engine/three.c
	sed -i 's/return 2/return four()/' $engine/two.c
	sed -i 's,engine/one.c,& tests/typeflow/fixture.c,' patches/series.ini
	mk series
	grep '^+int main' build/series/00-0001-*
	not grep '^+int four' build/series/00-0001-*
	grep '^+int four' build/series/00-000[23]-*
}

test_name_waits_for_its_commit() {
	toy_series
	echo 'names = three' >>patches/series.ini
	mk series
	not grep 'three\|return 1' build/series/00-0001-*
	grep -P '^\+\treturn 0;' build/series/00-0001-*

	sed -i 's/= three/&=true/' patches/series.ini
	mk series
	grep -P '^\+\treturn 1;' build/series/00-0001-*
	not grep 'return 0' build/series/00-0001-*
}

test_lines_wait_for_the_commit_that_edits_them() {
	toy_series
	printf 'edits = engine/one.c\n\t-\treturn -1;\n\t+\treturn 0;\n' >>patches/series.ini
	mk series
	grep -P '^-\treturn -1;' build/series/00-0002-*

	sed -i 's/return 0/return 4/' $engine/one.c
	fails_with '200-two.* not in tools/perf/engine/one.c exactly once' mk series
}

test_page_waits_for_its_topic() {
	toy_series
	mkdir -p tools/perf/Documentation
	printf 'About one.\n\nAbout the second.\n' >tools/perf/Documentation/toy.txt
	sed -i 's,engine/one.c,& Documentation/*,' patches/series.ini
	echo 'topics = the second, other' >>patches/series.ini
	mk series
	grep '^+About one' build/series/00-0001-*
	grep '^+About the second' build/series/00-0002-*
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
