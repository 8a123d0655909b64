#!/bin/bash
# typeflow: perf report's data type sort keys
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++
build_conn conn

test_keys() {
	samples --cacheline 128 conn get_id/0,count=3 next_id/1 set_tx/0,count=2 get_next/0
	rows type <<<'7|struct conn'
	rows typeoff <<-END
		4|struct conn +0 (id)
		2|struct conn +0x10 (stats.tx)
		1|struct conn +0x88 (next)
	END
	rows typecln <<-END
		6|struct conn: cache-line 0
		1|struct conn: cache-line $(reads_cacheline_size && echo 1 || echo 2)
	END
	rows symoff,typeoff -S set_tx <<<'2|[.] set_tx+0x0|struct conn +0x10 (stats.tx)'

	ok perf report --stdio -H -s type,typeoff
	has '100.00% +struct conn'
	has '28.57% +struct conn \+0x10 \(stats.tx\)'
}

# A line that is shorter than usual parts rows too, and a size that no line has is not believed.
test_odd_cache_lines() {
	samples --cacheline 16 conn get_id/0 set_tx/0,count=2
	if reads_cacheline_size; then
		rows typecln <<-END
			1|struct conn: cache-line 0
			2|struct conn: cache-line 1
		END
	else
		rows typecln <<<'3|struct conn: cache-line 0'
	fi
	samples --cacheline 100 conn get_next/0
	rows typecln <<<'1|struct conn: cache-line 2'
}

test_rows_that_stay_apart() {
	samples conn set_right/0 set_y/0,count=2 set_word/0,count=3 add_real/0,count=4
	rows type <<-END
		1|struct node
		2|struct node
		7|struct conn
	END
	ok perf report --stdio -n -s typeoff
	has ' 3 +struct conn \+0x18 \(word\??\)'
	has ' 4 +struct conn \+0x18 \(real\??\)'

	samples conn count_hit/0 count_other_hit/0,count=2 count_miss/0,count=3
	rows typeoff <<<'6|long int +0 (no field)'
	rows typevar <<-END
		1|hits
		2|hits
		3|misses
	END
}

test_one_type_in_two_files() {
	build_conn copy
	samples conn get_id/0 get_id/0,binary=copy
	rows typeoff <<<'2|struct conn +0 (id)'
}

test_classes() {
	build_conn bare -g0
	samples conn get_id/0,count=4 get_raw/0,count=3 multiply,count=2 0x7000000 \
		get_id/0,binary=bare,count=5 set_tx/0,binary=bare,count=5
	rows typeoff <<-END
		4|struct conn +0 (id)
		3|(unknown)
		2|(no memory access)
		1|(no symbol)
		10|(no debug info)
	END
	ok perf report --stdio -s type
	has "^# Data types cover 20.0% of the samples .*\(4 of 20\); 15.0% are unknown"
	count 1 'bare' err

	# What a filter excludes is not even opened.
	ok perf report --stdio -s type -d conn
	lacks 'bare' err
	ok perf report --stdio -s type -S get_raw
	lacks 'bare' err

	ok perf report --stdio --type-stat
	has '^total 6, ok 1 '
	has '^ +10 +50.00% +\(no debug info\)'
	has '^Reasons for \(unknown\)'
	has '^Evidence for the types'
	has '^ +3 +15.00% +get_raw in conn'

	ok perf report --stdio -s symoff,type
	has '\[\.\] 0x[0-9a-f]{12,16} +\(no symbol\)'
	ok perf report --stdio -s sym
	lacks 'Data types'
}

test_data_addresses() {
	samples conn set_listener/0,addr=listener,count=4 set_listener/0,addr=misses,count=3 \
		set_tx/0,addr=0x7000010,count=2 set_tx/0,addr=0x7000013 \
		set_rx/0,addr=set_rx,count=5
	rows typeoff <<-END
		4|struct conn +0 (id)
		3|struct conn +0x10 (stats.tx)
		8|(unknown)
	END
	ok perf report --stdio --type-stat
	has '^ +8 +53.33% +contradicted by the data address'
}

