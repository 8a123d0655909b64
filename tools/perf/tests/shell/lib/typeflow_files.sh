#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests of how files are found.  It builds on typeflow_check.sh.

# shellcheck source=tools/perf/tests/shell/lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"
need_x86_64
need objcopy strip

# program COMPILER [FLAG...]: builds ./t in a new folder, with a sample on each of its accesses
program() {
	cd "$(mktemp -d "$WORK/XXXXXX")" || exit 1
	echo "== $*"
	must "$1" -O2 -g "${@:2}" "$FIXTURES/image/program.c" -o t
	samples t by_pointer/0 by_name/0 by_thread/0
}

# Moves the DWARF and the symbols of ./t into ./t.debug.
split_debug_info() {
	must objcopy --only-keep-debug t t.debug
	must strip t
}

build_id() {
	readelf -n "$1" 2>/dev/null | awk '/Build ID/ { print $3 }'
}

# move FILE PATH: makes the folders on the way
move() {
	must mkdir -p "$(dirname "$2")"
	must mv "$1" "$2"
}

# by_build_id FILE ROOT: installs a debug file as distributions do
by_build_id() {
	move "$1" "$2/usr/lib/debug/.build-id/$(build_id "$1" | sed 's|..|&/|').debug"
}

# typed [OPTION...]: the samples that program() has written all get their types
typed() {
	rows typeoff "$@" <<-EOF
		1|struct account +0x8 (balance)
		1|struct totals +0x8 (writes)
		1|struct scratch +0x8 (second)
	EOF
}

# warned REGEX [OPTION...]: there are no types, and one warning that says why
warned() {
	ok perf report --stdio -s typeoff "${@:2}"
	lacks '^[^#]*struct'
	count 1 '^Warning: ' err
	has "^Warning: $1" err
}

# Builds ./vmlinux and the module ./demo.o.
build_kernel() {
	local compile=(gcc -O2 -g -fno-pic -mcmodel=kernel -fcf-protection=none
		       -fno-asynchronous-unwind-tables "$FIXTURES/image/module.c" -nostdlib)

	must "${compile[@]}" -r -Wl,--build-id -o demo.o
	echo 'struct clock { long ticks, laps; } imported_clock;' >rest.c
	echo 'void imported_function(void) {}' >>rest.c
	must "${compile[@]}" -static -T "$FIXTURES/image/kernel.lds" -Wl,-e,_text,--build-id \
		rest.c -o vmlinux
}

# kernel_samples PATH: writes ./perf.data for those two, with the module loaded from there
kernel_samples() {
	must env PYTHONPATH="$LIB" python3 -B "$FIXTURES/image/kernel_data.py" vmlinux demo.o "$1"
}
