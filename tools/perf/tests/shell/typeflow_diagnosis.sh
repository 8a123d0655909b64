#!/bin/bash
# typeflow: working sets, stalls, and the remedies that fit them
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need addr2line
must gcc -O2 -g "$FIXTURES/views/stalls.c" -o t

# advise SPREAD...: see typeflow_spread.py
advise() {
	must python3 -B "$LIB/typeflow_spread.py" t "$FIXTURES/views/stalls.c" "$@"
	ok perf annotate --stdio --type-advice
}

# finds KIND TYPE REGEX: the first finding
finds() {
	grep -Em1 '^ *[0-9.]+%  ' out >first
	has "^ *[0-9.]+%  $1 +struct $2  .*$3" first
}

finds_nothing() {
	lacks '^ *[0-9.]+%  '
	has "$1.*; no remedy is known"
}

test_working_set() {
	advise size,kib=102400
	has 'struct note \(100.0%\): chase; (8.|9.|100|110|120) MiB of pages'
	advise size,kib=4096,pitch=512
	has ' 4\.[0-9] MiB of pages, 1[1-4]% of their lines in use'
	advise size,kib=4000000,count=100
	has 'at least [0-9.]+ MiB of pages'

	# The register that held the address has the next node.
	advise link,kib=8192
	has ' (7\.[5-9]|8\.[0-5]) MiB of pages'

	# Neither a hot page nor a second process changes how large it is.
	advise size,kib=4 size,kib=102400
	has ' (8.|9.|100|110|120) MiB of pages'
	advise size,kib=30000,count=25000 size,kib=4,count=500
	has ' (2[7-9]|30) MiB of pages'
	advise size,kib=30000,count=200 size,kib=4,count=5000
	has ' 4\.0 KiB of pages|chase; 8\.0 KiB of pages'
	advise size,kib=8192,pid=1 size,kib=8192,pid=2
	has ' (7\.[0-9]|8\.[0-9]) MiB of pages'

	advise size,kib=102400,count=80000,weight=300
	has ' (9.|100|110) MiB of pages.*, from a part of the samples;'
}

test_stall() {
	advise size,kib=16
	finds_nothing 'busy, not waiting for memory.*stays in the cache'
	advise size,kib=102400,others=1000
	finds_nothing 'busy, not waiting for memory'
	advise size,kib=102400,others=100
	has 'waits for 9.% of its time, on first touch at stalls.c:[0-9]+'

	# A stream that draws more than any neighbour, but less than they do together.
	advise from,kib=102400,count=1000,others=240
	finds_nothing 'stream .*busy, not waiting for memory'

	advise size,kib=102400,weight=5
	finds_nothing 'busy, not waiting'
	advise size,kib=16,weight=320
	has 'waits for 95% of its time'

	# Without addresses, a small share may be of a small table.
	samples -e cpu-clock t total/0,next=1,count=20 main,count=980
	ok perf annotate --stdio --type-layout
	has '^Diagnosis: .*cannot tell whether it waits'
	samples -e cpu-clock t total/0,next=1,count=200 main,count=800
	ok perf annotate --stdio --type-layout
	has '^Diagnosis: .*waits for 100%'

	samples -e page-faults t total/0,count=100
	ok perf annotate --stdio --type-advice
	finds_nothing 'cannot tell whether it waits'
}

test_lists() {
	advise size,kib=102400,pitch=0,ordered=1
	finds pool note 'other data lies between these nodes'
	has '^ +or container struct note \(100.0%\)'
	count 1 '^ *[0-9.]+%  '
	advise size,kib=102400
	lacks pool
	advise key,kib=8192
	finds container entry 'the loop around stalls.c:[0-9]+ in search\(\) searches a chain .* by .key.'
	advise seen,kib=8192 mark,kib=8192,count=200
	finds container entry 'finds each node from the one before'
}

test_huge_pages() {
	advise hop,kib=102400
	finds huge-pages entry 'madvise\(MADV_HUGEPAGE\) on the array of struct entry'
	lacks GLIBC_TUNABLES
	advise hop,kib=8192
	lacks huge-pages

	advise size,kib=102400
	has 'huge-pages +struct note .*GLIBC_TUNABLES'
	advise size,kib=102400,ordered=1
	lacks huge-pages
	advise size,kib=102400 from,kib=16,count=8000
	has '%  container +struct note'
	lacks huge-pages
}

test_pointees() {
	advise price,kib=8192
	finds embed ware 'make .price. \(stalls.c:[0-9]+\) that struct \(16 bytes\)'
	advise probe,kib=8192,pitch=208
	finds cache-key frame 'keep a copy of .number. next to .page.'
	lacks embed
}

test_prefetch() {
	advise number,kib=8192,pitch=208,weight=200
	finds_nothing 'overlaps their misses'
	advise salt,kib=8192
	finds prefetch choice "in descend\(\), prefetch the node's children"
	advise head,kib=8192,count=3000
	finds prefetch arc 'in spread\(\), where an entry is added to .queue. of struct graph'

	advise arc,kib=8192
	has 'prefetch struct arc .* in the outer loop at .* prefetch the first struct arc'

	advise text,kib=102400,pitch=0,ordered=1
	finds_nothing 'chase'
}

test_system_library() {
	local name=/lib/${PWD:6}.so

	advise salt,kib=8192
	must install -D t "root$name"
	LC_ALL=C must sed -i "s|$PWD/t|$name|" perf.data
	ok perf annotate --stdio --type-advice --symfs root
	lacks '^ *[0-9.]+%  '
	has '^Withheld: prefetch .* struct choice, because the code is in a library of the system'
}

test_narrow() {
	advise from,kib=102400,value=-1000
	finds narrow span 'use 32 bits for .from., .to. \(no value was sampled\), .*about 8 bytes, not 16'
	advise from,kib=102400,value=0x123456789a
	finds_nothing 'stream .*waits'
}

# in_two_threads FUNCTION
in_two_threads() {
	local time all=()

	for time in $(seq 1000000 1000000 100000000); do
		all+=("$1/0,next=1,period=1000000,time=$time,"{tid=1\,cpu=0,tid=2\,cpu=1})
	done
	samples -e cpu-clock t "${all[@]}"
	ok perf annotate --stdio --type-advice
}

test_per_thread() {
	in_two_threads add
	finds per-thread meter 'give each thread a .meter.sum. of its own'
	in_two_threads take_ticket
	finds_nothing 'true sharing'
}

test_library_containers() {
	cat >db.cc <<-'EOF'
	#include <map>
	#include <vector>
	struct Db { std::map<long, long> index; std::vector<long> ids; };
	extern "C" bool look_up(Db *db, long key) { return db->index.count(key); }
	extern "C" long id_at(Db *db, long at) { return db->ids[at]; }
	int main() {}
	EOF
	must g++ -O2 -g db.cc -o db
	samples db look_up/all,count=20 id_at/1,count=100
	ok perf annotate --stdio --type-advice
	count 1 '%  container  struct Db  .index. of struct Db \(db.cc:3\) has a node for each element'
	lacks '%  container .*ids'
	has '^long int behind .ids. of struct Db .*no remedy is known'
}

test_working_set
test_stall
test_lists
test_huge_pages
test_pointees
test_prefetch
test_system_library
test_narrow
test_per_thread
have g++ && test_library_containers
finish
