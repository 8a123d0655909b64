#!/bin/bash
# typeflow: the types that are allocated and freed
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ clang++ ld.lld llvm-objdump

# fills CASE TYPE: four fifths of the memory go to that type
fills() {
	must perf record -q -N -o perf.data -m 512 -e page-faults:u -c 1 \
		--call-graph dwarf,1024 ./t "$1"
	ok perf report --stdio --no-children -g none -s typealloc
	has "^ +(8[0-9]|9[0-9]|100)\.[0-9]+% +[2-7]\.[0-9] MiB +$2 *$"
}

test_memory_by_type() {
	fills wrapped 'struct item'
	fills tail_call 'struct item'
	fills behind_header 'struct record'
	fills of_any_length 'struct closure'
	fills derived 'struct horse'
	fills pooled 'struct item'
	fills copied 'struct line'
	fills array 'struct line'
	has '^# Memory that was first touched: [5-7]\.[0-9] MiB, at 4.0 KiB a fault'
	ok perf script -F ip,typealloc -G
	has ' struct line$'
}

# under CALLEE CALLER EXPECTED: a timer's sample in one function of ./t, called by the other
under() {
	samples -e cpu-clock --lbr t "$1/0,next=1,chain=$(after_call t "$2" "<$1>")"
	rows typealloc -g none --no-children <<<"1|$3"
}

test_time_by_type() {
	under pool_get pooled 'struct item'
	ok perf report --stdio -g none -s typealloc
	has '^# 100.0% of the samples allocate, and 0.0% free'
	lacks Memory
	under pool_put unpooled 'struct item'
	ok perf report --stdio -g none -s typealloc
	has '^# 0.0% of the samples allocate, and 100.0% free'
	under look_up looked_up '(no allocation)'
	under put was_put '(no allocation)'

	samples -e cpu-clock t pool_get/0
	rows typealloc <<<'1|(no call chain)'
}

test_time_in_libc() {
	must perf record -q -N -o perf.data -e cpu-clock:u -F 2000 --call-graph dwarf,1024 ./t churn
	ok perf report --stdio --no-children -g none -s typealloc
	has '^# [1-9][0-9]\.[0-9]% of the samples allocate, and [1-9][0-9]\.[0-9]% free'
	has '^ +[1-9][0-9]\.[0-9]+% +struct item'
	has '^ +[1-9][0-9]\.[0-9]+% +struct record'
}

for compiler in g++ clang++; do
	must "$compiler" -O2 -g -fno-builtin-malloc "$FIXTURES/allocations.cc" -o t
	test_time_by_type
	if can_record; then
		test_memory_by_type
		test_time_in_libc
	fi
done

must clang++ --target=aarch64-linux-gnu -fuse-ld=lld -O2 -g -shared -fPIC -nostdlib -Wl,-Bsymbolic \
	"$FIXTURES/allocations.cc" -o t
test_time_by_type
finish
