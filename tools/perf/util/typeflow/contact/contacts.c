// SPDX-License-Identifier: GPL-2.0
/* Lists a function's typed accesses, with how it comes to each object and how much it covers. */
#include <errno.h>
#include <linux/kernel.h>

#include "typeflow/cache/engine.h"
#include "typeflow/callers/passed.h"
#include "contacts.h"


static int find_likely_blocks(struct tf_lister *lister)
{
	const struct tf_cfg *cfg = &lister->analysis->cfg;
	const struct tf_contacts *list = lister->list;
	bool *sampled = tf_arena__array(cfg->code->arena, cfg->nr_blocks, sizeof(bool));

	lister->likely = tf_arena__array(cfg->code->arena, cfg->nr_blocks, sizeof(bool));
	if (cfg->code->arena->exhausted)
		return -ENOMEM;

	for (size_t i = 0; i < list->nr_sampled; i++) {
		u32 instr = tf_code__at(cfg->code, list->sampled[i]), block;

		if (instr == TF_NOWHERE)
			continue;
		block = cfg->block_of[instr];
		sampled[block] = true;
		for (; block != TF_NOWHERE && !lister->likely[block];
		     block = cfg->blocks[block].dominator)
			lister->likely[block] = true;
	}
	/* A few instructions that hit the cache can run often and draw no sample. */
	for (u32 i = 0; i < cfg->nr_blocks; i++) {
		u32 above = cfg->blocks[i].dominator;

		if (above != TF_NOWHERE && sampled[above] && cfg->blocks[above].nr_succs <= 2)
			lister->likely[i] = true;
	}
	return 0;
}

/* How often a string instruction repeats: it moves its pointers by that many elements. */
static struct tf_term repeat_count(const struct tf_analysis *analysis,
				   const struct tf_access *access)
{
	tf_instr__for_each_uop(&analysis->code.instrs[access->instr], uop) {
		if (uop->op == TF_OP_SET && uop->index < TF_MAX_MACHINE_REGS)
			return tf_graph__register(&analysis->graph, uop->index, access->instr);
	}
	return (struct tf_term){};
}

/*
 * gcc stores the first word by itself, rounds the next one's address down, and
 * repeats (start + length - rounded) / 8 times.  Return: the length, or 0.
 */
static u64 string_extent(const struct tf_analysis *analysis, const struct tf_access *access,
			 struct tf_term *start)
{
	struct tf_term count = repeat_count(analysis, access);

	*start = access->address;
	if (tf_term__is(count, TF_NODE_ZERO))
		return (u64)count.offset * access->uop->size;
	if (!tf_term__is(*start, TF_NODE_AND) || !tf_term__is(count, TF_NODE_SHR))
		return 0;
	*start = tf_term__plus(start->node->inputs[0], -(s64)access->uop->size);
	return tf_subtract(count.node->inputs[0].offset, start->offset);
}

static void add_string(struct tf_lister *lister, const struct tf_access *access)
{
	struct tf_term start;
	u64 length = string_extent(lister->analysis, access, &start);
	struct tf_contact *contact = length ? tf_lister__add_pointer(lister, start, access->instr) :
					      NULL;

	if (contact) {
		contact->length = length;
		contact->in_bulk = true;
	}
}

static void add_access(struct tf_lister *lister, const struct tf_access *access,
		       const struct tf_answer *answer)
{
	struct tf_contact *contact = tf_lister__add(lister, access->instr);

	if (!contact)
		return;

	contact->answer = *answer;
	contact->in_bulk = ((access->uop->flags & TF_UOP_VECTOR) && answer->size > sizeof(u64)) ||
			   (access->uop->op == TF_OP_STORE &&
			    tf_term__is(access->value, TF_NODE_ZERO) && !access->value.offset);
}

static void add_accesses(struct tf_lister *lister)
{
	const struct tf_results *results = &lister->analysis->results;
	const struct tf_graph *graph = &lister->analysis->graph;
	const struct tf_access *access;
	u32 last = TF_NOWHERE;

	tf_graph__for_each_access(graph, access) {
		const struct tf_answer *answer;

		answer = &results->answers[results->sites[access->instr].answer];
		if (access->uop->flags & TF_UOP_PREFETCH)
			continue;
		if (graph->code->instrs[access->instr].flags & TF_INSN_REPEATS)
			add_string(lister, access);
		else if (answer->type && access->instr != last)
			add_access(lister, access, answer);
		last = access->instr;
	}
}

static int list_contacts(const struct tf_context *context, struct tf_contacts *list)
{
	struct tf_analysis analysis;
	struct tf_lister lister = { .analysis = &analysis, .list = list };
	int err = tf_analysis__start(&analysis, context, list->entry);

	if (err)
		return err;

	list->entry = analysis.function.entry;
	analysis.via_finder = NULL;
	if (tf_analysis__solve_with_arguments(&analysis) ||
	    (list->nr_sampled && find_likely_blocks(&lister)))
		return -ENOMEM;

	add_accesses(&lister);
	tf_lister__add_escapes(&lister);
	tf_sort_by_address(list->contacts, list->count, sizeof(*list->contacts));
	return context->scratch->exhausted || list->arena->exhausted ? -ENOMEM : 0;
}

int typeflow__contacts(struct typeflow *flow, struct tf_contacts *list)
{
	return flow->info ? tf_cache__end_step(&flow->cache, list_contacts(&flow->cache.context, list)) : 0;
}
