#!/bin/bash
# typeflow: members named by guesses
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need g++ clang
sources=(-DGUESSES -w -fPIC -shared "${PORTABLE[@]}" "$CASES/summaries.c")

check gcc -O2 "${sources[@]}" "$CASES/register.c"
check gcc -O0 "${sources[@]}"
check gcc -O2 -flto "${sources[@]}"
check clang -O2 "${sources[@]}"
check clang -O0 "${sources[@]}"
check g++ -DGUESSES -std=c++17 -O2 -fPIC -shared "$CASES"/{containers,other-unit}.cc
finish
