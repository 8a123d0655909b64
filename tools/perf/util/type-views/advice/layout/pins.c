// SPDX-License-Identifier: GPL-2.0
/* Decides what stays in place: by what the search found, by the declaration, and by the user. */
#include "model.h"

#define MOST_RANGES	64
/* Of the kernel's __cacheline_group_begin() and its kin. */
#define GROUP_MARKER	"__cacheline_group_"

/* What a function does to the members, and whether they may then change places with each other. */
static const struct {
	const char *deed;
	bool may_permute;
} deeds[] = {
	[TF_RELIES_ACCESS]	= { "reads or writes them as one", false },
	[TF_RELIES_ATOMIC]	= { "changes them in one atomic access", false },
	[TF_RELIES_COMPARE]	= { "compares the bytes", false },
	[TF_RELIES_INDEX]	= { "indexes from one member into the next", false },
	[TF_RELIES_FILL]	= { "clears or copies them as one range", true },
	[TF_RELIES_RAW]		= { "exchanges the bytes with memory of another type", false },
	[TF_RELIES_OUTSIDE]	= { "passes the bytes to ", false },
	[TF_RELIES_IMPORT]	= { "passes it to another binary's ", false },
	[TF_RELIES_CAST]	= { "also takes it as a ", false },
	[TF_RELIES_SHORT]	= { "may allocate no more than these", false },
	[TF_RELIES_UNREAD]	= { "can see it, and could not be analysed", false },
};

/* For the groups [@first, @end). */
static void explain(struct struct_model *model, u32 first, u32 end, const char *reason)
{
	const char *names = model__name(model, &model->groups[first], false);

	if (end > first + 1)
		names = view_text(model->arena, "%s to %s", names,
				  model__name(model, &model->groups[end - 1], true));
	model__add(model, stays, view_text(model->arena, "%s: %s", names, reason));
}

static void keep_together(struct struct_model *model, u32 first, u32 end)
{
	for (u32 i = first; i < end; i++) {
		model->groups[i].anchored = true;
		model->groups[i].joins_next |= i + 1 < end;
	}
}

static void keep_offsets(struct struct_model *model, u32 first, u32 end)
{
	model->is_indivisible = true;
	for (u32 i = first; i < end; i++)
		model->groups[i].anchored = model->groups[i].fixed = true;
}

/* Nothing moves into or out of these groups. */
static void keep_within(struct struct_model *model, u32 first, u32 end)
{
	u64 range = model->nr_ranges < MOST_RANGES ? 1ULL << model->nr_ranges++ : 0;

	if (!range)
		keep_offsets(model, first, end);
	for (u32 i = first; i < end; i++)
		model->groups[i].ranges |= range;
	model->groups[first].anchored = true;
	model->tail_ranges |= end == model->nr_groups ? range : 0;
}

/* Nothing moves from one side of group @index to the other. */
static void keep_sides(struct struct_model *model, u32 index)
{
	model->is_indivisible = true;
	keep_within(model, index, model->nr_groups);
}

/* The source may give the range by its first member, by its last or the next, and by its length. */
static void keep_range(struct struct_model *model, u32 first, u32 end, bool may_permute)
{
	if (may_permute || end == model->nr_groups)
		keep_within(model, first, end);
	keep_together(model, may_permute ? end - 1 : first, min(end + 1, model->nr_groups));
	for (u32 i = may_permute ? end - 1 : first + 1; i < end; i++)
		model__add(model, distances, (struct group_pair){ first, i });
	model->groups[first].fixed |= !first;
}

static const char *title_of(const char *symbol, struct tf_arena *arena)
{
	char *demangled = dso__demangle_sym(NULL, /*kmodule=*/0, symbol);
	const char *title = *symbol ? view_text(arena, "%s()",
						function_title(arena, demangled ?: symbol)) :
				      "a function that is not known";

	free(demangled);
	return title;
}

