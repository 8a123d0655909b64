// SPDX-License-Identifier: GPL-2.0
/* Makes and keeps outlines.  They need no debug info, and no symbols where there is .eh_frame. */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/base/log.h"
#include "typeflow/elf/image.h"
#include "typeflow/ir/recipe.h"
#include "outline.h"

#define MAX_PARTS 16

struct parts {
	struct tf_range ranges[MAX_PARTS];
	u32 count;
};

#define find_sorted(array, count, address) \
	((array) + tf_count_below(array, count, sizeof(*(array)), address))

bool tf_cache__is_entry(struct tf_cache *cache, u64 address)
{
	struct tf_image *image = cache->context.image;
	const struct tf_symbol *symbol = tf_image__symbol(image, address);
	const struct tf_arch *arch = tf_image__arch(image);
	const struct tf_cfa_rule *rule;
	u64 start, end;

	if (symbol)
		return symbol->imported || (symbol->address == address && !strstr(symbol->name, ".cold"));
	return tf_image__code_at(image, address, &start, &end) && start == address &&
	       tf_image__cfa_rules(image, address, address + 1, &cache->scratch, &rule) &&
	       rule->reg == arch->stack_pointer && rule->offset == arch->entry_cfa;
}

static void add_part(struct tf_cache *cache, struct parts *parts, u64 address)
{
	struct tf_range range;

	if (parts->count == MAX_PARTS ||
	    !tf_image__code_at(cache->context.image, address, &range.start, &range.end))
		return;
	for (u32 i = 0; i < parts->count; i++) {
		if (parts->ranges[i].start == range.start)
			return;
	}
	parts->ranges[parts->count++] = range;
}

/* Adds the code that the last analysis jumped to, but did not hold.  Return: whether there is any. */
static bool add_parts(struct tf_cache *cache, struct parts *parts, const struct tf_code *code)
{
	u32 before = parts->count;

	for (const struct tf_instr *instr = code->instrs; instr < code->instrs + code->nr_instrs;
	     instr++) {
		if ((instr->flow == TF_FLOW_JUMP || instr->flow == TF_FLOW_BRANCH) &&
		    instr->via == TF_REG_NONE && !instr->stays &&
		    !tf_cache__is_entry(cache, instr->target))
			add_part(cache, parts, instr->target);
	}
	tf_sort_by_address(parts->ranges, parts->count, sizeof(*parts->ranges));
	return parts->count > before;
}

static bool has_frame(const struct tf_graph *graph, u32 instr)
{
	return tf_term__is(tf_graph__register(graph, graph->code->arch->frame_pointer, instr),
			   TF_NODE_FRAME);
}

static void add_operands(struct tf_outline *outline, const struct tf_graph *graph,
			 const struct tf_form *forms)
{
	const struct tf_access *access, *first = NULL;
	const struct tf_code *code = graph->code;
	struct tf_operand *operand = NULL;

	tf_graph__for_each_access(graph, access) {
		const struct tf_uop *uop = access->uop;
		u64 past = first ? tf_subtract(access->address.offset, first->address.offset) : 0;

		if (uop->flags & TF_UOP_IMPLICIT)
			continue;
		/* A read-modify-write is one operand, and so is a pair of registers. */
		if (!first || first->instr != access->instr ||
		    first->address.node != access->address.node || past > operand->size) {
			operand = tf_arena__append(code->arena, outline->operands,
						   outline->nr_operands);
			if (!operand)
				return;
			first = access;
			past = 0;
			operand->address = code->instrs[access->instr].address;
			operand->recipes[false] = tf_access__recipe(graph, access, false);
			operand->recipes[true] = tf_access__recipe(graph, access, true);
			operand->has_frame = has_frame(graph, access->instr);
			if (!code->instrs[access->instr].patched)
				operand->origin = tf_forms__origin(forms, access->address);
		}
		operand->size = max_t(u64, operand->size, past + uop->size);
		operand->flags |= uop->op == TF_OP_LOAD ? TF_ANSWER_LOAD : TF_ANSWER_STORE;
		operand->flags |= uop->flags & TF_UOP_ATOMIC ? TF_ANSWER_ATOMIC : 0;
	}
}

