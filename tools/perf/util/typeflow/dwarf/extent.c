// SPDX-License-Identifier: GPL-2.0
/* Maps addresses to the units and the functions whose code holds them. */
#include "list.h"

u64 tf_extents__add(struct tf_extent **extents, size_t *count, struct tf_arena *arena,
		    const struct tf_die *die, size_t owner)
{
	struct tf_list list;
	u64 first = 0;

	tf_list__open_ranges(&list, die);
	while (tf_list__next_code(&list)) {
		tf_arena__push(arena, *extents, *count,
			       (struct tf_extent){ .range = list.range, .owner = owner });
		first = first ?: list.range.start;
	}
	return first;
}

static int compare_extents(const void *left, const void *right)
{
	const struct tf_extent *a = left, *b = right;

	return compare_values(a->range.start, b->range.start) ?: compare_values(b->owner, a->owner);
}

void tf_extents__sort(struct tf_extent *extents, size_t count)
{
	u64 reach = 0;

	sort_array(extents, count, compare_extents);
	for (size_t i = 0; i < count; i++) {
		reach = max(reach, extents[i].range.end);
		extents[i].reach = reach;
	}
}

const struct tf_extent *tf_extents__find(const struct tf_extent *extents, size_t count, u64 address,
					 const struct tf_extent *previous)
{
	size_t low = previous ? (size_t)(previous - extents) :
				tf_count_below(extents, count, sizeof(*extents), address + 1);

	while (low-- && extents[low].reach > address) {
		if (extents[low].range.end > address)
			return &extents[low];
	}
	return NULL;
}

/* Return: 0, 1 after the last unit, or -1.  It does not open split units. */
static int next_handle(struct tf_dwarf *dwarf, Dwarf_CU **handle)
{
	int result;

	/* libdw takes a failed allocation for the end. */
	errno = 0;
	result = dwarf_get_units(dwarf->handle, *handle, handle, NULL, NULL, NULL, NULL);
	if (result && errno == ENOMEM)
		tf_out_of_memory();
	return result;
}

/* .debug_aranges is of no use: clang leaves it out, so it may list only some units. */
void tf_dwarf__list_units(struct tf_dwarf *dwarf)
{
	Dwarf_CU *handle = NULL;
	int result;

	if (dwarf->listed)
		return;
	dwarf->listed = true;

	while (!(result = next_handle(dwarf, &handle))) {
		struct tf_unit *unit = tf_dwarf__unit(dwarf, handle, NULL);
		struct tf_die root;

		if (!unit || !tf_die__read(&root, unit, unit->root))
			continue;
		tf_extents__add(&dwarf->extents, &dwarf->nr_extents, &dwarf->arena, &root,
				dwarf->nr_main_units);
		tf_arena__push(&dwarf->arena, dwarf->main_units, dwarf->nr_main_units, unit);
	}
	if (result < 0 || !dwarf->nr_main_units)
		tf_dwarf__damaged(dwarf, "a unit's header cannot be decoded");
	tf_extents__sort(dwarf->extents, dwarf->nr_extents);
}
