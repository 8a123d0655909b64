// SPDX-License-Identifier: GPL-2.0
/* Accesses whose addresses the test gives through the registers of its samples. */
struct pair {
	long id, rx, tx;
	struct pair *next;
};

struct pair pairs[8];

void count_rx(struct pair *pair)
{
	pair->rx++;
}

void count_tx(struct pair *pair)
{
	pair->tx++;
}

long read_rx(struct pair *pair)
{
	return pair->rx;
}

void set_tx_by_id(struct pair *pair)
{
	pair->tx = pair->id * 3;
}

long element(struct pair *all, int index)
{
	return ((long *)all)[index];
}

long third_id(struct pair *pair)
{
	return pair->next->next->id;
}

long global_id(long index)
{
	return pairs[index].id;
}

struct frame {
	long id, words[120];
};

#ifdef __x86_64__
void copy(struct frame *to, struct frame *from)
{
	long count = sizeof(*to) / 8;

	asm volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

void set_bit(struct frame *frame, long bit)
{
	asm volatile("btsq %1,%0" : "+m"(frame->words[0]) : "r"(bit) : "memory");
}
#else
void clear(struct frame *frame)
{
	asm volatile("dc zva, %0" : : "r"(frame) : "memory");
}
#endif
