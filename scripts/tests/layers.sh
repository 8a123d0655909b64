#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The check of the folders' order, on a toy.
. "$(dirname "$0")/lib.sh"

# source_file PATH LINE...: under util/
source_file() {
	mkdir -p "$(dirname "tools/perf/util/$1")"
	printf '%s\n' "${@:2}" >"tools/perf/util/$1"
}

test_a_folder_uses_only_those_before_it() {
	source_file typeflow/base/low.c 'int low(void)' '{' '}'
	source_file typeflow/solve/high.c 'int high(void)' '{' '	return low();' '}'
	source_file typeflow/solve/high.h 'int high(void);'
	scripts/layers.py

	source_file typeflow/ir/calls.c 'int calls(void)' '{' '	return high();' '}'
	source_file typeflow/ir/includes.c '#include "typeflow/solve/high.h"'
	fails_with 'ir/calls.c uses typeflow/solve/high.c' scripts/layers.py
	fails_with 'ir/includes.c uses typeflow/solve/high.h' scripts/layers.py
}

test_readers_and_the_engine_stay_hidden() {
	source_file typeflow/dwarf/die.h 'struct die;'
	source_file typeflow/solve/solver.h '#include "typeflow/dwarf/die.h"'
	source_file type-profile/profile.c '#include "typeflow/solve/solver.h"'
	fails_with 'solve/solver.h uses typeflow/dwarf/die.h' scripts/layers.py
	fails_with 'profile.c includes typeflow/solve/solver.h, which is no part of the interface' scripts/layers.py
}

ring() {
	for ((i = 0; i < $1; i++)); do
		source_file "typeflow/ir/$i.c" "int f$i(void)" '{' "	return f$(((i + 1) % $1))();" '}'
	done
}

test_a_cycle_has_at_most_four_files() {
	ring 4
	scripts/layers.py
	ring 5
	fails_with '5 files call each other' scripts/layers.py
}

run_tests
