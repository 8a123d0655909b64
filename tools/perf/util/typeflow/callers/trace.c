// SPDX-License-Identifier: GPL-2.0
/* Takes an access from its function to the callers, and joins it with the object that they pass. */
#include "route.h"

static const struct tf_type *type_at_depth(const struct tf_place *place, u32 depth)
{
	return depth ? tf_type__element(tf_member__type(place->members[depth - 1])) : place->type;
}

/* The two may be of different engines. */
static bool ends_like(const struct tf_place *place, const struct tf_answer *inner)
{
	u32 depth = place->depth - inner->path->depth;

	if (place->depth < inner->path->depth ||
	    tf_type__identity(type_at_depth(place, depth)) != tf_type__identity(inner->type))
		return false;
	for (u32 i = 0; i < inner->path->depth; i++) {
		if (place->members[depth + i]->index != inner->path->members[i]->index)
			return false;
	}
	return true;
}

static bool find_around(struct tf_place *place, struct tf_value object,
			const struct tf_answer *inner)
{
	struct tf_member_evidence evidence = {};
	struct tf_probe probe = { .evidence = &evidence, .size = inner->size };

	for (u32 i = inner->path->depth; i-- && evidence.nr_names < TF_MAX_EVIDENCE;) {
		if (inner->path->members[i]->name)
			evidence.names[evidence.nr_names++] = inner->path->members[i]->name;
	}
	if (!tf_place__find(place, object, &probe) || !ends_like(place, inner))
		return false;
	place->guessed = false;
	return true;
}

/* The callee knows only bytes or scalars, or nothing at all. */
static bool find_member(struct tf_place *place, struct tf_value object, struct tf_origin origin,
			u32 size)
{
	struct tf_probe byte = { .size = 1 }, probe = { .size = size };
	const struct tf_type *array;
	struct tf_value exact = tf_value__plus(object, origin.offset);

	if (!origin.stride && tf_object__is_inside(exact) &&
	    tf_place__find(place, exact, &probe) >= TF_FIT_PART && place->depth && !place->in_bytes)
		return true;
	if (!tf_place__find(place, object, &byte))
		return false;
	if (!place->depth)
		return true;

	/* A string routine moves about in the array that it got, unless that was the struct. */
	array = tf_member__type(place->members[place->depth - 1]);
	return tf_type__is(array, TF_KIND_ARRAY) &&
	       (place->top_offset || !array->size || 2 * array->size > place->type->size ||
		(!origin.stride && (u64)origin.offset + size <= array->size));
}

/* As sem_post() does, a callee may cast the member that it is given to a type of its own. */
static bool find_cast_member(struct tf_place *place, struct tf_value object,
			     struct tf_origin origin, const struct tf_answer *inner,
			     const struct tf_type *declared)
{
	struct tf_probe byte = { .size = 1 };

	if (inner->distance != (u32)origin.offset || origin.stride || !declared ||
	    declared == object.type || inner->type->size > declared->size ||
	    !tf_object__embeds(object, tf_value__object(declared, 0, 0)) ||
	    !tf_place__find(place, object, &byte))
		return false;

	/* The members of the declared type mean nothing then. */
	while (place->depth && type_at_depth(place, place->depth) != declared)
		place->depth--;
	place->offset += origin.offset;
	place->top_offset += origin.offset;
	place->guessed = false;
	return place->depth;
}

static bool improve_answer(struct tf_trace *trace, struct tf_cache *caller,
			   const struct tf_passed_object *passed)
{
	struct tf_answer *inner = &trace->answer, outer = passed->answer;
	bool has_members = tf_type__is_aggregate(inner->type), is_cast = false;
	struct tf_value object = passed->object;
	struct tf_place place;

	if (has_members) {
		object = tf_value__sum(object, tf_value__number(trace->origin.offset,
								trace->origin.stride), 1);
		is_cast = tf_object__is_inside(object) && !find_around(&place, object, inner);
		if (!tf_object__is_inside(object) ||
		    (is_cast && !find_cast_member(&place, passed->object, trace->origin, inner,
						  passed->taken_as)))
			return false;
	} else if (!find_member(&place, object, trace->origin, inner->size)) {
		return false;
	}

	/* The same type is news only if it is now known to be a variable. */
	if (inner->type && !is_cast && place.depth == inner->path->depth &&
	    (outer.storage <= inner->storage || (!has_members && !outer.global_size)))
		return has_members;

	outer.via = inner->via;
	outer.size = inner->size;
	outer.doubts |= is_cast ? inner->doubts & ~(1 << TF_DOUBT_CAST | 1 << TF_DOUBT_OVERLAP) :
				  inner->doubts;
	outer.flags |= inner->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE | TF_ANSWER_ATOMIC);
	outer.loop_depth = min(outer.loop_depth + inner->loop_depth, 255);
	tf_answer__describe_place(&outer, &place, tf_gcd(object.stride, trace->origin.stride));
	if (trace->repeats)
		outer.distance = TF_UNKNOWN_DISTANCE;
	outer.path = tf_paths__intern(&caller->paths, &place);
	*inner = outer;
	trace->flow = caller->flow;
	return has_members;
}

