// SPDX-License-Identifier: GPL-2.0
/*
 * get_srcline() would find and open each file again, and not the way the engine
 * does for modules and --symfs.  libdw's own search for a unit needs
 * .debug_aranges, which clang omits, so the units' ranges are gathered here.
 */
#include <elfutils/libdw.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/srcline.h"
#include "util/typeflow/typeflow.h"
#include "source-lines.h"

struct unit_range {
	Dwarf_Addr start;
	Dwarf_Addr end;
	Dwarf_Die unit;
};

struct unit_table {
	struct unit_table *next;
	struct typeflow *flow;
	struct unit_range *ranges;
	size_t nr_ranges;
};

static void add_ranges(struct unit_table *table, Dwarf_Die *unit, struct tf_arena *arena)
{
	struct unit_range *entry, range = { .unit = *unit };
	ptrdiff_t cursor = 0;
	Dwarf_Addr base;

	while (table->nr_ranges < TF_MAX_SOURCE_RANGES) {
		cursor = dwarf_ranges(unit, cursor, &base, &range.start, &range.end);
		if (cursor <= 0)
			return;
		/* The linker leaves the code that it dropped at address 0. */
		if (!range.start || range.start >= range.end)
			continue;
		entry = tf_arena__append(arena, table->ranges, table->nr_ranges);
		if (!entry)
			return;
		*entry = range;
	}
}

static int by_start(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return compare_values(a->start, b->start);
}

static struct unit_table *table_for(struct source_lines *lines, struct typeflow *flow)
{
	struct unit_table *table;
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	Dwarf *dwarf;

	for (table = lines->tables; table; table = table->next) {
		if (table->flow == flow)
			return table;
	}
	table = tf_arena__alloc(&lines->arena, sizeof(*table));
	if (!table)
		return NULL;
	table->flow = flow;
	table->next = lines->tables;
	lines->tables = table;

	dwarf = tf_image__dwarf(typeflow__image(flow));
	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		add_ranges(table, &die, &lines->arena);
	sort_array(table->ranges, table->nr_ranges, by_start);
	return table;
}

static int locate(const void *key, const void *element)
{
	const struct unit_range *range = element;
	const u64 *address = key;

	return *address < range->start ? -1 : *address >= range->end;
}

const char *source_lines__find(struct source_lines *lines, struct typeflow *flow, u64 address,
			       struct tf_arena *arena)
{
	const struct unit_table *table = table_for(lines, flow);
	struct unit_range *range = NULL;
	const char *file, *slash;
	Dwarf_Line *line;
	int number;

	arena->exhausted |= lines->arena.exhausted;
	if (table && table->nr_ranges)
		range = bsearch(&address, table->ranges, table->nr_ranges, sizeof(*range), locate);

	/* libdw does not tell a lack of memory from a lack of lines, but malloc() does. */
	errno = 0;
	line = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
	arena->exhausted |= !line && errno == ENOMEM;
	file = line ? dwarf_linesrc(line, NULL, NULL) : NULL;
	if (!file || dwarf_lineno(line, &number))
		return "";

	slash = srcline_full_filename ? NULL : strrchr(file, '/');
	return view_text(arena, "%s:%d", slash ? slash + 1 : file, number);
}
