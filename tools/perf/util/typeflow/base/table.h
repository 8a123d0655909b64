/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A map from u64 to u64, and the hashes that make its keys.  util/hashmap cannot
 * do the job: it holds longs, so a 32-bit host would lose half of each address and
 * of each type's hash.  With it, a kernel's report also takes 12% more CPU time.
 */
#ifndef __PERF_TYPEFLOW_BASE_TABLE_H
#define __PERF_TYPEFLOW_BASE_TABLE_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tf_table_slot {
	u64 key;
	u64 value;
};

/* A zeroed struct is an empty table.  No value is 0, and nothing is ever removed. */
struct tf_table {
	struct tf_table_slot *slots;
	u32 capacity;
	u32 count;
};

/* Folds @word into @hash. */
static inline u64 tf_hash__mix(u64 hash, u64 word)
{
	hash = ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15ULL;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93ULL;
	return (hash ^ hash >> 29) + 1;
}

u64 tf_hash__bytes(const void *bytes, size_t size);
/* NULL hashes to 0. */
u64 tf_hash__string(const char *text);

static inline struct tf_table_slot *tf_table__slot(const struct tf_table *table, u64 key)
{
	u32 mask = table->capacity - 1, at = (key * 0x9e3779b97f4a7c15ULL) >> 32 & mask;

	while (table->slots[at].value && table->slots[at].key != key)
		at = (at + 1) & mask;
	return &table->slots[at];
}

/* The value of @key, or 0. */
static inline u64 tf_table__get(const struct tf_table *table, u64 key)
{
	return table->slots ? tf_table__slot(table, key)->value : 0;
}

static inline void *tf_table__pointer(const struct tf_table *table, u64 key)
{
	return (void *)(uintptr_t)tf_table__get(table, key);
}

/* Makes room for @count keys in all. */
void tf_table__reserve(struct tf_table *table, size_t count);
void tf_table__set(struct tf_table *table, u64 key, u64 value);
void tf_table__exit(struct tf_table *table);

#endif /* __PERF_TYPEFLOW_BASE_TABLE_H */
