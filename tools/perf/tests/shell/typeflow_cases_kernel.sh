#!/bin/bash
# typeflow: members named in an x86-64 kernel
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need clang ld.lld
flags=(-mcmodel=kernel -mno-red-zone -mno-sse -fcf-protection=none -fno-asynchronous-unwind-tables)

check_kernel gcc "${flags[@]}" -pg -mfentry -mindirect-branch=thunk-extern \
	-mindirect-branch-register -mfunction-return=thunk-extern
check_kernel gcc "${flags[@]}" -DZERO_BASED -Wl,--defsym=zero_based=1
check_kernel clang "${flags[@]}" -mretpoline-external-thunk
finish
