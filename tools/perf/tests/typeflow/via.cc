// SPDX-License-Identifier: GPL-2.0
// Accesses whose own type says little: an element, a pointer in an array, a container's node.
#include <list>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

struct Conn { long id; char *buffer; Conn *next; };
struct Server { long mask; Conn **buckets; Conn *first; };
struct Branch { long key; Branch *child[2]; };
struct Graph {
	std::vector<std::vector<int>> edges;
	std::string name;
	std::list<long> order;
	std::map<int, long> sorted;
	std::unordered_map<int, long> hashed;
};
struct Set { int size; union { void *p; int i; } e[1]; };
struct Facet { long id; Set *neighbours; Branch *root; Conn *live, *dead; };
long *table;

extern "C" {
long bucket(Server *server, long key) { return server->buckets[key]->id; }
long second(Conn *conn) { return conn->next->id; }
long walk(Server *server) { long n = 0; for (Conn *c = server->first; c; c = c->next) n += c->id; return n; }
long after_hash(Server *server, const char *name) {
	long hash = 0, n = 0;
	while (*name) hash = hash * 33 ^ *name++;
	for (Conn *c = server->buckets[hash & 63]; c; c = c->next) n += c->id;
	return n;
}
long descend(Branch *at, long key) { long n = 0; for (; at; n++) at = at->child[at->key < key]; return n; }
long in_set(Facet *facet, long i) { return ((Conn *)facet->neighbours->e[i].p)->id; }
[[gnu::noinline]] long first_of(Set *set) { return ((Conn *)set->e[0].p)->id; }
long set_in_callee(Facet *facet) { return first_of(facet->neighbours) + 1; }
[[gnu::noinline, gnu::visibility("hidden")]] long depth(Branch *at) { return at ? at->key ^ depth(at->child[0]) * depth(at->child[1]) : 1; }
long whole_tree(Facet *facet) { return depth(facet->root) + 1; }
long selected(Facet *facet, bool live) { return (live ? facet->live : facet->dead)->id; }
long global(long i) { return table[i]; }
char argument(Conn *conn, char *other) { return other[conn->id]; }
int edge(Graph &graph, int i, int j) { return graph.edges[i][j]; }
char letter(Graph &graph, int i) { return graph.name[i]; }
long in_order(Graph &graph) { long sum = 0; for (long n : graph.order) sum += n; return sum; }
bool in_tree(Graph &graph, int key) { return graph.sorted.lower_bound(key) != graph.sorted.end(); }
[[gnu::noinline]] bool search(std::map<int, long> &map, int key) { return map.lower_bound(key) != map.end(); }
int in_callee(Graph &graph, int key) { return search(graph.sorted, key) + 1; }
long in_hash(Graph &graph) { long sum = 0; for (auto &e : graph.hashed) sum += e.second; return sum; }
}
