#!/bin/bash
# typeflow: call chains say whose data it is
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ clang ld.lld

# record CASE OPTION...
record() {
	must perf record -q -N -o perf.data -m 512 -e page-faults:u -c 1 "${@:2}" ./t "$1"
	ok perf report --stdio -q --no-children -g none -n -s typeoff,typevia
}

test_owners() {
	local chain=(--call-graph 'dwarf,1024')

	must gcc -O2 -g -pthread "$@" "$FIXTURES/origins.c" -o t
	record mutex "${chain[@]}"
	has ' (50|100) +struct account \+0x.* \(lock\.__data'
	record two_owners "${chain[@]}"
	has ' 50 +struct account \+0x30 \(guard.word\)'
	has ' 50 +struct queue \+0x8 \(guard.word\)'
	record two_deep "${chain[@]}"
	has ' 50 +struct queue \+0x8 \(guard.word\)'
	record tail_call "${chain[@]}"
	has ' 50 +struct account \+0x30 \(guard.word\)'
	record copy_out "${chain[@]}"
	has ' 50 +struct account \+0x48 \(name\)'
	record clear_whole "${chain[@]}"
	lacks '\(tag\)'
	record behind "${chain[@]}"
	has ' 50 +char \+0 .* struct queue \+0x10 \(buffer\)'
	has ' 50 +struct link \+0x8 \(prev\) +struct queue \+0x18 \(waiters\)'
}

# A leaf has no frame, so the chain lacks its caller.
test_frame_pointers() {
	must gcc -O2 -g -pthread -fno-omit-frame-pointer -momit-leaf-frame-pointer \
		"$FIXTURES/origins.c" -o t
	record two_deep -g
	has ' 50 +struct queue \+0x8 \(guard.word\)'
	record two_owners -g
	has ' 100 +struct spin \+0 \(word\)'
}

test_views() {
	record two_deep --call-graph dwarf,1024
	ok perf report --stdio -q --no-children -g none -s typeoff --no-type-callers
	has 'struct spin \+0 \(word\)'
	lacks 'struct queue'
	ok perf annotate --stdio --data-type=spin
	has "Annotate type: 'struct spin'.*50 samples"
	ok perf script -G -F ip,sym,typeoff,typevia
	count 50 'spin_lock struct queue \+0x8 \(guard.word\) \('
}

# test_written_chains CALL COMPILER...
test_written_chains() {
	local in_slow in_deep in_other

	must "${@:2}" -O2 -g -fPIC -shared -nostdlib -Wl,-Bsymbolic -fno-omit-frame-pointer \
		-DHELPERS_ONLY "$FIXTURES/origins.c" -o t
	in_slow=$(after_call t slow_lock "$1.*spin_lock")
	in_deep=$(after_call t two_deep "$1.*slow_lock")
	in_other=$(after_call t two_owners "$1.*spin_lock")
	samples t "spin_lock/0,chain=$in_slow:$in_deep" \
		"spin_lock/0,chain=$in_slow:$in_other,count=2"
	rows typeoff --no-children -g none <<-'EOF'
		1|struct queue +0x8 (guard.word)
		2|struct spin +0 (word)
	EOF
	samples --lbr t "spin_lock/0,chain=$in_slow:$in_deep"
	rows typeoff --no-children -g none <<<'1|struct queue +0x8 (guard.word)'

	samples -e precise t "spin_lock/0,chain=$in_slow:$in_deep,taken_at=two_owners" \
		"spin_lock/0,chain=$in_slow:$in_deep,deferred=1,count=2"
	rows typeoff --no-children -g none <<-'EOF'
		1|struct spin +0 (word)
		2|struct queue +0x8 (guard.word)
	EOF
}

# On arm64 the leaf makes no frame.
test_link_register() {
	samples t "spin_lock/0,link=$(after_call t two_owners 'bl.*spin_lock'),chain=main"
	rows typeoff --no-children -g none <<<'1|struct account +0x30 (guard.word)'
}

test_hidden_calls() {
	local chains=() pair

	must g++ -O2 -g -fPIC -shared -fno-devirtualize -Wl,-Bsymbolic "$FIXTURES/hidden.cc" -o t
	for pair in plain:pointer proxied:proxy _ZN4Sink3addEv:virtual in_cycle:cycle \
		after_jump:longjmp post:cast; do
		chains+=("${pair%:*}/all,chain=$(after_call t "by_${pair#*:}" call)")
	done
	samples --lbr t "${chains[@]}"
	ok perf report --stdio -q --no-children -g none -s sym,typeoff,typevia
	has 'plain +struct Session<0> \+0x8 \(local.value\)'
	has 'proxied +struct Counter<1> '
	has 'Sink::add[()]* +struct Sink \+0x8 \(count\) +\(argument\)'
	has 'in_cycle +struct Counter<2> '
	lacks 'Session<[123]>'
	has 'post +struct Pool \+0xc \(ready\)'
}

if can_record; then
	test_owners
	test_owners -static
	test_frame_pointers
	test_views
fi
test_written_chains call gcc
test_written_chains bl clang --target=aarch64-linux-gnu -fuse-ld=lld -mno-outline-atomics
test_link_register
test_hidden_calls
finish
