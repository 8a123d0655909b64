#!/bin/bash
# typeflow: the profile for pprof
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need go

pprof() {
	ok go tool pprof -symbolize=none "$@"
}

build_conn conn
build_conn moved -DMOVED

samples conn get_id/0,period=600 set_tx/0,period=100,count=2 multiply,period=200
ok perf report --data-type-pprof=one.pb.gz
pprof -top one.pb.gz
has ' of 1000 total$'
has '^ +600 +60.00% .* struct conn.id$'
has '^ +200 +20.00% .* struct conn.stats.tx$'
has '^ +0 .* 800 +80.00% +struct conn$'
has '^ +200 +20.00% .* \(no memory access\)$'
pprof -top -sample_index=1 one.pb.gz
has ' of 4 total$'
pprof -top -tagfocus=access=store one.pb.gz
has 'stats.tx$'
lacks 'conn.id$'
pprof -traces -lines one.pb.gz
has 'get_id .*conn.c:[0-9]+'
has 'typevia: +\(argument\)'
pprof -raw one.pb.gz
has "/conn $(readelf -n conn | awk '/Build ID/ { print $3 }') "

echo "== another build, in which the members have moved"
samples moved get_id/0,period=400 set_right/0,period=100
ok perf annotate --data-type-pprof=two.pb.gz
pprof -top one.pb.gz two.pb.gz
has ' of 1500 total$'
has '^ +1000 +66.67% .* struct conn.id$'

echo "== call chains, several events, and a filter"
samples -e precise -e page-faults conn get_id/0,chain=main+1,period=7 set_tx/0,event=1,period=3
ok perf report --data-type-pprof=chains.pb.gz
pprof -top chains.pb.gz
has '^ +0 .* 7 +100% +main$'
pprof -top -sample_index=1 chains.pb.gz
has '^ +3 +100% .* struct conn.stats.tx$'
ok perf report --symbols set_tx --data-type-pprof=filtered.pb.gz
pprof -raw filtered.pb.gz
lacks 'get_id'

echo "== a hybrid CPU's cycles add up"
must python3 -B "$LIB/typeflow_events.py" hybrid conn get_id/0,period=7 get_id/0,event=1,period=3
ok perf report --data-type-pprof=hybrid.pb.gz
pprof -top hybrid.pb.gz
has '^ +10 +100% .* struct conn.id$'

echo "== the diagnosis"
must gcc -O2 -g "$FIXTURES/views/stalls.c" -o t
must python3 -B "$LIB/typeflow_spread.py" t "$FIXTURES/views/stalls.c" from,kib=102400,count=3000 \
	size,kib=16,count=1000
ok perf report --data-type-pprof=stalls.pb.gz
for tag in verdict=waits working_set=64mb:128mb stride=16b; do
	pprof -top -tagfocus=$tag stalls.pb.gz
	has ' 75.00% .* struct span.from$'
	lacks 'struct note'
done
pprof -top -tagfocus=verdict=cached stalls.pb.gz
has ' 25.00% .* struct note.size$'
lacks 'struct span'

echo "== the program comes first, the vdso keeps its name, and stacks unwind as perf's own do"
if can_record; then
	cat >clock.c <<-EOF
	#include <time.h>
	struct timespec now;
	__attribute__((noipa)) void inner(void) { clock_gettime(CLOCK_MONOTONIC, &now); now.tv_sec++; }
	__attribute__((noipa)) void outer(int size) { char room[size]; inner(); asm("" : : "r"(room)); }
	int main(void) { for (int i = 0; i < 3000000; i++) outer(1 + i % 100); }
	EOF
	must gcc -O2 -g clock.c -o clock
	must perf record -q -N -e cpu-clock:u -F 999 --call-graph dwarf,1024 -o perf.data ./clock
	ok perf report --data-type-pprof=clock.pb.gz
	pprof -raw clock.pb.gz
	has '^1: .*/clock '
	lacks perf-vdso
	ok perf script -F ip,sym --no-inline
	in_main=$(grep -c ' main$' out)
	pprof -top -sample_index=1 -nodefraction=0 clock.pb.gz
	has " $in_main +[0-9.]+% +main$"
fi

refused 'it is the recording' perf report --data-type-pprof=perf.data
refused 'both the JSON and the pprof' perf report --data-type-json=x --data-type-pprof=x
refused 'No space left' perf report --data-type-pprof=/dev/full
finish
