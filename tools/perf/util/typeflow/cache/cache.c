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

#include "typeflow/base/log.h"
#include "cache.h"
#include "typeflow/rules/rules.h"

void tf_cache__init(struct tf_cache *cache, struct tf_image *image, struct tf_debuginfo *info,
		    struct tf_log *log)
{
	*cache = (struct tf_cache){
		.context = {
			.image = image,
			.info = info,
			.paths = &cache->paths,
			.landings = &cache->landings,
			.scratch = &cache->scratch,
		},
		.log = log,
	};
	tf_rules__init(&cache->context.rules, 0);
	tf_paths__init(&cache->paths, &cache->kept);
}

void tf_cache__exit(struct tf_cache *cache)
{
	tf_table__exit(&cache->index);
	tf_table__exit(&cache->landings);
	tf_paths__exit(&cache->paths);
	tf_arena__exit(&cache->scratch);
	tf_arena__exit(&cache->kept);
}

int tf_cache__end_step(struct tf_cache *cache, int err)
{
	tf_arena__reset(&cache->scratch);
	cache->log->out_of_memory |= err == -ENOMEM || cache->kept.exhausted;
	return tf_cache__status(cache);
}

void *tf_cache__keeps(struct tf_cache *cache, const void *kind, u64 key, size_t size, bool *is_new)
{
	u64 hash = tf_hash__mix(tf_hash__mix(0, (uintptr_t)kind), key);
	void *object = tf_table__pointer(&cache->index, hash);

	if (is_new)
		*is_new = !object;
	if (object)
		return object;

	object = tf_arena__alloc(&cache->kept, size);
	if (object && tf_table__set(&cache->index, hash, (uintptr_t)object))
		return object;
	cache->log->out_of_memory = true;
	return NULL;
}

struct tf_record *tf_cache__record(struct tf_cache *cache, u64 entry)
{
	struct tf_record *record = tf_cache__keeps(cache, cache, entry, sizeof(*record), NULL);

	if (record)
		record->entry = entry;
	return record;
}

static void keep_results(struct tf_cache *cache, const struct tf_analysis *analysis,
			 struct tf_record *record)
{
	struct tf_results results = analysis->results;

	results.sites = tf_arena__dup(&cache->kept, results.sites,
				      results.nr_sites * sizeof(*results.sites));
	results.answers = tf_arena__dup(&cache->kept, results.answers,
					results.nr_answers * sizeof(*results.answers));
	if (analysis->rules->guesser)
		record->guesses = analysis->rules->guesser->keep(analysis, record->guesses,
								 &cache->kept);
	if (!cache->kept.exhausted)
		record->results = results;
}

void tf_cache__keep(struct tf_cache *cache, struct tf_record *record,
		    const struct tf_analysis *analysis, int err)
{
	record->analysed = true;
	if (!err)
		keep_results(cache, analysis, record);
	if (err == -E2BIG)
		tf_log__warn(cache->log, TF_WARN_LIMIT,
			     "function %s is too large to analyse, so its samples get no type",
			     analysis->function.signature.name ?: "without a name");
}

struct tf_record *tf_cache__analysed(struct tf_cache *cache, u64 entry)
{
	struct tf_record *record = tf_cache__record(cache, entry);
	struct tf_analysis analysis;
	int err;

	if (!record || record->analysed)
		return record;

	err = tf_analysis__run(&analysis, &cache->context, entry);
	tf_cache__keep(cache, record, &analysis, err);
	return tf_cache__end_step(cache, err) ? NULL : record;
}

static void improve(struct tf_results *results, const struct tf_results *better)
{
	for (struct tf_site *site = results->sites; site < results->sites + results->nr_sites;
	     site++) {
		if (!site->provisional)
			continue;
		results->answers[site->answer] = better->answers[site->answer];
		site->class = better->answers[site->answer].class;
	}
}

void tf_cache__settle(struct tf_cache *cache, struct tf_record *record,
		      struct tf_analysis *solved)
{
	struct tf_analysis again, *analysis = solved ?: &again;
	int err;

	if (!record->results.provisional)
		return;

	record->results.provisional = false;
	err = solved ? 0 : tf_analysis__run(analysis, &cache->context, record->entry);
	err = err ?: analysis->rules->guesser->settle(analysis, cache);
	if (!err && analysis->results.nr_answers == record->results.nr_answers)
		improve(&record->results, &analysis->results);
	cache->log->out_of_memory |= err == -ENOMEM;
	if (!solved)
		tf_cache__end_step(cache, err);
}

int tf_cache__other_operand(struct tf_cache *cache, const struct tf_answer *known,
			    struct tf_answer *answer)
{
	struct tf_analysis analysis;
	int err = tf_analysis__run(&analysis, &cache->context, known->instruction);

	if (!err)
		tf_analysis__other_operand(&analysis, known, answer);
	return tf_cache__end_step(cache, cache->scratch.exhausted ? -ENOMEM : err);
}
