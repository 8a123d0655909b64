// SPDX-License-Identifier: GPL-2.0
/*
 * Goes up a call chain to the call that allocates or frees, and on from there for as long
 * as the block is handed up, or was handed down, without a type.  A pool's own chunks are
 * allocations too, so the outermost one counts, unless an inner one is sure.
 */
#include "typeflow/callers/route.h"
#include "typeflow/elf/image.h"
#include "allocator.h"

/* A struct that has a large array, or that ends in bytes, may be a chunk of some pool. */
static bool may_be_chunk(const struct tf_type *type)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	for (u32 i = 0; i < count; i++) {
		const struct tf_type *array = tf_member__type(&members[i]);

		if (tf_type__is(array, TF_KIND_ARRAY) &&
		    (array->size >= 1024 || (array->size <= sizeof(u64) && i + 1 == count &&
					     tf_type__is_bytes(tf_type__element(array)))))
			return true;
	}
	return !count && type->kind != TF_KIND_POINTER;
}

static void found(struct tf_ascent *ascent, const struct tf_step *step,
		  struct tf_allocation allocation, enum allocation_kind kind)
{
	if (allocation.type || !ascent->flow || (!ascent->found.type && kind == ALLOCATION_MAKES)) {
		ascent->found = allocation;
		ascent->flow = step->caller->cache->flow;
		ascent->kind = kind;
	}
}

static bool is_cast_to_more(const struct tf_call_result *result)
{
	const struct tf_type *type = result->allocation.type;

	if (!result->declared)
		return !tf_type__is_bytes(type);
	return type != result->declared &&
	       (result->size_fit >= TF_SIZE_MULTIPLE ||
		tf_object__embeds(tf_value__object(type, 0, 0),
				  tf_value__object(result->declared, 0, 0)));
}

/* Return: whether the call gives a new block. */
static bool step_allocating(struct tf_ascent *ascent, const struct tf_step *step,
			    const struct tf_conduct *callee)
{
	const struct tf_call_results *results = tf_cache__call_results(step->caller->cache,
								       step->call->address);
	const struct tf_call_result *result = NULL;
	const struct tf_type *known = ascent->kind == ALLOCATION_MAKES ? ascent->found.type : NULL;
	const struct tf_type *type;

	if (results)
		result = tf_find_address(results->all, results->count, step->call->address);
	if (!result || !result->allocation.type) {
		if (!ascent->fresh && (!callee->carves || (result && result->is_number)))
			return false;
		found(ascent, step, (struct tf_allocation){ .call = step->call->address },
		      ALLOCATION_MAKES);
		return true;
	}
	if (!ascent->fresh && !tf_call_result__is_allocation(result, callee))
		return false;

	/* What the callee has made of the block stands, unless the caller casts it to more. */
	type = result->allocation.type;
	if (ascent->fresh && known && (type == result->declared || !tf_type__is_bytes(known)) &&
	    !is_cast_to_more(result))
		return true;

	found(ascent, step, result->allocation, ALLOCATION_MAKES);
	ascent->frame.open = result->size_fit < TF_SIZE_MULTIPLE || may_be_chunk(type);
	return true;
}

static bool takes_bytes(const struct tf_digest *function, u32 index)
{
	const struct tf_passes *passes = tf_cache__passes(function->cache, function->entry);

	return !passes || !passes->takes[index] || tf_type__is_bytes(passes->takes[index]);
}

/* Finds the type of the @blocks among a call's arguments.  Return: those that the caller got. */
static u16 step_passing(struct tf_ascent *ascent, const struct tf_step *step, u16 blocks,
			enum allocation_kind kind)
{
	u16 own = 0;

	for (u32 i = 0; blocks >> i; i++) {
		struct tf_origin origin = step->call->origins[i];
		const struct tf_passed_object *passed;
		const struct tf_type *type;

		if (!(blocks >> i & 1) || !takes_bytes(step->callee, i))
			continue;
		passed = tf_cache__passed(step->caller->cache, step->call->address, i);
		if (passed && passed->taken_as && !tf_type__is_bytes(passed->taken_as))
			continue;
		if (origin.args && !origin.loads &&
		    takes_bytes(step->caller, __builtin_ctz(origin.args))) {
			own |= origin.args;
			continue;
		}
		type = passed && passed->object.type ? tf_type__element(passed->object.type) : NULL;
		if (kind == ALLOCATION_TOUCHES ? !type || ascent->flow :
		    type ? passed->answer.storage != TF_STORAGE_POINTER ||
			   passed->object.offset > 0 :
			   !tf_cache__passes(step->caller->cache, step->call->address))
			continue;
		found(ascent, step,
		      (struct tf_allocation){ .call = step->call->address, .type = type }, kind);
		ascent->frame.open &= !type || kind == ALLOCATION_TOUCHES;
	}
	return own;
}

