#!/bin/bash
# typeflow: perf report names the member
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/typeflow_check.sh
. "$(dirname "$0")/lib/typeflow_check.sh"

need_x86_64
cat >t.c <<-EOF
struct leaf { long key; long hits; };
struct branch { long id; struct leaf *leaf; };
struct root { struct branch *branch; int sizes[8]; } root;
void count(struct root *root) { root->branch->leaf->hits++; }
int size(long at) { return root.sizes[at]; }
long untyped(void *any) { return *(long *)any; }
int main(void) {}
EOF
must gcc -O2 -g t.c -o t

# No variable names the last two pointers of count().
samples t count/all size/0 untyped/0
rows sym,typeoff <<-'EOF'
	1|[.] count|struct root +0 (branch)
	1|[.] count|struct branch +0x8 (leaf)
	1|[.] count|struct leaf +0x8 (hits)
	1|[.] size|struct root +0x8 (sizes)
	1|[.] untyped|(unknown)
EOF
finish