static const char *reason_of(const struct reliance *reliance, struct tf_arena *arena)
{
	const struct tf_reliance *what = &reliance->what;
	const struct tf_symbol *symbol = tf_image__symbol(typeflow__image(reliance->flow),
							  what->function);

	if (what->kind == TF_RELIES_EXPORT)
		return view_text(arena, "other binaries may use the exported `%s`", what->other);
	if (what->kind == TF_RELIES_PREFIX)
		return view_text(arena, "%s starts with the same members", what->other);
	return view_text(arena, "%s %s%s",
			 title_of(symbol && what->function ? symbol->name : "", arena),
			 deeds[what->kind].deed,
			 what->kind == TF_RELIES_OUTSIDE || what->kind == TF_RELIES_IMPORT ?
				 title_of(what->other, arena) : what->other);
}

/* A kernel's modules are built with it. */
static bool is_in_several_binaries(const struct subject *subject)
{
	const struct typeflow *flow = NULL;
	bool several = subject->sampled->nr_parts > 1;

	for (u32 i = 0; i < subject->nr_reliances; i++) {
		if (subject->reliances[i].what.kind != TF_RELIES_ACCESS)
			continue;
		several |= flow && flow != subject->reliances[i].flow;
		flow = subject->reliances[i].flow;
	}
	return several && !dso__kernel(subject->sampled->parts->dso->dso);
}

static void apply_reliance(struct struct_model *model, const struct reliance *reliance)
{
	const struct tf_reliance *what = &reliance->what;
	struct member_group *groups = model->groups;
	u32 first = 0, end;
	bool is_whole;

	while (first < model->nr_groups && groups[first].offset + groups[first].size <= what->start)
		first++;
	for (end = first; end < model->nr_groups && groups[end].offset < what->end;)
		end++;
	is_whole = !what->start && what->end >= groups[model->nr_groups - 1].offset +
						groups[model->nr_groups - 1].size;
	if (end == first + 1 && what->kind != TF_RELIES_WRITER) {
		groups[first].is_touched = true;
		groups[first].is_atomic |= what->kind == TF_RELIES_ATOMIC;
		groups[first].is_header |= what->kind == TF_RELIES_HEADER;
	}

	switch (what->kind) {
	case TF_RELIES_MALLOC:
		model->is_from_malloc |= !what->start;
		fallthrough;
	case TF_RELIES_WRITER: case TF_RELIES_HEADER: case TF_RELIES_SOURCE:
		return;
	case TF_RELIES_EXPORT:
		model->why_shared = model->why_shared ?: reason_of(reliance, model->arena);
		return;
	case TF_RELIES_UNREAD:
		model->obstacle = model->obstacle ?: reason_of(reliance, model->arena);
		return;
	case TF_RELIES_CAST: case TF_RELIES_PREFIX:
		if (end <= max(first, model->first_movable))
			return;
		keep_offsets(model, first, end);
		break;
	case TF_RELIES_SHORT:
		if (end == model->nr_groups)
			return;
		keep_sides(model, end);
		break;
	default:
		/* Any layout allows a copy or a fill of all of it, and any use of one member. */
		if (is_whole && what->kind != TF_RELIES_ACCESS && what->kind != TF_RELIES_FILL &&
		    (end > 1 || what->kind == TF_RELIES_OUTSIDE) &&
		    (what->kind != TF_RELIES_IMPORT || !is_in_several_binaries(model->subject)))
			model->obstacle = model->obstacle ?: reason_of(reliance, model->arena);
		if (is_whole || end <= max(first + 1, model->first_movable))
			return;
		keep_range(model, first, end, deeds[what->kind].may_permute);
		if (what->kind == TF_RELIES_ATOMIC)
			keep_offsets(model, first, end);
	}
	explain(model, first, end, reason_of(reliance, model->arena));
}

static bool wraps_one_scalar(const struct tf_type *type)
{
	u32 count = 1;

	for (int depth = 0; tf_type__is_aggregate(type) && count == 1 && depth < TF_MAX_TYPE_DEPTH;
	     depth++) {
		const struct tf_member *members = tf_type__members(type, &count);

		type = count == 1 ? tf_member__type(members) : type;
	}
	return type && !tf_type__is_aggregate(type) && type->kind != TF_KIND_ARRAY;
}

