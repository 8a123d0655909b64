// SPDX-License-Identifier: GPL-2.0
// C++ without its library: inheritance, references, namespaces, lambdas and exceptions.
#include "classes.h"

struct Base { long id, refs; virtual Item *item() const; };
struct Tagged { long tag; };
struct Rect : Base, Tagged { long width, height; Item *item() const override; };
struct Shared { long pad, count; };
struct Left : virtual Shared { long left; virtual void key_function(); };
struct Diamond final : Left { long own; void key_function() override; };
struct Leaf : Left { long hits, misses; };
struct Undefined { virtual void key_function(); long first, second; };
struct Log { long lines; Undefined out; long bytes; };
struct Empty {};
struct OnEmpty : Empty { long first; };
struct Padded { virtual void key_function(); long wide; char narrow; };
struct InPadding : Padded { char reused; void key_function() override; };
struct WithStatic { static long instances; long first, second; };
class Account { public: long id, balance; };
struct Order { long id; Account account; Item &item; };
struct Guard { Order *order; ~Guard() { order->item.quantity = 0; } };
template <class T> struct Box { long pad; T *content; };

Item *Base::item() const { return nullptr; }
Item *Rect::item() const { return nullptr; }
void Left::key_function() {}
void Diamond::key_function() {}
void Padded::key_function() {}
void InPadding::key_function() {}
long WithStatic::instances;
Diamond a_diamond;

namespace net {
struct Stats { long rx, tx; };

// Only the local, in a scope inside the namespace, has the type.
// => net::Stats.tx, !Stats.writes
extern "C" long in_namespace(void *opaque) { auto *stats = (Stats *)opaque; return stats->tx; }
}

namespace disk {
struct Stats { long reads, writes; };

// => disk::Stats.writes, !Stats.tx
extern "C" long same_name(Stats *stats) { return stats->writes; }
}

extern "C" {
// => Rect.refs
long inherited(Rect *rect) { return rect->refs; }
// => Rect.tag
long second_base(Rect *rect) { return rect->tag; }
// => Rect.height
long downcast(Tagged *tagged) { Rect *rect = static_cast<Rect *>(tagged); return rect->height; }
// => *.count, (constant), !/vtable for/, ?/_vptr/
long virtual_base(Left *left) { return left->count; }
// => *.count
long virtual_base_of_variable() { return a_diamond.count; }
// Leaf's own members lie where a lone Left has its virtual base.
// => !*.count, !*.pad, ?Leaf.misses
long past_base(Left *left) { return static_cast<Leaf *>(left)->misses; }
// => /Log \+0x18 \(out\?\)/
long declared_member(Log *log) { return *(long *)((char *)&log->out + 16); }
// => OnEmpty.first
long empty_base(OnEmpty *object) { return object->first; }
// => InPadding.reused
char tail_padding(InPadding *object) { return object->reused; }
// => WithStatic.first
long beside_static(WithStatic *object) { return object->first; }
// => /instances|^long/
long static_member() { return WithStatic::instances; }
// => /^struct Base \+0 \(_vptr/, Item.quantity, ?*.item
long virtual_result(Base *base) { return base->item()->quantity; }
struct Span { const char *text; long length; };
struct Matcher { virtual bool matches(const Span &span) const = 0; virtual void key_function(); };
void Matcher::key_function() {}
// Only the virtual function's parameter tells what the temporary is.
// => Span.text, ?Span.length, ?/_vptr/, ?*.matches
bool virtual_argument(const Matcher *matcher, long length) { return !matcher->matches({ "", length }); }
struct Status { long code, details[3]; };
struct Name { long length; char text[24]; };
struct Store { Status add(); Status drop(long key); Name name(); };
// The two temporaries share a slot, and no one call that fills the first is on every path.
// => [g++ !clang] Status.code, Name.length
[[gnu::cold]] long shared_temporary(Store *store, long key)
{
	long code = (key ? store->drop(key) : store->add()).code;

	return code ? store->name().length + 1 : 0;
}
void take(const void *pointer);
// The second object's class is only declared here, but its vptr shows that the first is gone.
// => [g++ !clang] !Name.length
void slot_with_new_vptr()
{
	{ Name name; take(&name); }
	{ Undefined undefined; take(&undefined); }
}
// => Item.quantity
long by_reference(const Item &item) { return item.quantity; }
// => Order.item, Item.quantity
long reference_member(Order &order) { return order.item.quantity; }
// => Order.account.balance
long class_member(Order *order) { return order->account.balance; }
// => Remote.second
long only_declared(Remote *remote) { return remote->second; }
// => Box.content, Item.quantity
long in_template(Box<Item> *box) { return box->content->quantity; }
// => Order.item, Item.quantity, !(unknown)
void landing_pad(Order *order) { Guard guard{order}; may_throw(); }
}

static auto capture(Item *item, long extra) { return [=] { return item->quantity + extra; }; }

// => Item.quantity, /item/, ?/extra/
extern "C" long lambda(decltype(capture(nullptr, 0)) *closure) { return (*closure)(); }
