// SPDX-License-Identifier: GPL-2.0
/*
 * An allocator returns void *, and its result gets a type in the caller, from what is
 * done with it there.  So does that of a look-up in a generic container.  But only an
 * allocator is told the type's size, and only new memory is written before it is read.
 */
#include "typeflow/callers/route.h"
#include "typeflow/elf/image.h"
#include "typeflow/ir/abi.h"
#include "typeflow/solve/gather.h"
#include "allocator.h"

#define SIZE_ARGUMENTS	4
#define MAX_MERGES	2

/* How far from a sampled function those that mention the size are searched. */
#define FAR_BYTES	(1 << 20)

/* Older code declares an array of any length with one element. */
static bool ends_in_array(const struct tf_type *type)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);
	const struct tf_type *last = count ? tf_member__type(&members[count - 1]) : NULL;

	return tf_type__is_flexible(type) || (tf_type__is(last, TF_KIND_ARRAY) && last->count <= 1);
}

/* @object may start some way into the block, after a header. */
static enum tf_size_fit size_fit(const struct tf_solver *solver, const struct tf_node *call,
				 struct tf_value object)
{
	const struct tf_type *type = tf_type__element(object.type);
	enum tf_size_fit best = TF_SIZE_NONE, fit;
	u64 size = type->size;

	for (u32 i = 0; size > 1 && i < SIZE_ARGUMENTS; i++) {
		struct tf_term term = tf_graph__argument(solver->graph, i, call->instr);
		struct tf_value asked;

		/* The size may have been worked out in an int. */
		while (tf_term__is(term, TF_NODE_NARROW))
			term = tf_term__plus(term.node->inputs[0], term.offset);
		asked = term.node ? tf_solver__value(solver, term) : tf_value__unknown();
		/* An unknown length, plus the size of what comes before the bytes. */
		if (!tf_value__has_offsets(asked))
			asked = tf_value__number(term.offset, 1);
		asked.offset += object.offset;
		if (asked.base != TF_BASE_NUMBER || (!asked.stride && asked.offset < (s64)size))
			continue;

		if (!asked.stride && asked.offset == (s64)size)
			fit = TF_SIZE_EXACT;
		else if (ends_in_array(type))
			fit = asked.offset * 2 >= (s64)size ? TF_SIZE_MULTIPLE : TF_SIZE_NONE;
		else if (asked.stride % size || asked.offset % (s64)size)
			fit = asked.offset >= (s64)size ? TF_SIZE_LARGER : TF_SIZE_NONE;
		else
			fit = asked.stride || size > sizeof(u64) ? TF_SIZE_MULTIPLE :
								   TF_SIZE_LARGER;
		best = max(best, fit);
	}
	return best;
}

/* A free list's own type is only a link. */
static bool says_enough(struct tf_cands *cands)
{
	const struct tf_cand *cand;

	tf_cands__for_each(cands, cand) {
		if (!cand->weak &&
		    (tf_cand__has_members(cand) ? cand->object.type->size > sizeof(u64) :
						  cand->evidence == TF_EVIDENCE_LOCATION))
			return true;
	}
	return false;
}

/* Of all that the function takes @block for, the type of the right size, or else the largest. */
static void choose_type(struct tf_solver *solver, struct tf_node *block,
			struct tf_call_result *result)
{
	const struct tf_cand *cand;
	const struct tf_node *merge = solver->uses.of_node[block->id].becomes;
	struct tf_cands cands, merged;
	u64 best = 0;

