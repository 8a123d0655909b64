#!/bin/bash
# typeflow: the TUI's browsers of data types
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_terminal.sh
. "$(dirname "$0")/lib/typeflow_terminal.sh"

build_conn conn

test_annotate() {
	samples conn get_id/0 set_tx/0,count=3 set_right/0
	start perf annotate --tui --data-type
	shows "Annotate type: 'struct conn' \(4 samples\), types cover 100.0%"
	shows '^\+ +75.00 +0x8 +0x10 +struct stats\s+stats;'
	press Down Down e
	shows '^  +75.00 +0x10 +0x8 +long int\s+tx;'
	press Home E
	shows '^\+ +100.00 .*struct conn;'
	press E
	shows '\sreal;'
	press '>'
	shows "Annotate type: 'struct node'"
	press '<'
	shows "Annotate type: 'struct conn'"
}

test_report() {
	build_conn copy
	samples conn get_id/0 set_tx/0,count=3,binary=copy
	start perf report --tui -s type
	shows 'types cover 100.0%'
	shows '100.00% +struct conn'
	press Enter
	shows 'Annotate type struct conn'
	press Enter
	shows "Annotate type: 'struct conn' \(4 samples\)"
	shows '25.00 .*\sid;'
	press q L
	shows "Layout of 'struct conn'"
	press q %
	shows 'Percent Limit'
}

test_c2c() {
	samples conn get_id/0,addr=listener,src=load-hitm,cpu=1,weight=200,count=9
	start perf c2c report
	shows 'Shared Data Cache Line Table|Press any key'
	grep -q 'Press any key' out && press Space
	shows 'Shared Data Cache Line Table'
	press d
	shows 'get_id .* struct conn \+0 \(id\)'
}

test_layout() {
	samples conn get_id/0,count=3 next_id/0
	start perf annotate --tui --data-type
	shows "Annotate type: 'struct conn'"
	press L
	shows "Layout of 'struct conn'"
	shows '5 cold members'
	press e
	shows 'char name\[64\];'
	press Down Enter
	shows "Code that accesses 'id' of 'struct conn'"
	shows '100.00% +3 +0 +conn.c:[0-9]+ +get_id\+0x0'
	press Enter
	shows '^get_id +/'
	press q
	shows 'Code that accesses'
	press q
	shows 'Layout of'
	press L
	shows "Annotate type: 'struct conn'"

	samples -e precise -e page-faults conn get_id/0,count=3 set_tx/0,event=1
	start perf annotate --tui --type-layout
	shows "Layout of 'struct conn' .*3 samples"
	press Tab
	shows "Layout of 'struct conn' .*1 sample of .*faults"
}

test_findings() {
	samples conn next_id/0,count=20 set_rx/0,tid=1,addr=listener+8,count=20 \
		set_tx/0,tid=2,addr=listener+16,count=20,src=load-hitm
	start perf annotate --tui --type-layout
	shows "Layout of 'struct conn'"
	press S
	shows 'false sharing'
	press q A
	shows "Advice for 'struct conn'"
	press q F
	shows 'Findings, best first'
}

test_top_warns() {
	can_record || return
	echo 'int main(void) { for (;;) continue; }' >spin.c
	must gcc spin.c -o spin
	./spin &
	start perf top --tui -d 1 -e cpu-clock:u -p $! -s type
	shows 'spin: no debug info'
	press Space q
}

test_annotate
test_layout
test_findings
test_report
test_c2c
test_top_warns
finish
