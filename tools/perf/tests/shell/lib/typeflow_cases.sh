#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that build tests/typeflow/cases/ in some ways; see typeflow_cases.py.

# shellcheck source=typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

CASES=$FIXTURES/cases
ABLATION=()
# shellcheck disable=SC2034 # for the tests
PORTABLE=("$CASES"/{arrays,backward,casts,control,globals,members}.c
	"$CASES"/{pointers,stack,traps,other-unit}.c)

# check COMPILER ARGUMENT...
check() {
	local keep_apart=()

	[[ $1 != clang* ]] || have llvm-symbolizer || return
	# gcc would turn a case into a jump to another with the same code.
	[[ $1 == *gcc* || $1 == g++ ]] && keep_apart=(-fno-ipa-icf)
	python3 -B "$LIB/typeflow_cases.py" "${ABLATION[@]}" "$@" -g "${keep_apart[@]}" ||
		failures=$((failures + 1))
}

# check_kernel COMPILER ARGUMENT...
check_kernel() {
	check "$@" -DKERNEL -O2 -fno-pie -static -nostdlib -fuse-ld=lld -Wl,-T,"$CASES/kernel.lds" \
		"$CASES/kernel.c"
}
