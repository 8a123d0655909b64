#!/bin/bash
# typeflow: data types in perf diff and perf script
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
build_conn conn

test_diff() {
	build_conn moved -DMOVED
	samples conn get_id/0,period=600 set_tx/0,period=200 set_right/0,period=200
	mv perf.data perf.data.old
	samples moved get_id/0,period=100 set_tx/0,period=200 set_right/0,period=200

	ok perf diff -s typeoff -c delta
	has '^# Data types cover 100.0% .* in perf.data.old \('
	has '^# Data types cover 100.0% .* in perf.data \('
	count 1 '\(id\)'
	has '60.00% +-40.00% +struct conn \+0 \(id\)'
	has '20.00% +\+20.00% +struct conn \+0x10 \(stats.tx\)'
	ok perf diff -s type -c delta
	count 1 'struct conn'
	has '80.00% +-20.00% +struct conn'
	ok perf diff -s typeoff -c wdiff:1,1 -p
	has ' 600 +-500 +100 +struct conn \+0 \(id\)'

	samples conn get_id/0,count=500 set_tx/0,count=300 set_right/0,count=200
	mv perf.data perf.data.old
	samples moved get_id/0,count=490 set_tx/0,count=410 set_right/0,count=100
	ok perf diff -s typeoff
	has '\(id\) +\+/-6.71% noise$'
	has '\(stats.tx\) +\+/-6.[0-9]+% real$'

	samples conn get_id/0,count=500 set_tx/0,count=470 set_right/0,count=30
	mv perf.data perf.data.old
	samples moved get_id/0,count=545 set_tx/0,count=453 set_right/0,count=2
	ok perf diff -s typeoff -q
	[[ $(head -1 out) == *'(id)'*noise ]] || fail "the largest change is not first"
	ok perf diff -s typeoff -q --real-first
	[[ $(head -1 out) == *real ]] || fail "the real change is not first"

	samples moved get_id/0,count=545
	ok perf diff -s typeoff
	has '\(stats.tx\) +\+/-[0-9.]+% real$'
}

test_script() {
	samples -e cpu-clock -e page-faults conn next_id/1,time=1 next_id/1,event=1,time=2 \
		multiply,event=1,time=3
	ok perf script -F +typeoff
	has 'cpu-clock:.* next_id.* struct conn \+0x88 \(next\)$'
	has 'page-faults:.* next_id.* struct conn \+0 \(id\)$'
	has ' multiply.* \(no memory access\)$'
	ok perf script -F typeoff --no-type-skid
	count 2 '^ *struct conn \+0 \(id\)$'
	ok perf script
	lacks 'struct'
}

test_diff
test_script
finish
