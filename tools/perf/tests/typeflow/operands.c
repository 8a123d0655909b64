// SPDX-License-Identifier: GPL-2.0
/* Instructions with two memory operands, and stores that a breakpoint watches.  For gcc -Os. */
#include <sys/mman.h>

#define KEEP __attribute__((noipa))

struct ops { long tag; void (*run)(void); };
struct blob { long words[64]; };
struct from { long tag; struct blob payload; } source;
struct to { long a, b; struct blob saved; } target;
struct conf { long pad, enabled; } conf;
struct pair { int low, high; } __attribute__((aligned(8))) pair;

KEEP long invoke(struct ops *ops) { ops->run(); return 0; }
KEEP void save(struct to *to, struct from *from) { to->saved = from->payload; }
KEEP void save_source(struct to *to) { to->saved = source.payload; }
KEEP void save_globals(void) { target.saved = source.payload; }

KEEP void set_low(struct pair *p) { p->low = 1; }
KEEP void set_high(struct pair *p) { p->high = 1; }
KEEP void set_int(int *p) { *p = 1; }
KEEP void set_global_low(void) { pair.low = 1; }
KEEP void set_global_high(void) { pair.high = 1; }

KEEP long note(struct conf *c, long value)
{
	if (c->enabled)
		*(volatile int *)&pair.high = value;
	return value * value + 3;
}

/* Each copy is the first access to its page. */
int main(void)
{
	char *pages = mmap(0, 20 << 12, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	source.payload.words[0] = source.payload.words[63] = 1;
	for (int i = 0; i < 20; i++)
		save_source((struct to *)(pages + (i << 12)));
	return 0;
}
