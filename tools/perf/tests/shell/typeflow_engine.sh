#!/bin/bash
# typeflow: late samples, explanations, and answers in any order
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need ld.lld nm

# The labels are taken out of the symbol table, or perf would see functions in them.
build_late() {
	must gcc -O2 -g -fcf-protection=none -nostdlib -fuse-ld=lld "$@" \
		"$FIXTURES/late.c" -o labelled
	must objcopy -w -N 'at_*' labelled late
}

address_of() {
	nm labelled | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# blamed LABEL ANSWER [--kernel]
blamed() {
	samples -e cpu-clock ${3:+"$3"} late "$(address_of "at_$1")"
	rows typeoff ${3:+--vmlinux late} <<<"1|$2"
}

test_stepping_back() {
	blamed branch 'struct item +0x8 (value)'
	blamed after_branch 'struct item +0x8 (value)'
	blamed unfused '(no memory access)'
	blamed repeat 'struct item +0 (key)'
	blamed agreeing 'struct item +0 (key)'
	ok perf report --stdio -s typeoff --type-stat
	lacks 'several instructions lead to the sample'
	blamed loop_head 'struct item +0x10 (count?)'
	ok perf report --stdio -s typeoff --type-stat
	has 'several instructions lead to the sample'
	# A program cannot mask interrupts.
	blamed popf '(stack operation)'
}

test_explanations() {
	local start

	start=$(address_of chain)
	samples late "$(address_of at_chain)"
	ok perf annotate --type-explain="chain+$(printf %#x $(($(address_of at_chain) - start)))"
	has 'Load of 8 bytes: struct item \+0x10 \(count\)'
	has "DWARF locates variable 'item'"
	has 'loaded from struct item \+0x18 \(next\)'
	has 'Rules that decided: no single one'
	ok perf annotate --type-explain="chain+$(printf %#x $(($(address_of at_lost) - start)))"
	has 'Reason: pointer loaded from a void\* or an integer'
	has 'loaded from struct item \+0x10 \(count\), which is long'
}

test_deciding_rules() {
	must gcc -O2 -g -fcf-protection=none -fPIC -shared "$FIXTURES/cases/summaries.c" \
		-o summaries
	samples summaries only_container/all
	ok perf annotate --type-explain=only_container+0
	has 'struct watchdog \+0 \(strikes\?\)'
	has "^Not sure: the pointer's type is a guess"
	has '^  defined-container +without it: \(unknown\)'
	has 'struct timer -0x8, .*rejected by rule outside-object'
}

# Sure and unsure samples share a row, which has the mark if most of them do.
test_marked_rows() {
	must gcc -O2 -g -fPIC -shared -x c -o marks - <<-EOF
	struct leaf { long key, hits; };
	long sure(struct leaf *leaf) { return leaf->hits; }
	long tagged(struct leaf *leaf) { return ((struct leaf *)((long)leaf & ~1L))->hits; }
	EOF
	samples marks tagged/all sure/all sure/all
	rows typeoff <<<'3|struct leaf +0x8 (hits)'
	samples marks sure/all tagged/all tagged/all
	rows typeoff <<<'3|struct leaf +0x8 (hits?)'
	rows sym,typeoff <<-EOF
	1|[.] sure|struct leaf +0x8 (hits)
	2|[.] tagged|struct leaf +0x8 (hits?)
	EOF
	ok perf report --stdio -s typeoff --type-stat
	has '^ +2 +66.67% +the pointer may have been cast to another type'
}

test_interrupts() {
	build_late -mcmodel=kernel -fno-pie -static -Wl,-e,fused -Wl,-T,"$FIXTURES/cases/kernel.lds"
	blamed sti_shadow '(interrupts off)' --kernel
	blamed popf '(interrupts off)' --kernel
	blamed halt '(idle)' --kernel
}

# What a unit shows must not depend on which of its functions were sampled.
test_any_order() {
	local function

	must gcc -O2 -g -fPIC -shared "$FIXTURES/cases/summaries.c" -o summaries
	samples summaries all
	ok perf report --stdio -q -t '|' -s symoff,typeoff -F symoff,typeoff
	tr -d ' ' <out >together
	for function in payload_from_unit unit_disagrees arm_unknown only_container; do
		samples summaries "$function/all"
		ok perf report --stdio -q -t '|' -s symoff,typeoff -F symoff,typeoff
		has "$function"
		tr -d ' ' <out | grep -vFxf together && fail "$function alone has other answers"
	done
}

build_late -fPIC -shared
test_stepping_back
test_explanations
test_deciding_rules
test_marked_rows
test_interrupts
test_any_order
finish