	tf_solver__cands(solver, (struct tf_term){ block, 0 }, block->instr, &cands);
	/* The other way there may take a block off a free list. */
	for (int i = 0; merge && i < MAX_MERGES && !says_enough(&cands);
	     i++, merge = solver->uses.of_node[merge->id].becomes) {
		tf_solver__cands(solver, (struct tf_term){ (struct tf_node *)merge, 0 },
				 merge->instr, &merged);
		tf_cands__for_each(&merged, cand)
			tf_cands__add(&cands, cand);
	}
	tf_cands__for_each(&cands, cand) {
		const struct tf_type *type = tf_type__element(cand->object.type);
		enum tf_size_fit fit = size_fit(solver, block, cand->object);
		bool merits[] = {
			fit == TF_SIZE_EXACT, !cand->weak, tf_type__is_aggregate(type),
			!cand->object.offset, type->kind != TF_KIND_UNION,
		};
		u64 score = 0;

		for (size_t i = 0; i < ARRAY_SIZE(merits); i++)
			score = 2 * score + merits[i];
		score = (score << 32 | (u32)type->size) * 8 + cand->dominance;
		if (cand->object.offset <= 0 && type->kind != TF_KIND_FUNCTION && score > best) {
			best = score;
			result->allocation.type = type;
			result->size_fit = fit;
		}
	}
}

static void note_accesses(struct tf_solver *solver, const struct tf_node *block,
			  struct tf_call_result *result)
{
	const struct tf_access *access;
	const struct tf_node *merge = solver->uses.of_node[block->id].becomes ?: block;
	struct tf_choice choice;
	u32 nr_stores = 0;
	bool is_read = false;

	/* They are in the order of the blocks. */
	tf_graph__for_each_access(solver->graph, access) {
		bool stores = access->uop->op == TF_OP_STORE;

		if (access->address.node == block || access->address.node == merge) {
			is_read |= !stores;
			nr_stores += !is_read;
		} else if (stores && (access->value.node == block || access->value.node == merge) &&
			   !result->allocation.owner &&
			   tf_solver__choose(solver, access, &choice) && choice.place.depth) {
			result->allocation.owner = choice.place.type;
			result->allocation.owner_offset = choice.place.offset;
		}
	}
	result->initialised = nr_stores > 1;
}

static struct tf_call_result result_of(struct tf_solver *solver, struct tf_node *call)
{
	const struct tf_instr *instr = &solver->code->instrs[call->instr];
	const struct tf_type *returned = solver->facts[call->id].cand.object.type;
	struct tf_call_result result = { .allocation.call = instr->address };
	struct tf_term first = tf_graph__argument(solver->graph, 0, call->instr);
	struct tf_cand cand;

	result.declared = tf_type__is_bytes(returned) ? NULL : returned;
	result.is_number = solver->facts[call->id].holder.type &&
			   solver->facts[call->id].holder.type->kind != TF_KIND_POINTER;
	choose_type(solver, call, &result);
	if (instr->flow != TF_FLOW_CALL && solver->code->function->signature.intact) {
		const struct tf_abi *abi = &solver->code->arch->abi;

		returned = tf_abi__returned_pointee(abi, &solver->code->function->signature,
						    abi->results[0]);
		result.allocation.type = returned ? tf_type__element(returned) : NULL;
		result.size_fit =
			returned ? size_fit(solver, call, tf_value__object(returned, 0, 0)) : 0;
	}
	if (!result.allocation.type)
		return result;
	note_accesses(solver, call, &result);

	/* Unlike memcpy(), realloc() has no third argument. */
	result.echoed = tf_term__may_be_pointer(first) &&
			tf_graph__argument(solver->graph, 2, call->instr).node &&
			tf_solver__best_cand(solver, first, call->instr, &cand) &&
			tf_type__element(cand.object.type) == result.allocation.type;
	return result;
}

static void find_results(struct tf_analysis *analysis, void *result, struct tf_arena *kept)
{
	struct tf_call_results *results = result;

	tf_graph__for_each_call(&analysis->graph, node)
		tf_uses__need(&analysis->uses, node);
	tf_analysis__solve_with_arguments(analysis);
	tf_graph__for_each_call(&analysis->graph, node)
		tf_arena__push(analysis->code.arena, results->all, results->count,
			       result_of(&analysis->solver, node));
	tf_sort_by_address(results->all, results->count, sizeof(*results->all));
	tf_arena__keep(kept, results->all, results->count);
}

