#!/bin/bash
# typeflow: reports on corrupted DWARF
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"
need_x86_64

must gcc -O2 -g -fPIC -shared -nostdlib -Wl,--build-id=none "$FIXTURES/dwarf/first.c" -o sound
cp sound t
samples t all
ok perf report --stdio -s sym,typeoff
has 'struct config \+0x8 \(hot\)'
lacks . err

# Each copy has a few bytes of one section changed, the same ones on every run.
must python3 - <<'EOF'
import random
import re
import subprocess

listing = subprocess.check_output(["readelf", "-SW", "sound"], text=True)
sections = re.findall(r"\.debug_(?:info|abbrev|loclists|rnglists) +\w+ +\w+ (\w+) (\w+)", listing)
for seed in range(16):
    generator = random.Random(seed)
    start, size = (int(number, 16) for number in sections[seed % len(sections)])
    content = bytearray(open("sound", "rb").read())
    for _ in range(1 + seed // 2):
        content[start + generator.randrange(size)] ^= generator.randrange(1, 256)
    open(f"damaged-{seed}", "wb").write(content)
EOF

for damaged in damaged-*; do
	cp "$damaged" t
	ok perf report --stdio -s sym,typeoff
	has ' first_unit '
	cat err >>warnings
	ok perf annotate --stdio --data-type
done
has "$PWD/t: the DWARF is damaged" warnings
finish
