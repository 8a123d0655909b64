#!/bin/bash
# typeflow: the arm64 lifter agrees with objdump
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_lifter.sh
. "$(dirname "$0")/lib/typeflow_lifter.sh"

need python3 aarch64-linux-gnu-objdump
libc=/usr/aarch64-linux-gnu/lib/libc.so.6
[ -e $libc ] || libc=/usr/lib/aarch64-linux-gnu/libc.so.6
[ -e $libc ] || skip "no libc for arm64 is installed"
build_with_lifters lift-arm64

must aarch64-linux-gnu-objcopy -O binary -j .text $libc code
ok python3 "$FIXTURES/lifter/against-objdump.py" ./lift-arm64 code
has '^[0-9]{5,} compared, 0 different'

ok python3 "$FIXTURES/lifter/against-objdump.py" ./lift-arm64
has '^[0-9]{5,} compared, 0 different'
finish