static void take_step(struct tf_ascent *ascent, const struct tf_step *step)
{
	const struct tf_conduct *caller = tf_digest__conduct(step->caller);
	const struct tf_conduct *callee = tf_digest__conduct(step->callee);
	bool allocates = step_allocating(ascent, step, callee);

	ascent->fresh = allocates && caller->returned &&
			caller->returned[step->call - step->caller->calls];
	/* realloc() does both. */
	if (!step->callee->cache || (allocates && ascent->found.type)) {
		ascent->freed = 0;
		ascent->touched = 0;
		return;
	}
	ascent->freed = step_passing(ascent, step, ascent->freed | callee->frees, ALLOCATION_FREES);
	ascent->touched = step_passing(ascent, step, ascent->touched, ALLOCATION_TOUCHES);
}

static bool take_route(const void *from, const struct tf_route *route, void *outcome)
{
	const struct tf_ascent *start = from;
	struct tf_ascent next = *start, *end = outcome;

	for (u32 i = route->count; i-- && next.frame.open;)
		take_step(&next, &route->steps[i]);
	/* The chain does not tell which of several tail calls was made. */
	if (end->frame.question && next.found.type != end->found.type) {
		next.flow = start->flow ?: next.flow ?: end->flow;
		next.found = start->found;
		next.frame.open = false;
	}
	if (!end->frame.question || next.found.type != end->found.type)
		*end = next;
	end->frame.place = route->count ? route->steps->call->address : start->frame.place;
	end->frame.cache = route->count ? route->steps->caller->cache : start->frame.cache;
	return true;
}

/* Most frames are nowhere near an allocator, and need no types to show it. */
static bool may_matter(const struct tf_ascent *ascent, const struct tf_step *step)
{
	const struct tf_conduct *caller = tf_digest__conduct(step->caller);
	const struct tf_conduct *callee = tf_digest__conduct(step->callee);

	return ascent->fresh || ascent->freed || ascent->touched || callee->carves ||
	       callee->frees || (caller->used && caller->used[step->call - step->caller->calls]);
}

static void ascend(void *state, struct tf_cache *caller, u64 address, enum tf_unwinding unwinding)
{
	struct tf_route direct = { .steps[0].caller = tf_cache__digest_at(caller, address),
				   .count = 1 };
	struct tf_ascent *ascent = state, end = {};
	struct tf_caller_frame *frame = &ascent->frame;
	struct tf_step *step = direct.steps;
	static const struct tf_digest unknown;

	step->call = tf_digest__call(step->caller, address);
	step->callee = frame->cache ? tf_cache__digest_at(frame->cache, frame->place) : &unknown;
	if (!step->call) {
		frame->open = unwinding == TF_BY_LINK_REGISTER;
		return;
	}
	if (unwinding != TF_BY_LINK_REGISTER && !may_matter(ascent, step)) {
		frame->cache = caller;
		frame->place = step->call->address;
		return;
	}
	if (step->callee->cache)
		tf_caller_frame__follow(frame, caller, address, unwinding, &end);

	/* The way may lead through a third file, as from operator delete to free(). */
	if (!end.frame.question && unwinding != TF_BY_LINK_REGISTER) {
		if (unwinding == TF_BY_FRAME_POINTERS && step->callee->cache) {
			step->callee = &unknown;
			ascent->fresh = false;
		}
		take_route(ascent, &direct, &end);
	}
	if (end.frame.question)
		*ascent = end;
}

struct tf_ascent typeflow__start_ascent(struct typeflow *flow, u64 address,
					enum allocation_kind known)
{
	static const struct tf_question question = { sizeof(struct tf_ascent), take_route, ascend };
	const struct tf_operand *operand = flow && known == ALLOCATION_TOUCHES ?
		tf_digest__operand(tf_cache__digest_at(&flow->cache, address), address) : NULL;

	return (struct tf_ascent){
		.frame = { true, &question, flow ? &flow->cache : NULL, address },
		.fresh = known == ALLOCATION_MAKES,
		.touched = operand && !operand->origin.loads ? operand->origin.args : 0,
	};
}