const struct tf_call_results *tf_cache__call_results(struct tf_cache *cache, u64 address)
{
	return tf_cache__study(cache, address, find_results, sizeof(struct tf_call_results));
}

bool tf_call_result__is_allocation(const struct tf_call_result *result,
				   const struct tf_conduct *callee)
{
	if (!result->allocation.type || (callee->returned ? callee->echoes : result->echoed))
		return false;
	/* An interpreter's allocator returns the header that all its objects have. */
	if (result->declared)
		return result->declared->size < result->allocation.type->size &&
		       result->size_fit >= (ends_in_array(result->allocation.type) ?
					    TF_SIZE_MULTIPLE : TF_SIZE_EXACT);
	return result->size_fit >= TF_SIZE_MULTIPLE || callee->carves ||
	       (result->initialised && callee->has_effect);
}

static u64 constant_bit(u64 constant)
{
	return 1ULL << (tf_hash__mix(0, constant) >> 58);
}

/* A bit for each constant that the function puts in a register, or multiplies by. */
static u64 constants_of(struct tf_cache *cache, const struct tf_symbol *symbol)
{
	bool is_new;
	u64 *bits = tf_cache__keeps(cache, constants_of, symbol->address, sizeof(u64), &is_new);
	u64 recent = 0;
	struct tf_code code;

	if (!is_new)
		return *bits;

	code = tf_cache__decode(cache, symbol);
	for (const struct tf_instr *instr = code.instrs; instr < code.instrs + code.nr_instrs;
	     instr++) {
		tf_instr__for_each_uop(instr, uop) {
			if (uop->op == TF_OP_SET && uop->base == TF_REG_NONE)
				recent |= constant_bit(uop->index == TF_REG_NONE ? uop->disp :
										   uop->scale);
		}
		if (instr->flow == TF_FLOW_CALL || instr->flow == TF_FLOW_JUMP)
			*bits |= recent;
		if (instr->flow != TF_FLOW_NEXT)
			recent = 0;
	}
	tf_arena__reset(&cache->scratch);
	return *bits;
}

static void visit_function(struct tf_cache *cache, u64 entry, tf_allocation_visitor visit,
			   void *context)
{
	const struct tf_call_results *results = tf_cache__call_results(cache, entry);

	for (u32 i = 0; results && i < results->count; i++) {
		const struct tf_call_result *result = &results->all[i];
		const struct tf_conduct unknown = {}, *callee = &unknown;
		const struct tf_call *call;

		if (!result->allocation.type || result->declared == result->allocation.type)
			continue;
		call = tf_digest__call(tf_cache__digest_at(cache, entry), result->allocation.call);
		if (call && call->target)
			callee = tf_digest__conduct(tf_cache__digest(cache, call->target));
		if (tf_call_result__is_allocation(result, callee))
			visit(&result->allocation, /*sized=*/true, context);
		else if (!result->declared && !result->echoed && !callee->echoes)
			visit(&result->allocation, /*sized=*/false, context);
	}
}

void typeflow__allocations_near(struct typeflow *flow, u64 address, u64 size,
				tf_allocation_visitor visit, void *context)
{
	struct tf_cache *cache = &flow->cache;
	const struct tf_symbol *symbol;

	for (u64 at = address - min_t(u64, address, FAR_BYTES);
	     (symbol = tf_image__next_symbol(flow->image, at)) &&
	     symbol->address < address + FAR_BYTES;
	     at = symbol->address) {
		if (symbol->function && !symbol->imported && symbol->size &&
		    (tf_distance(symbol->address, address) < TF_NEAR_BYTES ||
		     (constants_of(cache, symbol) & constant_bit(size))))
			visit_function(cache, symbol->address, visit, context);
	}
}
