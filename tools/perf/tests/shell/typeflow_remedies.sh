#!/bin/bash
# typeflow: the kinds of advice, and what it keeps in place
# SPDX-License-Identifier: GPL-2.0

export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g "$FIXTURES/views/remedies.c" -o t

# advise SAMPLE [OPTION...]
advise() {
	samples t "$1,count=20"
	ok perf annotate --stdio --type-advice "${@:2}"
}

test_ranking() {
	samples t scan/0,count=40 scan_holed/0,count=30 visit/2,count=15 use_free_to_move/1,count=14 \
		use_derived/0
	ok perf report --type-advice
	grep -E '^ *[0-9.]+%  [a-z]+  ' out | awk '{ print $1, $2, $4 }' | xargs >ranked
	has '^40.0% split particle 30.0% shrink holed 15.0% prefetch record 14.0% reorder free' ranked
	has 'in the loop at remedies.c:[0-9]+ in visit\(\), prefetch the struct record that remedies.c:[0-9]+ will read, [0-9]+ iterations early'
	has '1\. move .first. after .gap. \(remedies.c:[0-9]+, 14.0%\)'
	lacks derived
	ok perf annotate --stdio --type-advice --data-type=particle,holed
	count 2 '^Advice for'
	ok perf annotate --data-type-json=-
	has '"kind": ?"prefetch"'
}

test_one_object_is_not_split() {
	advise one_particle/1
	lacks split
	has '^struct particle \(100.0%\): .*; no remedy is known'
}

test_prefetch() {
	samples t translate/1,count=20 visit/2,count=20
	ok perf report --type-advice
	has 'in visit\(\), prefetch'
	lacks 'prefetch.*unsigned'
	has 'small_table.*stays in the cache'
}

# match() would still touch two lines, but its two hottest members would part.
test_neighbours() {
	advise rehash/0 --data-type=chained --type-pin=key
	has 'move .(hash|title).'
	samples t match/0,count=60 match/1,count=10 rehash/0,count=30
	ok perf annotate --stdio --type-advice --data-type=chained --type-pin=key
	lacks 'move .(hash|title).'
}

# get_value() reads its member for free, as long as find_pair() has just fetched that line.
test_caller_keeps_its_line() {
	samples t find_pair/0,count=60 drop_pair/0,count=30
	ok perf annotate --stdio --type-advice --data-type=pair --type-pin=link
	has 'move .value.'
	samples t find_pair/0,count=60 get_value/0 drop_pair/0,count=30
	ok perf annotate --stdio --type-advice --data-type=pair --type-pin=link
	lacks 'move .value.'
}

test_exported_variable() {
	advise use_visible/0 --data-type=visible
	has 'reorder +struct visible'
	must gcc -O2 -g -rdynamic "$FIXTURES/views/remedies.c" -o host
	samples host use_visible/0,count=20
	ok perf annotate --stdio --type-advice --data-type=visible
	has 'No order is suggested: other binaries may use the exported .visible.'
}

test_pins() {
	advise use_cleared/0 --data-type=cleared
	has 'kept in place: .from. to .last.: .*clear'
	lacks 'move .(from|middle|last).'
	advise use_derived/0 --data-type=derived
	has 'kept in place: .base.: it is first'
	lacks 'before .base.|move .base.'
	advise use_marked/0 --data-type=marked
	has 'kept in place: .begin. to .end.'
	lacks 'move .(begin|inside|last|end).'
	advise use_free_to_move/0 --type-pin=last --data-type=free_to_move
	has 'kept in place: .last.: --type-pin names it'
	lacks 'move .last.'
	refused "has a member 'lsat'" perf annotate --stdio --type-advice --type-pin=lsat
}

# A sample without a type does not tell who ran the function, so it shows no second thread.
test_untyped_samples_keep_nothing_apart() {
	samples t use_free_to_move/all,count=20 fill_free_to_move,count=20
	ok perf annotate --stdio --type-advice
	has 'reorder +struct free_to_move'
}

test_rust() {
	cat >lib.rs <<-EOF
	#[repr(C)] pub struct Ordered { first: u64, gap: [u8; 104], last: u64 }
	#[no_mangle] pub fn ordered(p: &Ordered) -> u64 { p.first + p.last + 1 }
	EOF
	must rustc -g -Copt-level=2 --crate-type=cdylib -Awarnings lib.rs -o t
	advise ordered/all
	has '^#\[repr\(C\)\]'
	has '^ +gap: \[u8; 104\],'
	sed -n '/^#.repr/,/^}/p' out >new.rs
	echo 'const _: () = assert!(std::mem::size_of::<Ordered>() == 120);' >>new.rs
	ok rustc --crate-type=lib --emit=metadata -Awarnings new.rs
}

test_ranking
test_one_object_is_not_split
test_prefetch
test_neighbours
test_caller_keeps_its_line
test_exported_variable
test_pins
test_untyped_samples_keep_nothing_apart
have rustc && test_rust
finish
