# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Runs the test_* functions of a script, each in a fresh toy checkout beside a toy Linux
# tree and with a cache of its own, and reports as 'perf test' does.

TOP=$(dirname "$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")")

# toy_linux FOLDER VERSION: has every path that get-base unpacks, and two files to patch.
toy_linux() {
	mkdir -p "$1"/{LICENSES,scripts,arch/x86/include/uapi,arch/arm64/tools,kernel/bpf,drivers} \
		"$1"/include/uapi/asm-generic "$1"/tools/{arch,bpf,build,include,lib,perf,scripts}
	printf 'VERSION = %s\nPATCHLEVEL = %s\nSUBLEVEL = 1\n' "${2%.*}" "${2#*.}" >"$1/Makefile"
	touch "$1"/{COPYING,kernel/bpf/disasm.c,drivers/unwanted.c}
	echo tools/perf >"$1/tools/perf/MANIFEST"
	seq -f 'line %g' 40 | tee "$1/tools/perf/a.c" >"$1/tools/perf/b.c"
}

toy_checkout() {
	mkdir -p checkout/{patches/7.3,patches/6.12,tools/perf}
	cp -r "$TOP"/{Makefile,scripts} checkout
	echo suite | tee checkout/patches/7.3/debian-suite >checkout/patches/6.12/debian-suite
	echo ours >checkout/tools/perf/ours.c
}

# mock NAME BODY: puts a command of that name first on the PATH.
mock() {
	rm -f "$SCRATCH/bin/$1"
	printf '#!/bin/bash\n%s\n' "$2" >"$SCRATCH/bin/$1"
	chmod +x "$SCRATCH/bin/$1"
}

# only_commands NAME...: leaves only these, and the mocks, on the PATH.
only_commands() {
	local name

	for name in bash env dirname realpath cat grep rm chmod "$@"; do
		ln -sf "$(type -P "$name")" "$SCRATCH/bin/"
	done
	PATH=$SCRATCH/bin
}

# says PATTERN COMMAND...: the command succeeds, and prints a line that matches.
says() {
	"${@:2}" >"$SCRATCH/said" 2>&1 || { cat "$SCRATCH/said"; return 1; }
	cat "$SCRATCH/said"
	grep -q -- "$1" "$SCRATCH/said"
}

# fails_with PATTERN COMMAND...
fails_with() { says "$1" not "${@:2}"; }

not() { if "$@"; then return 1; fi; }

run_tests() {
	local name number=0

	for name in $(compgen -A function test_); do
		SCRATCH=$(mktemp -d)
		(
			set -eE
			trap 'echo "failed at line $LINENO: $BASH_COMMAND"' ERR
			cd "$SCRATCH"
			mkdir bin
			toy_linux linux-7.3 7.3
			toy_checkout
			unset BASE KERNEL_SRC
			export PATH=$SCRATCH/bin:$PATH XDG_CACHE_HOME=$SCRATCH/cache PACKAGES=0
			# No test may reach a real archive.
			export KERNEL_ORG=file://$SCRATCH/nowhere
			mock apt-get 'exit 100'
			cd checkout
			"$name"
		) >"$SCRATCH/log" 2>&1
		# As the condition of an 'if', the subshell would ignore 'set -e'.
		# shellcheck disable=SC2181
		if (($? == 0)); then
			echo "$((++number)): $name : Ok"
		else
			cat "$SCRATCH/log"
			echo "$((++number)): $name : FAILED!"
		fi
		rm -rf "$SCRATCH"
	done
}
