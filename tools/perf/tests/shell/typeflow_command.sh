#!/bin/bash
# typeflow: perf data-type record and report
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
build_conn conn
must gcc -O2 -g -pthread "$FIXTURES/views/sharing.c" -o together

test_summary() {
	must python3 "$LIB/typeflow_timing.py" together together 1 1000 250
	ok perf data-type report
	has '^perf.data: 2000 samples of cpu-clock(:HG)? in 0.3 s$'
	has '^100% of them are on data with a type'
	has '^ Share +Data structure +Pattern +Working set +Waits at +Allocated at$'
	has '^100.0% +struct counters .* sharing.c:[0-9]+ '
	has '^Sharing: found. 1 certain finding.$'
	has '^100.0%  false sharing: rx and tx, in struct counters$'
	has '^100.0%  pad +struct counters '
	has "^Next: .* data-type report 'struct counters'$"
	lacks '^#'
	[ "$(wc -l <out)" -le 24 ] || fail "more than a screen"

	ok perf data-type report counters
	has "^Layout of 'struct counters'"
	has "^Advice for 'struct counters'"
	refused "No data type 'missing'" perf data-type report missing
	ok perf data-type report --tid 1
	has '^Sharing: not there'
	ok perf data-type report --type-sharing
	has '^  false sharing: '
	lacks '^Next:'

	ok perf data-type report --data-type-json=profile.json --data-type-html=profile.html
	has '^Next:'
	has '"verdict": *"found"' profile.json
	ok perf data-type report --data-type-json=-
	ok python3 -m json.tool profile.json
	run perf data-type unknown
	has 'Usage: perf data-type' err
}

test_rows() {
	samples conn get_id/0,count=2 set_right/0 multiply
	rows type --data-type <<-END
		2|struct conn
		1|struct node
	END
	ok perf report --stdio -q --data-type=conn
	has '^ +50.00% +struct conn +struct conn \+0 \(id\)'
	count 1 .
	ok perf report --stdio -q --data-type=node -s sym
	has '^ +25.00% .*set_right +struct node'
	count 1 .
	refused "No data type 'missing'" perf report --stdio --data-type=missing
}

test_record() {
	can_record || return
	ok perf data-type record --all-user -N -- ./together
	has '^\[ perf data-type: a timer.* registers and call chains by DWARF, in user space \]' err
	lacks '[Ww](arning|ARNING)' err
	ok perf evlist -v
	has '^cpu-clock.*CPU.*REGS_USER\|STACK_USER.*mmap_data: 1'

	ok perf data-type record --all-user -N -e page-faults -g -c 1 ./together
	has '^\[ perf data-type: page-faults, with registers and call chains, ' err
	ok perf evlist -v
	has '^page-faults.*REGS_USER'
	lacks 'cpu-clock|STACK_USER'

	cat >heap.c <<-END
		#include <stdlib.h>
		struct node { struct node *next; long values[24]; } *volatile all;
		int main(void)
		{
			for (int i = 0; i < 20000; i++) {
				struct node *node = malloc(sizeof(*node));

				node->next = all;
				all = node;
			}
		}
	END
	must gcc -O2 -g heap.c -o heap
	ok perf data-type record --memory -N ./heap
	has '^\[ perf data-type: every page fault' err
	ok perf data-type report
	has '^\./heap: [0-9]+ samples of page-faults'
	has '^ *[89][0-9.]+% +[34]\.[0-9] MiB +struct node +allocated at heap.c:6$'
}

test_completion() {
	ok sh -c 'perf data-type --list-cmds; perf data-type record --list-opts
		  perf data-type report --list-opts; true'
	has '^record report $'
	has '^--memory --event '
	has ' --type-patch '
}

test_summary
test_rows
test_record
test_completion
finish
