#!/bin/bash
# typeflow: sharing that a breakpoint shows
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -Os -g -fcf-protection=none "$FIXTURES/operands.c" -o t

# sharing SAMPLE SAMPLE: of two threads, on the same eight watched bytes
sharing() {
	samples -e write-breakpoint t "$1,next=1,tid=1" "$2,next=1,tid=2"
	ok perf report --type-sharing
}

test_breakpoint_sharing() {
	sharing set_low/0,addr=0x7000000 set_high/0,addr=0x7000000
	has '^ +possible false sharing: low .* high '
	lacks 'true sharing'
	sharing set_global_low/0,addr=pair set_global_high/0,addr=pair
	has '^ +possible false sharing: pair.low .* pair.high '
	lacks 'true sharing'
	sharing set_high/0,addr=0x7000000 set_high/0,addr=0x7000000
	has '^ +possible true sharing: high '
	# It may be one int, or two.
	sharing set_int/0,addr=0x7000000 set_int/0,addr=0x7000000
	lacks '(true|false) sharing'
}

test_breakpoint_sharing
finish
