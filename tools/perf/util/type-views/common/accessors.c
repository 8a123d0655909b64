// SPDX-License-Identifier: GPL-2.0
/* Works out the accessor and, where it can be known, the address of each sample. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <stdint.h>
#include <string.h>

#include "util/dso.h"
#include "util/typeflow/typeflow.h"
#include "accessors.h"
#include "members.h"

#define ACCESSORS_NAMED		4U

/* Threads that do run together can miss each other for a few time slices. */
#define SHORTEST_PHASE_NS	(50 * NSEC_PER_MSEC)

u64 type_site__array_size(const struct type_site *site)
{
	const struct tf_answer *answer = &site->answer;

	if (answer->storage == TF_STORAGE_GLOBAL && answer->global_size / 2 >= answer->type->size)
		return answer->global_size;
	return path_array_size(answer->path);
}

/* The address of a global that no sampled code defines is made up. */
static bool has_fixed_place(const struct type_site *site)
{
	const struct type_site *global = site->global;

	return global && global->answer.global_size && !type_site__array_size(site) &&
	       tf_image__region(typeflow__image(global->flow), global->answer.global_address) !=
	       TF_REGION_IMPORT;
}

static void append(struct access_list *list, struct data_access access, struct tf_arena *arena)
{
	struct data_access *entry = tf_arena__append(arena, list->accesses, list->count);

	if (entry)
		*entry = access;
}

static void add_unlocated(struct access_list *list, const struct type_site *site,
			  const struct type_detail *detail, struct tf_arena *arena)
{
	s32 process = dso__kernel(site->dso->dso) ? TYPE_SPACE_KERNEL : detail->pid;
	struct data_access access = {
		.site = site,
		.space.owner = process,
		.time = { detail->first_time, detail->last_time },
		.nr_samples = detail->count.nr_samples,
		.percent = type_site__percent(site, detail->count.period),
		.nr_hitm = data_src__is_hitm(detail->data_src) ? detail->count.nr_samples : 0,
		.process = process,
		.accessor = type_site__accessor(site, detail->tid, detail->cpu),
		.located = has_fixed_place(site),
	};

	/* Files are loaded at page boundaries, so their lines are those of memory. */
	if (access.located) {
		access.space.file = site->global->dso->dso;
		access.address = site->global->answer.global_address + site->answer.offset;
	}
	if (site->answer.storage == TF_STORAGE_POINTER || site->answer.storage == TF_STORAGE_GLOBAL)
		append(list, access, arena);
}

static void add_located(struct access_list *list, const struct sampled_line *line,
			const struct line_use *use, struct tf_arena *arena)
{
	append(list, (struct data_access){
		.site = use->site,
		.space.owner = line->space,
		.address = line->address + use->offset,
		.time = { use->first_time, use->last_time },
		.nr_samples = use->nr_samples,
		.percent = type_site__percent(use->site, use->period),
		.nr_meetings = use->nr_meetings,
		.nr_hitm = use->nr_hitm,
		.process = line->space,
		.accessor = use->accessor,
		.located = true,
	}, arena);
}

int access_list__add(struct access_list *list, const struct sampled_type *only,
		     struct tf_arena *arena)
{
	const struct type_detail *detail;
	const struct sampled_line *line;
	const struct sampled_type *type;
	const struct type_site *site;
	const struct line_use *use;

	list_for_each_entry(type, &type_profile.types, node) {
		if (only && type != only)
			continue;
		sampled_type__for_each_site(type, site) {
			type_site__for_each_detail(site, detail) {
				if (!detail->located)
					add_unlocated(list, site, detail, arena);
			}
		}
	}
	if (!only || only->placement.nr_located) {
		type_lines__for_each_use(line, use) {
			if (!only || use->site->type == only)
				add_located(list, line, use, arena);
		}
	}
	return arena->exhausted ? -ENOMEM : 0;
}

int address_space__compare(const struct address_space *a, const struct address_space *b)
{
	return compare_values(a->owner, b->owner) ?:
	       compare_values((uintptr_t)a->file, (uintptr_t)b->file);
}

void time_span__extend(struct time_span *span, struct time_span other)
{
	span->first = span->last ? min(span->first, other.first) : other.first;
	span->last = max(span->last, other.last);
}

bool time_span__may_overlap(struct time_span a, struct time_span b)
{
	u64 start = min(a.first, b.first), end = max(a.last, b.last);

	return !a.last || !b.last || end - start < SHORTEST_PHASE_NS ||
	       (a.first <= b.last && b.first <= a.last);
}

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

static const char *describe_set(const char *verb, const struct accessor_set *set,
				struct tf_arena *arena)
{
	const char *text = view_text(arena, "%s by", verb);
	u32 named = set->count > ACCESSORS_NAMED + 1 ? ACCESSORS_NAMED : set->count;

	for (u32 i = 0; i < named; i++) {
		u32 accessor = set->accessors[i];
		const char *kind = accessor & ACCESSOR_IS_CPU ? "CPU" : "thread";

		if (i && !((accessor ^ set->accessors[i - 1]) & ACCESSOR_IS_CPU))
			text = view_text(arena, "%s,", text);
		else
			text = view_text(arena, "%s %s%s", text, kind, plural(set->count));
		text = view_text(arena, "%s %u", text, accessor & ~ACCESSOR_IS_CPU);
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
