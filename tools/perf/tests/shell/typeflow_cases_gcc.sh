#!/bin/bash
# typeflow: members named in C, built by gcc
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
sources=("${PORTABLE[@]}" "$CASES/x86.c")
must gcc -g -O2 -fPIC -shared -o libshared.so "$CASES/library.c"

check gcc -O2 -fPIC -shared -fstack-protector-strong "${sources[@]}" "$CASES/register.c"
check gcc -O0 -fPIE -pie "${sources[@]}" ./libshared.so
check gcc -O3 -mavx2 -fno-pie -no-pie "${sources[@]}" ./libshared.so
check gcc -O2 -flto -fPIC -shared -mtls-dialect=gnu2 -mindirect-branch=thunk \
	-mfunction-return=thunk -fcf-protection=none "${sources[@]}"
finish
