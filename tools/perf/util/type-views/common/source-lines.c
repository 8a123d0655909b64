// SPDX-License-Identifier: GPL-2.0
/*
 * get_srcline() would find and open each file again, and not the way the engine
 * does for modules and --symfs.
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

static struct source_frame find_line(Dwarf_Die *unit, u64 address, struct tf_arena *arena)
{
	struct source_frame frame = {};
	Dwarf_Line *line;

	/* libdw does not tell a lack of memory from a lack of lines, but malloc() does. */
	errno = 0;
	line = unit->addr ? dwarf_getsrc_die(unit, address) : NULL;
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

size_t source_lines__frames(struct typeflow *flow, u64 address,
			    struct source_frame frames[MOST_SOURCE_FRAMES], struct tf_arena *arena)
{
	Dwarf_Die calls[MOST_SOURCE_FRAMES - 1], unit = {}, function = {}, *scope = &function;
	size_t depth = 0;

	arena->exhausted |= flow && typeflow__dies(flow, address, &unit, &function);
	while (function.addr && depth < ARRAY_SIZE(calls) &&
	       die_find_child(scope, is_inlined_at, &address, &calls[depth]))
		scope = &calls[depth++];

	frames[0] = find_line(&unit, address, arena);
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

const char *source_lines__find(struct typeflow *flow, u64 address, struct tf_arena *arena)
{
	Dwarf_Die unit = {}, function = {};
	struct source_frame frame;

	arena->exhausted |= typeflow__dies(flow, address, &unit, &function) < 0;
	frame = find_line(&unit, address, arena);
	return source_frame__place(&frame, arena);
}
