#!/bin/bash
# typeflow: a kernel under KASLR, and its modules
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_files.sh
. "$(dirname "$0")/lib/typeflow_files.sh"
need xz zstd

installed=/lib/modules/1.0/kernel/demo.ko

# Four functions are sampled in both files, and one more in each.
all_typed() {
	rows typeoff --symfs root "$@" <<-EOF
		2|struct device +0x8 (uses)
		2|struct totals +0x8 (writes)
		2|struct clock +0x8 (laps)
		2|struct queue +0x8 (tail)
		1|struct setup +0x8 (done)
		1|struct totals +0 (reads)
	EOF
}

build_kernel
kernel_samples $installed
must install -D demo.o root$installed
all_typed --vmlinux "$PWD/vmlinux"
must install -D vmlinux root/usr/lib/debug/boot/vmlinux-1.0
all_typed
all_typed --kallsyms kallsyms

echo "== through kcore, where the module has no map of its own"
ok perf report --stdio -s dso --kallsyms kcore_dir/kallsyms -v
has 'Using kcore_dir/kcore for kernel' err
lacks demo
all_typed --kallsyms kcore_dir/kallsyms

echo "== the same in a directory from 'perf record --kcore'"
must mkdir saved
must cp -r kcore_dir saved
must cp perf.data saved/data
all_typed -i saved
ok perf annotate --stdio --data-type=device --symfs root -i saved
count 1 "'struct device' in .*demo"

echo "== a stripped and compressed module, with its debug file"
must objcopy --only-keep-debug demo.o demo.debug
move demo.debug root/usr/lib/debug$installed.debug
must strip -g root$installed
must xz root$installed
kernel_samples $installed.xz
all_typed

echo "== a module of which only the name was recorded"
kernel_samples '[my_demo]'
must install -D demo.o root/usr/lib/debug/lib/modules/1.0/kernel/drivers/net/my-demo.ko
all_typed
must zstd -q --rm root/usr/lib/debug/lib/modules/1.0/kernel/drivers/net/my-demo.ko
all_typed

echo "== neither has debug info"
kernel_samples $installed.xz
must rm -r root/usr
ok perf report --stdio -s typeoff --symfs root
count 1 '^Warning: .*no vmlinux was found.*--vmlinux' err
count 1 "^Warning: $installed.xz: no debug info" err

finish
