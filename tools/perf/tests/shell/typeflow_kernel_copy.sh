#!/bin/bash
# typeflow: a kernel without a vmlinux, and its copy in the cache
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need pahole gzip xz zstd
perf version --build-options | grep -q ' bpf: \[ on' || skip "perf was built without libbpf"

id=0123456789abcdef0123456789abcdef01234567
folder="root/.debug/[kernel.kallsyms]/$id"
installed=root/boot/vmlinuz-$(uname -r)
options=(--symfs "$PWD/root" --kallsyms symbols)

# link_kernel OUTPUT ADDRESS [BUILD-ID]
link_kernel() {
	sed "s/0xffffffff81000000/$2/" "$FIXTURES/image/kernel.lds" >script
	cat >>script <<-'EOF'
		_stext = _text; _etext = _text + SIZEOF(.text);
		_sdata = ADDR(.data); _edata = _sdata + SIZEOF(.data);
	EOF
	must gcc -O2 -g -fno-pic -mcmodel=kernel -fcf-protection=none -nostdlib -static -T script \
		-fno-asynchronous-unwind-tables "-Wl,-e,_text,--build-id=0x${3:-$id}" \
		"$FIXTURES"/image/{module,secrets}.c -o "$1" 2>/dev/null
	must env LLVM_OBJCOPY=objcopy pahole -J "$1"
	must strip -g "$1"
}

made_up() {
	must python3 "$FIXTURES/image/running.py" "$@"
}

has_types() {
	ok perf report --stdio -s sym,typeoff "${options[@]}"
	has 'by_pointer +struct device \+0x8 \(uses\)'
	has 'by_name +struct totals \+0x8 \(writes\)'
}

# As after perf record: the kernel has a folder, and nothing of ours is in it.
empty_cache() {
	rm -rf root/.debug
	must mkdir -p "$folder"
}

test_running() {
	local -x PROCFS_PATH=$PWD/proc SYSFS_PATH=$PWD/sys

	echo "== from kcore; nothing is kept unless the recording is cached and types are shown"
	has_types
	[ ! -e "$folder" ] || fail "the cache was started"
	empty_cache
	ok perf report --stdio -s sym "${options[@]}"
	[ ! -e "$folder/text-and-btf" ] || fail "a report by symbol made a copy"
	has_types
	ok stat -c %a "$folder/text-and-btf"
	has '^600$'

	echo "== the copy has no secret, and the rest of the code"
	od -An -v -tx1 proc/kcore | tr -d '\n' | grep -o '5e c2 e7' >out
	count 6 .
	od -An -v -tx1 "$folder/text-and-btf" | tr -d '\n' >out
	lacks '5e c2 e7'
	has '25 00 00 f0 7f 48 05 45 23 01 00 c3'

	echo "== a readable vmlinuz comes first"
	empty_cache
	made_up vmlinuz vmlinux gzip >"$installed"
	has_types
	ok ls "$folder"
	lacks text-and-btf
	rm "$installed"

	echo "== what is missing is named"
	empty_cache
	sed -i 's/^[0-9a-f]*/0000000000000000/' proc/kallsyms
	lacks_types 'kallsyms shows no addresses'
	rm proc/kcore
	lacks_types 'nor /proc/kcore can be read'
}

lacks_types() {
	ok perf report --stdio -s typeoff "${options[@]}"
	lacks '^[^#]*struct'
	has "^Warning: .*$1" err
	[ -z "$(ls "$folder")" ] || fail "something was kept"
}

test_vmlinuz() {
	local compressor

	for compressor in gzip xz zstd; do
		echo "== from a vmlinuz in $compressor, and then from its copy"
		empty_cache
		made_up vmlinuz vmlinux $compressor >"$installed"
		has_types
		rm "$installed"
		has_types
		ok stat -c %a "$folder/vmlinuz"
		has '^600$'
	done

	echo "== one of another build, one in another format, and one that is cut short"
	empty_cache
	link_kernel other 0xffffffff81000000 "${id/0123/3210}"
	made_up vmlinuz other gzip >"$installed"
	lacks_types 'vmlinuz.* is from another build'
	made_up vmlinuz vmlinux wc >"$installed"
	lacks_types 'no x86 image in zstd, xz or gzip'
	must truncate -s 1030 "$installed"
	lacks_types 'no x86 image in zstd, xz or gzip'
	rm "$installed"
}

test_old_copy() {
	echo "== a copy that the first release made"
	empty_cache
	made_up copy running >"$folder/text-and-btf"
	has_types
}

test_module() {
	echo "== a module that perf knows only by name is kept too"
	must gcc -O2 -g -fno-pic -mcmodel=kernel -fcf-protection=none -nostdlib -r -Wl,--build-id \
		"$FIXTURES/image/module.c" -o demo.o
	kernel_samples '[demo]'
	must mkdir -p root/lib/modules/1.0/kernel
	must zstd -q demo.o -o root/lib/modules/1.0/kernel/demo.ko.zst
	for _ in installed cached; do
		ok perf report --stdio -s dso,typeoff "${options[@]}"
		has 'demo.* struct device \+0x8 \(uses\)'
		rm -rf root/lib
	done
}

build_kernel
link_kernel vmlinux 0xffffffff81000000
link_kernel running 0xffffffff82e00000
kernel_samples '[demo]'
made_up system running
must cp proc/kallsyms symbols
must mkdir -p root/boot

test_running
test_vmlinuz
test_old_copy
test_module
finish
