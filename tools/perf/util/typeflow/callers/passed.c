// SPDX-License-Identifier: GPL-2.0
/*
 * The callee of lock(&p->lock) sees only a lock.  Its caller knows whose that is, and
 * for the layout of *p the call is a use of the member.
 */
#include "typeflow/ir/abi.h"
#include "typeflow/solve/gather.h"
#include "digest.h"

/* Goes through the registers that may pass a pointer, at every call. */
#define for_each_argument(graph, call, index)	\
	tf_graph__for_each_call(graph, call)	\
		for (u32 index = 0; index < TF_NR_PASSED; index++)

static void add_passed(struct tf_analysis *analysis, struct tf_passes *passes,
		       const struct tf_node *call, u32 index)
{
	struct tf_term term = tf_graph__argument(&analysis->graph, index, call->instr);
	static const struct tf_uop uop = { .segment = TF_REG_NONE };
	struct tf_access access = { .address = term, .uop = &uop, .instr = call->instr };
	struct tf_solver *solver = &analysis->solver;
	struct tf_passed_object passed = {
		.answer = tf_analysis__blank_answer(analysis, call->instr),
		.index = index,
	};
	const struct tf_cand *cand = NULL;
	struct tf_cands cands;

	if (!tf_term__may_be_pointer(term))
		return;
	tf_solver__cands(solver, term, call->instr, &cands);
	tf_cands__rank(&cands);
	if (cands.count && tf_cand__is_firm(cands.cands)) {
		const struct tf_cand *owner = tf_cands__owner(&cands, cands.cands);

		cand = tf_cand__is_firm(owner) ? owner : cands.cands;
		passed.object = cand->object;
		passed.taken_as = tf_solver__argument_type(solver, call,
				tf_abi__passed_reg(&analysis->code.arch->abi, index));
		tf_answer__describe_object(&passed.answer, &access, cand);
	}
	if (analysis->via_finder)
		passed.answer.via = analysis->via_finder->find(analysis, term, cand);
	if (cand || (passed.answer.via && passed.answer.via->kind))
		tf_arena__push(analysis->code.arena, passes->all, passes->count, passed);
}

int tf_analysis__solve_with_arguments(struct tf_analysis *analysis)
{
	for_each_argument(&analysis->graph, node, index) {
		struct tf_term term = tf_graph__argument(&analysis->graph, index, node->instr);

		if (tf_term__may_be_pointer(term))
			tf_uses__need(&analysis->uses, term.node);
	}
	return tf_analysis__solve(analysis);
}

static void find_passes(struct tf_analysis *analysis, void *result, struct tf_arena *kept)
{
	const struct tf_arch *arch = analysis->code.arch;
	struct tf_passes *passes = result;
	struct tf_passed parameters;

	tf_analysis__solve_with_arguments(analysis);
	tf_abi__assign(arch, &analysis->function.signature, &parameters);
	for (u32 i = 0; i < arch->abi.nr_args; i++)
		passes->takes[i] = tf_passed__pointee(&parameters, arch->abi.args[i]);

	for_each_argument(&analysis->graph, node, index)
		add_passed(analysis, passes, node, index);
	tf_sort_by_address(passes->all, passes->count, sizeof(*passes->all));
	tf_arena__keep(kept, passes->all, passes->count);
}

const void *tf_cache__study(struct tf_cache *cache, u64 address, tf_study study, size_t size)
{
	struct tf_debuginfo *info = cache->context.info;
	struct tf_analysis analysis;
	void *result;
	bool is_new;
	u64 entry;

	if (!info || info->ops->find_function(info, address, &entry) != TF_CODE_DESCRIBED)
		return NULL;

	result = tf_cache__keeps(cache, study, entry, size, &is_new);
	if (is_new && !tf_analysis__start(&analysis, &cache->context, entry))
		study(&analysis, result, &cache->kept);
	tf_arena__reset(&cache->scratch);
	return result;
}

const struct tf_passes *tf_cache__passes(struct tf_cache *cache, u64 address)
{
	return tf_cache__study(cache, address, find_passes, sizeof(struct tf_passes));
}

const struct tf_passed_object *tf_cache__passed(struct tf_cache *cache, u64 address, u32 index)
{
	const struct tf_passes *passes = tf_cache__passes(cache, address);

	if (!passes)
		return NULL;
	for (u32 i = tf_count_below(passes->all, passes->count, sizeof(*passes->all), address);
	     i < passes->count && passes->all[i].answer.instruction == address; i++) {
		if (passes->all[i].index == index)
			return &passes->all[i];
	}
	return NULL;
}

void typeflow__passed_members(struct typeflow *flow, u64 address, struct tf_arena *arena,
			      struct tf_answer **answers, size_t *count)
{
	const struct tf_passes *passes = tf_cache__passes(&flow->cache, address);

	*answers = NULL;
	*count = 0;
	for (u32 i = 0; passes && i < passes->count; i++) {
		const struct tf_passed_object *passed = &passes->all[i];
		struct tf_answer answer = passed->answer;
		struct tf_probe probe = { .size = 1 };
		struct tf_place place;

		if (!passed->taken_as || !tf_place__find(&place, passed->object, &probe))
			continue;
		answer.size = min_t(u64, passed->taken_as->size, UINT16_MAX);
		answer.path = tf_paths__intern(&flow->cache.paths, &place);
		tf_answer__describe_place(&answer, &place, passed->object.stride);
		tf_arena__push(arena, *answers, *count, answer);
	}
}
