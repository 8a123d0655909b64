#!/bin/bash
# typeflow: every way of shipping debug info
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need clang ld.lld dwz

for flags in "-no-pie -fno-pie" -static -gz=zlib "-gdwarf-4 -fdebug-types-section" -gsplit-dwarf; do
	# shellcheck disable=SC2086 # several words
	program gcc $flags
	typed
done

# lld's addresses are not their offsets in the file.
program clang -fuse-ld=lld -gdwarf64
typed

if perf check -q feature zstd || skip_part "perf was built without zstd"; then
	program gcc -Wl,--compress-debug-sections=zstd
	typed
fi

program gcc -Wl,--build-id=none
split_debug_info
must objcopy --add-gnu-debuglink=t.debug t
typed
move t.debug .debug/t.debug
typed
move t "root$PWD/t"
move .debug/t.debug "root/usr/lib/debug$PWD/t.debug"
typed --symfs root

program gcc
must cp t twin
must dwz -m common -M /usr/lib/debug/.dwz/common t twin
samples t by_pointer/0 by_name/0 by_thread/0
typed
split_debug_info
by_build_id t.debug root
move t "root$PWD/t"
move common root/usr/lib/debug/.dwz/common
typed --symfs root
by_build_id root/usr/lib/debug/.dwz/common root
typed --symfs root

finish
