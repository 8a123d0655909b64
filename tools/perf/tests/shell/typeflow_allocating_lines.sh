#!/bin/bash
# typeflow: the lines that allocate a type
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ clang++ ld.lld llvm-objdump

line_of() {
	printf 'allocations.cc:%s\\b' "$(grep -n -- "$1" "$FIXTURES/allocations.cc" | cut -d: -f1)"
}

# allocated_at FUNCTION TYPE REGEX: with a sample in that function, and none near the allocation
allocated_at() {
	samples t "$1/0"
	ok perf annotate --stdio --type-layout --data-type="$2"
	has "allocated at.* $(line_of "$3")"
}

test_allocating_lines() {
	allocated_at was_put item 'item \*new_item'
	allocated_at was_put item 'void wrapped'
	allocated_at was_put item 'void pooled'
	lacks "$(line_of 'void looked_up')"
}

for compiler in g++ clang++; do
	must "$compiler" -O2 -g -fno-builtin-malloc "$FIXTURES/allocations.cc" -o t
	test_allocating_lines
done

must clang++ --target=aarch64-linux-gnu -fuse-ld=lld -O2 -g -shared -fPIC -nostdlib -Wl,-Bsymbolic \
	"$FIXTURES/allocations.cc" -o t
test_allocating_lines
finish
