#!/bin/bash
# typeflow: how an address changes
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need clang ld.lld

# test_patterns CALL COMPILER...
test_patterns() {
	must "${@:2}" -O2 -g -fPIC -shared -nostdlib -fno-semantic-interposition -Wl,-Bsymbolic \
		"$FIXTURES/patterns.c" -o t
	samples t all
	ok perf script -F sym,ip,typeoff,typepattern
	awk '/\(hot\??\)/ { sub(/^.*\(hot\??\) \(?/, $2 " "); print $1, $2 }' out |
		tr -d ')' | sort -u >found
	grep -oE '\b(stream|indirect|chase|random|fixed|argument|result|not)_[a-z_]+' \
		"$FIXTURES/patterns.c" |
		sed -E 's/([a-z]+)_.*/& \1/' | sort -u | diff -u - found ||
		fail "other patterns with ${*:2}"

	samples --lbr t "argument_alone/all,chain=$(after_call t over_pointers "$1.*argument_")" \
		"argument_alone/all,count=2,chain=$(after_call t over_list "$1.*argument_")" \
		"argument_alone/all,count=3,chain=$(after_call t over_one "$1.*argument_")" \
		"argument_element/all,count=4,chain=$(after_call t over_elements "$1.*argument_")"
	ok perf report --stdio -q --no-children -g none -n -s typeoff,typepattern
	has ' 1 .*\(hot\) +indirect'
	has ' 2 .*\(hot\) +chase'
	has ' 3 .*\(hot\) +fixed'
	has ' 4 .*\(hot\) +stream'
}

test_patterns call gcc
test_patterns call clang -fuse-ld=lld -fno-unroll-loops
test_patterns bl clang --target=aarch64-linux-gnu -fuse-ld=lld -mno-outline-atomics
finish
