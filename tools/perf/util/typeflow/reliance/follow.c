// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the bytes of watched types through a function's operations.  A callee that takes
 * them with their type is searched by itself.  Any other is entered with the caller's values
 * in its places, down to the system; where that cannot be done, the worst is assumed.
 */
#include <sys/mman.h>

#include "watch.h"

#define DEEPEST_CALL	8
#define X86_FUTEX	202
#define ARM64_FUTEX	98

static void report(struct tf_watch *watch, const struct tf_datum *datum, enum tf_reliance_kind kind,
		   u64 length, const char *other)
{
	u64 skipped = kind == TF_RELIES_INDEX || kind == TF_RELIES_CAST ? datum->skipped : 0;
	u64 start = datum->object.offset - skipped;

	if (datum->function && start < datum->object.type->size)
		tf_watch__cover(watch, datum->object.type, (struct tf_reliance){
			start, start + skipped + min(length, datum->object.type->size),
			datum->function, other, .kind = kind,
		});
}

/* The member of @object that its offset is in, or NULL; @object moves into that. */
static const struct tf_member *descend(struct tf_value *object)
{
	const struct tf_type *type = tf_type__element(object->type);
	const struct tf_member *member, *end;

	if (!tf_type__is_aggregate(type) || !type->size)
		return NULL;
	object->offset = tf_fold(object->offset, type->size);
	for (end = tf_type__members_at(type, object->offset, &member); member < end; member++) {
		if (tf_member__type(member) && tf_member__holds(member, type, object->offset)) {
			*object = tf_value__object(tf_member__type(member),
						   object->offset - member->offset, object->stride);
			return member;
		}
	}
	return NULL;
}

/* The largest member that starts where @object points, or the array that it points into. */
static struct tf_value outermost_at(struct tf_value object)
{
	while (object.offset && !tf_type__is(object.type, TF_KIND_ARRAY) && descend(&object))
		;
	return object;
}

/* Whether a member starts at @offset of @type, or a hole does. */
static bool is_boundary(const struct tf_type *type, u64 offset)
{
	struct tf_value object = outermost_at(tf_value__object(type, offset, 0));

	return offset == type->size ||
	       (offset < type->size && (!object.offset || tf_type__is_aggregate(object.type)));
}

/* The bytes that @number stands for, if it fits as the length of what @pointer points to. */
static u64 as_limit(const struct tf_datum *pointer, const struct tf_datum *number)
{
	struct tf_value object = pointer->object;

	if (number->object.type || number->offset < 0)
		return 0;
	if (!number->stride && is_boundary(object.type, object.offset + number->offset))
		return number->offset;
	do {
		u64 size = tf_type__element(object.type)->size;

		if (!object.offset && tf_type__is_aggregate(tf_type__element(object.type)) &&
		    size && (number->offset || number->stride) && !(number->offset % size) &&
		    !(number->stride % size))
			return size;
	} while (descend(&object));
	return 0;
}

/* How far bytes of unknown number may go: within an array, but from the start through all. */
static u64 open_length(const struct tf_datum *pointer, bool keeps_to_member)
{
	struct tf_value object = outermost_at(pointer->object);

	if (pointer->object.offset && (keeps_to_member || tf_type__is(object.type, TF_KIND_ARRAY)))
		return max(pointer->limit,
			   object.type->size - min_t(u64, object.offset, object.type->size));
	return ~0ULL;
}

/* How far an index goes that no array explains: over like members, or else to the end. */
static u64 indexed_length(const struct tf_datum *pointer, u64 size)
{
	struct tf_value object = pointer->object;
	const struct tf_member *member, *members, *last;
	u32 count;

	if (!object.stride || tf_object__steps_over(object) || object.stride % size)
		return 0;
	if (tf_object__has_array(object))
		return pointer->limit;
	do {
		member = descend(&object);
	} while (member && member->size > object.stride && tf_type__is_aggregate(object.type));
	if (!member || (object.offset && !tf_type__is_aggregate(object.type)))
		return 0;

	members = tf_type__members(member->owner, &count);
	for (last = member; last + 1 < members + count && last[1].size == member->size;)
		last++;
	if (last > member && size > 1)
		return max(pointer->limit,
			   last->offset + last->size - member->offset - object.offset);
	/* The constant of a[i - 1] leads to the member before an array. */
	if (last + 1 < members + count && tf_type__is(tf_member__type(last + 1), TF_KIND_ARRAY) &&
	    tf_type__element(tf_member__type(last + 1)) == object.type)
		return pointer->limit;
	return pointer->limit ?: ~0ULL;
}

