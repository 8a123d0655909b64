#!/bin/bash
# typeflow: members named in arm64 code
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need clang ld.lld python3 readelf aarch64-linux-gnu-objdump
clang=(clang --target=aarch64-linux-gnu -mno-outline-atomics -ffreestanding -nostdlib -fuse-ld=lld)
sources=(-DGUESSES -Wno-array-bounds "${PORTABLE[@]}" "$CASES"/{summaries,arm64}.c)

check "${clang[@]}" -O2 -fPIC -shared "${sources[@]}"
check "${clang[@]}" -O0 -fPIC -shared "${sources[@]}"
check "${clang[@]}" -O3 -march=armv8.5-a -mbranch-protection=standard -fno-pie -static -Wl,-e,main \
	"${sources[@]}" "$CASES/library.c"
check "${clang[@]}" -O2 -std=c++17 -fPIC -shared "$CASES"/{classes,other-unit}.cc
check_kernel "${clang[@]}" -mgeneral-regs-only
finish
