#!/bin/bash
# typeflow: what a report leaves out, its views leave out
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
build_conn conn

test_symbol_filter() {
	samples conn get_id/0 set_right/0,count=2
	ok perf report --symbol-filter=right --type-layout --data-type-json=profile.json
	has 'struct node'
	lacks 'struct conn'
	lacks 'struct conn' profile.json
	has '"total_samples": 2,' profile.json

	samples conn get_id/0 set_tx/0,count=2
	rows type --symbol-filter=set_tx <<<'2|struct conn'

	# These samples are on no socket that the recording knows.
	ok perf report --socket-filter=1 --type-layout
	lacks struct
}

test_parent() {
	can_record || return
	build_conn frames -O0
	must perf record -q -N -g -e page-faults:u -c 1 -o perf.data ./frames
	ok perf report --parent='^main$' -x --type-layout
	has "^Layout of 'struct conn'"
	ok perf report --parent=nosuch -x --type-layout
	lacks '^Layout of'
}

# After a space, the name is that of a function.
test_name_after_space() {
	samples conn get_id/0
	echo old >kept
	refused 'write --data-type=conn' perf annotate --stdio --data-type conn --data-type-json=kept
	has '^old$' kept
	ok perf annotate --stdio --data-type get_id
	has "^Annotate type: 'struct conn'"
}

test_symbol_filter
test_parent
test_name_after_space
finish