/*
 * C cannot tell (struct base *)p from &p->base, and the first leaves no trace in the code.
 * But an atomic counter whose address no call takes is no base.
 */
static void pin_first_member(struct struct_model *model)
{
	const struct tf_type *type = tf_member__type(model__member(model, 0));
	const struct member_group *group = model->groups;

	if (model->first_movable || !tf_type__is_aggregate(type) || group->fixed ||
	    (model->type->flags & TF_TYPE_RUST) || group->ordered ||
	    (wraps_one_scalar(type) &&
	     (!model->subject->needs_search || (group->is_atomic && !group->is_header))))
		return;
	keep_offsets(model, 0, 1);
	explain(model, 0, 1, "it is first, and code may cast to or from it");
}

bool model__is_marker(const struct struct_model *model, u32 index, const char *which)
{
	const char *name = model__member(model, index)->name ?: "";

	return !model->groups[index].size && strstarts(name, GROUP_MARKER) &&
	       strstarts(name + strlen(GROUP_MARKER), which);
}

/* A kernel's build checks which members a group has, and its size, but not their order. */
static void pin_cacheline_groups(struct struct_model *model)
{
	for (u32 i = 0, begin = 0; i < model->nr_groups; i++) {
		model->groups[i].anchored |= model__is_marker(model, i, "");
		begin = model__is_marker(model, i, "begin") ? i : begin;
		if (!model__is_marker(model, i, "end"))
			continue;
		keep_within(model, begin, i + 1);
		if (i + 1 == model->nr_groups && model->nr_ranges)
			model->tail_ranges &= ~(1ULL << (model->nr_ranges - 1));
		if (i + 1 < model->nr_groups && model__is_marker(model, i + 1, "pad"))
			keep_together(model, i, i + 2);
		if (dso__kernel(model->subject->sampled->parts->dso->dso))
			model__add(model, distances, (struct group_pair){ begin, i });
		explain(model, begin, i + 1,
			"they are a cache line group, and move only within it");
	}
}

static void pin_markers(struct struct_model *model)
{
	u32 first = model->nr_groups, last = 0;

	for (u32 i = model->first_movable; i < model->end_movable; i++) {
		if (!model->groups[i].size && !(model->type->flags & TF_TYPE_RUST) &&
		    !model__is_marker(model, i, "")) {
			first = min(first, i);
			last = i;
		}
	}
	if (first > last)
		return;

	keep_sides(model, first);
	keep_sides(model, last);
	/* A marker before a bit-field stands for its address. */
	if (last + 1 < model->nr_groups && model__member(model, last + 1)->bit_size)
		last++;
	keep_together(model, first, last + 1);
	explain(model, first, last + 1, "members of size 0 mark out a range or a group");
}

/*
 * Padding is what no code touches.  It keeps two sides apart if it reaches to the next
 * line, threads may run, and some function writes one side and leaves the other alone.
 */
static bool is_padding(const struct struct_model *model, const struct member_group *group)
{
	const struct subject *subject = model->subject;

	if (group->is_touched || !group->size || group + 1 == model->groups + model->nr_groups ||
	    (group[1].offset % model->line_size && group->size + sizeof(u64) < model->line_size) ||
	    (!subject->may_have_threads && model->packing.alignment < model->line_size))
		return false;
	model__for_each(subject, reliances, found) {
		if (found->what.kind == TF_RELIES_WRITER &&
		    (found->what.end <= group->offset || found->what.start > group->offset))
			return true;
	}
	return false;
}

static void pin_separators(struct struct_model *model)
{
	for (u32 i = max(model->first_movable, 1U); i < model->end_movable; i++) {
		const struct member_group *group = &model->groups[i];

		if (is_padding(model, group)) {
			keep_sides(model, i + 1);
			keep_together(model, i, i + 2);
			model->groups[i + 1].is_padded = group->size + sizeof(u64) <
							 model->line_size;
			explain(model, i, i + 1,
				"no code touches it, so it may be padding between writers");
		} else if (group->size && group->alignment >= model->line_size &&
			   group->alignment > member_natural_alignment(model__member(model, i))) {
			keep_sides(model, i);
			explain(model, i, i + 1, "it is aligned by hand, to start a cache line");
		}
	}
}

