#!/bin/bash
# typeflow: the views of huge types
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64

# views DEFINITIONS TYPE STATEMENTS: all of them, within limits that an eager walk would break
views() {
	echo "$1 void work($2 *p) { $3 } int main(void) { return 0; }" >huge.c
	must gcc -O1 -g huge.c -o huge
	samples huge work/all,tid=1,count=10
	ulimit -f 20000
	ok perf annotate --stdio --type-layout --type-sharing --type-advice \
		--data-type-json=huge.json --data-type-html=huge.html
	must python3 -m json.tool huge.json /dev/null
}

# repeated COUNT TEXT: with I and J standing for each number and the next
repeated() {
	python3 -c 'import sys
print("".join(sys.argv[2].replace("I", str(i)).replace("J", str(i + 1))
              for i in range(int(sys.argv[1]))))' "$@"
}

views "union n0 { char v; }; $(repeated 30 'union nJ { union nI l, r; };')" 'union n30' \
	"p->$(repeated 30 l.)v = 1;"
has '100.00% .* char v;'
has '"truncated": true' huge.json
has '"name": "v"' huge.json

views "struct n0 { long v; }; $(repeated 200 'struct nJ { long pad; struct nI in; };')" \
	'struct n200' "p->$(repeated 200 in.)v = 1;"
has '100.00% .* 1600 +8 +long( int)? v;$'
has '"truncated": true' huge.json

views "struct s { $(repeated 10000 'long mI;') };" 'struct s' 'volatile long s = p->m0 * p->m9999;'
has '9998 cold members'
has '2.0 before, 1.0 after'
count 10000 '^\slong( int)? m[0-9]+;'

views 'struct s { long first, hot; char mid[5UL << 30]; long last; };' 'struct s' 'p->hot = 1;'
has ' 5368709136 +8 +long( int)? last;$'
has 'cacheline 83886080 boundary'
has '"size": 5368709144' huge.json
finish
