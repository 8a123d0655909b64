// SPDX-License-Identifier: GPL-2.0
// C++'s kinds of classes and scopes.  With -DSECOND it is the unit that defines Remote.
#define KEEP __attribute__((noinline, used))

struct Remote {
	virtual void key();
	long far;
};

#ifdef SECOND
void Remote::key() {}
#else
namespace net {
struct Stats {
	struct Queue;
	static Stats totals;
	long rx, tx;
	long sum() const;
};

struct Stats::Queue {
	long depth;
};

typedef Stats::Queue queue_t;

Stats Stats::totals;

KEEP long Stats::sum() const
{
	return rx + tx;
}
}

namespace disk {
struct Stats {
	long rx, tx;
};
}

typedef const net::queue_t Backlog;

struct Empty {};

class Base {
public:
	virtual net::Stats *stats();
	virtual ~Base();
	long id;
};

struct Shared {
	long count;
};

struct Derived : Base, Empty, virtual Shared {
	net::Stats *stats() override;
	virtual disk::Stats *more(int which);
	Remote remote;
};

net::Stats *Base::stats() { return 0; }
Base::~Base() {}
net::Stats *Derived::stats() { return 0; }
disk::Stats *Derived::more(int) { return 0; }

template <class T> struct Box {
	T *item;
};

struct Owner {
	~Owner();
	long handle;
};

struct Wrapper {
	Owner owner;
};

extern "C" KEEP long classes(net::Stats *net, disk::Stats &disk, Backlog *queue,
			     Derived *derived, Box<disk::Stats> box, Wrapper *wrapper)
{
	return net->rx + disk.tx + queue->depth + derived->id + box.item->rx +
	       wrapper->owner.handle;
}
#endif
