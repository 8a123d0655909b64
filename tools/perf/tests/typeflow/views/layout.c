// SPDX-License-Identifier: GPL-2.0
/* A struct with all that a layout shows.  Each function makes one access. */
struct stats {
	long rx;
	long tx;
};

struct conn {
	int id;
	struct conn *next;
	unsigned int ready:1, kind:3;
	char name[60];
	struct stats stats;
	long cold1;
	char cold2;
	long cold3;
	long cold4;
	long cold5;
	union {
		long count;
		double real;
	};
	struct stats history[4];
	char last;
};

long total;

#define KEEP __attribute__((noipa))

KEEP int get_id(struct conn *conn) { return conn->id; }
KEEP void set_id(struct conn *conn) { conn->id = 1; }
KEEP int is_seven(struct conn *conn) { return conn->id == 7; }
KEEP void bump_tx(struct conn *conn) { conn->stats.tx++; }
KEEP double get_real(struct conn *conn) { return conn->real; }
KEEP long past_rx(struct conn *conn, long i) { return conn->history[i].rx; }
KEEP void count_total(void) { total++; }

KEEP void set_last(struct conn *conn)
{
	conn->last = 1;
	asm volatile("" : : : "memory");
	conn->id = 2;
}

KEEP int on_stack(void)
{
	struct conn local;

	set_id(&local);
	asm volatile(".globl read_local; read_local:" : : : "memory");
	return local.id;
}

int main(void)
{
	return on_stack() != 1;
}
