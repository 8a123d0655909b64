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

#define KERNEL_PROCESS		(-2)
#define PHYSICAL_MEMORY		(-3)
#define ACCESSORS_NAMED		4U

/* Threads that do run together can miss each other for a few time slices. */
#define SHORTEST_PHASE_NS	(50 * NSEC_PER_MSEC)

static bool is_in_kernel(const struct type_site *site)
{
	return dso__kernel(site->dso->dso) != DSO_SPACE__USER;
}

u32 type_detail__accessor(const struct type_detail *detail, const struct type_site *site)
{
	if (is_in_kernel(site) && detail->cpu >= 0)
		return detail->cpu | ACCESSOR_IS_CPU;
	return detail->tid & ~ACCESSOR_IS_CPU;
}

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

static void locate(struct data_access *access, const struct type_detail *detail)
{
	const struct type_site *site = access->site;

	access->located = true;
	access->space.owner = access->process;
	if (detail->phys_address) {
		access->space.owner = PHYSICAL_MEMORY;
		access->address = detail->phys_address;
	} else if (detail->address) {
		access->address = detail->address;
	} else if (has_fixed_place(site)) {
		/* Files are loaded at page boundaries, so their lines are those of memory. */
		access->space.file = site->global->dso->dso;
		access->address = site->global->answer.global_address + site->answer.offset;
	} else {
		access->located = false;
	}
}

static int add_detail(struct access_list *list, const struct type_site *site,
		      const struct type_detail *detail, struct tf_arena *arena)
{
	struct data_access *entry, access = {
		.site = site,
		.time = { detail->first_time, detail->last_time },
		.nr_samples = detail->count.nr_samples,
		.nr_hitm = type_detail__is_hitm(detail) ? detail->count.nr_samples : 0,
		.process = is_in_kernel(site) ? KERNEL_PROCESS : detail->pid,
		.accessor = type_detail__accessor(detail, site),
	};
	u8 storage = site->answer.storage;

	locate(&access, detail);
	if (!access.located && storage != TF_STORAGE_POINTER && storage != TF_STORAGE_GLOBAL)
		return 0;

	entry = tf_arena__append(arena, list->accesses, list->count);
	if (!entry)
		return -ENOMEM;
	*entry = access;
	return 0;
}

int access_list__add(struct access_list *list, const struct sampled_type *type,
		     struct tf_arena *arena)
{
	const struct type_detail *detail;
	const struct type_site *site;

	sampled_type__for_each_site(type, site) {
		type_site__for_each_detail(site, detail) {
			if (add_detail(list, site, detail, arena))
				return -ENOMEM;
		}
	}
	return 0;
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
