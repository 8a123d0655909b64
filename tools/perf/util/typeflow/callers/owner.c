// SPDX-License-Identifier: GPL-2.0
/* Joins what a callee accesses with the object that its caller has passed. */
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/types/generic.h"
#include "callers.h"
#include "passed.h"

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

static bool find_around(struct tf_place *place, struct tf_value object, const struct tf_answer *inner)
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

static const struct tf_type *array_at(const struct tf_place *place)
{
	const struct tf_type *type = tf_member__type(place->members[place->depth - 1]);

	return tf_type__is(type, TF_KIND_ARRAY) ? type : NULL;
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

	/* A string routine moves about in the array that it was given, unless it got the whole struct. */
	array = array_at(place);
	return array && (place->top_offset || !array->size || 2 * array->size > place->type->size ||
			 (!origin.stride && (u64)origin.offset + size <= array->size));
}

static bool improve_answer(struct tf_trace *trace, struct tf_cache *caller,
			   const struct tf_passed_object *passed)
{
	struct tf_answer *inner = &trace->answer, outer = passed->answer;
	bool has_members = tf_type__is_aggregate(inner->type);
	struct tf_value object = passed->object;
	struct tf_place place;

	if (has_members) {
		object = tf_value__sum(object, tf_value__number(trace->origin.offset,
								trace->origin.stride), 1);
		if (!tf_object__is_inside(object) || !find_around(&place, object, inner))
			return false;
	} else if (!find_member(&place, object, trace->origin, inner->size)) {
		return false;
	}

	/* The same type is news only if it is now known to be a variable. */
	if (inner->type && place.depth == inner->path->depth &&
	    (outer.storage <= inner->storage || (!has_members && !outer.global_size)))
		return has_members;

	outer.via = inner->via;
	outer.size = inner->size;
	outer.doubts |= inner->doubts;
	outer.flags |= inner->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE | TF_ANSWER_ATOMIC);
	outer.loop_depth = min(outer.loop_depth + inner->loop_depth, 255);
	tf_answer__describe_place(&outer, &place, tf_gcd(object.stride, trace->origin.stride));
	outer.path = tf_paths__intern(&caller->paths, &place);
	if (outer.path) {
		*inner = outer;
		trace->flow = caller->flow;
	}
	return has_members;
}

/* The callee has loaded the pointer from the object, or from a container in it. */
static const struct tf_via *via_behind(const struct tf_trace *trace, struct tf_cache *caller,
				       const struct tf_passed_object *passed)
{
	bool known_place = trace->origin.loads < TF_MANY_LOADS && !trace->origin.stride;
	struct tf_value object = tf_value__plus(passed->object, known_place ? trace->origin.offset : 0);
	struct tf_place place;

	if (!object.type || !tf_type__is_aggregate(tf_type__element(object.type)))
		return passed->answer.via;
	if (!tf_place__at_pointer(&place, object) ||
	    (!known_place && tf_type__own_depth(place.type, place.members, place.depth) == place.depth))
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
static const struct tf_passed_object *find_passed(const struct tf_record *record,
						  const struct tf_trace *trace)
{
	const struct tf_passed_object *passed, *found = NULL;
	u16 args = trace->origin.args;

	if (!record || !record->nr_passed)
		return NULL;

	passed = record->passed + tf_count_below(record->passed, record->nr_passed, sizeof(*passed),
						 trace->place);
	for (; passed < record->passed + record->nr_passed &&
	       passed->answer.instruction == trace->place; passed++) {
		if (!(args >> passed->index & 1) || ((args & (args - 1)) && !passed->object.type))
			continue;
		if (found)
			return NULL;
		found = passed;
	}
	return found;
}

bool tf_trace__ask_caller(struct tf_trace *trace, struct tf_cache *caller)
{
	const struct tf_passed_object *passed =
		find_passed(tf_cache__passed(caller, trace->place), trace);

	if (!passed)
		return false;
	trace->origin.args = 1 << passed->index;
	improve_via(trace, caller, passed);
	if (!passed->object.type)
		return false;
	if (trace->origin.loads)
		return tf_type__is_generic(passed->taken_as);
	return improve_answer(trace, caller, passed);
}
