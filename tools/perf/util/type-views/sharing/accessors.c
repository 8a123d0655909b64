// SPDX-License-Identifier: GPL-2.0
/* Collects the threads or the CPUs that used something, and names them. */
#include "util/type-views/common/view.h"
#include "model.h"

#define ACCESSORS_NAMED 4U

void accessor_set__add(struct accessor_set *set, u32 accessor)
{
	u32 at = 0;

	while (at < set->count && set->accessors[at] < accessor)
		at++;
	if (at < set->count && set->accessors[at] == accessor)
		return;

	if (set->count == ACCESSOR_SET_CAPACITY) {
		set->overflowed = true;
		if (at == set->count)
			return;
		set->count--;
	}
	memmove(&set->accessors[at + 1], &set->accessors[at],
		(set->count++ - at) * sizeof(accessor));
	set->accessors[at] = accessor;
}

void accessor_set__merge(struct accessor_set *set, const struct accessor_set *other)
{
	for (u32 i = 0; i < other->count; i++)
		accessor_set__add(set, other->accessors[i]);
	set->overflowed |= other->overflowed;
}

static const char *describe_set(const char *verb, const struct accessor_set *set,
				struct tf_arena *arena)
{
	u32 named = set->count > ACCESSORS_NAMED + 1 ? ACCESSORS_NAMED : set->count;
	const char *text = view_text(arena, "%s by", verb);

	for (u32 i = 0; i < named; i++) {
		u32 accessor = set->accessors[i];
		bool goes_on = i && !((accessor ^ set->accessors[i - 1]) & ACCESSOR_IS_CPU);

		text = view_text(arena, "%s%s%s %u", text,
				 goes_on ? "," : accessor & ACCESSOR_IS_CPU ? " CPU" : " thread",
				 goes_on ? "" : plural(set->count), accessor & ~ACCESSOR_IS_CPU);
	}
	if (named == set->count)
		return text;
	return view_text(arena, "%s and %s%u more", text, set->overflowed ? "over " : "",
			 set->count - named);
}

const char *describe_accessors(const struct accessor_set *writers,
			       const struct accessor_set *readers, struct tf_arena *arena)
{
	return view_text(arena, "%s%s%s",
			 writers->count ? describe_set("written", writers, arena) : "",
			 writers->count && readers->count ? "; " : "",
			 readers->count ? describe_set("read", readers, arena) : "");
}
