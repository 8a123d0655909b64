#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests of perf's data type views.  Sourcing it moves to an empty folder,
# which is also the home, and is removed at exit.  End the test with "finish".

LIB=$(cd "$(dirname "$0")/lib" && pwd)
FIXTURES=${LIB%/shell/lib}/typeflow
failures=0
skipped_parts=0

# bash and python3 end with status 2 for their own errors, and perf test takes that for a skip.
leave() {
	local result=$?

	[ $result = 2 ] && [ $skipped_parts = 0 ] && result=1
	[ -e "$WORK/not-found" ] && result=1
	cleanup
	rm -rf "$WORK"
	exit $result
}

# This runs in a subshell, and so cannot count a failure itself.
command_not_found_handle() {
	echo "FAIL: $1: command not found" | tee -a "$WORK/not-found" >&2
	return 127
}

WORK=$(mktemp -d "${TMPDIR:-/tmp}/__perf_test.typeflow.XXXXXX") || exit 1
trap leave EXIT
trap 'exit 1' INT TERM
cd "$WORK" || exit 1
unset PERF_CONFIG
export HOME=$WORK PERF_CONFIG_NOSYSTEM=1 DEBUGINFOD_URLS='' PERF_PAGER=cat LC_ALL=C.UTF-8

# A test that starts something redefines this.
cleanup() {
	:
}

skip() {
	skip_part "$@"
	finish
}

# The test goes on, but ends as skipped if it does not fail.  This gives false.
skip_part() {
	echo "Skip: $*"
	skipped_parts=$((skipped_parts + 1))
	false
}

# Tests ask perf for its features, and a perf that cannot start would seem to have none.
perf version >/dev/null || exit 1

# These two are conditions for a part of a test.
can_record() {
	perf record -q -N -e page-faults:u -o /dev/null true >/dev/null 2>&1
	case $? in
	0) ;;
	12[67] | 13[0-9]) echo "FAIL: perf record could not run, or crashed"; exit 1 ;;
	*) skip_part "this user may not record" ;;
	esac
}

have() {
	for program; do
		command -v "$program" >/dev/null || skip_part "$program is not installed" || return
	done
}

need() {
	have "$@" || finish
}

# A perf from before --code-with-type neither records nor reads the size of a cache line.
reads_cacheline_size() {
	perf annotate -h 2>&1 | grep -q code-with-type
}

need_x86_64() {
	[ "$(uname -m)" = x86_64 ] || skip "the test's programs are for x86-64"
	need gcc objdump readelf python3
}

# must COMMAND...: a step without which the test cannot go on
must() {
	"$@" || { echo "FAIL: $*"; exit 1; }
}

# build_conn OUTPUT [FLAG...]: the program that most of the views' tests sample
build_conn() {
	local output=$1

	shift
	must gcc -O2 -g -fcf-protection=none "$@" -DOTHER_UNIT -c "$FIXTURES/conn.c" -o other.o
	must gcc -O2 -g -fcf-protection=none "$@" "$FIXTURES/conn.c" other.o -o "$output"
}

# samples [OPTION...] BINARY SAMPLE...: writes ./perf.data; see typeflow_data.py
samples() {
	must python3 "$LIB/typeflow_data.py" perf.data "$@"
}

# after_call BINARY FUNCTION REGEX: the return address of the first such call
after_call() {
	llvm-objdump -d --no-show-raw-insn --disassemble-symbols="$2" "$1" |
		grep -E -m1 -A1 -- "$3" | awk 'END { sub(":", "", $1); print "0x" $1 }'
}

fail() {
	echo "FAIL: $1"
	sed 's/^/    /' out err
	failures=$((failures + 1))
}

# run COMMAND...: leaves its output in ./out and ./err, and its exit status in $STATUS
run() {
	echo "+ $*"
	STATUS=0
	"$@" >out 2>err </dev/null || STATUS=$?
}

# ok COMMAND...: the same, for a command that must succeed
ok() {
	run "$@"
	[ "$STATUS" = 0 ] || fail "status $STATUS"
}

# refused REGEX COMMAND...: it must end with an error, not a signal, and say this
refused() {
	local message=$1

	shift
	run "$@"
	if [ "$STATUS" = 0 ] || { [ "$STATUS" -gt 128 ] && [ "$STATUS" -lt 160 ]; }; then
		fail "status $STATUS"
	fi
	has "$message" err
}

# has REGEX [FILE], lacks REGEX [FILE] and count N REGEX [FILE] look at ./out by default.
has() {
	grep -Eq -- "$1" "${2:-out}" || fail "no line matches: $1"
}

lacks() {
	! grep -Eq -- "$1" "${2:-out}" || fail "a line matches: $1"
}

count() {
	[ "$(grep -Ec -- "$2" "${3:-out}")" = "$1" ] || fail "not $1 lines match: $2"
}

# rows KEYS [OPTION...] <EXPECTED: the report has just these rows, "samples|key|...", in any order
rows() {
	local keys=$1

	shift
	sort >expected
	ok perf report --stdio -q -t '|' -s "$keys" -F "sample,$keys" "$@"
	sed -E 's/ *\| */|/g; s/^ +| +$//g; /^$/d' out | sort | diff -u expected - ||
		fail "other rows than expected"
}

finish() {
	exit $((failures ? 1 : skipped_parts ? 2 : 0))
}