static void add_call(struct tf_outline *outline, const struct tf_graph *graph,
		     const struct tf_form *forms, const struct tf_node *result)
{
	const struct tf_code *code = graph->code;
	const struct tf_instr *instr = &code->instrs[result->instr];
	struct tf_call *call = tf_arena__append(code->arena, outline->calls, outline->nr_calls);

	if (!call)
		return;
	call->address = instr->address;
	call->length = instr->length;
	call->is_tail = instr->flow != TF_FLOW_CALL;
	call->has_frame = has_frame(graph, result->instr);
	/* The kernel may have replaced a call with one to somewhere else. */
	if (tf_term__is(result->inputs[0], TF_NODE_IMAGE) && (!instr->patched || call->is_tail))
		call->target = tf_image__call_target(code->image, result->inputs[0].offset);

	for (u32 i = 0; tf_abi__passed_reg(&code->arch->abi, i) != TF_REG_NONE; i++)
		call->origins[i] = tf_forms__origin(forms, tf_graph__register(
			graph, tf_abi__passed_reg(&code->arch->abi, i), result->instr));
}

static void add_mentions(struct tf_outline *outline, const struct tf_graph *graph)
{
	const struct tf_code *code = graph->code;

	for (u32 reg = 0; reg < code->arch->nr_regs; reg++) {
		for (u32 i = 0; i < graph->registers[reg].count; i++) {
			struct tf_term term = graph->registers[reg].holdings[i].term;

			if (term.node && term.node->kind <= TF_NODE_IMAGE &&
			    tf_image__region(code->image, term.offset) == TF_REGION_CODE &&
			    tf_arena__append(code->arena, outline->mentions, outline->nr_mentions))
				outline->mentions[outline->nr_mentions - 1] = term.offset;
		}
	}
}

static void add_cpu_recipes(struct tf_outline *outline, const struct tf_graph *graph)
{
	const struct tf_code *code = graph->code;
	const struct tf_access *access;
	bool has_any = false;

	tf_graph__for_each_access(graph, access)
		has_any |= access->uop->segment == TF_REG_PERCPU &&
			   tf_image__role(code->image, access->uop->disp) == TF_ROLE_PERCPU_OFFSET;

	for (u32 i = 0; has_any && i < code->nr_instrs; i++) {
		struct tf_cpu_recipe found = { code->instrs[i].address, tf_graph__cpu_recipe(graph, i) };

		if (found.recipe.flags &&
		    tf_arena__append(code->arena, outline->cpu_recipes, outline->nr_cpu_recipes))
			outline->cpu_recipes[outline->nr_cpu_recipes - 1] = found;
	}
}

static int fill(struct tf_outline *outline, struct tf_analysis *analysis)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_form *forms = tf_graph__forms(graph);
	struct tf_results *results = &analysis->results;
	const struct tf_node *node;

	if (!forms || !tf_analysis__list_sites(analysis))
		return -ENOMEM;

	for (u32 i = 0; i < results->nr_sites; i++) {
		if (results->sites[i].answer != TF_NOWHERE)
			results->sites[i].class = TF_CLASS_UNKNOWN;
	}
	tf_results__blame(results, &analysis->cfg, 0, results->nr_sites);
	outline->results = (struct tf_results){ results->sites, .nr_sites = results->nr_sites };

	add_operands(outline, graph, forms);
	tf_graph__for_each_node(graph, node) {
		if (node->kind == TF_NODE_RESULT && node->reg == graph->code->arch->abi.results[0])
			add_call(outline, graph, forms, node);
	}
	add_mentions(outline, graph);
	add_cpu_recipes(outline, graph);
	return graph->code->arena->exhausted ? -ENOMEM : 0;
}

/* Accesses are in the order of the blocks.  Of one instruction's, the store comes first. */
static int compare_operands(const void *left, const void *right)
{
	const struct tf_operand *a = left, *b = right;

	return tf_compare_addresses(a, b) ?: (b->flags & TF_ANSWER_STORE) - (a->flags & TF_ANSWER_STORE);
}

#define keep(cache, array, count) \
	((array) = tf_arena__dup(&(cache)->kept, array, (count) * sizeof(*(array))))

