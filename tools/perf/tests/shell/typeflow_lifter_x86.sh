#!/bin/bash
# typeflow: the x86-64 lifter agrees with Zydis
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_lifter.sh
. "$(dirname "$0")/lib/typeflow_lifter.sh"

need_x86_64
echo '#include <Zydis/Zydis.h>' | gcc -E - >/dev/null 2>&1 || skip "Zydis is not installed"
build_with_lifters against-zydis -lZydis

for library in libc.so.6 libm.so.6; do
	must objcopy -O binary -j .text "$(gcc -print-file-name=$library)" code
	ok ./against-zydis code
	has '^[0-9]{5,} compared, 0 unlisted, 0 different'
done

ok ./against-zydis
has '^[0-9]{6,} compared, .*, 0 different'
finish
