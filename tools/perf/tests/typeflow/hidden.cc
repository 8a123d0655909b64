// SPDX-License-Identifier: GPL-2.0
// What a call chain does not show.  Each kind has a type of its own, and one function that counts.
#define noinline [[gnu::noinline]]

template <int> struct Counter { long value; };
template <int kind> struct Session { long id; Counter<kind> local; };
template <int kind> struct Server { long port, flags; Counter<kind> total; };

struct Sink { long count; virtual void add(); };
struct Proxy : Sink { Sink *real; void add() override; };
struct Client { long id; Sink *sink; };
noinline void Sink::add() { count++; }
void Proxy::add() { real->add(); }

union Semaphore { char opaque[16]; long align; };
struct Private { int waiters, value; };
struct Pool { long size; Semaphore ready; };

extern "C" {
[[gnu::returns_twice]] int _setjmp(void *);
[[noreturn]] void fail();
void *volatile anywhere;

noinline void plain(Counter<0> *counter) { counter->value++; }
long by_pointer(Session<0> *s, void (*hook)(Counter<0> *)) { hook(&s->local); return s->id; }

noinline void proxied(Counter<1> *counter) { counter->value++; }
void proxy(Counter<1> *) { proxied(&((Server<1> *)anywhere)->total); }
long by_proxy(Session<1> *s, void (*hook)(Counter<1> *)) { hook(&s->local); return s->id; }

long by_virtual(Client *client) { client->sink->add(); return client->id; }

noinline void swap_them(Counter<2> *a, Counter<2> *b);
noinline void in_cycle(Counter<2> *a, Counter<2> *b, int ready) { if (ready) a->value++; else swap_them(a, b); }
noinline void swap_them(Counter<2> *a, Counter<2> *b) { in_cycle(b, a, !!anywhere); }
long by_cycle(Session<2> *s, Server<2> *v, int ready) { in_cycle(&s->local, &v->total, ready); return s->id; }

noinline void after_jump(Counter<3> *counter, Server<3> *server)
{
	Counter<3> *volatile current = counter;

	if (!_setjmp(anywhere)) {
		current = &server->total;
		fail();
	}
	current->value++;
}
long by_longjmp(Session<3> *s, Server<3> *v) { after_jump(&s->local, v); return s->id; }

noinline void post(Semaphore *semaphore) { Private *own = (Private *)semaphore; own->value++; }
long by_cast(Pool *pool) { post(&pool->ready); return pool->size; }
}
