// SPDX-License-Identifier: GPL-2.0
/* Takes a range of bytes in any type down to the watched types that lie in it. */
#include "watch.h"

/* In tf_watch::holders. */
enum {
	KNOWS_HOLDS	= 1 << 0,
	HOLDS		= 1 << 1,
	LEADS_NOWHERE	= 1 << 2,
	COMPARED	= 1 << 3,
};

static u64 marks_of(const struct tf_watch *watch, const struct tf_type *type)
{
	return tf_table__get(&watch->holders, type->id);
}

static void mark(struct tf_watch *watch, const struct tf_type *type, u64 bits)
{
	tf_table__set(&watch->holders, type->id, marks_of(watch, type) | bits);
}

static u32 index_of(const struct tf_watch *watch, const struct tf_type *type)
{
	u32 index = 0;

	while (index < watch->nr_watched &&
	       watch->watched[index].identity != tf_type__identity(type))
		index++;
	return index;
}

bool tf_watch__holds(struct tf_watch *watch, const struct tf_type *type)
{
	const struct tf_member *members;
	bool holds;
	u32 count;

	type = tf_type__element(type);
	if (!tf_type__is_aggregate(type) || (marks_of(watch, type) & KNOWS_HOLDS))
		return type && (marks_of(watch, type) & HOLDS);

	mark(watch, type, KNOWS_HOLDS);
	holds = index_of(watch, type) < watch->nr_watched;
	for (members = tf_type__members(type, &count); !holds && count--;)
		holds = tf_watch__holds(watch, tf_member__type(&members[count]));
	mark(watch, type, holds ? HOLDS : 0);
	return holds;
}

bool tf_watch__leads_to(void *context, const struct tf_type *start)
{
	struct tf_watch *watch = context;
	const struct tf_type **queue = NULL;
	struct tf_arena arena = {};
	struct tf_table queued = {};
	size_t length = 0, at = 0;
	bool leads = false;

	for (const struct tf_type *type = start; type && !leads;
	     type = at < length ? queue[at++] : NULL) {
		u32 count = 0;
		const struct tf_member *members = marks_of(watch, type) & LEADS_NOWHERE ? NULL :
						  tf_type__members(type, &count);

		leads = tf_watch__holds(watch, type);
		for (u32 i = 0; i <= count; i++) {
			const struct tf_type *next = i < count ? tf_member__type(&members[i]) :
								 tf_type__target(type);

			if (!next || tf_table__get(&queued, next->id))
				continue;
			tf_arena__push(&arena, queue, length, next);
			tf_table__set(&queued, next->id, true);
		}
	}
	while (!leads && length)
		mark(watch, queue[--length], LEADS_NOWHERE);
	tf_table__exit(&queued);
	tf_arena__exit(&arena);
	return leads;
}

void tf_watch__add(struct tf_watch *watch, struct tf_reliance reliance)
{
	u64 key = tf_hash__mix(tf_hash__mix(reliance.type << 8 | reliance.kind, reliance.start),
			       reliance.end + tf_hash__string(reliance.other ?: ""));
	u64 place = tf_table__get(&watch->places, key);

	if (place) {
		watch->found[place - 1].function = min(watch->found[place - 1].function,
						       reliance.function);
		return;
	}
	reliance.other = tf_arena__strdup(&watch->arena, reliance.other ?: "");
	tf_arena__push(&watch->arena, watch->found, watch->count, reliance);
	tf_table__set(&watch->places, key, watch->count);
}

static void add_own(struct tf_watch *watch, struct tf_reliance what)
{
	struct tf_reliance *hull = &watch->hulls[what.type];

	if (what.kind <= TF_RELIES_FILL) {
		hull->start = hull->end ? min(hull->start, what.start) : what.start;
		hull->end = max(hull->end, what.end);
		if (what.kind == TF_RELIES_ATOMIC || what.kind == TF_RELIES_WRITER)
			hull->kind = TF_RELIES_WRITER;
	}
	what.kind = what.kind == TF_RELIES_WRITER ? TF_RELIES_ACCESS : what.kind;
	tf_watch__add(watch, what);
}

