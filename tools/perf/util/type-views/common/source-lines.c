// SPDX-License-Identifier: GPL-2.0
/*
 * get_srcline() would find and open each file again, and not the way the engine
 * does for modules and --symfs.  libdw's own search for a unit needs
 * .debug_aranges, which clang omits, and that for a function reads all of the
 * unit each time, so the ranges of both are gathered here.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <linux/types.h>
#include <stdlib.h>
#include <string.h>

#include "util/dwarf-aux.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "util/typeflow/typeflow.h"
#include "source-lines.h"

/* Of a unit or of a function. */
struct die_range {
	Dwarf_Addr start;
	Dwarf_Addr end;
	Dwarf_Die die;
};

struct range_table {
	struct die_range *ranges;
	size_t nr_ranges;
	struct tf_arena *arena;
};

static int add_ranges(Dwarf_Die *die, void *context)
{
	struct die_range *entry, range = { .die = *die };
	struct range_table *table = context;
	ptrdiff_t cursor = 0;
	Dwarf_Addr base;

	while (table->nr_ranges < TF_MAX_SOURCE_RANGES) {
		cursor = dwarf_ranges(die, cursor, &base, &range.start, &range.end);
		if (cursor <= 0)
			return DWARF_CB_OK;
		/* The linker leaves the code that it dropped at address 0. */
		if (!range.start || range.start >= range.end)
			continue;
		entry = tf_arena__append(table->arena, table->ranges, table->nr_ranges);
		if (!entry)
			break;
		*entry = range;
	}
	return DWARF_CB_ABORT;
}

static void add_units(struct range_table *table, void *flow)
{
	Dwarf *dwarf = tf_image__dwarf(typeflow__image(flow));
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		add_ranges(&die, table);
}

static void add_functions(struct range_table *table, void *unit)
{
	Dwarf_Die whole, split;

	if (!dwarf_cu_info(unit, NULL, NULL, &whole, &split, NULL, NULL, NULL))
		dwarf_getfuncs(split.addr ? &split : &whole, add_ranges, table, 0);
}

static int by_start(const void *left, const void *right)
{
	const struct die_range *a = left, *b = right;

	return compare_values(a->start, b->start);
}

static int locate(const void *key, const void *element)
{
	const struct die_range *range = element;
	const u64 *address = key;

	return *address < range->start ? -1 : *address >= range->end;
}

/* Looks in the table of @owner, which @fill makes on the first use. */
static Dwarf_Die *find_die(struct source_lines *lines, void *owner,
			   void (*fill)(struct range_table *table, void *owner), u64 address)
{
	struct range_table *table = tf_table__pointer(&lines->tables, (uintptr_t)owner);
	struct die_range *range = NULL;

	if (!table) {
		table = tf_arena__alloc(&lines->arena, sizeof(*table));
		if (!table || !tf_table__set(&lines->tables, (uintptr_t)owner, (uintptr_t)table)) {
			lines->arena.exhausted = true;
			return NULL;
		}
		table->arena = &lines->arena;
		fill(table, owner);
		sort_array(table->ranges, table->nr_ranges, by_start);
	}
	if (table->nr_ranges)
		range = bsearch(&address, table->ranges, table->nr_ranges, sizeof(*range), locate);
	return range ? &range->die : NULL;
}

static struct source_frame find_line(Dwarf_Die *unit, u64 address, struct tf_arena *arena)
{
	struct source_frame frame = {};
	Dwarf_Line *line;

	/* libdw does not tell a lack of memory from a lack of lines, but malloc() does. */
	errno = 0;
	line = unit ? dwarf_getsrc_die(unit, address) : NULL;
	arena->exhausted |= !line && errno == ENOMEM;
	if (line && !dwarf_lineno(line, &frame.line))
		frame.file = dwarf_linesrc(line, NULL, NULL);
	frame.file = frame.file ?: "";
	return frame;
}

static int is_inlined_at(Dwarf_Die *die, void *address)
{
	if (dwarf_tag(die) == DW_TAG_lexical_block)
		return DIE_FIND_CB_CONTINUE;
	if (dwarf_tag(die) == DW_TAG_inlined_subroutine && dwarf_haspc(die, *(u64 *)address) > 0)
		return DIE_FIND_CB_END;
	return DIE_FIND_CB_SIBLING;
}

/* Spelled as the function's symbol would be. */
static const char *inlined_name(Dwarf_Die *call, struct tf_arena *arena)
{
	const char *name = die_get_linkage_name(call);
	char *demangled;

	errno = 0;
	demangled = name ? dso__demangle_sym(NULL, /*kmodule=*/0, name) : NULL;
	arena->exhausted |= !demangled && errno == ENOMEM;
	name = view_text(arena, "%s", demangled ?: dwarf_diename(call) ?: "(inlined)");
	free(demangled);
	return name;
}

/* die_get_call_file() takes the files of the callee's unit, which with LTO is another. */
static struct source_frame place_of_call(Dwarf_Die *call)
{
	struct source_frame frame = { .line = max(die_get_call_lineno(call), 0) };
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word index;
	Dwarf_Die unit;

	if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &index) &&
	    !dwarf_getsrcfiles(dwarf_diecu(call, &unit, NULL, NULL), &files, NULL))
		frame.file = dwarf_filesrc(files, index, NULL, NULL);
	frame.file = frame.file ?: "";
	return frame;
}

size_t source_lines__frames(struct source_lines *lines, struct typeflow *flow, u64 address,
			    struct source_frame frames[MOST_SOURCE_FRAMES], struct tf_arena *arena)
{
	Dwarf_Die *unit = flow ? find_die(lines, flow, add_units, address) : NULL;
	Dwarf_Die *scope = unit ? find_die(lines, unit->cu, add_functions, address) : NULL;
	Dwarf_Die calls[MOST_SOURCE_FRAMES - 1];
	size_t depth = 0;

	arena->exhausted |= lines->arena.exhausted;
	while (scope && depth < ARRAY_SIZE(calls) &&
	       die_find_child(scope, is_inlined_at, &address, &calls[depth]))
		scope = &calls[depth++];

	frames[0] = find_line(unit, address, arena);
	for (size_t i = 0; i < depth; i++) {
		frames[i].function = inlined_name(&calls[depth - 1 - i], arena);
		frames[i + 1] = place_of_call(&calls[depth - 1 - i]);
	}
	return depth + 1;
}

const char *source_frame__place(const struct source_frame *frame, struct tf_arena *arena)
{
	const char *slash = srcline_full_filename ? NULL : strrchr(frame->file, '/');

	if (!*frame->file)
		return "";
	return view_text(arena, "%s:%d", slash ? slash + 1 : frame->file, frame->line);
}

const char *source_lines__find(struct source_lines *lines, struct typeflow *flow, u64 address,
			       struct tf_arena *arena)
{
	struct source_frame frame = find_line(find_die(lines, flow, add_units, address), address,
					      arena);

	arena->exhausted |= lines->arena.exhausted;
	return source_frame__place(&frame, arena);
}

void source_lines__exit(struct source_lines *lines)
{
	tf_table__exit(&lines->tables);
	tf_arena__exit(&lines->arena);
}
