// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the analyses and keeps their results.
 *
 * A function is first analysed by itself.  Other functions of its unit are costly,
 * so they wait until someone asks for an answer that may gain by them.  Only such
 * answers change then, so that none depends on what else was sampled.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "log.h"
#include "store.h"

void tf_store__init(struct tf_store *store, struct tf_image *image, struct tf_dwarf *dwarf,
		    struct tf_log *log)
{
	*store = (struct tf_store){
		.workshop = { image, dwarf, &store->paths, &store->scratch },
		.log = log,
	};
	tf_paths__init(&store->paths, &store->kept);
}

void tf_store__exit(struct tf_store *store)
{
	tf_table__exit(&store->records);
	tf_paths__exit(&store->paths);
	tf_arena__exit(&store->scratch);
	tf_arena__exit(&store->kept);
}

int tf_store__end_step(struct tf_store *store, int err)
{
	tf_arena__reset(&store->scratch);
	store->log->out_of_memory |= err == -ENOMEM || store->kept.exhausted;
	return store->log->out_of_memory ? -ENOMEM : 0;
}

struct tf_record *tf_store__record(struct tf_store *store, u64 entry)
{
	struct tf_record *record = tf_table__pointer(&store->records, entry);

	if (record)
		return record;

	record = tf_arena__alloc(&store->kept, sizeof(*record));
	if (!record || !tf_table__set(&store->records, entry, (uintptr_t)record)) {
		store->log->out_of_memory = true;
		return NULL;
	}
	record->entry = entry;
	return record;
}

static void keep_results(struct tf_store *store, const struct tf_analysis *analysis,
			 struct tf_record *record)
{
	struct tf_results results = analysis->results;

	results.sites = tf_arena__dup(&store->kept, results.sites,
				      results.nr_sites * sizeof(*results.sites));
	results.answers = tf_arena__dup(&store->kept, results.answers,
					results.nr_answers * sizeof(*results.answers));
	results.topics = tf_arena__dup(&store->kept, results.topics,
				       results.nr_topics * sizeof(*results.topics));
	tf_lore__add_all(&record->lore, &store->kept, &analysis->solver.lore);
	record->routine = analysis->function.routine;
	if (!store->kept.exhausted)
		record->results = results;
}

int tf_store__keep(struct tf_store *store, struct tf_record *record,
		   const struct tf_analysis *analysis, int err)
{
	record->analysed = true;
	if (!err)
		keep_results(store, analysis, record);
	if (err == -E2BIG)
		tf_log__warn(store->log, TF_WARN_LIMIT,
			     "function %s is too large to analyse, so its samples get no type",
			     analysis->function.signature.name ?: "without a name");
	return tf_store__end_step(store, err);
}

struct tf_record *tf_store__analysed(struct tf_store *store, u64 entry)
{
	struct tf_record *record = tf_store__record(store, entry);
	struct tf_analysis analysis;
	int err;

	if (!record || record->analysed)
		return record;

	err = tf_analysis__run(&analysis, &store->workshop, entry, NULL);
	return tf_store__keep(store, record, &analysis, err) ? NULL : record;
}

/* @arena is for the lore, which the analysis refers to. */
static int analyse_with_unit(struct tf_store *store, const struct tf_record *record,
			     struct tf_arena *arena, struct tf_analysis *analysis)
{
	struct tf_lore *lore = tf_arena__alloc(arena, sizeof(*lore));

	if (!lore || tf_store__gather_lore(store, record, arena, lore))
		return -ENOMEM;
	return tf_analysis__run(analysis, &store->workshop, record->entry, lore);
}

static void improve(struct tf_results *results, const struct tf_results *better)
{
	for (struct tf_site *site = results->sites; site < results->sites + results->nr_sites;
	     site++) {
		if (!site->wants_lore)
			continue;
		results->answers[site->answer] = better->answers[site->answer];
		site->class = better->answers[site->answer].class;
	}
}

int tf_store__consult_unit(struct tf_store *store, struct tf_record *record)
{
	struct tf_analysis analysis;
	struct tf_arena arena = {};
	int err;

	if (record->knows_unit)
		return 0;

	record->knows_unit = true;
	err = analyse_with_unit(store, record, &arena, &analysis);
	if (!err && analysis.results.nr_answers == record->results.nr_answers)
		improve(&record->results, &analysis.results);
	tf_arena__exit(&arena);
	return tf_store__end_step(store, err);
}

int tf_store__handoffs(struct tf_store *store, const struct tf_record *record,
		       struct tf_arena *arena, struct tf_answer **answers, size_t *count)
{
	struct tf_analysis analysis;
	int err = tf_analysis__run(&analysis, &store->workshop, record->entry, NULL);

	if (!err)
		err = tf_analysis__handoffs(&analysis, arena, answers, count);
	return tf_store__end_step(store, err);
}

/* Only the answers were kept, not the graph that they came from. */
int tf_store__explain(struct tf_store *store, struct tf_record *record, u64 address, FILE *out)
{
	const struct tf_site *site = tf_results__site(&record->results, address);
	struct tf_analysis analysis;
	struct tf_arena arena = {};
	int err;

	if (site && site->wants_lore)
		err = analyse_with_unit(store, record, &arena, &analysis);
	else
		err = tf_analysis__run(&analysis, &store->workshop, record->entry, NULL);
	if (!err)
		tf_analysis__explain(&analysis, address, out);
	tf_arena__exit(&arena);
	return tf_store__end_step(store, err);
}
