/* SPDX-License-Identifier: GPL-2.0 */
/* Analyses each function of a file when it is first asked about, and keeps the results. */
#ifndef __PERF_TYPEFLOW_STORE_H
#define __PERF_TYPEFLOW_STORE_H

#include "analysis.h"
#include "arena.h"
#include "path.h"

struct tf_log;

/**
 * struct tf_record - what is kept of a function
 * @results: without sites if it was refused, or is not @analysed yet
 * @lore: what it teaches by itself
 * @entry: its entry point
 * @unit: as in struct tf_function
 * @size: of its code, if @topics is known
 * @topics: a bit for the topic of each access that it makes
 * @analysed: @results, @lore and @unit are valid
 * @knows_unit: the answers that its unit's lore can improve have been improved
 */
struct tf_record {
	struct tf_results results;
	struct tf_lore lore;
	u64 entry;
	void *unit;
	u32 size;
	unsigned long *topics;
	bool analysed;
	bool knows_unit;
};

struct tf_store {
	struct tf_workshop workshop;
	struct tf_log *log;
	struct tf_arena kept;
	struct tf_arena scratch;
	struct tf_paths paths;
	struct hashmap records;		/* by entry */
};

/* When memory runs out, these set it in the log, and return NULL or -ENOMEM. */

void tf_store__init(struct tf_store *store, struct tf_image *image, struct tf_dwarf *dwarf,
		    struct tf_log *log);
void tf_store__exit(struct tf_store *store);

/* The record for @entry, which may be a new and empty one. */
struct tf_record *tf_store__record(struct tf_store *store, u64 entry);

/* The same, analysed. */
struct tf_record *tf_store__analysed(struct tf_store *store, u64 entry);

/* Brings the unit's lore to bear on @record's answers, once. */
int tf_store__consult_unit(struct tf_store *store, struct tf_record *record);

/* Analyses @record's function again; see typeflow__handoffs(). */
int tf_store__handoffs(struct tf_store *store, const struct tf_record *record,
		       struct tf_arena *arena, struct tf_answer **answers, size_t *count);

int tf_store__explain(struct tf_store *store, struct tf_record *record, u64 address, FILE *out);

/* In siblings.c: adds to @lore what the unit teaches about the topics that @record asks about. */
int tf_store__gather_lore(struct tf_store *store, const struct tf_record *record,
			  struct tf_arena *arena, struct tf_lore *lore);

#endif /* __PERF_TYPEFLOW_STORE_H */
