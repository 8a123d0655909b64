// SPDX-License-Identifier: GPL-2.0
// The elements of the standard containers and smart pointers.
#include <array>
#include <atomic>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>
#ifdef __cpp_impl_coroutine
#include <coroutine>
#endif

#include "classes.h"

struct Book {
	long id;
	std::atomic<long> fills;
	std::array<Item, 4> top;
	std::optional<Item> last;
};

template <class Range, class Get> __attribute__((always_inline))
static inline long total(const Range &range, Get get)
{
	long sum = 0;

	for (auto &element : range)
		sum = sum * 3 + get(element).quantity;
	return sum;
}

static constexpr auto itself = [](auto &item) -> auto & { return item; };
static constexpr auto pointee = [](auto &pointer) -> auto & { return *pointer; };
static constexpr auto mapped = [](auto &pair) -> auto & { return pair.second; };

extern "C" {
#ifdef __cpp_impl_coroutine
// => [c++20] Item.quantity, ?coroutine_handle
long in_promise(std::coroutine_handle<Item> *handle) { return handle->promise().quantity; }
#endif
// => Book.fills
void atomic_member(Book *book) { book->fills++; }
// => Book.top, *.quantity
long array_member(Book *book, long i) { return book->top[i].quantity; }
// => *.quantity
long optional_member(Book *book) { return book->last->quantity; }
// clang describes a template's instance only in a unit that constructs one.
// => [!clang] *._M_start, Item.quantity
long vector_index(const std::vector<Item> &items, long i) { return items[i].quantity; }
// => [GUESSES !clang] Item.quantity, !*.first
// => ?vector, ?/Item\* /
long vector_back(const std::vector<Item> &items) { return items.back().quantity; }
// => [GUESSES !clang] *.quantity
// => ?map
long map_front(const std::map<long, Item> &items) { return items.begin()->second.quantity; }
// => Item.quantity, !Item.id, ?vector, ?/Item\* /
long in_vector(const std::vector<Item> &items) { return total(items, itself); }
// => Item.quantity, !Item.id, ?deque, ?/Item\* /
long in_deque(const std::deque<Item> &items) { return total(items, itself); }
// => *.quantity, ?list, ?_List_node_base
long in_list(const std::list<Item> &items) { return total(items, itself); }
// => *.quantity, ?map, ?_Rb_tree_node_base
long in_map(const std::map<long, Item> &items) { return total(items, mapped); }
// => *.quantity, ?unordered_map, ?_Hash_node
long in_hash_map(const std::unordered_map<long, Item> &items) { return total(items, mapped); }
// => Item.quantity, ?unique_ptr, ?/unique_ptr(<.*>)?\* /, ?vector
long in_unique(const std::vector<std::unique_ptr<Item>> &items) { return total(items, pointee); }
// => Item.quantity, ?shared_ptr
long in_shared(const std::shared_ptr<Item> &item) { return item->quantity; }
}
