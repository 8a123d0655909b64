# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The first finding for each program, as edits.  A cure prints the finding that it follows.

# move FILE MEMBER-REGEX AFTER-REGEX: moves the first such line to after the other
move() {
	local line

	line=$(grep -m1 -- "$2" "$1")
	sed -i "0,/$2/{//d}" "$1"
	sed -i "0,/$3/s//&\n$line/" "$1"
}

# declare_as_advised KIND TAG: puts the advised declaration in place of the struct in small.c
declare_as_advised() {
	sed -n "/^struct $2 {/,/^}/p" ../advice.txt >declaration
	sed -i -e "/^struct $2 {/r declaration" -e "/^struct $2 {/,/^}/d" small.c
	echo "$1 struct $2"
}

reorder_cure() { declare_as_advised reorder order; }
shrink_cure() { declare_as_advised shrink entry; }
pad_cure() { declare_as_advised pad tally; }

# Nothing here uses the other part.
split_cure() {
	sed -i '/char history/d' small.c
	echo 'split struct particle'
}

prefetch_cure() {
	sed -i 's/^\t\tsum += hash;/&\n__builtin_prefetch(all[i + 4]);/' small.c
	echo 'prefetch struct item'
}

memcached_cure() {
	echo 'void assoc_prefetch(uint32_t hv);' >>assoc.h
	echo 'void assoc_prefetch(uint32_t hv)
		{ __builtin_prefetch(&primary_hashtable[hv & hashmask(hashpower)]); }' >>assoc.c
	sed -i '/^item \*item_get(/,/^}/s/item_lock(hv);/assoc_prefetch(hv); &/
		/^enum store_item_type store_item(/,/^}/s/item_lock(hv);/assoc_prefetch(hv); &/' thread.c
	echo 'prefetch struct _stritem*'
}

ninja_cure() {
	sed -i '/^void PrintCommands(/,/^}/s/PrintCommands((\*in).*/{ \
		if (edge->inputs_.end() - in > 10) __builtin_prefetch(\&in[10]->edge_member()); & }/' \
		src/ninja.cc
	sed -i 's/Edge\* in_edge() const.*/& Edge* const\& edge_member() const { return in_edge_; }/' \
		src/graph.h
	echo 'prefetch struct Node'
}

# What the advice says of its costliest container.
ninja_map_cure() {
	local map='tsl::robin_map<StringPiece, Node*, std::hash<StringPiece>,'

	map+=' std::equal_to<StringPiece>, std::allocator<std::pair<StringPiece, Node*>>, true>'
	sed -i -e 's/^#include <vector>/&\n#include <tsl\/robin_map.h>/' \
		-e "s/ExternalStringHashMap<Node\*>::Type/$map/" src/state.h
	echo "container \`paths_\`"
}

# As the advice warns, the initialisers must follow.
mawk_cure() {
	move types.h 'PTR ptr;' '^typedef struct cell {'
	sed -Ei 's/^(\s+)(C_[A-Z]+), 0, 0, ([0-9.]+)$/\10, \2, 0, \3/' ./*.c
	echo 'reorder struct cell'
}

jansson_cure() {
	move src/hashtable.h 'json_t \*value;' 'hashtable_list list;'
	echo 'reorder struct hashtable_pair'
}

tinyxml2_cure() {
	sed -i '/^class TINYXML2_LIB XMLNode/,/^};/{ /XMLNode\*\s*_parent;/d
		s/int\s*_parseLineNum;/& XMLNode* _parent;/ }' tinyxml2.h
	echo 'reorder class tinyxml2::XMLNode'
}

# It has no finding, so this measures the noise.
pugixml_cure() {
	echo none
}
