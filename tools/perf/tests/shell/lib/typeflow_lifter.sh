#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that link the lifters into a program of their own.

# shellcheck source=typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

# build_with_lifters NAME [FLAG...]: makes ./NAME from tests/typeflow/lifter/NAME.c
build_with_lifters() {
	local name=$1 perf=$FIXTURES/../..
	local x86=$perf/../arch/x86

	shift
	need cc awk
	[ -e "$x86/lib/insn.c" ] || skip "perf's source is not here"
	must awk -f "$x86/tools/gen-insn-attr-x86.awk" "$x86/lib/x86-opcode-map.txt" >inat-tables.c
	must cc -w -D_GNU_SOURCE -I. -I"$perf" -I"$perf/util" -I"$perf/../include" \
		-I"$x86/include" -o "$name" "$FIXTURES/lifter/$name.c" \
		"$perf/tests/typeflow-lifted.c" "$perf"/util/typeflow/arch/{.,*}/*.c \
		"$x86"/lib/{insn,inat}.c "$@"
}
