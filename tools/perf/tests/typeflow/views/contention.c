// SPDX-License-Identifier: GPL-2.0
/* Objects that go by several names, and memory that is used for one thing after another. */
#define KEEP __attribute__((noipa))
#define ADD(x) __atomic_fetch_add(&(x), 1, __ATOMIC_SEQ_CST)

struct sock { long queued, dropped; };
struct inet_sock { struct sock sk; long port; };
struct udp_sock { struct inet_sock inet; long pending; };

KEEP void sock_queue(struct sock *sk) { ADD(sk->queued); }
KEEP void sock_drop(struct sock *sk) { ADD(sk->dropped); }
KEEP void inet_queue(struct inet_sock *inet) { ADD(inet->sk.queued); }
KEEP void udp_drop(struct udp_sock *up) { ADD(up->inet.sk.dropped); }

struct lockref {
	union {
		long both;
		struct { int lock, count; };
	};
};

KEEP void get_both(struct lockref *ref) { ADD(ref->both); }
KEEP void get_count(struct lockref *ref) { ADD(ref->count); }
KEEP void take_lock(struct lockref *ref) { ADD(ref->lock); }

struct request { long id, hits; };
struct image { long width, height; };

KEEP void serve(struct request *request) { ADD(request->id); }
KEEP void scale(struct image *image) { ADD(image->height); }

KEEP long get_hits(struct request *request) { return request->hits; }
KEEP void copy_hits(struct request *request) { request->id = request->hits; }

struct cursor { long at, end; };

KEEP void advance(struct cursor *cursor) { cursor->at++; }

KEEP void walk(long end)
{
	struct cursor cursor = { 0, end };

	while (cursor.at < 10)
		advance(&cursor);
}

int main(void)
{
	return 0;
}
