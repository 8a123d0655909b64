#!/bin/bash
# typeflow: types from BTF
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need pahole
perf version --build-options | grep -q ' bpf: \[ on' || skip "perf was built without libbpf"

# add_btf FILE [PAHOLE-OPTION...]
add_btf() {
	must env LLVM_OBJCOPY=objcopy pahole -J "${@:2}" "$1"
}

# configure LINE
configure() {
	printf '[annotate]\n%s\n' "$1" >.perfconfig
}

test_answers() {
	samples t by_parameter/all by_typedef/0 by_result/0 by_container/0 by_use/0 by_subtype/0 \
		past_bitmap/0
	rows sym,typeoff <<-'EOF'
		1|[.] by_parameter|struct job +0x20 (queue)
		1|[.] by_parameter|struct queue +0 (length)
		1|[.] by_typedef|struct job +0xc (users.counter)
		1|[.] by_result|struct job +0x70 (cost)
		1|[.] by_container|struct job +0x70 (cost)
		1|[.] by_subtype|struct longest +0x50 (last?)
		1|[.] past_bitmap|struct whole +0x18 (more?)
		1|[.] by_use|struct queue +0 (length)
	EOF
	samples t cloned.isra.0/0
	ok perf report --stdio -s typeoff
	lacks 'struct job \+0x8'
}

test_source() {
	samples both by_parameter/0
	ok perf report --stdio -s typeoff
	lacks BTF
	configure 'type_source = btf'
	ok perf report --stdio -s typeoff
	has '^# Types came from BTF'
	has 'struct job \+0x20 \(queue\)'
	configure 'type_source = ctf'
	refused "no format of debug info called 'ctf'" perf report --stdio -s typeoff
	rm .perfconfig
}

test_damage() {
	must objcopy --dump-section .BTF=types t
	must truncate -s 100 types
	must objcopy --update-section .BTF=types t damaged
	samples damaged by_parameter/0
	warned '.*damaged: its BTF is damaged'

	# A header, and one prototype whose result is type 99.
	printf '\x9f\xeb\1\0\x18\0\0\0\0\0\0\0\x0c\0\0\0\x0c\0\0\0\1\0\0\0' >types
	printf '\0\0\0\0\0\0\0\x0d\x63\0\0\0\0' >>types
	must objcopy --update-section .BTF=types t dangling
	samples dangling by_parameter/0
	warned '.*dangling: its BTF is damaged'
}

# An old pahole describes only the first of two static functions with one name.
test_namesakes() {
	local unit

	for unit in disk port; do
		cat >$unit.c <<-EOF
			struct $unit { long id, size; };
			static long show(struct $unit *p) { return p->size; }
			void *${unit}_show = show;
		EOF
	done
	must gcc -O2 -g "$FIXTURES/btf.c" disk.c port.c -o namesakes
	add_btf namesakes
	must strip -g namesakes
	samples namesakes show/0
	rows typeoff <<<'1|(unknown)'
}

# A module's types build on the kernel's.
test_kernel() {
	build_kernel
	add_btf vmlinux
	add_btf demo.o --btf_base vmlinux
	must strip -g vmlinux demo.o
	kernel_samples /lib/modules/1.0/kernel/demo.ko
	must install -D demo.o root/lib/modules/1.0/kernel/demo.ko
	ok perf report --stdio -s dso,typeoff --symfs root --vmlinux "$PWD/vmlinux"
	has 'demo.* struct device \+0x8 \(uses\)'
	has '(kernel|vmlinux).* struct device \+0x8 \(uses\)'
}

must gcc -O2 -g -fcf-protection=none "$FIXTURES/btf.c" -o both
add_btf both
must strip -g both -o t
test_answers
test_source
test_damage
test_namesakes
test_kernel
finish
