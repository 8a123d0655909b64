#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# seeds.sh NAME DIR: writes the first inputs of the fuzzer NAME into DIR.
set -eu
here=$(realpath "$(dirname "$0")")
sources=$here/../dwarf
cases=$here/../cases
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

# One function of the idioms in each: the time of a run goes with the size of its input.
function_seeds() {
	local n=0 build file name
	local builds=("gcc -O2 -gdwarf-5" "clang -O2 -gdwarf-5" "gcc -O2 -gdwarf-4"
		      "${arm64[*]} -O2 -gdwarf-4" "gcc -O1 -gdwarf-2" "clang -O0 -gdwarf-5"
		      "gcc -O3 -g -gdwarf64")

	for file in "$cases"/{arrays,backward,control,globals,summaries,members,pointers,stack}.c; do
		gcc -c "$file" -o unit
		for name in $(nm unit | sed -n 's/.* T //p'); do
			read -ra build <<<"${builds[n++ % ${#builds[@]}]}"
			if [[ ${build[0]} == gcc ]]; then
				printf '#include "%s"\n__attribute__((used)) void *kept = %s;\n' \
					"$file" "$name" |
					"${build[@]}" -fwhole-program "${small[@]}" \
						-x c - -o "$name"
			else
				echo "{ global: $name; local: *; };" >unit
				"${build[@]}" -flto -fuse-ld=lld -Wl,--version-script=unit \
					"${small[@]}" "$file" -o "$name"
			fi
		done
	done
	rm unit
}

# What takes several units, or another language.
program_seeds() {
	gcc -O2 -gdwarf-4 "${small[@]}" "${c[@]}" -o dwz
	dwz dwz
	gcc -O2 -g -flto "${small[@]}" "${c[@]}" -o lto
	gcc -O2 -g "${small[@]}" "$sources/loops.c" -o loops
	g++ -O2 -g "${small[@]}" "$sources/classes.cc" -o classes
	g++ -O2 -gdwarf-4 -fdebug-types-section "${small[@]}" "$sources/classes.cc" -o type-units
	clang++ -O2 -g "${small[@]}" "$sources/classes.cc" -o clang-classes
	if rustc -g -O --crate-type=lib --emit=obj "$sources/variants.rs" -o rust.o; then
		gcc "${small[@]}" rust.o -o rust
		rm rust.o
	fi
}

btf_seeds() {
	local file name

	for file in "$here/../btf.c" "$cases"/{arrays,members,pointers}.c "${c[@]}"; do
		name=btf-$(basename "$file" .c)
		gcc -O2 -g "${small[@]}" "$file" -o "$name"
		LLVM_OBJCOPY=objcopy pahole -J "$name"
		strip -g "$name"
	done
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
	function_seeds
	program_seeds
	btf_seeds
	;;
*)
	echo "seeds.sh: no seeds for $1" >&2
	exit 1
	;;
esac
