# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A finding for each program, as edits.  A cure prints the finding that it follows.

# apply_patch FINDING
apply_patch() {
	patch -s -p1 <../advice.patch
	echo "$1"
}

# huge_heap TYPE
huge_heap() {
	echo glibc.malloc.hugetlb=1 >tunables
	echo "huge-pages $1"
}

reorder_cure() { apply_patch 'reorder struct order'; }
shrink_cure() { apply_patch 'shrink struct entry'; }
pad_cure() { apply_patch 'pad struct tally'; }

split_cure() {
	sed -i -e 's/^\tchar history.*/};\n\nstruct past {\n&/' \
		-e 's/remember(struct particle/remember(struct past/; s/remember(&particles/remember(\&pasts/' \
		-e 's/particles\[7\].history/pasts[7].history/' \
		-e 's/^\tstruct particle \*particles.*/&\n\tstruct past *pasts = NEW(struct past, 1 << 21);/' small.c
	echo 'split struct particle'
}

prefetch_cure() {
	sed -i 's/^\t\tsum += hash;/&\n__builtin_prefetch(all[i + 4]);/' small.c
	echo 'prefetch struct item'
}

ninja_cure() {
	local map='tsl::robin_map<StringPiece, Node*, std::hash<StringPiece>,'

	map+=' std::equal_to<StringPiece>, std::allocator<std::pair<StringPiece, Node*>>, true>'
	sed -i -e 's/^#include <vector>/&\n#include <tsl\/robin_map.h>/' \
		-e "s/ExternalStringHashMap<Node\*>::Type/$map/" src/state.h
	echo 'container struct State'
}

# These three hash tables get four times the buckets.
memcached_cure() {
	sed -i 's/hashpower = hashtable_init;/hashpower = hashtable_init + 2;/' assoc.c
	echo 'container struct _stritem'
}

mawk_cure() {
	sed -i 's/\(define MAX_AVE_LIST_LENGTH *\)12/\13/' array.c
	echo 'container struct anode'
}

# The finding is about the one large table, not the many that have three keys.
jansson_cure() {
	sed -i 's/if (hashtable->size >=/if (hashtable->size * (hashtable->order > 6 ? 4 : 1) >=/' \
		src/hashtable.c
	echo 'container struct hashtable_pair'
}

# Its nodes lie in arrays of 4 KiB, which become long ones.
tinyxml2_cure() {
	sed -i 's/ITEMS_PER_BLOCK = (4 \* 1024)/ITEMS_PER_BLOCK = (1024 * 1024)/' tinyxml2.h
	echo 'container class tinyxml2::XMLNode'
}

# Its finding is the list of an element's children, which no small change replaces.
# So this measures the noise.
pugixml_cure() { echo none; }

minisat_cure() {
	sed -i 's/^    trail.push_(p);/&\n    __builtin_prefetch((Watcher *)watches[p]);/' minisat/core/Solver.cc
	echo 'prefetch struct Minisat::Solver::Watcher'
}

qhull_cure() { huge_heap 'struct facetT'; }

# The nodes lie in arrays, and are not freed one by one.
cmark_cure() {
	sed -i 's/(cmark_node \*)[a-z>-]*calloc(1, sizeof(\*[a-z]*))/cmark_next_node()/; /^    mem->free(e);/d' \
		src/{blocks,inlines,node}.c
	sed -i 's/^struct cmark_node {/cmark_node *cmark_next_node(void);\n&/' src/node.h
	echo 'cmark_node *cmark_next_node(void) { static cmark_node *next, *end;
		if (next == end) end = (next = calloc(65536, sizeof(*next))) + 65536;
		return next++; }' >>src/node.c
	echo 'container struct cmark_node'
}

jsonc_cure() {
	sed -i '/json_object_object_foreachC(jso, iter)/{n;s/$/ __builtin_prefetch(iter.entry->next);/}' json_object.c
	echo 'prefetch struct lh_entry'
}

# It gets no finding.
libyaml_cure() { echo none; }

