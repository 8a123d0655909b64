#!/bin/bash
# typeflow: types beside the disassembly
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_terminal.sh
. "$(dirname "$0")/lib/typeflow_terminal.sh"

perf annotate -h 2>&1 | grep -q code-with-type || skip "this perf has no --code-with-type"
build_conn conn

test_stdio() {
	samples conn next_id/0 count_miss/0 get_raw/0
	for style in --stdio --stdio2; do
		ok perf annotate "$style" --code-with-type --insn-stat
		has 'mov.*# data-type: struct conn \+0x88 \(next\) *$'
		has 'mov.*# data-type: struct conn \+0 \(id\) *$'
		has 'mov.*# data-type: long int \+0 *$'
		count 3 '# data-type'
		has '^total 3, ok 2 '
	done
}

test_tui() {
	samples conn next_id/0
	start perf annotate --tui --no-source
	shows 'mov'
	press T
	shows '# data-type: struct conn \+0x88 \(next\)'
}

test_stdio
test_tui
finish
