#!/bin/bash
# typeflow: members named in C++
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need g++ clang++
flags=(-std=c++17 -O2 -fPIC -shared "$CASES"/{classes,containers,other-unit}.cc)

check g++ "${flags[@]}"
check clang++ "${flags[@]}"
finish
