// SPDX-License-Identifier: GPL-2.0
// What a page once showed wrongly: an empty base, pointers in a union, and long names.
#include <map>
#include <string>
#include <vector>

struct Empty {};
struct Lock { int owner, count; };
struct Leaf { long value; };

struct State : Empty {
	long first, second;
	Lock lock;
	union {
		Leaf *left;
		Lock *right;
	};
	long use_count, reuse_count;
};

struct Cold { long misuse_count, other; };

template <class T> using Index = std::map<std::string, std::vector<std::pair<std::string, T>>>;
template <class T> struct Outer { long held; };
struct Apple;
struct Orange;

static inline __attribute__((always_inline)) size_t size_of(const std::vector<long> &all)
{
	return all.size();
}

extern "C" {
long get_second(State *state) { return state->second; }
int get_owner(State *state) { return state->lock.owner; }
int get_count(State *state) { return state->lock.count; }
long get_uses(State *state) { return state->use_count; }
long get_leaf(State *state) { Leaf *leaf = state->left; return leaf->value; }
long get_other(Cold *cold) { return cold->other; }
long get_apples(Outer<Index<Apple *>> *outer) { return outer->held; }
long get_oranges(Outer<Index<Orange *>> *outer) { return outer->held; }
size_t get_size(std::vector<long> *all) { return size_of(*all); }
}

int main()
{
}
