#!/bin/bash
# typeflow: the views on types from BTF
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need pahole
perf version --build-options | grep -q ' bpf: \[ on' || skip "perf was built without libbpf"

test_views() {
	samples t both_ends/all,count=20
	ok perf annotate --stdio --type-layout --type-advice
	count 1 '^# Types came from BTF'
	has 'unsigned int kind:3;'
	has 'reorder +struct job'
	has '^\s+atomic_t users;'
	ok perf annotate --data-type-json=-
	has '"name": ?"id"'
}

# A pointer to itself, as the only member of the parameter's struct.
test_cycle() {
	python3 - >types <<-'EOF'
		import struct, sys
		names = b"\0by_parameter\0loop\0"
		types = struct.pack("<20I", 0, 2 << 24, 1, 14, 4 << 24 | 1, 64, 14, 1, 256,
		                    0, 2 << 24, 2, 0, 13 << 24 | 1, 0, 14, 3, 1, 12 << 24, 4)
		header = struct.pack("<HBB5I", 0xeb9f, 1, 0, 24, 0, 80, 80, len(names))
		sys.stdout.buffer.write(header + types + names)
	EOF
	must objcopy --update-section .BTF=types t cycle
	samples cycle by_parameter/0
	ok perf annotate --stdio --type-layout
	has 'struct loop'
	lacks '\*{100}'
}

must gcc -O2 -g -fcf-protection=none "$FIXTURES/btf.c" -o t
must env LLVM_OBJCOPY=objcopy pahole -J t
must strip -g t
test_views
test_cycle
finish
