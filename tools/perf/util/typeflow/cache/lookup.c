// SPDX-License-Identifier: GPL-2.0
/* From an address to its function, and to the answer among that function's results. */
#include "cache.h"

static void answer_class(struct tf_answer *answer, u64 instruction, enum tf_class class)
{
	*answer = (struct tf_answer){
		.instruction = instruction,
		.class = class,
		.reason = class == TF_CLASS_UNKNOWN ? TF_REASON_REFUSED : TF_REASON_NONE,
	};
}

/* Return: whether there is a function at @address; @otherwise is the answer if not. */
static bool find_function(struct tf_cache *cache, u64 address, u64 *entry,
			  struct tf_answer *otherwise)
{
	enum tf_coverage coverage = TF_CODE_UNDESCRIBED;

	if (cache->context.info)
		coverage = cache->context.info->ops->find_function(cache->context.info, address,
								   entry);
	answer_class(otherwise, address, coverage == TF_CODE_ASSEMBLY ? TF_CLASS_ASSEMBLY :
		     coverage == TF_CODE_UNDESCRIBED ? TF_CLASS_NO_DEBUG_INFO : TF_CLASS_UNKNOWN);
	return coverage == TF_CODE_DESCRIBED;
}

struct tf_record *tf_cache__find(struct tf_cache *cache, u64 address, struct tf_answer *why)
{
	struct tf_record *record = NULL;
	u64 entry;

	if (find_function(cache, address, &entry, why))
		record = tf_cache__analysed(cache, entry);
	return record && record->results.nr_sites ? record : NULL;
}

static void answer_site(const struct tf_results *results, const struct tf_site *site,
			struct tf_answer *answer)
{
	if (site->answer == TF_NOWHERE)
		answer_class(answer, site->address, site->class);
	else
		*answer = results->answers[site->answer];
}

/* Leaves @answer alone if no instruction is there. */
static void read_answer(const struct tf_results *results, struct tf_query query,
			struct tf_answer *answer)
{
	const struct tf_site *site = tf_results__site(results, query.address);

	if (!site)
		return;

	if (!query.late) {
		/* A kernel patches lock prefixes out, and a branch may skip one. */
		if (query.address - site->address <= 1 || site->class == TF_CLASS_PATCHED_CODE)
			answer_site(results, site, answer);
	} else if (site->address != query.address) {
		answer_class(answer, query.address, site->class_within);
	} else {
		if (site->before == TF_NOWHERE)
			answer_class(answer, query.address, site->class_before);
		else
			answer_site(results, &results->sites[site->before], answer);
		answer->doubts |= site->before_guessed << TF_DOUBT_JOIN;
	}
}

static void read_record(struct tf_cache *cache, struct tf_record *record, struct tf_query query,
			struct tf_answer *answer, struct tf_analysis *solved)
{
	const struct tf_site *site;

	read_answer(&record->results, query, answer);
	if (answer->class != TF_CLASS_UNKNOWN || !record->results.provisional)
		return;
	site = tf_results__site(&record->results, answer->instruction);
	if (!site || !site->provisional)
		return;
	tf_cache__settle(cache, record, solved);
	read_answer(&record->results, query, answer);
}

void tf_cache__look_up(struct tf_cache *cache, struct tf_query query, struct tf_answer *answer)
{
	struct tf_record *record = tf_cache__find(cache, query.address, answer);

	if (record)
		read_record(cache, record, query, answer, NULL);
}

/* Only an access raises the trap, so a branch that skips the access is no candidate. */
void tf_cache__look_up_trap(struct tf_cache *cache, u64 address, struct tf_answer *answer)
{
	struct tf_record *record = tf_cache__find(cache, address, answer);
	const struct tf_site *site = record ? tf_results__site(&record->results, address) : NULL;

	if (!site || site->address != address)
		return;

	if (site->repeats)
		read_record(cache, record, (struct tf_query){ .address = address }, answer, NULL);
	else if (site->follows && site[-1].answer != TF_NOWHERE)
		read_record(cache, record, (struct tf_query){ .address = site[-1].address },
			    answer, NULL);
	else
		answer->reason = TF_REASON_TRAP_AFTER_JUMP;
}

static void look_up_in_function(struct tf_cache *cache, u64 entry, const struct tf_query *queries,
				size_t count, struct tf_answer *answers)
{
	struct tf_record *record = tf_cache__record(cache, entry);
	struct tf_analysis analysis, *solved = NULL;
	int err = 0;

	if (record && !record->analysed) {
		err = tf_analysis__run(&analysis, &cache->context, entry);
		tf_cache__keep(cache, record, &analysis, err);
		solved = &analysis;
	}
	for (size_t i = 0; record && i < count; i++)
		read_record(cache, record, queries[i], &answers[i], solved);
	tf_cache__end_step(cache, err);
}

size_t tf_cache__count_in_function(struct tf_cache *cache, const struct tf_query *queries,
				   size_t count)
{
	struct tf_answer otherwise;
	size_t same = 1;
	u64 entry, next;

	if (!find_function(cache, queries->address, &entry, &otherwise))
		return same;
	while (same < count && find_function(cache, queries[same].address, &next, &otherwise) &&
	       next == entry)
		same++;
	return same;
}

size_t tf_cache__look_up_next(struct tf_cache *cache, const struct tf_query *queries, size_t count,
			      struct tf_answer *answers)
{
	u64 entry;

	if (!find_function(cache, queries->address, &entry, answers))
		return 1;

	count = tf_cache__count_in_function(cache, queries, count);
	for (size_t i = 1; i < count; i++)
		answer_class(&answers[i], queries[i].address, TF_CLASS_UNKNOWN);
	look_up_in_function(cache, entry, queries, count, answers);
	return count;
}
