// SPDX-License-Identifier: GPL-2.0
/* One way to wait for memory in each function.  The test samples the lines that are labelled. */
#define KEEP __attribute__((noipa))
#define MIX(hash) (((hash) ^ (hash) >> 29) * 0x9e3779b97f4a7c15)

struct note {
	struct note *next;
	long size;
};

KEEP long total(volatile struct note *note)
{
	long sum = 0;

	for (; note; note = note->next)
		sum += note->size; /* size */
	return sum;
}

KEEP struct note *last(struct note *note, long steps)
{
	while (steps--)
		note = note->next; /* link */
	return note;
}

struct entry {
	long key;
	struct entry *next;
};

KEEP struct entry *search(struct entry *entry, long key)
{
	do
		entry = entry->next;
	while (entry->key != key); /* key */
	return entry;
}

KEEP void visit(struct entry *entry, long round)
{
	for (; entry; entry = entry->next) {
		if (entry->key == round) /* seen */
			break;
		entry->key = round; /* mark */
	}
}

KEEP long hop(struct entry *table, unsigned long hash)
{
	while (hash)
		hash = MIX(table[hash >> 40].key); /* hop */
	return hash;
}

struct price {
	long cents, next;
};

struct ware {
	struct price *price;
};

KEEP long tour(struct ware *wares, long at)
{
	while (at >= 0) {
		struct price *price = wares[at].price;

		at = price->next; /* price */
	}
	return at;
}

struct page {
	long number;
	char text[200];
};

struct frame {
	struct page *page;
};

KEEP struct frame *probe(struct frame *frame, long number)
{
	struct page *page;

	do
		page = frame++->page;
	while (page->number != number); /* probe */
	return frame;
}

KEEP long count_pages(struct page **pages, long count)
{
	long sum = 0;

	for (long i = 0; i < count; i++) {
		struct page *page = pages[i];

		sum += page->number; /* number */
	}
	return sum;
}

struct choice {
	struct choice *sides[2];
	unsigned long salt;
};

KEEP unsigned long descend(struct choice *choice, unsigned long hash, long depth)
{
	while (depth--) {
		hash ^= choice->salt; /* salt */
#pragma GCC unroll 20
		for (int round = 0; round < 20; round++)
			hash = MIX(hash);
		choice = choice->sides[hash >> 63];
	}
	return hash;
}

struct span {
	long from, to;
};

KEEP long measure(volatile struct span *spans, long count)
{
	long sum = 0;

	for (long i = 0; i < count; i++) {
		long from = spans[i].from; /* from */

		sum ^= from * spans[i].to;
	}
	return sum;
}

struct arc {
	int head;
};

struct arcs {
	struct arc *first, *end;
};

struct graph {
	struct arcs *arcs;
	int *queue;
	long taken, added;
};

KEEP void spread(struct graph *graph)
{
	while (graph->taken < graph->added) {
		struct arcs *arcs = &graph->arcs[graph->queue[graph->taken++]];

		for (struct arc *arc = arcs->first; arc != arcs->end; arc++) {
			int head = arc->head; /* head */

			if (head)
				graph->queue[graph->added++] = head;
		}
	}
}

KEEP long count_arcs(struct arcs *all, long count)
{
	long sum = 0;

	while (count--) {
		struct arcs *arcs = all++;

		for (struct arc *arc = arcs->first; arc != arcs->end; arc++)
			sum += arc->head; /* arc */
	}
	return sum;
}

KEEP char *skip(char *text)
{
	return text + 1;
}

KEEP long read_text(char *text)
{
	long sum = 0;

	for (; text; text = skip(text))
		sum += *text; /* text */
	return sum;
}

struct meter {
	long sum;
} meter;

KEEP void add(long amount)
{
	__atomic_fetch_add(&meter.sum, amount, __ATOMIC_RELAXED);
}

KEEP long take_ticket(void)
{
	return __atomic_fetch_add(&meter.sum, 1, __ATOMIC_RELAXED);
}

int main(void)
{
	return 0;
}
