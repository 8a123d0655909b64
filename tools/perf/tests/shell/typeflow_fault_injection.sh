#!/bin/bash
# typeflow: a slow analysis shows progress, and one without memory fails
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"

ldd "$(command -v perf)" | grep -q 'lib[am]san' && skip "a sanitizer has taken over malloc()"
getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "this needs glibc"
must gcc -O2 -shared -fPIC "$FIXTURES/fault-injection.c" -o fault-injection.so -Wl,-z,defs
build_conn conn
samples conn all

# slowly COMMAND...: runs it so that each instruction takes a second
slowly() {
	ok env SLOW_CLOCK=1 LD_PRELOAD=./fault-injection.so "$@"
}

test_progress() {
	local terminal=(python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])')

	slowly "${terminal[@]}" perf --no-pager report --stdio -s type
	has 'Finding data types: [0-9]+ instructions'
	lacks $'instructions\e\\[K\r[^\r]'
	has 'struct conn'

	slowly "${terminal[@]}" perf --no-pager report --stdio -s type -q
	lacks Finding
	slowly perf report --stdio -s type
	lacks Finding
	lacks Finding err
}

# starved SIZE N COMMAND...: runs it with the Nth kind of allocation of that size or more failing
starved() {
	rm -f failed
	run env FAIL_SIZE="$1" FAIL_ALLOCATION="$2" LD_PRELOAD=./fault-injection.so "${@:3}"
	[ -e failed ]
}

# perf does not tell why it has no symbols for a file, and then says so in the rows.
only_lacks_symbols() {
	local name

	for name in out whole; do
		sed -E 's/^ *[0-9.]+%//; s/ +/ /g' $name | sort -u >$name.rows
	done
	grep -q '(no symbol)\|(no debug info)' out &&
		! comm -23 out.rows whole.rows | grep -v '(no symbol)\|(no debug info)'
}

# test_memory SIZE COMMAND...: whichever allocation fails, the output is whole or there is an error
test_memory() {
	local size=$1 n=${skipped:-0}

	shift
	ok "$@"
	mv out whole
	: >errors
	while starved "$size" $((++n)) "$@"; do
		if [ "$STATUS" = 0 ]; then
			cmp -s out whole || only_lacks_symbols || fail "wrong output with status 0"
		elif [ "$STATUS" -gt 128 ] && [ "$STATUS" -lt 160 ]; then
			fail "status $STATUS"
		fi
		lacks damaged err
		cat err >>errors
		grep -q 'idle task' err && before_events=${before_events:-$n}
	done
	has 'Out of memory while finding data types' errors
}

test_progress
test_memory 0 perf report --stdio -q -s type,typeoff
test_memory 33000 perf annotate --stdio --type-layout --type-sharing --type-advice
build_kernel
must cp demo.o demo.ko
kernel_samples "$PWD/demo.ko"
# Up to the first event, this report allocates as the other did.
skipped=$before_events test_memory 0 perf report --stdio -q -s type,typeoff --vmlinux "$PWD/vmlinux"
finish
