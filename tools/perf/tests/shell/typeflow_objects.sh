#!/bin/bash
# typeflow: data addresses from registers, instances, and sharing for certain
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need clang ld.lld

# addresses SAMPLE... <EXPECTED
addresses() {
	sort >expected
	samples "${event[@]}" t "$@"
	ok perf script -F ip,typeaddr
	awk '{ print $NF }' out | sort | diff -u expected - || fail "other addresses than expected"
}

# in_turns FIRST SECOND [GAP]: samples of two threads, one after the other
in_turns() {
	for ((i = 1; i <= 40; i++)); do
		echo "$1,tid=1,time=$((i * 250000)) $2,tid=2,time=$((i * 250000 + ${3:-1000}))"
	done
}

sharing() {
	# shellcheck disable=SC2046
	samples -e page-faults t $(in_turns "$@")
	ok perf annotate --stdio --data-type --type-sharing
}

test_x86_addresses() {
	event=(-e page-faults)
	addresses count_rx/0,r5=0x5000 third_id/1,r0=0x7000 <<<$'0x5008\n0x7018'
	event=(-e cpu-clock)
	addresses read_rx/0,next=1,r5=0x5000 element/0,next=1,r5=0x6000,r4=3 <<<$'0x5008\n0x6018'
	# The load has overwritten its own base.
	addresses third_id/1,next=1,r0=0x7000 <<<-
	# A precise PMU's registers are from after the instruction.
	event=(-e precise)
	addresses count_rx/0,r5=0x5000 <<<-
	event=(-e ibs)
	addresses count_rx/0,r5=0x5000 <<<-
	samples -e branches-from-trace t count_rx/0,addr=0x9008
	rows type,typeobj <<<'1|struct pair|(no address)'
	event=(-e page-faults)
	addresses count_rx/0,r5=0x5000,addr=0x9008 <<<0x9008
	addresses set_bit/0,r5=0x5000,r4=4096 <<<-
	# The registers have moved on from the start of the object.
	samples -e page-faults t copy/0,r5=0x5040,r4=0x7040
	rows type,typeobj <<<'1|struct frame|(no address)'
}

test_instances() {
	local pairs

	pairs=$((0x$(nm t | awk '$3 == "pairs" { print $1 }')))
	samples -e page-faults t count_rx/0,r5=0x5010,count=6 count_tx/0,r5=0x5010,count=3 \
		count_rx/0,r5=0x9010
	rows type,typeobj <<<$'9|struct pair|0x5010\n1|struct pair|0x9010'
	ok perf annotate --stdio --data-type --type-layout
	has 'instances start at byte 16 of a line'
	has '8.0 KiB of pages'
	ok perf annotate --data-type-json=-
	has '"nr_instances": ?2, ?"nr_lines": ?2, ?"at_least": ?false, ?"hottest_percent": ?90'

	samples -e page-faults t count_rx/0,r5=0x5030 count_tx/0,r5=0x5030
	ok perf annotate --stdio --data-type --type-layout
	has 'cacheline 1 boundary \(16 bytes\)'

	samples -e page-faults t global_id/0,r5=64,r0=64
	rows typeobj <<<"1|$(printf %#x $((pairs + 64))) (pairs[2])"
}

test_sharing() {
	sharing count_rx/0,r5=0x5000 count_tx/0,r5=0x5000
	has '^  false sharing: rx .*thread 1.* and tx .*thread 2'
	has '^ +100.0% of the profile'
	sharing count_rx/0,r5=0x5000 count_rx/0,r5=0x5000
	has '^  true sharing: rx'
	sharing count_rx/0,r5=0x5000 count_rx/0,r5=0x5020
	has '^  false sharing: neighbouring instances of rx'
	sharing count_rx/0,r5=0x5000 count_tx/0,r5=0x6000
	lacks 'sharing:'
	# The second thread has the memory only after the first has finished with it.
	sharing count_rx/0,r5=0x5000 count_tx/0,r5=0x5000 10000000
	lacks 'sharing:'
	# No sample falls on the store to tx.
	sharing read_rx/0,r5=0x5000 set_tx_by_id/0,r5=0x5000
	has '^  false sharing: rx \(read by thread 1\) and tx \(written by thread 2\)'

	samples -e page-faults t count_rx/0,tid=1 count_tx/0,tid=2
	ok perf annotate --stdio --data-type --type-sharing
	has 'possible false sharing'
	has 'perf record --user-regs'
}

must gcc -O2 -g -fcf-protection=none -fno-pie -static -nostdlib -Wl,-e,count_rx "$FIXTURES/objects.c" -o t
test_x86_addresses
test_instances
test_sharing

must clang --target=aarch64-linux-gnu -fuse-ld=lld -O2 -g -static -nostdlib -Wl,-e,count_rx \
	"$FIXTURES/objects.c" -o t
event=(-e page-faults)
addresses count_rx/0,r0=0x5000 element/0,r0=0x6000,r1=0xffffffff <<<$'0x5008\n0x5ff8'
addresses count_rx/0,r0=0x0300ffff80001000 <<<0xffff80001008
samples -e page-faults t clear
rows type <<<'1|struct frame'
event=(-e cpu-clock)
addresses count_rx/0,next=1,r0=0x5000 read_rx/0,next=1,r0=7 <<<$'0x5008\n-'
finish