static int make(struct tf_cache *cache, struct tf_outline *kept)
{
	struct tf_outline outline = *kept;
	struct tf_analysis analysis;
	struct parts parts = {};
	int err;

	add_part(cache, &parts, outline.entry);
	do
		err = tf_analysis__start_bare(&analysis, &cache->context, outline.entry,
					      parts.ranges, parts.count);
	while (!err && add_parts(cache, &parts, &analysis.code));
	err = err ?: fill(&outline, &analysis);
	if (err)
		return err;

	if (outline.nr_operands)
		qsort(outline.operands, outline.nr_operands, sizeof(*outline.operands),
		      compare_operands);
	tf_sort_by_address(outline.calls, outline.nr_calls, sizeof(*outline.calls));
	keep(cache, outline.results.sites, outline.results.nr_sites);
	keep(cache, outline.operands, outline.nr_operands);
	keep(cache, outline.calls, outline.nr_calls);
	keep(cache, outline.cpu_recipes, outline.nr_cpu_recipes);
	keep(cache, outline.mentions, outline.nr_mentions);
	if (!cache->kept.exhausted)
		*kept = outline;
	return 0;
}

static const struct tf_outline empty;

const struct tf_outline *tf_cache__outline(struct tf_cache *cache, u64 entry)
{
	struct tf_outline *outline = tf_table__pointer(&cache->outlines, entry);

	if (outline)
		return outline;

	outline = tf_arena__alloc(&cache->kept, sizeof(*outline));
	if (!outline || !tf_table__set(&cache->outlines, entry, (uintptr_t)outline)) {
		cache->log->out_of_memory = true;
		return &empty;
	}
	outline->entry = entry;
	tf_cache__end_step(cache, make(cache, outline));
	return outline;
}

const struct tf_outline *tf_cache__outline_at(struct tf_cache *cache, u64 address)
{
	struct tf_debuginfo *info = cache->context.info;
	u64 entry, end, described;

	if (!tf_image__code_at(cache->context.image, address, &entry, &end))
		return &empty;
	/* Only debug info tells whose a cold part is. */
	if (info && !tf_table__get(&cache->outlines, entry) && !tf_cache__is_entry(cache, entry) &&
	    info->ops->find_function(info, address, &described) == TF_CODE_DESCRIBED)
		entry = described;
	return tf_cache__outline(cache, entry);
}

const struct tf_operand *tf_outline__operand(const struct tf_outline *outline, u64 address)
{
	const struct tf_operand *found;

	if (!outline->nr_operands)
		return NULL;
	found = find_sorted(outline->operands, outline->nr_operands, address);
	return found < outline->operands + outline->nr_operands && found->address == address ?
	       found : NULL;
}

const struct tf_call *tf_outline__call(const struct tf_outline *outline, u64 address)
{
	const struct tf_call *next;

	if (!outline->nr_calls)
		return NULL;
	next = find_sorted(outline->calls, outline->nr_calls, address + 1);
	return next > outline->calls && address - next[-1].address < next[-1].length ? next - 1 : NULL;
}

const struct tf_operand *tf_outline__sampled(const struct tf_outline *outline,
					     struct tf_query query, const struct tf_answer *known)
{
	const struct tf_site *site = tf_results__site(&outline->results, query.address);
	const struct tf_operand *operand;
	u64 address = known->instruction;

	/* Code without debug info has had no answer of its own, so no step back either. */
	if (!known->size) {
		if (!site || site->address != query.address || (query.late && site->before == TF_NOWHERE))
			return NULL;
		address = query.late ? outline->results.sites[site->before].address : site->address;
	}
	operand = tf_outline__operand(outline, address);
	if (operand && operand + 1 < outline->operands + outline->nr_operands &&
	    operand[1].address == address &&
	    (known->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE)) == TF_ANSWER_LOAD)
		operand++;
	return operand;
}

void tf_cache__recipes(struct tf_cache *cache, struct tf_query query, const struct tf_answer *known,
		       struct tf_recipe *address, struct tf_recipe *cpu)
{
	const struct tf_outline *outline = tf_cache__outline_at(cache, query.address);
	const struct tf_operand *operand = tf_outline__sampled(outline, query, known);
	const struct tf_site *site = tf_results__site(&outline->results, query.address);
	const struct tf_cpu_recipe *found = NULL;

	if (outline->nr_cpu_recipes)
		found = find_sorted(outline->cpu_recipes, outline->nr_cpu_recipes, query.address + 1);
	*cpu = found && found > outline->cpu_recipes && found[-1].address == query.address ?
	       found[-1].recipe : (struct tf_recipe){};

	*address = (struct tf_recipe){};
	if (!operand || !site || known->class == TF_CLASS_STACK_OPERATION)
		return;
	if (operand->address == query.address)
		*address = operand->recipes[false];
	else if (site->address == query.address && site->one_way)
		*address = operand->recipes[true];
}
