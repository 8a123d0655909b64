#!/bin/bash
# typeflow: false and true sharing
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g -pthread -fno-toplevel-reorder "$fixtures/views/sharing.c" -o together
must gcc -O2 -g -pthread -DAPART "$fixtures/views/sharing.c" -o apart

# sharing [OPTION...] BINARY SAMPLE...
sharing() {
	samples "$@"
	ok perf annotate --stdio --type-sharing
}

none() {
	lacks '(false|true) sharing'
}

test_possible() {
	sharing together add_rx/0,tid=1,count=3 add_tx/0,tid=2,count=4
	has '^ +cache line 0 \(bytes 0-23\):$'
	has '^ +3 +rx +written by thread 1$'
	sides='rx \(written by thread 1\) and tx \(written by thread 2\)'
	has "^ +possible false sharing: $sides in cache line 0, 7 samples$"
	count 1 '(false|true) sharing'
	ok perf report --type-sharing
	has 'possible false sharing: rx .* tx '

	sharing apart add_rx/0,tid=1 add_tx/0,tid=2
	has '^ +cache line 1 '
	none
	sharing together add_rx/0,tid=1 get_limit/0,tid=2
	has 'possible false sharing: limit \(read by thread 2\) and rx \(written by thread 1\)'
	sharing together add_rx/0,tid=1 get_rx/0,tid=2 get_rx/0,tid=3
	has 'possible true sharing: rx \(written by thread 1; read by threads 2, 3\)'
	sharing together add_slot/0,tid=1 add_slot/0,tid=2
	has 'possible false sharing: neighbouring instances of slots\[\]'
}

test_harmless() {
	sharing together get_rx/0,tid=1 get_tx/0,tid=2
	none
	sharing together add_rx/0,tid=1 add_tx/0,tid=1
	has 'only one thread'
	none
	sharing together own_rx/0,tid=1 own_tx/0,tid=2
	none

	# One thread sets it up, and is done long before the other reads.
	sharing together add_rx/0,tid=1,time=1000 get_rx/0,tid=2,time=2000 \
		get_rx/0,tid=2,time=900000000
	none

	sharing together add_rx/0,tid=1 add_tx/0,tid=1 add_rx/0,tid=2 add_tx/0,tid=2
	count 2 'true sharing'
	lacks 'false sharing'
}

# In a large profile, a few samples without addresses are no evidence.
test_faint() {
	sharing together add_rx/0,tid=1,count=2000 add_tx/0,tid=2
	has 'Nothing but 1 faint finding; -v shows all'
	none
	ok perf annotate --stdio --type-sharing -v
	has 'possible false sharing: rx .* tx '
	ok perf annotate --stdio --type-sharing --data-type=counters
	has 'possible false sharing: rx .* tx '
	sharing together shared_rx/0,tid=1,count=2000 shared_tx/0,tid=2
	has '^ +false sharing: shared.rx .* shared.tx '
}

test_globals() {
	sharing together shared_rx/0,tid=1 shared_tx/0,tid=2
	has '^ +false sharing: shared.rx .* and shared.tx .* in the cache line at 0x'
	lacks possible
	sharing together add_hit/0,tid=1 add_miss/0,tid=2
	has '^ +false sharing: hits .* and misses '
	lacks 'cache line 0'
	sharing together shared_rx/0,tid=1 skewed_tx/0,tid=2
	none
	sharing together skewed_rx/0,tid=1 skewed_tx/0,tid=2
	has 'cache line 1 \(bytes 16-23\)'
	none
}

test_addresses() {
	sharing together add_rx/0,tid=1,addr=0x1008,src=load-hitm add_tx/0,tid=2,addr=0x1010
	has '^ +false sharing: rx .* tx .* at 0x1000, 2 samples, 1 HITM$'
	lacks possible
	sharing together add_rx/0,tid=1,addr=0x1008 add_tx/0,tid=2,addr=0x2010
	none
	sharing together add_rx/0,tid=1,addr=0x1038 add_tx/0,tid=2,addr=0x1040
	none
	sharing together add_rx/0,tid=1,addr=0x1008 add_rx/0,tid=2,addr=0x1020
	has '^ +false sharing: neighbouring instances of rx \(written by threads 1, 2\)'
	sharing together add_rx/0,tid=1,addr=0x1008 add_rx/0,tid=1,addr=0x1020 \
		add_tx/0,tid=2,addr=0x1010 add_tx/0,tid=2,addr=0x1028
	has ': rx .* tx .*, 4 samples$'
}

test_cpus() {
	must gcc -O2 -g -pthread -no-pie -Wl,-z,noseparate-code,--defsym=_text=__executable_start \
		"$fixtures/views/sharing.c" -o vmlinux
	samples --kernel vmlinux add_rx/0,tid=1,cpu=0 add_tx/0,tid=1,cpu=3
	ok perf annotate --stdio --type-sharing -k vmlinux
	has 'false sharing: rx \(written by CPU 0\) and tx \(written by CPU 3\)'
	samples --kernel vmlinux add_rx/0,tid=1,cpu=3 add_tx/0,tid=2,cpu=3
	ok perf annotate --stdio --type-sharing -k vmlinux
	none
}

test_recorded() {
	can_record || return
	must perf record -q -N -o perf.data -e page-faults:u -c 1 -d ./together
	ok perf annotate --stdio --data-type=counters --type-sharing
	has '^ +false sharing: rx .* tx '
	must perf record -q -N -o perf.data -e page-faults:u -c 1 -d ./apart
	ok perf annotate --stdio --data-type=counters --type-sharing
	none
}

test_possible
test_harmless
test_faint
test_globals
test_addresses
test_cpus
test_recorded
finish
