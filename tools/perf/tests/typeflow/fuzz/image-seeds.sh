#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# image-seeds.sh DIR: small files of each kind, for the image's fuzzer.
set -eu
sources=$(realpath "$(dirname "$0")/../image")
cd "$1"

small=(-O1 -nostdlib "-Wl,-z,max-page-size=16,-z,noseparate-code,-z,norelro")
library=("${small[@]}" -fexceptions -fPIC -shared "$sources/library.c")
gcc "${library[@]}" -o gnu
gcc "${library[@]}" -g -mtls-dialect=gnu2 -Wl,--compress-debug-sections=zstd -o zstd
clang "${library[@]}" -fuse-ld=lld -Wl,--pack-dyn-relocs=relr -o relr
clang "${library[@]}" -fuse-ld=lld --target=aarch64-linux-gnu -o arm64
gcc "${small[@]}" -DOLD -static -T "$sources/kernel.lds" "$sources/tables.S" -o vmlinux
gcc -c "$sources/tables.S" -o tables
gcc -c -DSECTION=.debug_frame "$sources/frames.S" -o frames
gcc -c -O1 -g -gz -fno-pic "$sources/module.c" -o module
clang -c -O1 -g --target=aarch64-linux-gnu "$sources/module.c" -o arm64-module
gcc "${library[@]}" -g -o dwz
cp dwz twin
dwz -m common dwz twin
rm twin