/* The callee has loaded the pointer from the object, or from a container in it. */
static const struct tf_via *via_behind(const struct tf_trace *trace, struct tf_cache *caller,
				       const struct tf_passed_object *passed)
{
	bool known_place = trace->origin.loads < TF_MANY_LOADS && !trace->origin.stride;
	struct tf_value object = tf_value__plus(passed->object,
						known_place ? trace->origin.offset : 0);
	const struct tf_via *own = trace->answer.via;
	struct tf_place place;

	if (!object.type || !tf_type__is_aggregate(tf_type__element(object.type)))
		return passed->answer.via;
	/* So far, it is known only to lie in this container, or behind a link of such a node. */
	if (own && own->type == object.type &&
	    !tf_type__own_depth(own->type, own->path->members, own->path->depth))
		return passed->answer.via->open ? own : passed->answer.via;
	if (!tf_place__at_pointer(&place, object) ||
	    (!known_place &&
	     tf_type__own_depth(place.type, place.members, place.depth) == place.depth))
		return NULL;
	return tf_paths__via_member(&caller->paths, &place, passed->answer.via,
				    passed->answer.variable);
}

static void improve_via(struct tf_trace *trace, struct tf_cache *caller,
			const struct tf_passed_object *passed)
{
	const struct tf_via *own = trace->answer.via, *via = passed->answer.via;

	if (!via || (own && !own->open))
		return;
	if (trace->origin.loads)
		via = via_behind(trace, caller, passed);

	/* A container without an owner says more than "(stack)" does. */
	if (via && (!own || own->kind != TF_VIA_MEMBER || via->kind == TF_VIA_MEMBER ||
		    via->kind == TF_VIA_VARIABLE))
		trace->answer.via = via;
	else if (trace->origin.loads && !(via && via->open))
		trace->origin.args = 0;
}

/* Of a pointer and an index, only the pointer has an object. */
static const struct tf_passed_object *find_passed(const struct tf_trace *trace)
{
	const struct tf_passed_object *passed, *found = NULL;
	const struct tf_caller_frame *at = &trace->frame;
	u16 args = trace->origin.args;

	for (u32 i = 0; args >> i; i++) {
		passed = args >> i & 1 ? tf_cache__passed(at->cache, at->place, i) : NULL;
		if (!passed || ((args & (args - 1)) && !passed->object.type))
			continue;
		if (found)
			return NULL;
		found = passed;
	}
	return found;
}

/* Improves @trace by what is passed at its place.  Return: whether that holds its type. */
static bool ask_caller(struct tf_trace *trace)
{
	struct tf_cache *caller = trace->frame.cache;
	const struct tf_passed_object *passed = find_passed(trace);

	if (!passed)
		return false;
	trace->origin.args = 1 << passed->index;
	improve_via(trace, caller, passed);
	if (!passed->object.type)
		return false;
	if (trace->origin.loads)
		return tf_type__is_container(passed->taken_as);
	return improve_answer(trace, caller, passed);
}

/* @inner is relative to a pointer that itself has the origin @outer. */
static struct tf_origin origin_within(struct tf_origin inner, struct tf_origin outer)
{
	if (!outer.loads) {
		if (__builtin_add_overflow(outer.offset, inner.offset, &outer.offset))
			outer.args = 0;
		outer.stride = tf_gcd(outer.stride, inner.stride);
	}
	outer.loads = min(outer.loads + inner.loads, TF_MANY_LOADS);
	return outer;
}

