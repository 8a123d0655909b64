#!/bin/bash
# typeflow: which instruction an event's samples are about
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
build_conn conn

# next_id() loads conn->next and then its id; these samples land on the second load.
BEFORE='1|struct conn +0x88 (next)'
ITSELF='1|struct conn +0 (id)'

test_each_event() {
	for event in cpu-clock cpu-clock-large-id task-clock breakpoint; do
		samples -e "$event" conn next_id/1
		rows typeoff <<<"$BEFORE"
	done
	for event in precise page-faults; do
		samples -e "$event" conn next_id/1
		rows typeoff <<<"$ITSELF"
	done
	samples -e imprecise conn next_id/1
	rows typeoff <<<"${ITSELF/id/id?}"
}

test_mixed_recording() {
	samples -e cpu-clock -e page-faults conn next_id/1 next_id/1,event=1,count=2
	rows typeoff <<-END
		$BEFORE
		2|struct conn +0 (id)
	END
	ok perf report --stdio -s typeoff
	count 2 '^# Data types cover'
	count 1 '^# Skid correction is on'
}

test_no_falling_back() {
	samples -e cpu-clock conn get_raw/0
	rows typeoff <<<'1|(no memory access)'
}

test_turning_it_off() {
	samples -e cpu-clock conn next_id/1
	rows typeoff --no-type-skid <<<"$ITSELF"
	ok perf report --stdio -s typeoff --no-type-skid
	lacks 'Skid'
	ok perf annotate --stdio --data-type
	has '^# Skid correction is on'
	has '100.00 .*next;'
	ok perf annotate --stdio --data-type --no-type-skid
	has '100.00 .*\sid;'

	printf '[annotate]\ntype_skid = false\n' >.perfconfig
	rows typeoff <<<"$ITSELF"
	rows typeoff --type-skid <<<"$BEFORE"
	rm .perfconfig
}

test_warning() {
	samples -e imprecise -e imprecise conn next_id/all next_id/all,event=1
	ok perf report --stdio -s type
	count 1 'is not precise' err
	has 'perf mem record' err
	ok perf report --stdio -s sym
	lacks 'precise' err

	samples -e precise -e cpu-clock -e page-faults conn get_id/0 get_id/0,event={1,2}
	ok perf report --stdio -s type
	lacks 'precise' err
}

# Only the sample says whether it is exact.
test_exactness() {
	for event in precise-in-name unknown-pmu; do
		samples -e "$event" conn get_id/0
		ok perf report --stdio -s type
		has 'is not precise: 100% of its samples' err
		samples -e "$event" conn get_id/0,exact=1,count=200 get_id/0
		ok perf report --stdio -s type
		lacks precise err
	done
	samples conn get_id/0,count=3 get_id/0,exact=0
	ok perf report --stdio -s type
	has 'is not precise: 25% of its samples' err

	samples -e from-trace conn get_id/0
	ok perf report --stdio -s type
	lacks precise err
	samples -e from-trace -e imprecise conn get_id/0 get_id/0,event=1
	ok perf report --stdio -s type
	has "event '(cpu-)?cycles.*' is not precise" err
}

test_joins() {
	must gcc -O2 -g -static -nostdlib -Wl,-e,joining "$FIXTURES/late.c" -o late
	samples -e cpu-clock late at_join,count=100 at_left,count=9 at_left+1,count=40
	ok perf report --stdio -q -s typeoff
	lacks count
	samples -e cpu-clock late at_join,count=100 at_right+1,count=40
	ok perf report --stdio -q -n -s typeoff
	has ' 100 .*\(count\)'
	samples -e cpu-clock late at_stack_join
	ok perf report --stdio -q -s typeoff
	has '\(count\??\)'
}

test_each_event
test_joins
test_exactness
test_mixed_recording
test_no_falling_back
test_turning_it_off
test_warning
finish
