// SPDX-License-Identifier: GPL-2.0
/*
 * One access a function, for the tests of perf's views.  -DMOVED gives struct
 * conn another layout, and -DOTHER_UNIT makes the program's second unit.
 */
#define KEEP __attribute__((noipa))

#ifdef OTHER_UNIT

struct node { long x, y; };
static long hits;

KEEP void set_y(struct node *node) { node->y = 1; }
KEEP void count_other_hit(void) { *(volatile long *)&hits = 1; }

#else

struct node { long left, right; };
struct stats { long rx, tx; };
struct slot { int key; short alive; };

struct conn {
#ifndef MOVED
	long id;
#endif
	struct stats stats;
	union { long word; double real; };
	char name[64];
	struct slot pool[4];
	unsigned int state:3;
	struct conn *next;
#ifdef MOVED
	long id;
#endif
};

struct conn listener;
long misses;
static long hits;

KEEP long get_id(struct conn *conn) { return conn->id; }
KEEP void set_rx(struct conn *conn) { conn->stats.rx = 1; }
KEEP void set_tx(struct conn *conn) { conn->stats.tx = 1; }
KEEP void set_word(struct conn *conn, long word) { conn->word = word; }
KEEP double add_real(struct conn *conn, double x) { return conn->real + x; }
KEEP short get_alive(struct conn *conn, long i) { return conn->pool[i].alive; }
KEEP struct conn *get_next(struct conn *conn) { return conn->next; }
KEEP long next_id(struct conn *conn) { return conn->next->id; }
KEEP void set_right(struct node *node) { node->right = 1; }
KEEP void set_listener(void) { listener.id = 1; }
KEEP void count_hit(void) { *(volatile long *)&hits = 1; }
KEEP void count_miss(void) { misses = 1; }
KEEP long get_raw(unsigned long a, unsigned long b) { return *(long *)(a * b); }
KEEP long multiply(long a, long b) { return a * b + 3; }

/* Each store is the first on its page, and so is a page fault. */
int main(void)
{
	static char pages[64][8192] __attribute__((aligned(4096)));

	for (int i = 0; i < 64; i++)
		set_tx((struct conn *)pages[i]);
	return 0;
}

#endif
