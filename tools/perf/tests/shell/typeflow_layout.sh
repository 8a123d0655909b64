#!/bin/bash
# typeflow: a type's layout with its samples
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g "$FIXTURES/views/layout.c" -o layout

layout() {
	ok perf annotate --stdio --type-layout "$@"
}

test_rows() {
	samples layout get_id/0 is_seven/0 set_id/0 bump_tx/0,count=2 get_real/0 past_rx/0,count=4 \
		count_total/0,count=10
	layout --data-type=conn
	has '^# Data types cover 100.0%'
	has "^Layout of 'struct conn' in .*/layout \(10 samples"
	has '^ +100.00% +50.00% +7 +3 +0 +216 +struct conn \{$'
	has '^ +30.00% +15.00% +2 +1 +0 +4 +int id;$'
	has '^ +4 +4 +/\* XXX 4 bytes hole \*/$'
	has '^ +16:1 +0:3 +unsigned int kind:3;$'
	has ' 4 bits hole '
	has ' cacheline 1 boundary \(64 bytes\) was 16 bytes ago '
	has '^ +20.00% +10.00% +0 +2 +88 +8 +long( int)? tx;$'
	has '^ +96 +40 +/\* 5 cold members, cold1 \.\.\. cold5, with 7 bytes in 1 hole \*/$'
	has '^ +136 +8 +long( int)? count;$'
	has '^ +10.00% .* 136 +8 +double real;$'
	has '^ +40.00% .* 144 +8 +long( int)? rx;$'
	has '\} history\[4\];$'
	has '^ +209 +7 +/\* padding: 7 bytes \*/$'
	has 'size: 216, cachelines: 4,'
	lacks 'cold3|Latency|HITM|long int;'

	layout --data-type=conn -v
	has 'cold3;$'

	layout
	has "^Layout of 'long( int)?'"
	mv out annotated
	ok perf report --type-layout
	grep -v '^#' out | diff <(grep -v '^#' annotated) - || fail "report differs from annotate"
}

test_stack() {
	samples layout get_id/0,count=3 read_local,count=5
	layout
	has "^Layout of 'struct conn' in .*\(3 samples"
	has "^Layout of 'struct conn' on the stack in .*\(5 samples"
	has '^ +100.00% +62.50% +5 +0 +0 +4 +int id;$'
}

test_recorded_line_size() {
	samples --cacheline 128 layout get_id/0 get_real/0
	layout
	if reads_cacheline_size; then
		has 'cacheline 1 boundary \(128 bytes\)'
		has 'cachelines: 2,'
	else
		has 'cachelines: 4,'
	fi
}

test_memory_samples() {
	samples layout get_id/0,src=load-l1,weight=4,count=3 get_id/0,src=load-hitm,weight=108
	layout
	has 'Stores +Latency +L1 miss +HITM +Offset'
	has ' 4 +0 +30 +25.0% +1 +0 +4 +int id;$'

	# IBS gives a latency only to the loads that miss.
	samples layout get_id/0,src=load-l1,weight=0,count=3 get_id/0,src=load-forwarded,weight=108
	layout
	has ' 4 +0 +108 +25.0% +1 +0 +4 +int id;$'
}

test_events() {
	samples -e precise -e page-faults layout get_id/0,period=1000 set_last/0,event=1
	layout
	count 2 '^Layout of'
	has '^ +100.00% +100.00% .* char last;$'
}

test_with_stats() {
	must cp layout $'a\e[2Jb'
	samples $'a\e[2Jb' get_id/0,count=6
	for command in annotate report; do
		ok perf "$command" --stdio --type-layout --type-stat
		has '^ +6 +100.00% +with a type$'
		has '^Layout of .*a\?\[2Jb'
		lacks '^ Percent +offset'
	done
}

test_source_lines() {
	local line

	have g++ || return
	must g++ -O2 -g "$FIXTURES/views/page.cc" -o state
	samples state get_size/0 get_leaf/all
	layout
	line=$(grep -n 'all.size()' "$FIXTURES/views/page.cc" | cut -d: -f1)
	has "^ 100.00% +33.33% +page.cc:$line \(stl_vector.h:[0-9]+\) in size_of"
	count 1 'behind '
	has 'behind left: 33.33% of the profile.* page.cc:[0-9]+'
}

# The loop's end is in %rsi, and its cursor in %rdi, which has 3 items of 48 bytes to go.
test_trip_count() {
	must gcc -O2 -g -fPIC -shared -nostdlib "$FIXTURES/patterns.c" -o t
	samples -e page-faults t stream_until/all,r5=0x10000,r4=0x10090,count=50
	layout --data-type=item
	has 'stream \(stride 48, about 3 rounds\)'
}

test_rows
test_trip_count
test_with_stats
test_source_lines
test_stack
test_recorded_line_size
test_memory_samples
test_events
finish
