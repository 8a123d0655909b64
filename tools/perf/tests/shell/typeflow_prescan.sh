#!/bin/bash
# typeflow: the prescan and threads change no answer
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
# So far apart, these functions are enough for three threads.
must sh "$CASES/many.sh" >many.c
must gcc -O1 -g -falign-functions=256 -c many.c
must gcc -O2 -g -fPIC -shared "${PORTABLE[@]}" many.o -o cases.so
build_conn conn -gz
report=(perf report --stdio -vv -s "symoff,typeoff,typevar")

# same_without_prescan OPTION...: a filter stops the prescan, also if all samples pass it
same_without_prescan() {
	local threads

	ok "${report[@]}" --comms test "$@"
	lacks prescanned err
	has 'struct leaf'
	grep -v '^#' out >expected

	for threads in 1 3; do
		must perf config annotate.type_threads=$threads
		ok "${report[@]}" "$@"
		count 1 "of cases.so are prescanned; threads: $threads" err
		count 1 'instructions of conn are prescanned' err
		grep -v '^#' out | diff -u expected - || fail "other rows with $threads threads"
	done
}

samples cases.so all all all,binary=conn
same_without_prescan
samples --event cpu-clock cases.so all,next=1 all,binary=conn
same_without_prescan
same_without_prescan --no-type-skid

echo "== filters still skip the work"
ok "${report[@]}" -d conn
has 'of conn are prescanned' err
lacks 'cases.so are prescanned' err
for filter in "-S chain" "--time 0%-10%" "--comms none" "--tid 1"; do
	read -ra filter <<<"$filter"
	run "${report[@]}" "${filter[@]}"
	lacks prescanned err
done
ok perf annotate --stdio -vv --data-type
has prescanned err
ok perf annotate --stdio -vv --data-type -s chain
lacks prescanned err

echo "== other commands, and recordings that cannot be skimmed"
ok perf script -vv -F typeoff
has prescanned err
ok perf diff -vv -s typeoff perf.data perf.data
has prescanned err
if can_record; then
	must gcc -O2 -g -pthread "$FIXTURES/origins.c" -o t
	record=(perf record -q -N -e page-faults:u -c 1)
	must "${record[@]}" -o perf.data -z ./t two_deep
	ok "${report[@]}"
	has 'of t are prescanned' err
	has 'struct spin \+0 \(word\)'
	"${record[@]}" -o - ./t two_deep >piped
	ok "${report[@]}" -i piped
	has 'of t are prescanned' err
	has 'struct spin \+0 \(word\)'

	echo "== the rounds of a stream are one batch"
	must gcc -O2 -g -x c -o rounds - <<-EOF
	#include <stdlib.h>
	#include <unistd.h>
	struct page { long first, last, rest[510]; };
	int main(void) {
		volatile struct page *pages = calloc(600, sizeof(*pages));
		for (int i = 0; i < 500; i++) { pages[i].first = 1; usleep(100); }
		pages[599].last = 1;
	}
	EOF
	"${record[@]}" -m 1 -o - ./rounds >piped
	ok "${report[@]}" -i piped
	count 1 'of rounds are prescanned' err
fi
finish
