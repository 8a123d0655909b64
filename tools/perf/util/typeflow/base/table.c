// SPDX-License-Identifier: GPL-2.0
/* Open addressing with linear probing, and a hash that takes eight bytes a step. */
#include <stdlib.h>

#include "arena.h"
#include "table.h"

#define FIRST_CAPACITY 64

/* Up to seven bytes, by loads that may overlap. */
static u64 last_bytes(const u8 *at, size_t size)
{
	u32 first, last;

	if (size < sizeof(first))
		return size ? at[0] | at[size / 2] << 8 | at[size - 1] << 16 : 0;
	memcpy(&first, at, sizeof(first));
	memcpy(&last, at + size - sizeof(last), sizeof(last));
	return (u64)last << 32 | first;
}

u64 tf_hash__bytes(const void *bytes, size_t size)
{
	const u8 *at = bytes;
	u64 hash = size, word;

	for (; size >= sizeof(word); at += sizeof(word), size -= sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = tf_hash__mix(hash, word);
	}
	return tf_hash__mix(hash, last_bytes(at, size));
}

u64 tf_hash__string(const char *text)
{
	return text ? tf_hash__bytes(text, strlen(text)) : 0;
}

static bool has_room(const struct tf_table *table, size_t count)
{
	return count <= table->capacity / 4 * 3;
}

void tf_table__reserve(struct tf_table *table, size_t count)
{
	struct tf_table larger = { .capacity = FIRST_CAPACITY };

	if (has_room(table, count))
		return;
	while (larger.capacity && !has_room(&larger, count))
		larger.capacity *= 2;
	if (!larger.capacity)
		tf_out_of_memory();
	larger.slots = tf_allocated(calloc(larger.capacity, sizeof(*larger.slots)));

	for (u32 i = 0; i < table->capacity; i++) {
		if (table->slots[i].value)
			*tf_table__slot(&larger, table->slots[i].key) = table->slots[i];
	}
	larger.count = table->count;
	free(table->slots);
	*table = larger;
}

void tf_table__set(struct tf_table *table, u64 key, u64 value)
{
	struct tf_table_slot *slot;

	tf_table__reserve(table, table->count + 1);
	slot = tf_table__slot(table, key);
	table->count += !slot->value;
	*slot = (struct tf_table_slot){ key, value };
}

void tf_table__exit(struct tf_table *table)
{
	free(table->slots);
	*table = (struct tf_table){};
}
