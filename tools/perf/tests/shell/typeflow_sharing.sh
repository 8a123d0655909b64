#!/bin/bash
# typeflow: false and true sharing
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -O2 -g -pthread -fno-toplevel-reorder "$FIXTURES/views/sharing.c" -o together
must gcc -O2 -g -pthread -DAPART "$FIXTURES/views/sharing.c" -o apart
must gcc -O2 -g "$FIXTURES/views/contention.c" -o names

# sharing [OPTION...] BINARY SAMPLE...
sharing() {
	samples "$@"
	ok perf annotate --stdio --type-sharing
}

# at_once BINARY SAMPLE...: each is taken a hundred times, and all within microseconds
at_once() {
	local binary=$1 all=() sample

	shift
	for round in {1..100}; do
		for sample; do
			all+=("$sample,time=$((round * 250000 + ${#all[@]} % $# * 1000))")
		done
	done
	sharing "$binary" "${all[@]}"
}

# timed KIND OBJECTS TURN_US PERIOD_US [SAMPLES]
timed() {
	must python3 "$LIB/typeflow_timing.py" together "$@"
	ok perf report --type-sharing
}

none() {
	lacks '(false|true) sharing'
}

test_possible() {
	at_once together add_rx/0,tid=1 add_tx/0,tid=2
	has '^Sharing: cannot tell. 1 possible finding.*--user-regs'
	sides='rx \(written by thread 1\) and tx \(written by thread 2\)'
	has "^ +possible false sharing: $sides in 1 cache line, 200 samples$"
	has '^ +100.0% of the profile, in struct counters$'
	has '^ +rx is written at sharing.c:[0-9]+ in add_rx'
	lacks '^Sharing of'
	ok perf annotate --stdio --type-sharing --data-type=counters
	has '^ +100 +rx +written by thread 1$'

	at_once apart add_rx/0,tid=1 add_tx/0,tid=2
	has '^Sharing: cannot tell. The samples have no data addresses'
	none
	at_once together add_rx/0,tid=1 get_limit/0,tid=2
	has 'possible false sharing: limit \(read by thread 2\) and rx \(written by thread 1\)'
	has '^ +limit is read at sharing.c:[0-9]+ in get_limit'
	sharing together add_rx/0,tid=1 get_rx/0,tid=2
	has 'possible true sharing: rx \(written by thread 1; read by thread 2\)'
	sharing together add_slot/0,tid=1 add_slot/0,tid=2
	has 'possible false sharing: neighbouring instances of slots\[\]'

	# A register that gives no address takes nothing away.
	at_once together add_rx/0,tid=1,r0=1 add_tx/0,tid=2,r0=1
	has 'possible false sharing: rx .* tx '
}

test_harmless() {
	at_once together get_rx/0,tid=1,addr=0x1008 get_tx/0,tid=2,addr=0x1010
	has '^Sharing: not there. No cache line'
	sharing together add_rx/0,tid=1 add_tx/0,tid=1
	has '^Sharing: not there. All samples are from one thread'
	at_once together add_rx/0,tid=1,cpu=1,addr=0x1008 add_tx/0,tid=2,cpu=1,addr=0x1010
	has '^Sharing: not there. All samples are from one CPU'
	at_once together own_rx/0,tid=1 own_tx/0,tid=2
	none
	at_once names advance/0,tid=1 advance/0,tid=2
	has 'possible true sharing: at '
	at_once names advance/0,tid=1 advance/0,tid=2 "walk+$(stack_store),tid=1"
	none

	# One thread sets it up, and is done long before the other reads.
	sharing together add_rx/0,tid=1,time=1000 get_rx/0,tid=2,time=900000000,count=200
	none

	# Moving apart what both write would only make two contended lines.
	sharing together add_{rx,tx}/0,tid={1,2},count=20
	count 2 'true sharing'
	lacks 'false sharing'
}

# The offset in walk() of an access to the cursor on its stack.
stack_store() {
	objdump -d --no-show-raw-insn --disassemble=walk names |
		awk '/<walk>:/ { start = "0x" $1 }
		     /\$0x0,.*\(%rsp\)/ { print start, "0x" $1; exit }' |
		{ read -r start at; echo $((${at%:} - start)); }
}

test_timing() {
	for case in "1 1000 250" "1 1000 10000" "32 1000 250 8000"; do
		# shellcheck disable=SC2086
		timed together $case
		has '^Sharing: found. 1 certain finding.$'
		has '^  false sharing: rx .* tx '
	done
	timed together 4096 1000 250
	has '^  possible false sharing: rx .* tx .* in [0-9]+ cache lines'
	has '^Sharing: cannot tell.*higher -F'

	for kind in swap mutex; do
		for case in "1 100 250" "1 1000 250" "1 1000 1000" "1 20000 250" "32 1000 250"; do
			# shellcheck disable=SC2086
			timed $kind $case
			has '^Sharing: not there. No cache line'
			none
		done
	done
	timed apart 512 1000 250
	has '^Sharing: not there. No cache line'
	timed apart 1 1000 250 20
	has '^Sharing: cannot tell. Too few samples'
}

