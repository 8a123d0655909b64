#!/bin/bash
# typeflow: data sources, data addresses and breakpoints pick the access
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
must gcc -Os -g -fcf-protection=none "$FIXTURES/operands.c" -o t

SAVED='struct to +0x10 (saved.words)'
PAYLOAD='struct from +0x8 (payload.words)'

# copy_in FUNCTION: the address of its string instruction
copy_in() {
	objdump -d --disassemble="$1" t | awk '/rep movs/ { print "0x" $1 }' | tr -d :
}

test_data_source() {
	samples t invoke/0,src=store-l1 invoke/0,src=load-l1,count=2 \
		"$(copy_in save),src=store-l1,count=3" "$(copy_in save),src=load-l1,count=4"
	rows typeoff <<-END
		1|(stack operation)
		2|struct ops +0x8 (run)
		3|$SAVED
		4|$PAYLOAD
	END
}

test_data_address() {
	samples -e page-faults t "$(copy_in save_globals),addr=target+200" \
		"$(copy_in save_globals),addr=source+200,count=2" \
		"$(copy_in save_source),addr=0x7000000,count=4" \
		"$(copy_in save_globals),addr=0x7000000,count=8"
	rows typeoff <<-END
		5|$SAVED
		2|$PAYLOAD
		8|(unknown)
	END

	can_record || return
	must perf record -q -N -e page-faults:u -c 1 -d -o perf.data ./t
	rows typeoff -S save_source <<<"20|$SAVED"
}

# The trap lands where the branch that skips the store joins.
test_breakpoint_at_join() {
	samples -e write-breakpoint t note/1,next=1,addr=pair invoke,count=2
	rows typeoff <<-END
		1|struct pair +0x4 (high)
		2|(unknown)
	END
	ok perf report --type-stat
	has ' 2 .*breakpoint hit by a call'
}

test_data_source
test_data_address
test_breakpoint_at_join
finish
