#!/bin/bash
# typeflow: one warning for each file that cannot have types
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need clang dwz

program gcc -g0
warned "$PWD/t: no debug info; .*-g"
ok perf report --stdio -q -s typeoff
lacks Warning err

must mv t gone
warned "$PWD/t: the file was not found; .*perf archive"
must head -c 5000 gone >t
warned "$PWD/t: .*not a sound ELF file"

program gcc -g1
warned "$PWD/t: .*line tables"
program clang -gline-tables-only
warned "$PWD/t: .*line tables"

program gcc -gsplit-dwarf -gdwarf-4
must dwp -e t
must rm ./*.dwo
ok perf report --stdio -s typeoff
grep -q 'struct account' out || warned "$PWD/t: .*\.dwp"
must rm t.dwp
warned "$PWD/t: .*\.dwo"

program gcc
must cp t twin
must dwz -m common t twin
must rm common
warned "$PWD/t: its dwz file common is missing"

# A stale debug file is told by its build-id or, without one, by its checksum.
for id in sha1 none; do
	program gcc -Wl,--build-id=$id
	split_debug_info
	must objcopy --add-gnu-debuglink=t.debug t
	must gcc -O0 -g -Wl,--build-id=$id "$FIXTURES/image/program.c" -o t.debug
	warned "$PWD/t: build-id mismatch: $PWD/t.debug is from another build"
done

program clang
must clang -O2 -g -gsplit-dwarf=single -c "$FIXTURES/image/program.c" -o t.o
must gcc t.o -o t
samples t by_pointer/0
warned "$PWD/t: libdw finds no unit of this build in t.o"

program gcc
echo nonsense >abbreviations
must objcopy --update-section .debug_abbrev=abbreviations t
warned "$PWD/t: .*damaged"

program gcc
if can_record; then
	must perf record -q -N --buildid-mmap -o perf.data -e page-faults:u -c 1 ./t
	must gcc -O0 -g "$FIXTURES/image/program.c" -o t
	ok perf report --stdio -s typeoff
	count 1 "^Warning: $PWD/t: build-id mismatch" err
	lacks 'struct account'
	lacks vdso err
fi

echo "== a file without a build-id that has changed since"
program gcc -Wl,--build-id=none
typed -i perf.data
lacks Warning err
must touch -d '-1 minute' perf.data
ok perf report --stdio -s typeoff
has "^Warning: $PWD/t: it is newer than the recording.*100.0% of the samples" err
lacks struct
typed -i perf.data --force
lacks Warning err

echo "== only the files that cost the most are named"
program gcc -g0
places=()
for n in 1 2 3 4 5 6; do
	must cp t "copy$n"
	places+=("by_pointer/0,binary=copy$n,count=$n")
done
samples t by_pointer/0,count=79 "${places[@]}"
ok perf report --stdio -s type
sed "s|^Warning: $PWD/||; s/: no debug info.*(/ (/" err | diff -u - <(cat <<-EOF
	t (79.0% of the samples)
	copy6 (6.0% of the samples)
	copy5 (5.0% of the samples)
	... and 4 more (10.0% of the samples); -v lists all
EOF
) || fail "other warnings"
ok perf report --stdio -s type -v
count 7 '^Warning: .*no debug info' err

echo "== what concerns under 1% of the samples waits for -v"
program gcc
must objcopy --strip-debug t copy1
samples t by_pointer/0,count=199 by_pointer/0,binary=copy1
ok perf report --stdio -s type
lacks . err
ok perf report --stdio -s type -v
has '^Warning: .*copy1: no debug info' err

finish
