#!/bin/bash
# typeflow: switching off any rule, or swapping two answers, fails a case
# SPDX-License-Identifier: GPL-2.0

# The test gets a home of its own, where rustup would find no toolchain.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need pahole g++ clang ld.lld llvm-symbolizer rustc aarch64-linux-gnu-objdump
rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"
perf version --build-options | grep -q ' bpf: \[ on' || skip "perf was built without libbpf"

test_swapped_answers() {
	mkdir swapping
	cat >swapping/perf <<-EOF
	#!/bin/sh
	"$(command -v perf)" "\$@" |
		sed 's/root +0x10 (branch)/@/; s/branch +0x8 (leaf)/root +0x10 (branch)/
		     s/@/branch +0x8 (leaf)/'
	EOF
	chmod +x swapping/perf
	PATH=$PWD/swapping:$PATH run python3 -B "$LIB/typeflow_cases.py" clang -O2 -g -fPIC \
		-shared "$CASES/pointers.c"
	has '^FAIL: chain: the source has branch for struct branch'
}

test_rules() {
	printf '[annotate]\ntype_rules_off = ?\n' >config
	PERF_CONFIG=config run perf report --stdio -s type
	sed '1,/The rules are/d' err | grep -xE '[a-z-]+' >rules
	has '^location$' rules

	# shellcheck disable=SC2034 # for check()
	ABLATION=(--rules rules)
	check gcc -DGUESSES -O2 -fPIC -shared "${PORTABLE[@]}" "$CASES"/{summaries,x86,register}.c
	check clang -DGUESSES -O2 -w -fPIC -shared "${PORTABLE[@]}" "$CASES"/{summaries,x86}.c
	check g++ -DGUESSES -std=c++20 -O2 -fPIC -shared "$CASES"/{classes,containers,other-unit}.cc
	check rustc -Copt-level=2 --crate-type=cdylib "$CASES/rust.rs"
	check_kernel gcc -mcmodel=kernel -mno-red-zone -mno-sse -fcf-protection=none
	check_kernel clang --target=aarch64-linux-gnu -ffreestanding -mgeneral-regs-only
	check gcc -DBTF -O2 -fPIC -shared "$CASES/btf.c"
	[ -s rules ] && fail "no case needs these rules: $(xargs <rules)"
}

test_swapped_answers
test_rules
finish
