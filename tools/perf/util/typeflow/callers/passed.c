// SPDX-License-Identifier: GPL-2.0
/*
 * The callee of lock(&p->lock) sees only a lock.  Its caller knows whose that is, and
 * for the layout of *p the call is a use of the member.
 */
#include <errno.h>

#include "typeflow/ir/origin.h"
#include "typeflow/solve/calls.h"
#include "typeflow/solve/gather.h"
#include "passed.h"

#define for_each_argument(graph, call, index, term)						\
	for (index = 0; tf_abi__passed_reg(&(graph)->code->arch->abi, index) != TF_REG_NONE &&	\
	     (term = tf_graph__register(graph, tf_abi__passed_reg(&(graph)->code->arch->abi, index),\
					(call)->instr), true); index++)

static void add_passed(struct tf_analysis *analysis, struct tf_record *record,
		       const struct tf_node *call, u32 index, struct tf_term term)
{
	static const struct tf_uop uop = { .segment = TF_REG_NONE };
	struct tf_access access = { .address = term, .uop = &uop, .instr = call->instr };
	struct tf_solver *solver = &analysis->solver;
	struct tf_passed_object *added, passed = {
		.answer = tf_analysis__blank_answer(analysis, call->instr),
		.index = index,
	};
	struct tf_cand cand;
	bool typed = tf_solver__best_cand(solver, term, call->instr, &cand) &&
		     tf_cand__is_firm(&cand);

	if (typed) {
		passed.object = cand.object;
		passed.taken_as = tf_solver__argument_type(solver, call,
				tf_abi__passed_reg(&analysis->code.arch->abi, index));
		tf_answer__describe_object(&passed.answer, &access, &cand);
	}
	if (analysis->wants_vias)
		passed.answer.via = tf_analysis__via(analysis, term, typed ? &cand : NULL);
	if (!typed && !(passed.answer.via && passed.answer.via->kind))
		return;

	added = tf_arena__append(analysis->code.arena, record->passed, record->nr_passed);
	if (added)
		*added = passed;
}

static int compare_passed(const void *left, const void *right)
{
	const struct tf_passed_object *a = left, *b = right;

	return tf_compare_addresses(a, b) ?: a->index - b->index;
}

int tf_analysis__solve_with_arguments(struct tf_analysis *analysis)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_node *node;
	struct tf_term term;
	u32 index;

	tf_graph__for_each_node(graph, node) {
		for_each_argument(graph, node, index, term) {
			if (!tf_graph__is_call(graph, node))
				break;
			if (tf_term__may_be_pointer(term))
				tf_uses__need(&analysis->uses, term.node);
		}
	}
	return tf_analysis__solve(analysis);
}

static int find_passed(struct tf_cache *cache, struct tf_record *record)
{
	struct tf_analysis analysis;
	const struct tf_graph *graph = &analysis.graph;
	int err = tf_analysis__start(&analysis, &cache->context, record->entry) ?:
		  tf_analysis__solve_with_arguments(&analysis);
	const struct tf_node *node;
	struct tf_term term;
	u32 index;

	if (err)
		return err;

	tf_graph__for_each_node(graph, node) {
		for_each_argument(graph, node, index, term) {
			if (!tf_graph__is_call(graph, node))
				break;
			if (tf_term__may_be_pointer(term))
				add_passed(&analysis, record, node, index, term);
		}
	}
	if (record->nr_passed)
		qsort(record->passed, record->nr_passed, sizeof(*record->passed), compare_passed);
	record->passed = tf_arena__dup(&cache->kept, record->passed,
				       record->nr_passed * sizeof(*record->passed));
	return cache->scratch.exhausted ? -ENOMEM : 0;
}

const struct tf_record *tf_cache__passed(struct tf_cache *cache, u64 address)
{
	struct tf_debuginfo *info = cache->context.info;
	struct tf_record *record;
	u64 entry;

	if (!info || info->ops->find_function(info, address, &entry) != TF_CODE_DESCRIBED)
		return NULL;

	record = tf_cache__record(cache, entry);
	if (record && !record->knows_passed) {
		record->knows_passed = true;
		if (tf_cache__end_step(cache, find_passed(cache, record)))
			record->nr_passed = 0;
	}
	return record;
}
