// SPDX-License-Identifier: GPL-2.0
/* From an address to its function, and to the answer among that function's results. */
#include "typeflow/api/typeflow.h"
#include "cache.h"

static void answer_class(struct tf_answer *answer, u64 instruction, enum tf_class class)
{
	*answer = (struct tf_answer){
		.instruction = instruction,
		.class = class,
		.reason = class == TF_CLASS_UNKNOWN ? TF_REASON_REFUSED : TF_REASON_NONE,
	};
}

struct tf_record *tf_cache__find(struct tf_cache *cache, u64 address, struct tf_answer *why)
{
	struct tf_debuginfo *info = cache->context.info;
	u64 entry;
	enum tf_coverage coverage = info ? info->ops->find_function(info, address, &entry) :
					   TF_CODE_UNDESCRIBED;
	struct tf_record *record;

	answer_class(why, address, coverage == TF_CODE_ASSEMBLY ? TF_CLASS_ASSEMBLY :
		     coverage == TF_CODE_UNDESCRIBED ? TF_CLASS_NO_DEBUG_INFO : TF_CLASS_UNKNOWN);
	record = coverage == TF_CODE_DESCRIBED ? tf_cache__analysed(cache, entry) : NULL;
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

void tf_cache__look_up(struct tf_cache *cache, struct tf_query query, struct tf_answer *answer)
{
	struct tf_record *record = tf_cache__find(cache, query.address, answer);
	const struct tf_site *site;

	if (!record)
		return;
	read_answer(&record->results, query, answer);
	if (answer->class != TF_CLASS_UNKNOWN)
		return;
	site = tf_results__site(&record->results, answer->instruction);
	if (site && site->provisional) {
		tf_cache__settle(cache, record);
		read_answer(&record->results, query, answer);
	}
}

static void look_up(struct typeflow *flow, struct tf_query query, struct tf_answer *answer)
{
	const struct tf_answer *prepared = tf_table__pointer(&flow->prepared, tf_query__key(query));

	if (prepared)
		*answer = *prepared;
	else
		tf_cache__look_up(&flow->cache, query, answer);
}

void typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	look_up(flow, (struct tf_query){ address, false }, answer);
}

void typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	look_up(flow, (struct tf_query){ address, true }, answer);
}

/* Only an access raises the trap, so a branch that skips the access is no candidate. */
void typeflow__lookup_trap(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	struct tf_record *record = tf_cache__find(&flow->cache, address, answer);
	const struct tf_site *site = record ? tf_results__site(&record->results, address) : NULL;

	if (!site || site->address != address)
		return;
	if (site->repeats)
		typeflow__lookup(flow, address, answer);
	else if (site->follows && site[-1].answer != TF_NOWHERE)
		typeflow__lookup(flow, site[-1].address, answer);
	else
		answer->reason = TF_REASON_TRAP_AFTER_JUMP;
}

void typeflow__other_operand(struct typeflow *flow, const struct tf_answer *known,
			     struct tf_answer *answer)
{
	struct tf_analysis analysis;

	answer_class(answer, known->instruction, TF_CLASS_STACK_OPERATION);
	answer->flags = known->flags & TF_ANSWER_STORE ? TF_ANSWER_LOAD : TF_ANSWER_STORE;
	if (!(known->flags & TF_ANSWER_ALSO_STACK) &&
	    !tf_analysis__run(&analysis, &flow->cache.context, known->instruction))
		tf_analysis__other_operand(&analysis, known, answer);
	tf_arena__reset(&flow->cache.scratch);
}

void typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
			size_t *count)
{
	struct tf_answer why;
	struct tf_record *record = tf_cache__find(&flow->cache, address, &why);

	if (record)
		tf_cache__settle(&flow->cache, record);
	*answers = record ? record->results.answers : NULL;
	*count = record ? record->results.nr_answers : 0;
}
