#!/bin/bash
# typeflow: what C++, Fortran, OpenMP and Rust make of their types
# SPDX-License-Identifier: GPL-2.0

export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
need g++ clang clang++ gfortran rustc
sources=$FIXTURES/languages

# answers COMPILER ARGUMENT...: every answer in the library that this builds, by function
answers() {
	must "$@" -g -o library
	samples library all
	ok perf script --no-demangle -F ip,sym,typeoff
}

for compiler in g++ clang++ 'clang++ -gsimple-template-names'; do
	# shellcheck disable=SC2086
	answers $compiler -std=c++20 -O2 -fPIC -shared "$sources/names.cc"
	has '_ZThn24_.* struct Menu \+0x30 \(clicks\)'
	lacks '_ZThn24_.*(_vptr|no debug info)'
	has ' age +struct Slot<const Job ?\*, 3> \+0 \(age\)'
done

answers clang -O2 -fPIC -shared "$sources/extensions.c"
has 'set_last +struct mesh \+0 \(corners\)'

answers gcc -O2 -fopenmp -fPIC -shared "$sources/extensions.c"
has 'struct \(anonymous in scale\._omp_fn\.0\) .*\(factor\)'

answers gfortran -O2 -fPIC -shared "$sources/descriptor.f90"
has '_weigh'
lacks '_weigh .*atom .*\((x|y)\)'

answers rustc --edition=2021 -Copt-level=2 --crate-type=cdylib "$sources/future.rs"
has '\((Suspend0|Unresumed)\.'
lacks '\([0-9]\.'
finish
