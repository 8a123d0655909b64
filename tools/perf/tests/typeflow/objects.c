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
