#!/bin/bash
# typeflow: members named in C, built by clang
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need clang
sources=(-Wno-array-bounds "${PORTABLE[@]}" "$CASES/x86.c")
must clang -g -O2 -fPIC -shared -o libshared.so "$CASES/library.c"

check clang -O2 -fPIC -shared -fstack-protector-strong "${sources[@]}"
check clang -O0 -fPIE -pie "${sources[@]}" ./libshared.so
check clang -O3 -mavx2 -mretpoline -mcmodel=large -fno-pie -no-pie "${sources[@]}" ./libshared.so
finish
