#!/bin/bash
# typeflow: the advice as a patch of the source
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need git g++

header='my tree/s.h'
pins=(--type-pin=a)
mkdir 'my tree'

# build TEXT [CODE [COMPILER...]]: TEXT, for printf, defines a struct s whose a and b are far apart
build() {
	# shellcheck disable=SC2059
	printf "$1" >"$header"
	cat >s.c <<-EOF
	#include "$header"
	#ifdef __cplusplus
	extern "C"
	#endif
	long use(struct s *s) { return s->a + s->b; }
	$2
	int main(void) { return 0; }
	EOF
	compiler=("${@:3}")
	must "${compiler[@]:-gcc}" -O2 -g s.c -o s
	samples s use/0,count=20
}

make_patch() {
	cp "$header" before
	ok perf annotate --stdio --data-type=s "${pins[@]}" --type-patch=s.diff
	cmp "$header" before || fail "the source was written to"
}

# becomes TEXT
becomes() {
	make_patch
	has "^The patch changes struct s; use git apply in " err
	ok git apply s.diff
	# shellcheck disable=SC2059
	printf "$1" | cmp - "$header" || { cp "$header" out; fail "another result"; }
	ok "${compiler[@]:-gcc}" -c s.c
}

# is_refused REGEX
is_refused() {
	make_patch
	has "struct s.*$1" err
	[ ! -s s.diff ] || fail "there is a patch"
}

# As a is pinned, b moves.
A='\tstruct { long x, y; } head;\n\tlong a;\n'
FAR='\tchar far[99];\n\tchar too[99];\n'
Z='\tlong z;\n};\n'

test_text_survives() {
	local b='\t/* caf\xe9,\n\t * in Latin-1 */\n\tlong\tb\tUNUSED; /* one\n\t\t two */\n'
	local top='#define UNUSED __attribute__((unused))\n#define ROW(n) char n[99]\nstruct s {\n'
	local far='\n\tROW(far); // }\n\tROW(too);\n'

	build "$top$A$far$b$Z"
	becomes "$top$A$b$far$Z"
	top='#define BITS(n) :n\nstruct s {\n'
	b='\tenum b\n\t{\n\t\tON, /* first */\n\t\tOFF\n\t} b BITS(2);\n'
	build "$top$A$FAR$b$Z"
	becomes "$top$A$b$FAR$Z"
	top="\xef\xbb\xbfstruct s {\n"
	b='\tunsigned int b:3,\n\t\t     c:4;\n\tunsigned int d:2; // last\n'
	local old="$top$A$FAR$b};" new="$top$A$b$FAR};"
	for compiler in gcc clang; do
		have $compiler || continue
		build "${old//\\n/\\r\\n}" '' $compiler
		becomes "${new//\\n/\\r\\n}"
	done
	build "struct s {\n$A$FAR\tunion {\n\t\tlong b;\n#ifdef X\n\t\tint c;\n#endif\n\t};\n$Z"
	becomes "struct s {\n$A\tunion {\n\t\tlong b;\n#ifdef X\n\t\tint c;\n#endif\n\t};\n$FAR$Z"
}

test_classes() {
	local get='\tlong get() const { return z; }\n'

	build "struct s {\n$A$get$FAR\tlong b = 7;\n$Z" '' g++
	becomes "struct s {\n$A\tlong b = 7;\n$get$FAR$Z"
	build "struct s {\n${A}private:\n${FAR}public:\n\tlong b;\n$Z" '' g++
	is_refused 'would change its access'
	build "struct s {\n$A$FAR\tusing wide = long;\n\twide b;\n$Z" '' g++
	is_refused 'line 7 needs what line 6 declares'
	build "struct s {\n$A$FAR\tlong b;\n\ts() : far{}, b(far[0]) {}\n$Z" '' g++
	is_refused 'initialises a member from one that would come later'
}

test_refusals() {
	build "struct s {\n$A$FAR#ifdef X\n\tint x;\n#endif\n\tlong b;\n$Z"
	is_refused 'would cross the #(ifdef|endif)'
	build "struct s {\n$A$FAR\tlong b, c;\n$Z"
	is_refused 'shares line 6'
	build "struct s {\n$A$FAR\tlong b;\n$Z" \
		'struct s all[] = { { .a = 1 }, { { 1, 2 }, 3, "far" } };'
	is_refused 's.c:6 initialises its members by their order'

	build "struct s {\n$A$FAR\tlong b;\n$Z" 'struct s none = { 0 }, one = { .b = 1 };'
	cp "$header" built
	for edit in '1s/^/\n/' 's/long b/int b/' 's/far.99/far[98/' \
		's/long z;/&\n\tint y;/' 's/long z/&, y/'; do
		sed "$edit" built >"$header"
		is_refused 'has changed since the build'
	done
	cp built "$header"
	becomes "struct s {\n$A\tlong b;\n$FAR$Z"
	refused 'source file' perf annotate --stdio --type-patch="$header"
}

# contended MEMBERS [CODE]: two threads add to a, and read b
contended() {
	build "struct s {\n$1};\n" "void add(struct s *s) { __sync_fetch_and_add(&s->a, 1); }
		long get(struct s *s) { return s->b; } $2"
	samples s add/0,addr=0x1000,tid={1,2},count=50 get/0,addr=0x1008,tid={1,2},count=50
}

test_pad() {
	local pair='\tlong a;\n\tlong b;\n' pins=()

	contended "$pair$FAR\tlong z;\n"
	becomes "struct s {\n\tlong a;\n$FAR\tlong b;\n$Z"
	contended "$pair"
	becomes 'struct s {\n\tlong a;\n\tlong b __attribute__((aligned(64)));\n};\n'
	contended "$pair" 'void *malloc(unsigned long); struct s *make(void) { return malloc(16); }'
	becomes 'struct s {\n\tlong a;\n\tchar pad_after_a[64];\n\tlong b;\n};\n'
}

test_text_survives
test_pad
test_classes
test_refusals
finish
