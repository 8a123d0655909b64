#!/bin/bash
# typeflow: the member that leads to an object
# SPDX-License-Identifier: GPL-2.0

export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ clang++ rustc

answers() {
	must "$@" -g -o library
	samples library all
	ok perf report --stdio -q -t '|' -s sym,typeoff,typevia -F sym,typeoff,typevia
	sed -Ei 's/ *\| */|/g; s/ +$//' out
}

for compiler in g++ 'clang++ -fstandalone-debug'; do
	# shellcheck disable=SC2086
	answers $compiler -O2 -fPIC -shared "$FIXTURES/via.cc"
	has 'bucket\|struct Conn\* .*\|struct Server \+0x8 \(buckets\)'
	has 'bucket\|struct Conn \+0 \(id\)\|struct Server \+0x8 \(buckets\)'
	has 'bucket\|struct Server \+0x8 \(buckets\)\|\(argument\)'
	has 'second\|struct Conn \+0 \(id\)\|struct Conn \+0x10 \(next\)'
	has 'walk\|struct Conn \+0 \(id\)\|struct Server \+0x10 \(first\)'
	has 'in_set\|[^|]*(Conn|unknown)[^|]*\|struct Facet \+0x8 \(neighbours\)'
	lacks 'selected\|struct Conn .*\((live|dead)\)'
	has 'global\|long( int)? \+0 .*\|table$'
	has 'argument\|char \+0 .*\|\(argument\)'
	has 'edge\|int \+0 .*\|struct Graph \+0 \(edges\)'
	has 'letter\|char \+0 .*\|struct Graph \+0x18 \(name\)'
	has 'in_order\|.*_List_node.*\|struct Graph \+0x38 \(order\)'
	has 'in_tree\|.*_Rb_tree_node.*\|struct Graph \+0x50 \(sorted\)'
	has 'in_hash\|.*_Hash_node.*\|struct Graph \+0x80 \(hashed\)'
done

# A map starts with its comparator, which is empty.
test_map_of_the_caller() {
	samples --lbr library "search/all,chain=$(after_call library in_callee 'call.*search')"
	ok perf report --stdio -q --no-children -g none -s typeoff,typevia
	has '_Rb_tree_node.* struct Graph \+0x50 \(sorted\)'
}

test_hand_written_containers() {
	local down

	must g++ -O1 -g -fPIC -shared -Wl,-Bsymbolic "$FIXTURES/via.cc" -o library
	down=$(after_call library depth 'call.*depth')
	samples --lbr library \
		"first_of/1,chain=$(after_call library set_in_callee 'call.*first_of')" \
		"depth/all,chain=$down:$down:$down:$(after_call library whole_tree 'call.*depth')"
	ok perf report --stdio -q --no-children -g none -s typevia
	has 'struct Facet \+0x8 \(neighbours\)'
	has 'struct Facet \+0x10 \(root\)'
	lacks 'struct (Set|Branch)'
}

test_map_of_the_caller
test_hand_written_containers

answers rustc -Copt-level=2 --crate-type=cdylib "$FIXTURES/via.rs"
has 'element\|.*\(quantity\)\|struct via::Shop .*\(items\)'
has 'letter\|u8 .*\|struct via::Shop .*\(name\)'
has 'in_hash\|.*quantity\??\)\|struct via::Shop .*\(by_id\)'
has 'boxed\|.*\(id\)\|struct via::Shop .*\(best\)'
has 'generic\|.*\(id\)\|struct via::Graph<.*\(edges\)'
finish
