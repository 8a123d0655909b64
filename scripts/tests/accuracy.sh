#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Guards the accuracy on real code that needs no download: a part of libbpf, from the tree that
# perf is built from, is labelled by gcc and judged as 'make accuracy' judges the corpus.
set -euo pipefail
measure=$(dirname "$(realpath "$0")")/../measure
tools=${TYPEFLOW_BUILD:?run this through make test}/linux/tools

if [[ $(uname -m) != x86_64 ]]; then
	echo "Skip: the floors are for x86-64"
	echo "1: libbpf : Skip"
	exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

gcc -O2 -g -dP -B"$measure/labelling-as/" -w -shared -fPIC -I"$tools/include" \
	-I"$tools/include/uapi" "$tools"/lib/bpf/{btf_dump,linker,relo_core,ringbuf}.c -o libbpf
objcopy --dump-section .debug_truth=libbpf.truth libbpf
"$measure/judge.py" "$TYPEFLOW_BUILD/perf" ./libbpf --sites 0 --json >scores

# The floors are within a few answers of the figures of both bases.
python3 - <<-'END'
	import json
	scores = json.load(open("scores"))
	print(scores)
	assert scores["labelled"] >= 1000, "too few labels"
	assert scores["exact"] >= 95.5, "fewer exact answers"
	assert scores["wrong"] <= 0.85, "more wrong answers"
	assert scores["silent"] <= 0.2, "more wrong answers without a question mark"
	assert scores["marked"] <= 5.7, "more question marks"
END
echo "1: libbpf : Ok"
