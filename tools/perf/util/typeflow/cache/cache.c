// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the analyses and keeps their results.
 *
 * A function is first analysed by itself.  Other functions of its unit are costly,
 * so they wait until someone asks for an answer that may gain by them.  Only such
 * answers change then, so that none depends on what else was sampled.
 */
#include "typeflow/types/store.h"
#include "cache.h"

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
	cache->paths.arena = &cache->kept;
}

void tf_cache__exit(struct tf_cache *cache)
{
	tf_table__exit(&cache->index);
	tf_table__exit(&cache->landings);
	tf_table__exit(&cache->paths.known);
	tf_arena__exit(&cache->scratch);
	tf_arena__exit(&cache->parked);
	tf_arena__exit(&cache->kept);
}

void *tf_cache__keeps(struct tf_cache *cache, const void *kind, u64 key, size_t size, bool *is_new)
{
	u64 hash = tf_hash__mix(tf_hash__mix(0, (uintptr_t)kind), key);
	void *object = tf_table__pointer(&cache->index, hash);

	if (is_new)
		*is_new = !object;
	if (!object) {
		object = tf_arena__alloc(&cache->kept, size);
		tf_table__set(&cache->index, hash, (uintptr_t)object);
	}
	return object;
}

static void swap_scratch(struct tf_cache *cache, struct tf_analysis *unsettled)
{
	struct tf_arena parked = cache->parked;

	cache->parked = cache->scratch;
	cache->scratch = parked;
	cache->unsettled = unsettled;
	cache->generation = cache->context.info->types->generation;
}

struct tf_record *tf_cache__analysed(struct tf_cache *cache, u64 entry)
{
	bool is_new;
	struct tf_record *record = tf_cache__keeps(cache, cache, entry, sizeof(*record), &is_new);
	struct tf_results *results = &record->results;
	struct tf_analysis *analysis;
	int err;

	if (!is_new)
		return record;

	record->entry = entry;
	analysis = tf_arena__take(&cache->scratch, sizeof(*analysis));
	err = tf_analysis__run(analysis, &cache->context, entry);
	if (err == -E2BIG)
		tf_log__warn(cache->log, TF_WARN_LIMIT,
			     "function %s is too large to analyse, so its samples get no type",
			     analysis->function.signature.name ?: "without a name");
	if (!err) {
		*results = analysis->results;
		tf_arena__keep(&cache->kept, results->sites, results->nr_sites);
		tf_arena__keep(&cache->kept, results->answers, results->nr_answers);
		if (analysis->rules->guesser)
			analysis->rules->guesser->keep(analysis, cache, entry);
	}
	if (results->provisional)
		swap_scratch(cache, analysis);
	tf_arena__reset(&cache->scratch);
	return record;
}

void tf_cache__settle(struct tf_cache *cache, struct tf_record *record)
{
	struct tf_results *results = &record->results;
	struct tf_analysis again, *analysis = cache->unsettled;

	if (!results->provisional)
		return;

	results->provisional = false;
	if (analysis && analysis->function.entry == record->entry &&
	    cache->generation == cache->context.info->types->generation)
		swap_scratch(cache, NULL);
	else
		analysis = tf_analysis__run(&again, &cache->context, record->entry) ? NULL : &again;
	if (analysis)
		analysis->rules->guesser->settle(analysis, cache);
	for (struct tf_site *site = results->sites; site < results->sites + results->nr_sites;
	     site++) {
		if (!site->provisional || !analysis ||
		    analysis->results.nr_answers != results->nr_answers)
			continue;
		results->answers[site->answer] = analysis->results.answers[site->answer];
		site->class = results->answers[site->answer].class;
	}
	tf_arena__reset(&cache->scratch);
}