/* An access to a member of one struct in a union is none to the others.  Return: that arm. */
static const struct tf_member *choose_arm(struct tf_watch *watch, const struct tf_type *type,
					  struct tf_reliance *what)
{
	struct tf_probe probe = { .size = what->end - what->start };
	const struct tf_member *arm, *chosen = NULL;
	bool has_plain_arm = false;
	struct tf_place place;
	u32 count;

	for (arm = tf_type__members(type, &count); count--; arm++) {
		struct tf_value object = tf_value__object(tf_member__type(arm), what->start, 0);

		if (!object.type || what->end > arm->size)
			continue;
		if (!tf_type__is_aggregate(tf_type__element(object.type)))
			has_plain_arm = true;
		else if (tf_place__find(&place, object, &probe) == TF_FIT_WHOLE &&
			 (!chosen || tf_watch__holds(watch, object.type)))
			chosen = arm;
	}
	if (!chosen && has_plain_arm)
		what->kind = TF_RELIES_RAW;
	return chosen;
}

void tf_watch__cover(struct tf_watch *watch, const struct tf_type *type, struct tf_reliance what)
{
	const struct tf_member *members, *arm = NULL;
	u64 length = what.end - what.start, key;
	u32 count;

	type = tf_type__element(type);
	if (!tf_watch__holds(watch, type) || !type->size)
		return;
	what.start %= type->size;
	what.end = what.start + min(length, type->size - what.start);
	what.type = index_of(watch, type);
	if (what.type < watch->nr_watched)
		add_own(watch, what);

	/* Unions within unions can lead to one place in billions of ways. */
	key = tf_hash__mix(tf_hash__mix((u64)type->id << 8 | what.kind, what.start), what.end);
	if (type->kind == TF_KIND_UNION && tf_table__get(&watch->followed, key))
		return;
	tf_table__set(&watch->followed, key, true);
	if (type->kind == TF_KIND_UNION && what.kind <= TF_RELIES_WRITER)
		arm = choose_arm(watch, type, &what);
	members = tf_type__members(type, &count);
	for (const struct tf_member *member = members; member < members + count; member++) {
		struct tf_reliance part = what;

		if ((arm && member != arm) || member->offset >= what.end ||
		    member->offset + member->size <= what.start)
			continue;
		part.start = max(what.start, member->offset) - member->offset;
		part.end = min(what.end, member->offset + member->size) - member->offset;
		tf_watch__cover(watch, tf_member__type(member), part);
	}
}

void tf_watch__compare_starts(struct tf_watch *watch, const struct tf_type *type)
{
	const struct tf_member *members;
	u32 count;

	if (type->kind != TF_KIND_STRUCT || (type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) ||
	    (marks_of(watch, type) & COMPARED))
		return;
	mark(watch, type, COMPARED);

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < watch->nr_watched; i++) {
		const struct tf_member *own = watch->watched[i].members;
		u32 alike = 0;

		while (alike < min(count, watch->watched[i].nr_members) && own[alike].name &&
		       own[alike].offset == members[alike].offset &&
		       own[alike].size == members[alike].size &&
		       !strcmp(own[alike].name, members[alike].name ?: ""))
			alike++;
		if (alike > 1 && strcmp(watch->watched[i].name, tf_type__name(type)))
			tf_watch__add(watch, (struct tf_reliance){
				.end = own[alike - 1].offset + own[alike - 1].size,
				.other = tf_type__name(type), .type = i, .kind = TF_RELIES_PREFIX,
			});
	}
}

void tf_watch__exit(struct tf_watch *watch)
{
	tf_table__exit(&watch->places);
	tf_table__exit(&watch->holders);
	tf_table__exit(&watch->followed);
	tf_arena__exit(&watch->arena);
}