# A short name is also kept just before its entry, where look-ups compare it.
expat_cure() {
	local name='(*SHORT_NAME(table->v[i]) ? SHORT_NAME(table->v[i]) : table->v[i]->name)'

	sed -i -e 's/^#define INIT_POWER.*/&\n#define SHORT_NAME(entry) ((char *)(entry) - 16)/' \
		-e "s/\(keyeq(name,\|hash(parser,\) table->v\[i\]->name/\1 $name/" \
		-e 's/malloc_fcn(createSize);/malloc_fcn(createSize + 16);/' \
		-e 's/^  memset(table->v\[i\], 0, createSize);/  table->v[i] = (NAMED *)((char *)table->v[i] + 16);\n&/' \
		-e 's/^  table->v\[i\]->name = name;/&\n  strcpy(SHORT_NAME(table->v[i]), strlen(name) < 16 ? name : "");/' \
		-e 's/free_fcn(table->v\[i\]);/free_fcn(table->v[i] ? SHORT_NAME(table->v[i]) : NULL);/' \
		expat/lib/xmlparse.c
	echo 'embed NAMED'
}

diffutils_cure() {
	local call='madvise ((void *) ((size_t) equivs \& -4096), equivs_alloc * sizeof *equivs, MADV_HUGEPAGE);'

	sed -i -e 's/^#include "diff.h"/&\n#include <sys\/mman.h>/' -e "s/^  equivs = xmalloc.*/&\n$call/" src/io.c
	echo 'huge-pages struct equivclass'
}

tcc_cure() {
	sed -i 's/\(define TOK_HASH_SIZE *\)16384/\165536/' tcc.h
	echo 'container struct TokenSym'
}

# Its one finding is so small that some recordings lack it.
make_cure() { if [[ -s ../advice.patch ]]; then apply_patch 'reorder struct file'; else echo none; fi; }

m4_cure() {
	sed -i 's/\(define HASHMAX *\)65537/\1262147/' src/m4.h
	echo 'container struct symbol'
}

jq_cure() {
	local ahead='if (i + 3 < jvp_array_length(*a)) __builtin_prefetch(jvp_array_read(*a, i + 3)->u.ptr);'

	echo "void jv_array_ahead(jv *a, int i) { $ahead }" >>src/jv.c
	sed -i 's/^      jv xa = jv_array_get(jv_copy(a), i);/void jv_array_ahead(jv *, int);\
		jv_array_ahead(\&a, i); jv_array_ahead(\&b, i);\n&/' src/jv_aux.c
	echo 'prefetch struct jv_refcnt'
}

# The nodes lie in one array, and are not freed one by one.
libxml2_cure() {
	sed -i 's/xmlMalloc(sizeof(xmlNode))/xmlNextNode()/; s/xmlFree(cur);/xmlFreeUnlessNode(cur);/' tree.c SAX2.c
	sed -i 's/^#include <libxml\/tree.h>/&\nvoid *xmlNextNode(void), xmlFreeUnlessNode(void *);/' tree.c SAX2.c
	echo 'static xmlNode xmlNodes[1 << 22], *xmlLastNode = xmlNodes;
		void *xmlNextNode(void) { return xmlLastNode < xmlNodes + (1 << 22) ? xmlLastNode++ : NULL; }
		void xmlFreeUnlessNode(void *p) { if ((size_t)p - (size_t)xmlNodes >= sizeof(xmlNodes)) xmlFree(p); }' >>tree.c
	echo 'container struct _xmlNode'
}

picosat_cure() {
	local ahead='if (ps->thead - ps->ttail2 > 8) __builtin_prefetch (LIT2IMPLS (NOTLIT (ps->ttail2[8]))->start);'

	sed -i "s/^\t  prop2 (ps, NOTLIT (\*ps->ttail2++));/$ahead\n&/" picosat.c
	echo 'prefetch struct Lit*'
}

grep_cure() { huge_heap 'struct tree'; }