static bool member_has_name(const struct tf_type *type, const struct tf_member *member,
			    const char *name)
{
	const char *dot = strrchr(name, '.');
	char owner[TYPE_LABEL_MAX];

	if (!member->name)
		return type_has_member(type, member_aggregate(member), name);
	scnprintf(owner, sizeof(owner), "%.*s", dot ? (int)(dot - name) : 0, name);
	return !strcmp(member->name, dot ? dot + 1 : name) &&
	       (!dot || tf_type__matches(type, owner));
}

bool type_has_member(const struct tf_type *type, const struct tf_type *holder, const char *name)
{
	u32 count;
	const struct tf_member *members = tf_type__members(holder, &count);

	while (count && !member_has_name(type, &members[count - 1], name))
		count--;
	return count;
}

static bool is_named(const struct struct_model *model, const struct member_group *group,
		     const char *names)
{
	char name[TYPE_LABEL_MAX];

	while (take_name(&names, name)) {
		for (u32 i = group->first; i < group->first + group->count; i++) {
			if (member_has_name(model->type, model->packing.members[i], name))
				return true;
		}
	}
	return false;
}

/* What held the whole struct goes on to hold the members that are not named. */
static void release(struct struct_model *model, const char *names)
{
	bool is_whole = false;

	for (u32 i = 0; i < model->nr_groups; i++)
		is_whole |= (model->obstacle || model->why_shared) &&
			    is_named(model, &model->groups[i], names);
	for (u32 i = model->first_movable; i < model->nr_groups; i++) {
		struct member_group *group = &model->groups[i];

		group->anchored |= is_whole;
		if (!is_named(model, group, names))
			continue;
		group->anchored = !group->size;
		group->fixed = group->joins_next = group->ordered = group->is_padded = false;
		group->is_unpinned = true;
		model->groups[i - !!i].joins_next = false;
		model->end_movable += i == model->end_movable && group->size > sizeof(u64);
		model->obstacle = model->why_shared = NULL;
		explain(model, i, i + 1, "not any more, as --type-unpin names it");
	}
}

static const char *why_foreign(const struct struct_model *model)
{
	static const char * const folders[] = {
		"/usr/include/", "/include/c++/", "/usr/lib/", "/rustc/", "/uapi/", "/include/asm/",
	};
	const char *path = tf_type__source(model->type, NULL).path, *before, *after;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (strstr(path, folders[i]))
			return view_text(model->arena,
					 "%s belongs to the system, its ABI or its hardware", path);
	}
	for (u32 i = 0; i < model->packing.nr_members; i++) {
		tf_member__spelling(model->packing.members[i], &before, &after);
		if ((strstarts(before, "__be") || strstarts(before, "__le")) && atoi(before + 4))
			return "its members have a byte order, as in a packet or on a disk";
	}
	return NULL;
}

void model__find_pins(struct struct_model *model, const char *pins, const char *unpins)
{
	const struct subject *subject = model->subject;

	if (model->nr_groups && !(unpins && tf_type__matches(subject->type, unpins))) {
		if (is_in_several_binaries(subject))
			model->why_shared = "several binaries share it";
		model->obstacle = why_foreign(model);
		for (u32 i = 0; i < subject->nr_reliances; i++)
			apply_reliance(model, &subject->reliances[i]);
		pin_first_member(model);
		pin_cacheline_groups(model);
		pin_markers(model);
		pin_separators(model);
		if (unpins)
			release(model, unpins);
	}
	for (u32 i = 0; i < model->nr_groups; i++) {
		if (!is_named(model, &model->groups[i], pins))
			continue;
		keep_offsets(model, i, i + 1);
		explain(model, i, i + 1, "--type-pin names it");
	}
}