/* A copy keeps any layout only if its other side is the same place in the same type. */
static enum tf_reliance_kind kind_of_copy(enum tf_reliance_kind kind, const struct tf_datum *own,
					  const struct tf_datum *partner)
{
	if (kind == TF_RELIES_COMPARE || partner->is_private)
		return kind;
	if (!partner->is_watched)
		return TF_RELIES_RAW;
	return kind == TF_RELIES_FILL && !tf_object__embeds(own->object, partner->object) &&
	       !tf_object__embeds(partner->object, own->object) ? TF_RELIES_ACCESS : kind;
}

static u64 constant_at(const struct tf_byte_op *op, int place)
{
	const struct tf_datum *number = &op->data[place];

	return place < 0 || number->stride || number->object.type ? 0 : number->offset;
}

static void apply_to(struct tf_watch *watch, const struct tf_byte_op *op, int place, int other)
{
	const struct tf_routine *routine = op->routine;
	const struct tf_datum *pointer = &op->data[place];
	u64 length = constant_at(op, routine->length), indexed;
	enum tf_reliance_kind kind = routine->kind;

	if (place < 0 || !pointer->is_watched)
		return;
	if (routine->flags & TF_ROUTINE_COUNTS)
		length *= constant_at(op, routine->length + 1);
	if (routine->flags & TF_ROUTINE_PAIRS) {
		length = as_limit(pointer, &op->data[routine->length]);
		if (pointer->object.offset || length != pointer->object.type->size)
			return;
	}
	if (other >= 0)
		kind = kind_of_copy(kind, pointer, &op->data[other]);

	indexed = length && !op->name ? indexed_length(pointer, length) : 0;
	if (indexed || (pointer->skipped && !pointer->rival))
		report(watch, pointer, TF_RELIES_INDEX, indexed ?: 1, NULL);
	length = length ?: open_length(pointer, /*keeps_to_member=*/false);
	if (pointer->rival && !op->name)
		report(watch, pointer, TF_RELIES_CAST, length, tf_type__name(pointer->rival));
	if (kind != routine->kind && routine->kind == TF_RELIES_WRITER)
		report(watch, pointer, routine->kind, length, NULL);
	report(watch, pointer, kind, length, kind == TF_RELIES_OUTSIDE || kind == TF_RELIES_MALLOC ?
					     op->name : NULL);
}

/* For a callee whose code is not known.  If it @is_given any pointer, it may use all behind it. */
static void assume_worst(struct tf_watch *watch, const struct tf_byte_op *call, bool is_given)
{
	for (const struct tf_datum *pointer = call->data; pointer < call->data + TF_RESULT;
	     pointer++) {
		struct tf_datum indexed = *pointer;
		const struct tf_type *type = pointer->taken_as;
		struct tf_value leaf = pointer->object;
		bool is_raw;

		if (!pointer->is_watched)
			continue;
		while (descend(&leaf))
			;
		/* Most pointers that go through a function pointer are a callback's context. */
		is_raw = pointer->is_opaque ?
				 call->target || (pointer[1].is_size && pointer[1].stride) :
				 tf_type__is_bytes(type) && !tf_type__is_bytes(leaf.type);
		if (tf_type__is_aggregate(type)) {
			if (call->target)
				report(watch, pointer,
				       call->is_imported ? TF_RELIES_IMPORT : TF_RELIES_OUTSIDE,
				       type->size, call->name);
		} else if (is_given || (is_raw && !pointer->limit)) {
			report(watch, pointer, TF_RELIES_OUTSIDE, open_length(pointer, true),
			       call->name);
		} else if (type && type->size > 1 && type->kind != TF_KIND_POINTER) {
			indexed.object.stride = type->size;
			indexed.limit = type->size;
			if (call->target && indexed_length(&indexed, type->size))
				report(watch, pointer, TF_RELIES_INDEX,
				       indexed_length(&indexed, type->size), NULL);
		} else if (pointer->limit) {
			report(watch, pointer, TF_RELIES_OUTSIDE, pointer->limit, call->name);
		}
	}
}

