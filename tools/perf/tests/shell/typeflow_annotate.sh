#!/bin/bash
# typeflow: perf annotate's member listing, statistics and explanations
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++
build_conn conn
must g++ -O2 -g -fPIC -shared "$FIXTURES/shapes.cc" -o shapes.so

test_listing() {
	samples conn get_id/0,count=2 set_tx/0,count=4,period=3 add_real/0 get_alive/0 set_right/0
	ok perf annotate --stdio --data-type=conn
	has '^# Data types cover 100.0%'
	has "^Annotate type: 'struct conn' in .*conn \(8 samples\):$"
	has '^ Percent     offset       size  field$'
	has '^  100.00          0       0x90  struct conn	 \{$'
	has '^   12.50          0        0x8      long int	id;$'
	has '^   75.00        0x8       0x10      struct stats	stats \{$'
	has '^   75.00       0x10        0x8          long int	tx;$'
	has '^    0.00 +0x18 .*	word;$'
	has '^    6.25 +0x18 .*	real;$'
	has '^    6.25 +0x64 +0x2 +short int	alive;$'
	has '^    0.00 +0x80 +0x1 +unsigned int	state:3;$'
	has 'struct conn\*	next;$'
	lacks 'struct node'

	ok perf annotate --stdio --data-type -n
	has '^ +4 +0x10 .*tx;'
	count 2 '^Annotate type'
	ok perf annotate --stdio --data-type --show-total-period --percent-limit 10
	has '^ +12 +0x10 .*tx;'
	count 1 '^Annotate type'
}

test_group() {
	samples -e precise -e precise-misses conn get_id/0 set_tx/0,event=1 set_right/0,event=1
	ok perf annotate --stdio --data-type --group
	has '^ event\[1\] = cache-misses'
	has '^  100.00    0.00 .*	id;'
	has '^    0.00  100.00 .*	tx;'
	has '^    0.00  100.00 .*	right;'
}

test_names() {
	samples shapes.so set_packets/0 set_blocks/0 set_hot/0 set_refs/0
	for name in Stats 'struct Stats'; do
		ok perf annotate --stdio --data-type="$name"
		count 2 '^Annotate type'
	done
	for name in net::Stats 'const struct net::Stats' Pair Derived; do
		ok perf annotate --stdio --data-type="$name"
		count 1 '^Annotate type'
	done
	has '100.00 .*struct Base	 \{'
	has '100.00 .*	refs;'

	for name in Stat et::Stats 'union Stats'; do
		refused "No data type '$name' was sampled. Did you mean" \
			perf annotate --stdio --data-type="$name"
		lacks 'Annotate type'
		has 'struct net::Stats' err
		lacks 'Derived' err
	done
	refused 'The most sampled are' perf annotate --stdio --data-type=nosuch
}

test_typedefs() {
	cat >alias.c <<-EOF
	typedef struct job { long id; } job_t;
	typedef unsigned long count_t;
	void start(job_t *job, count_t *count) { *count = job->id; }
	int main(void) {}
	EOF
	must gcc -O2 -g alias.c -o alias
	samples alias start/all
	ok perf annotate --stdio --data-type=job_t
	count 1 '^Annotate type'
	has "^Annotate type: 'struct job'"
	ok perf annotate --stdio --data-type=count_t
	has "^Annotate type: 'long unsigned int'"
	lacks job
}

test_elements() {
	cat >elements.c <<-EOF
	struct entry { long key, value; };
	struct table { long size; struct { struct entry all[100]; } body; };
	long find(struct table *table, long at) { return table->body.all[at].value + table->size; }
	int main(void) {}
	EOF
	must gcc -O2 -g elements.c -o elements
	samples elements find/all
	ok perf annotate --stdio --data-type=entry
	count 1 "^Annotate type: 'struct entry' .*1 samples"
	has '100.00 +0x8 .*	value;'
	ok perf annotate --stdio --data-type=table,entry
	count 1 '^Annotate type'
	has '50.00 +0x10 .*	value;'
}

test_long_names() {
	must g++ -O2 -g "$FIXTURES/views/page.cc" -o long-names
	samples long-names get_apples/0 get_oranges/0
	ok perf report --stdio -s type
	has 'struct Outer<std::map<\.\.\., std::vector<std::pair<\.\.\., Apple\*>>'
	has 'struct Outer<.*Orange'
}

test_large_types() {
	samples shapes.so set_first/0 set_leaf/0
	ok sh -c 'ulimit -v 2000000; exec perf annotate --stdio --data-type'
	has '0x140000010  struct Huge'
	has '0.00 0x140000008 .*	last;'
	has '100.00 .*	leaf;'
	count 15 '	(left|right);'
}

test_stats() {
	samples conn get_id/0,count=5 next_id/1 get_raw/0,count=2 multiply,count=2
	ok perf annotate --stdio --data-type --type-stat --insn-stat
	has '^total 4, ok 2 \(50.0%\), bad 2 \(50.0%\)$'
	has '^ +1 : no_mem_ops$'
	has '^ +6 +60.00% +with a type$'
	has '^  movq? +: +2 +1$'
	has '^  imulq? +: +0 +1$'
}

test_explain() {
	samples -e cpu-clock conn next_id/1
	ok perf annotate --type-explain=get_id+0x0
	has '^get_id\+0 in conn:'
	has 'struct conn'
	lacks 'skidded'
	ok perf annotate --type-explain=next_id+0x7
	has 'skidded'
	has '^next_id\+0 in conn:'

	refused 'takes SYMBOL\+0xOFFSET' perf annotate --type-explain=get_id
	refused "function 'nosuch'" perf annotate --type-explain=nosuch+0x4
	refused 'past the end of get_id' perf annotate --type-explain=get_id+0x400
}

# Only its mangled name tells an overload from the others.
test_explain_mangled() {
	cat >overloads.cc <<-EOF
	struct Left { long a; }; struct Right { long b; };
	long get(Left *left) { return left->a; }
	long get(Right *right) { return right->b; }
	EOF
	must g++ -O2 -g -fcf-protection=none -fno-ipa-icf -fPIC -shared overloads.cc -o overloads.so
	samples overloads.so _Z3getP4Left/0
	ok perf annotate --type-explain=_Z3getP4Left+0x0
	has 'struct Left'
	ok perf annotate --type-explain=_Z3getP5Right+0x0
	has 'struct Right'
	lacks 'struct Left'
}

test_escapes_in_paths() {
	local name=$'a\e[2Jb'

	must cp conn "$name"
	samples "$name" get_id/0 get_raw/0
	for option in --data-type --type-stat --type-explain=get_id+0x0; do
		ok perf annotate --stdio --data-type "$option"
		has 'a\?\[2Jb'
		lacks $'\e'
	done
}

# With nothing on the PATH, there is no objdump for arm64.
test_other_architecture() {
	have clang ld.lld || return
	must clang --target=aarch64-linux-gnu -O2 -g -w -nostdlib -static -fuse-ld=lld -Wl,-e,main \
		"$FIXTURES/conn.c" -o conn64
	samples -e cpu-clock -e breakpoint conn64 next_id+4 next_id+4,event=1,count=2
	ok env PATH=/nonexistent "$(command -v perf)" annotate --stdio --data-type --group -n
	has '^ +1 +0 .*	next;'
	has '^ +0 +2 .*	id;'
	ok env PATH=/nonexistent "$(command -v perf)" annotate --type-explain=next_id+0x0
	has 'struct conn'
}

test_listing
test_group
test_names
test_typedefs
test_elements
test_long_names
test_large_types
test_stats
test_explain
test_explain_mangled
test_escapes_in_paths
test_other_architecture
finish