/* The origin of the access, from the arguments of the @function that holds @trace's place. */
static struct tf_origin origin_in(const struct tf_digest *function, const struct tf_trace *trace)
{
	const struct tf_operand *operand = tf_digest__operand(function, trace->frame.place);
	const struct tf_call *call = tf_digest__call(function, trace->frame.place);
	struct tf_origin origin = {};

	if (!trace->at_call)
		return operand ? operand[trace->operand].origin : origin;

	for (int i = 0; call && i < TF_NR_PASSED; i++) {
		struct tf_origin own = origin_within(trace->origin, call->origins[i]);

		if (!(trace->origin.args >> i & 1) || !own.args)
			continue;
		/* Either may be the pointer, and so the other is an index. */
		if (origin.args && (own.loads || origin.loads))
			own.args = 0;
		else if (origin.args)
			own = (struct tf_origin){ .stride = 1, .args = own.args | origin.args };
		origin = own;
	}
	return origin;
}

static bool is_worth_following(const struct tf_trace *trace, struct tf_origin origin)
{
	const struct tf_via *via = trace->answer.via;

	return origin.args &&
	       (!origin.loads || (trace->frame.cache->context.vias && (!via || via->open)));
}

/* Whether the function that @trace has reached has the pointer from its own caller. */
static bool goes_on(const struct tf_trace *trace)
{
	const struct tf_digest *own = tf_cache__digest_at(trace->frame.cache, trace->frame.place);

	return tf_digest__site(own, trace->frame.place) &&
	       (is_worth_following(trace, origin_in(own, trace)) ||
		!tf_cache__is_entry(trace->frame.cache, own->entry));
}

/* Return: as ask_caller(). */
static bool take_step(struct tf_trace *trace, const struct tf_step *step)
{
	bool confirmed;

	trace->origin = origin_in(step->callee, trace);
	trace->frame.open = trace->frame.open && is_worth_following(trace, trace->origin);
	trace->frame.cache = step->caller->cache;
	trace->frame.place = step->call->address;
	trace->at_call = true;
	confirmed = trace->frame.open && ask_caller(trace);
	trace->frame.open = trace->frame.open && is_worth_following(trace, trace->origin);
	return confirmed;
}

/* All routes must give the same answer. */
static bool take_route(const void *start, const struct tf_route *route, void *outcome)
{
	struct tf_trace next = *(const struct tf_trace *)start, *end = outcome;
	const struct tf_answer *a = &end->answer, *b = &next.answer;

	for (const struct tf_step *step = route->steps + route->count; step-- > route->steps;) {
		bool confirmed = take_step(&next, step);
		enum tf_proxy proxy;

		if (step->call->target)
			continue;
		/* A call through a pointer that passes something else went somewhere else. */
		if (!confirmed)
			return true;
		proxy = tf_step__find_proxy(step, __builtin_ctz(next.origin.args ?: 1));
		if (proxy == TF_PROXY_FOUND)
			return false;
		if (proxy == TF_PROXY_NOT_SEARCHED)
			next.answer.doubts |= 1 << TF_DOUBT_LIMIT;
	}
	if (end->frame.cache && (a->type != b->type || a->path != b->path || a->via != b->via ||
				 a->offset != b->offset || a->variable != b->variable))
		return false;
	next.frame.open &= !end->frame.cache ||
			   (end->frame.open && end->origin.args == next.origin.args &&
			    end->origin.offset == next.origin.offset);
	next.frame.open = next.frame.open && goes_on(&next);
	*end = next;
	return true;
}

void typeflow__trace(struct typeflow *flow, struct tf_query query, const struct tf_answer *known,
		     struct tf_trace *trace)
{
	static const struct tf_question question = { .size = sizeof(*trace), .take = take_route };
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);

	*trace = (struct tf_trace){ { false, &question, &flow->cache, 0 }, *known, .flow = flow };
	if (operand) {
		trace->frame.place = operand->address;
		trace->repeats = tf_digest__site(digest, operand->address)->repeats;
		trace->operand = operand - tf_digest__operand(digest, operand->address);
		trace->answer.size = operand->size;
		trace->answer.flags &= ~(TF_ANSWER_LOAD | TF_ANSWER_STORE);
		trace->answer.flags |= operand->flags;
		trace->frame.open = goes_on(trace);
	}
}