static void apply(struct tf_watch *watch, const struct tf_byte_op *op)
{
	const struct tf_routine *routine = op->routine;

	/* A futex is one word. */
	if ((routine->flags & TF_ROUTINE_LOOSE) && constant_at(op, 0) != X86_FUTEX &&
	    constant_at(op, 0) != ARM64_FUTEX)
		assume_worst(watch, op, /*is_given=*/true);
	if ((routine->flags & (TF_ROUTINE_IGNORES | TF_ROUTINE_LOOSE)) ||
	    ((routine->flags & TF_ROUTINE_MAPS) && (constant_at(op, 3) & MAP_ANONYMOUS)))
		return;
	apply_to(watch, op, routine->pointer, routine->partner);
	if (op->name)
		apply_to(watch, op, routine->partner, routine->pointer);
}

/* Turns what a callee knows of @datum into what its @caller knows. */
static void bind(struct tf_datum *datum, const struct tf_byte_op *caller)
{
	const struct tf_datum *actual = NULL;
	struct tf_value object;

	for (int i = 0; caller && i < TF_NR_PLACES; i++) {
		if ((datum->places & 1 << i) &&
		    (caller->data[i].is_watched || datum->places == 1 << i))
			actual = &caller->data[i];
	}
	if (!actual || (!actual->function && datum->object.type)) {
		datum->stride = datum->places ? 1 : datum->stride;
		return;
	}

	object = actual->object;
	object.offset = tf_add(object.offset, datum->offset);
	object.stride = tf_gcd(object.stride, datum->stride);
	datum->is_watched = actual->is_watched && (u64)object.offset < object.type->size;
	datum->function = actual->function;
	datum->is_disguised |= actual->is_disguised;
	if (datum->is_watched && datum->object.type) {
		if (actual->is_disguised || tf_object__embeds(object, datum->object) ||
		    tf_object__embeds(datum->object, object))
			datum->function = 0;
		datum->rival = datum->object.type;
	}
	datum->object = object;
	datum->limit = actual->limit - min_t(u64, actual->limit, datum->offset);
	datum->skipped = datum->offset < 0 || actual->is_disguised ? 0 :
			 actual->skipped + datum->offset;
	datum->is_private = actual->is_private;
	datum->offset = tf_add(actual->offset, datum->offset);
	datum->stride = tf_gcd(actual->stride, datum->stride);
}

/* A call that returns a struct, and takes the offset of a member, may allocate only that. */
static void check_allocation(struct tf_watch *watch, const struct tf_byte_op *call)
{
	const struct tf_datum *result = &call->data[TF_RESULT];
	u64 size = 0;

	if (!result->is_watched || result->object.offset || tf_type__is_aggregate(result->taken_as))
		return;
	for (const struct tf_datum *number = call->data; number < result; number++) {
		if (number->stride >= result->object.type->size)
			return;
		if (!number->object.type && !number->is_private && number->offset > 0)
			size = max_t(u64, size, number->offset);
	}
	if (size >= sizeof(u64) && is_boundary(result->object.type, size))
		report(watch, result, TF_RELIES_SHORT, size, NULL);
}

/* A callee that is given a struct within the object, and no greater length, keeps to that. */
static void keep_to_member(struct tf_watch *watch, struct tf_datum *datum)
{
	struct tf_value object = outermost_at(datum->object);

	if (!object.offset && tf_type__is_aggregate(object.type) &&
	    datum->limit <= object.type->size && !datum->skipped) {
		datum->object = object;
		datum->is_watched = tf_watch__holds(watch, object.type);
	}
}

static void run(struct tf_watch *watch, const struct tf_byte_ops *list,
		const struct tf_byte_op *caller, int depth);

