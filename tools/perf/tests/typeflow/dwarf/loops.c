// SPDX-License-Identifier: GPL-2.0
/* Loops, a jump table and a list walk, so that the fuzzers' seeds reach into the solver. */
struct link {
	struct link *next;
};

struct item {
	double weight;
	unsigned int ready:1, kind:4;
	struct link link;
	union {
		void *data;
		long slots[4];
	};
};

struct shelf {
	struct link *first;
	union {
		struct item row[2];
	};
};

struct item items[16];
struct shelf shelf;

long walk(struct link *head, struct item *array, int count)
{
	long sum = 0;

	for (struct link *at = head->next; at != head; at = at->next) {
		struct item *item = (void *)((char *)at - __builtin_offsetof(struct item, link));

		switch (item->kind) {
		case 0:
			sum += item->slots[count & 3];
			break;
		case 1:
			item->ready = 1;
			break;
		case 2:
			sum += ((struct item *)item->data)->weight;
			break;
		case 3:
			__sync_fetch_and_add(&items[sum & 15].slots[1], 1);
			break;
		case 4:
			return sum * 3;
		}
	}
	for (int i = 0; i < count; i++)
		array[i].weight += items[i].weight;
	return sum;
}
