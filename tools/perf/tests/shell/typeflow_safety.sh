#!/bin/bash
# typeflow: what code does with a struct's bytes, and what the advice then keeps in place
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64

# Each type, and what its advice must say.
expected='compared kept in place: .a. to .b.: same\(\) compares the bytes
twelve kept in place: .a. to .c.: alike\(\) compares the bytes
swapped kept in place: .a. to .b.: swap\(\) changes them in one atomic access
indexed kept in place: .a. to .d.: pick\(\) indexes
summed kept in place: .a. to .c.: sum\(\)
wiped kept in place: .a. to .c.: reset\(\) clears or copies them as one range
hashed kept in place: .a. to .[bd].: bucket\(\)
cast kept in place: .cast_first. to .other.: measure\(\) also takes it as a struct head
cut kept in place: .cut_first. to .other.: make\(\) may allocate no more
written No order is suggested: save\(\) passes the bytes to fwrite\(\)
far No order is suggested: save_holder\(\) passes the bytes to fwrite\(\)
loaded No order is suggested: restore\(\) passes the bytes to read\(\)
mapped No order is suggested: map\(\) passes the bytes to mmap\(\)
called No order is suggested: emit\(\) passes the bytes to a function that is not known
gathered No order is suggested: gather\(\) exchanges the bytes
packed No order is suggested: pack\(\) exchanges the bytes
parsed No order is suggested: parse\(\) exchanges the bytes
ring kept in place: .between.: no code touches it
grouped kept in place: .*group_begin__rx. to .*group_end__rx.: they are a cache line group'
free='cleared copied cloned context named built freed labelled'

# section TYPE: leaves its part of ./all in ./out
section() {
	awk -v head="Advice for 'struct $1'" \
		'/^Advice for/ { on = index($0, head) == 1 } on' all >out
}

test_reliances() {
	local types places=() type pattern

	must "$@" -O2 -g -w -DOTHER_UNIT -c "$FIXTURES/views/reliances.c" -o other.o
	must "$@" -O2 -g -w -pthread "$FIXTURES/views/reliances.c" other.o -o t
	types="$(cut -d' ' -f1 <<<"$expected" | xargs) $free"
	for type in $types; do
		places+=("use_$type/0,count=20")
	done
	samples t "${places[@]}"
	ok perf annotate --stdio --type-advice --data-type="${types// /,}"
	cp out all
	while read -r type pattern; do
		section "$type"
		has "$pattern"
	done <<<"$expected"
	for type in $free; do
		section "$type"
		has 'To reorder'
		lacks 'kept in place'
	done
	section grouped
	has 'move .(first|b|text). (after|before) .(first|b|text|last|__cacheline_group_begin__rx).'

	perf config data-type.threads=1
	ok perf annotate --stdio --type-advice --data-type="${types// /,}"
	rm .perfconfig
	cmp out all || fail "threads change the advice"
}

test_unpin() {
	ok perf annotate --stdio --type-advice --data-type=written --type-unpin=written.b
	has 'move .b. (after|before) .written_first.'
	ok perf annotate --stdio --type-advice --data-type=loaded --type-unpin=loaded
	has 'To reorder'
	ok perf annotate --stdio --type-advice --data-type=loaded --type-unpin=loaded \
		--type-pin=b,loaded_first
	lacks 'To reorder'
	refused "type-unpin: .* 'bb'" perf annotate --stdio --type-advice --type-unpin=bb
}

test_reliances gcc
test_unpin
test_reliances gcc -mno-sse
have clang && test_reliances clang
finish
