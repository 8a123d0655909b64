#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# seeds.sh NAME DIR: writes the first inputs of the fuzzer NAME into DIR.
set -eu
here=$(realpath "$(dirname "$0")")
sources=$here/../dwarf
cd "$2"

small=(-nostdlib -fPIC -shared "-Wl,-z,max-page-size=16,-z,noseparate-code,-z,norelro")
c=("$sources/first.c" "$sources/second.c")
arm64=(clang --target=aarch64-linux-gnu -fuse-ld=lld)

# Pieces of compiled code, after the byte that picks the architecture.
code_seeds() {
	local choice=$1
	shift
	"$@" "${small[@]}" "${c[@]}" "$sources/loops.c" -o code
	llvm-objcopy -O binary -j .text code text
	split -b 48 text piece-
	for piece in piece-*; do
		printf %s "$choice" | cat - "$piece" >"$choice-$piece"
	done
	rm code text piece-*
}

program_seeds() {
	for version in 2 4 5; do
		gcc -O2 -gdwarf-$version "${small[@]}" "${c[@]}" -o gcc-$version
	done
	gcc -O2 -g -gdwarf64 "${small[@]}" "$sources/first.c" -o dwarf64
	gcc -O2 -g -flto "${small[@]}" "${c[@]}" -o lto
	gcc -O2 -g "${small[@]}" "$sources/loops.c" -o loops
	clang -O0 -g "${small[@]}" "$sources/first.c" -o clang-0
	clang -O2 -g -ffunction-sections "${small[@]}" "${c[@]}" "$sources/loops.c" -o clang-2
	"${arm64[@]}" -O2 -g "${small[@]}" "$sources/first.c" "$sources/loops.c" -o arm64
	g++ -O2 -g "${small[@]}" "$sources/classes.cc" -o classes
	g++ -O2 -gdwarf-4 -fdebug-types-section "${small[@]}" "$sources/classes.cc" -o type-units
	clang++ -O2 -g "${small[@]}" "$sources/classes.cc" -o clang-classes
	cp gcc-4 dwz
	dwz dwz
	if rustc -g -O --crate-type=lib --emit=obj "$sources/variants.rs" -o rust.o; then
		gcc "${small[@]}" rust.o -o rust
		rm rust.o
	fi
}

case $1 in
image)
	exec "$here/image-seeds.sh" .
	;;
lifter)
	code_seeds 0 gcc -O3 -march=x86-64-v4
	code_seeds 1 "${arm64[@]}" -O3
	;;
expression)
	printf '\x55\x93\x08\x93\x08\x74\x78\x9f\x93\x08' >pieces
	printf '\x91\x68\x06\x23\x10\x9f' >loaded
	printf '\x70\x00\x33\x24\x03\x00\x10\x00\x00\x00\x00\x00\x00\x22' >indexed
	printf '\xa3\x01\x55\x12\x16\x1c\xa1\x01\x22\x9d\x40\x00' >entry
	printf '\x04\x00\x08\x01\x55\x02\x00\x01\x02\x91\x70\x00' >list
	;;
loader)
	program_seeds
	;;
*)
	echo "seeds.sh: no seeds for $1" >&2
	exit 1
	;;
esac
