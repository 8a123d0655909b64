#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that build tests/typeflow/cases/ in some ways; see typeflow_cases.py.

# shellcheck source=typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

cases=$fixtures/cases
ablation=()
# shellcheck disable=SC2034 # for the tests
portable=("$cases"/{arrays,backward,casts,control,globals,members}.c
	"$cases"/{pointers,stack,traps,other-unit}.c)

# check COMPILER ARGUMENT...
check() {
	local keep_apart=()

	[[ $1 != clang* ]] || have llvm-symbolizer || return
	# gcc would turn a case into a jump to another with the same code.
	[[ $1 == *gcc* || $1 == g++ ]] && keep_apart=(-fno-ipa-icf)
	python3 -B "$lib/typeflow_cases.py" "${ablation[@]}" "$@" -g "${keep_apart[@]}" ||
		failures=$((failures + 1))
}

# check_kernel COMPILER ARGUMENT...
check_kernel() {
	check "$@" -DKERNEL -O2 -fno-pie -static -nostdlib -fuse-ld=lld -Wl,-T,"$cases/kernel.lds" \
		"$cases/kernel.c"
}