static void enter(struct tf_watch *watch, struct tf_byte_op *call, int depth)
{
	struct tf_debuginfo *info = watch->cache->context.info;
	struct tf_byte_ops *callee = NULL;
	u64 key = tf_hash__mix(call->target, depth), entry;
	bool is_described, is_worth_it = false, is_new = false;

	is_described = call->target && !call->is_imported &&
		       info->ops->find_function(info, call->target, &entry) == TF_CODE_DESCRIBED;
	for (struct tf_datum *datum = call->data; datum < call->data + TF_NR_PLACES; datum++) {
		const struct tf_type *type = datum->taken_as;
		bool is_typed = datum->is_watched && tf_type__is_aggregate(type) &&
				(tf_object__embeds(datum->object, tf_value__object(type, 0, 0)) ||
				 tf_object__embeds(tf_value__object(type, 0, 0), datum->object));

		key = tf_hash__mix(key, datum->stride ? 0 : datum->offset);
		if (!datum->is_watched)
			continue;
		if (!datum->is_disguised)
			report(watch, datum, is_typed ? TF_RELIES_HEADER : TF_RELIES_ACCESS,
			       is_typed ? type->size : 1, NULL);
		/* A kernel's modules, and the offsets in its assembly code, are built with it. */
		if (datum == &call->data[TF_RESULT] ? tf_type__is_aggregate(type) :
		    is_typed && (is_described || tf_image__is_kernel(watch->cache->context.image)))
			datum->function = 0;
		keep_to_member(watch, datum);
		is_worth_it |= datum->is_watched && datum->function;
		key = tf_hash__mix(tf_hash__mix(key, (uintptr_t)datum->object.type +
							     datum->object.offset),
				   datum->object.stride ^ datum->limit << 32 ^ datum->function);
	}
	if (!is_worth_it || (call->target && tf_table__get(&watch->followed, key)))
		return;
	tf_table__set(&watch->followed, key, true);

	if (is_described && depth < DEEPEST_CALL)
		callee = tf_cache__keeps(watch->cache, watch->hulls, entry, sizeof(*callee),
					 &is_new);
	if (is_new)
		tf_byte_ops__list(callee, watch, entry, /*is_followed=*/true, &watch->cache->kept);
	if (callee && !callee->is_unread)
		run(watch, callee, call, depth + 1);
	else
		assume_worst(watch, call, /*is_given=*/false);
}

static void run(struct tf_watch *watch, const struct tf_byte_ops *list,
		const struct tf_byte_op *caller, int depth)
{
	for (size_t i = 0; i < list->count; i++) {
		struct tf_byte_op op = list->all[i];
		struct tf_datum *data = op.data;

		for (int k = 0; k < TF_NR_PLACES; k++)
			bind(&data[k], caller);
		for (int k = 0; op.name && k < TF_RESULT; k++) {
			for (int n = k + 1;
			     data[k].is_watched && !data[k].limit && n < min(k + 3, TF_RESULT); n++)
				data[k].limit = as_limit(&data[k], &data[n]);
		}
		if (op.name && !caller)
			check_allocation(watch, &op);
		if (op.routine)
			apply(watch, &op);
		else
			enter(watch, &op, depth);
	}
}

void tf_watch__search_function(struct tf_watch *watch, u64 entry)
{
	struct tf_arena arena = {};
	struct tf_byte_ops list = {};

	memset(watch->hulls, 0, watch->nr_watched * sizeof(*watch->hulls));
	tf_byte_ops__list(&list, watch, entry, /*is_followed=*/false, &arena);
	run(watch, &list, NULL, 0);
	for (u32 i = 0; i < watch->nr_watched; i++) {
		struct tf_reliance hull = watch->hulls[i];

		hull.function = entry;
		hull.type = i;
		hull.kind = list.is_unread ? TF_RELIES_UNREAD : hull.kind;
		if (list.is_unread || hull.kind == TF_RELIES_WRITER)
			tf_watch__add(watch, hull);
	}
	tf_table__exit(&watch->followed);
	tf_arena__exit(&arena);
}
