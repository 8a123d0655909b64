/* SPDX-License-Identifier: GPL-2.0 */
/* Analyses each function of a file when it is first asked about, and keeps the results. */
#ifndef __PERF_TYPEFLOW_STORE_H
#define __PERF_TYPEFLOW_STORE_H

#include "analysis.h"
#include "arena.h"
#include "path.h"
#include "table.h"

struct tf_log;

/**
 * struct tf_record - what is kept of a function
 * @results: without sites if it was refused, or is not @analysed yet
 * @lore: what it teaches by itself
 * @entry: its entry point
 * @routine: as in struct tf_function
 * @size: of its code, if @topics is known
 * @topics: a bit for the topic of each access that it makes
 * @sliced: a batch has asked about it
 * @analysed: @results, @lore and @routine are valid
 * @knows_unit: the answers that its unit's lore can improve have been improved
 */
struct tf_record {
	struct tf_results results;
	struct tf_lore lore;
	u64 entry;
	struct tf_routine *routine;
	u32 size;
	unsigned long *topics;
	bool sliced;
	bool analysed;
	bool knows_unit;
};

struct tf_store {
	struct tf_workshop workshop;
	struct tf_log *log;
	struct tf_arena kept;
	struct tf_arena scratch;
	struct tf_paths paths;
	struct tf_table records;	/* by entry */
};

/* When memory runs out, these set it in the log, and return NULL or -ENOMEM. */

void tf_store__init(struct tf_store *store, struct tf_image *image, struct tf_dwarf *dwarf,
		    struct tf_log *log);
void tf_store__exit(struct tf_store *store);

/* The record for @entry, which may be a new and empty one. */
struct tf_record *tf_store__record(struct tf_store *store, u64 entry);

/* The same, analysed. */
struct tf_record *tf_store__analysed(struct tf_store *store, u64 entry);

/* Ends a step that gave @err, and frees its scratch memory. */
int tf_store__end_step(struct tf_store *store, int err);

/* The same for @record's own @analysis, whose results it keeps. */
int tf_store__keep(struct tf_store *store, struct tf_record *record,
		   const struct tf_analysis *analysis, int err);

/* Brings the unit's lore to bear on @record's answers, once. */
int tf_store__consult_unit(struct tf_store *store, struct tf_record *record);

/* Analyses @record's function again; see typeflow__handoffs(). */
int tf_store__handoffs(struct tf_store *store, const struct tf_record *record,
		       struct tf_arena *arena, struct tf_answer **answers, size_t *count);

int tf_store__explain(struct tf_store *store, struct tf_record *record, u64 address, FILE *out);

/* In lookup.c. */

/* The analysed function at @address; or NULL, and @why not. */
struct tf_record *tf_store__find(struct tf_store *store, u64 address, struct tf_answer *why);

void tf_store__look_up(struct tf_store *store, struct tf_query query, struct tf_answer *answer);

/* Answers the first of the @queries, and those after it in its function.  Return: how many. */
size_t tf_store__look_up_next(struct tf_store *store, const struct tf_query *queries, size_t count,
			      struct tf_answer *answers);

/* In siblings.c: adds to @lore what the unit teaches about the topics that @record asks about. */
int tf_store__gather_lore(struct tf_store *store, const struct tf_record *record,
			  struct tf_arena *arena, struct tf_lore *lore);

#endif /* __PERF_TYPEFLOW_STORE_H */
