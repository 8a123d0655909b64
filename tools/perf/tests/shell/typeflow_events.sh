#!/bin/bash
# typeflow: shares of a profile that has several events
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g "$FIXTURES/views/layout.c" -o layout

test_hybrid() {
	must python3 -B "$LIB/typeflow_events.py" hybrid layout get_id/0,period=600 \
		bump_tx/0,event=1,period=300 count_total/0,event=1,period=100
	ok perf report --type-layout
	count 1 "^Layout of 'struct conn' .*2 samples of .* \+ "
	has '^ +66.67% +60.00% .* int id;$'
	has '^ +33.33% +30.00% .* tx;$'
	ok perf report --type-layout --percent-limit 20
	lacks "^Layout of 'long"
}

test_different_things() {
	samples -e page-faults -e precise layout count_total/0,count=6 get_id/0,event=1,count=3
	ok perf report --type-layout
	[[ $(grep -m1 '^Layout' out) == *'struct conn'* ]] || fail "the types are not ranked by time"
	count 2 '^ +100.00% +100.00% .* (struct conn \{|long int;)$'
}

test_spe() {
	must python3 -B "$LIB/typeflow_events.py" spe layout get_id/0,count=3 bump_tx/0
	run perf report --stdio -s sym
	grep -q l1d-access out || skip_part "this perf does not decode SPE" || return

	for command in annotate report; do
		ok perf "$command" --stdio --type-layout
		count 1 '^Layout of'
		has '^ +75.00% +[0-9.]+% +3 +0 .* int id;$'
	done
	ok perf annotate --stdio --data-type
	count 1 '^Annotate type'
	ok perf annotate --stdio --data-type --itrace=ft
	count 2 '^Annotate type'
}

test_hybrid
test_different_things
test_spe
finish