# Three atomic writes in a row may be all that a timer sees of many.
test_bursts() {
	busy=()
	for round in {1..100}; do
		busy+=("get_hits/0,tid=1,addr=0x1008,time=$((round * 250000))"
			"get_hits/0,tid=2,addr=0x2008,time=$((round * 250000 + 100000))")
	done
	sharing names "${busy[@]}" serve/0,tid=2,addr=0x1000,time=90000000,count=3
	has '^Sharing: cannot tell. Too few samples'
}

test_negligible() {
	sharing together get_limit/0,tid=3,addr=0x9000,count=2000 add_rx/0,tid=1,addr=0x1008 \
		add_tx/0,tid=2,addr=0x1010
	has '1 lesser finding is not shown; -v shows all'
	none
	ok perf annotate --stdio --type-sharing -v
	has 'possible false sharing: rx .* tx '
}

test_globals() {
	at_once together shared_rx/0,tid=1 shared_tx/0,tid=2
	has '^ +false sharing: shared.rx .* and shared.tx .* in 1 cache line'
	at_once together add_hit/0,tid=1 add_miss/0,tid=2
	has '^ +false sharing: hits .* and misses '
	at_once together shared_rx/0,tid=1 skewed_tx/0,tid=2
	none
	at_once together skewed_rx/0,tid=1 skewed_tx/0,tid=2
	none
}

test_addresses() {
	sharing together add_rx/0,tid=1,addr=0x1008 add_tx/0,tid=2,addr=0x1010
	has '^Sharing: cannot tell. 1 possible finding. The samples have no times'
	sharing together add_rx/0,tid=1,addr=0x1008,src=load-hitm,count=3 add_tx/0,tid=2,addr=0x1010
	has '^ +false sharing: rx .* tx .*, 4 samples, 3 HITM$'
	at_once together add_rx/0,tid=1,addr=0x1008 add_tx/0,tid=2,addr=0x2010
	none
	at_once together add_rx/0,tid=1,addr=0x1038 add_tx/0,tid=2,addr=0x1040
	none
	at_once together add_rx/0,tid=1,addr=0x1008 add_rx/0,tid=2,addr=0x1020
	has '^ +false sharing: neighbouring instances of rx \(written by threads 1, 2\)'

	# No sample falls on the store.
	at_once names get_hits/0,tid=1,addr=0x1008 copy_hits/0,tid=2,addr=0x1008
	has '^ +false sharing: id \(written by thread 2\) and hits \(read by thread 1\)'

	readers=()
	for tid in {1..70}; do
		readers+=("get_limit/0,tid=$tid,addr=0x1000")
	done
	at_once together "${readers[@]}" add_rx/0,tid=99,addr=0x1008
	has '^ +false sharing: limit .* rx \(written by thread 99\)'
}

test_one_finding() {
	for address in "" ,addr=0x1000; do
		at_once names sock_queue/0,tid=1$address "udp_drop/0,tid=2${address/%0/8}" \
			inet_queue/0,tid=1$address "sock_drop/0,tid=2${address/%0/8}"
		count 1 'sharing: '
		has 'false sharing: queued .* and dropped '
		at_once names get_both/0,tid=1$address "get_count/0,tid=2${address/%0/4}" \
			take_lock/0,tid=3$address
		count 1 'sharing: '
		has 'true sharing: '
	done
	at_once names serve/0,tid=1,addr=0x1000 scale/0,tid=2,addr=0x1008
	none
}

test_processes() {
	at_once names sock_queue/0,pid=1,tid=1,addr=0x1000 sock_drop/0,pid=2,tid=2,addr=0x1008
	has '^Sharing: cannot tell.* processes share. Record with perf record -d'
	at_once names sock_queue/0,pid=1,tid=1,addr=0x1000,shared=1 \
		sock_drop/0,pid=2,tid=2,addr=0x5008,shared=1
	has '^ +false sharing: queued .* dropped '
	at_once names sock_queue/0,pid=1,tid=1,addr=0x1000,shared=0 \
		sock_drop/0,pid=2,tid=2,addr=0x1008,shared=0
	none
}

test_limit() {
	sharing together add_rx/0,tid=1,addr=0x1008,count=300000 \
		add_tx/0,tid=2,addr=0x1010,count=300000
	has '^Only [0-9]+ of 600000 samples were compared'
	has '^ +100.0% of the profile'
}

test_cpus() {
	must gcc -O2 -g -pthread -no-pie -Wl,-z,noseparate-code,--defsym=_text=__executable_start \
		"$FIXTURES/views/sharing.c" -o vmlinux
	samples --kernel vmlinux shared_rx/0,tid=1,cpu=0 shared_tx/0,tid=1,cpu=3
	ok perf annotate --stdio --type-sharing -k vmlinux
	has 'false sharing: shared.rx \(written by CPU 0\) and shared.tx \(written by CPU 3\)'

	# Plain stores through a pointer are to what one operation owns, or holds a lock on.
	samples --kernel vmlinux add_rx/0,tid=1,cpu=0 add_tx/0,tid=1,cpu=3
	ok perf annotate --stdio --type-sharing -k vmlinux
	has '^Sharing: cannot tell.*perf record -I'
	none
}

test_possible
test_harmless
test_timing
test_bursts
test_negligible
test_globals
test_addresses
test_one_finding
test_processes
test_limit
test_cpus
finish