test_long_names() {
	must g++ -O2 -g -fPIC -shared "$FIXTURES/shapes.cc" -o shapes.so
	samples shapes.so set_hot/0
	ok perf report --stdio -s type,typeoff,symoff
	has 'struct Pair<Pair<.*\.\.\..*> \+0x8 \(hot\) +\[\.\] set_hot\+0x[0-9a-f]+ *$'
	lacks '.{300}'
	ok perf report --stdio -F typeoff -w 50
	has '^ *struct Pair<.{5,15}\.\.\..{10,25} \+0x8 \(hot\) *$'
	ok perf report --stdio -F typeoff,symoff -t '|' -w 5,5
	has '^struct Pair<[^.]{500,} \+0x8 \(hot\)\|\[\.\] set_hot\+0x[0-9a-f]+$'
	ok perf report --stdio -q -F typeoff -t ,
	lacks ','
}

test_events() {
	samples -e precise -e precise-misses conn get_id/0,count=3 set_tx/0 set_tx/0,event=1
	ok perf report --stdio --group -s typeoff
	has '75.00% +0.00% +struct conn \+0 \(id\)'
	has '25.00% +100.00% +struct conn \+0x10 \(stats.tx\)'
	count 2 '^# Data types cover 100.0%'

	samples conn get_id/0,src=load-ram,weight=300,addr=0x7000000 \
		set_right/0,src=store-l1,weight=100,addr=0x7000008
	ok perf mem report -T --stdio
	has '75.00% .*RAM hit .*struct conn'
	has '25.00% .*L1 hit .*struct node'
}

test_no_disassembler() {
	printf '#!/bin/sh\ntouch disassembled\n' >objdump
	chmod +x objdump
	printf '[annotate]\ndisassemblers=objdump\n' >.perfconfig
	samples conn get_id/0
	rows typeoff --objdump ./objdump <<<'1|struct conn +0 (id)'
	ok perf annotate --stdio --data-type --objdump ./objdump
	[ ! -e disassembled ] || fail "objdump was run"
	rm .perfconfig

	ok perf --debug type-profile report --stdio -s type
	has '^find data type for get_id\+0' err
}

# The engine would warn of the architecture, and give no type.
test_i386_keeps_the_tracker() {
	must gcc -m32 -mregparm=3 -O2 -g -w -nostdlib -static -e main "$FIXTURES/conn.c" -o conn32
	samples conn32 get_id/0 multiply
	ok perf report --stdio -s typeoff,typevar -w 9,40,20
	has 'struct conn \+0 \(id\)'
	lacks 'Data types cover|no memory access|no debug info'
	lacks 'architecture' err
}

test_rules_off() {
	samples conn get_id/0
	printf '[annotate]\ntype_rules_off = location, nosuch\n' >.perfconfig
	refused "there is no rule 'nosuch'" perf report --stdio -s type
	has '^parameter$' err
	printf '[annotate]\ntype_rules_off = %s\n' "$(grep -Ex '[a-z-]+' err | paste -sd,)" >.perfconfig
	rows type <<<'1|(unknown)'
	rm .perfconfig
}

test_real_recording() {
	can_record || return
	must perf record -q -N -g -e page-faults:u -c 1 -d -o - ./conn >pipe.data
	ok sh -c 'perf report -i - --stdio -n -g none -s sym,typeoff <pipe.data'
	has ' 64 +\[\.\] set_tx +struct conn \+0x10 \(stats.tx\)'
	ok sh -c 'perf annotate -i - --stdio -n --data-type=conn <pipe.data'
	has '^ +64 +0x10 +0x8 +long int\s+tx;'
}

test_keys
test_odd_cache_lines
test_rows_that_stay_apart
test_one_type_in_two_files
test_classes
test_data_addresses
test_long_names
test_events
test_no_disassembler
test_i386_keeps_the_tracker
test_rules_off
test_real_recording
finish
