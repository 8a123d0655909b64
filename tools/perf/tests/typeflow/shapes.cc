// SPDX-License-Identifier: GPL-2.0
/* Types whose names or sizes are hard to show. */
#define KEEP extern "C" __attribute__((noipa))

namespace net { struct Stats { long packets; }; }
namespace disk { struct Stats { long blocks; }; }

struct Base { long refs; };
struct Derived : Base { long own; };

template <class A, class B> struct Pair { long cold, hot; };
template <int N> struct Long {
	using type = Pair<typename Long<N - 1>::type, typename Long<N - 1>::type>;
};
template <> struct Long<0> { using type = int; };

/* Too many members, all told, for a listing. */
template <int N> union Tree { Tree<N - 1> left, right; };
template <> union Tree<0> { char leaf; };

struct Huge { long first; char middle[5UL << 30]; long last; };

KEEP void set_packets(net::Stats *stats) { stats->packets = 1; }
KEEP void set_blocks(disk::Stats *stats) { stats->blocks = 1; }
KEEP void set_refs(Derived *derived) { derived->refs = 1; }
KEEP void set_hot(Long<6>::type *pair) { pair->hot = 1; }
KEEP void set_first(Huge *huge) { huge->first = 1; }

#define LEFT5 left.left.left.left.left
KEEP void set_leaf(Tree<15> *tree) { tree->LEFT5.LEFT5.LEFT5.leaf = 1; }
