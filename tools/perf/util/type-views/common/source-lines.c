// SPDX-License-Identifier: GPL-2.0
/*
 * get_srcline() would find and open each file again, and not the way the engine
 * does for modules and --symfs.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <linux/types.h>

#include "util/dwarf-aux.h"
#include "util/srcline.h"
#include "util/type-profile/callers/via.h"
#include "source-lines.h"

static struct source_frame find_line(Dwarf_Die *unit, u64 address)
{
	struct source_frame frame = {};
	Dwarf_Line *line;

	/* libdw does not tell a lack of memory from a lack of lines, but malloc() does. */
	errno = 0;
	line = unit->addr ? dwarf_getsrc_die(unit, address) : NULL;
	if (!line && errno == ENOMEM)
		tf_out_of_memory();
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
static const char *function_name(Dwarf_Die *die, struct tf_arena *arena)
{
	const char *name = dwarf_hasattr_integrate(die, DW_AT_linkage_name) ?
			   die_get_linkage_name(die) : NULL;
	char *demangled = name ? dso__demangle_sym(NULL, /*kmodule=*/0, name) : NULL;

	name = view_text(arena, "%s", demangled ?: dwarf_diename(die) ?: "(inlined)");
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

	if (flow)
		typeflow__dies(flow, address, &unit, &function);
	while (function.addr && depth < ARRAY_SIZE(calls) &&
	       die_find_child(scope, is_inlined_at, &address, &calls[depth]))
		scope = &calls[depth++];

	frames[0] = find_line(&unit, address);
	for (size_t i = 0; i < depth; i++) {
		frames[i].function = function_name(&calls[depth - 1 - i], arena);
		frames[i + 1] = place_of_call(&calls[depth - 1 - i]);
	}
	if (function.addr)
		frames[depth].function = function_name(&function, arena);
	return depth + 1;
}

static const char *source_frame__place(const struct source_frame *frame, struct tf_arena *arena)
{
	const char *slash = srcline_full_filename ? NULL : strrchr(frame->file, '/');

	if (!*frame->file)
		return "";
	return view_text(arena, "%s:%d", slash ? slash + 1 : frame->file, frame->line);
}

enum file_kind { FILE_OF_SYSTEM, FILE_HEADER, FILE_SOURCE };

static enum file_kind file_kind(const char *path)
{
	const char *suffix = strrchr(path, '.');

	if (!suffix || strchr(suffix, '/') || strstarts(path, "/usr/include/") ||
	    strstarts(path, "/usr/lib/") || strstr(path, "/include/c++/") ||
	    strstarts(path, "/rustc/") || strstarts(path, "/usr/src/rustc") ||
	    strstr(path, "/.cargo/registry/"))
		return FILE_OF_SYSTEM;
	return tolower(suffix[1]) == 'h' || !strcmp(suffix, ".inl") || !strcmp(suffix, ".ipp") ?
	       FILE_HEADER : FILE_SOURCE;
}

/* The innermost in a source file; in code that is all in headers, the outermost of its own. */
static size_t users_frame(const struct source_frame *frames, size_t count)
{
	size_t best = 0;

	for (size_t i = 1; i < count && file_kind(frames[best].file) != FILE_SOURCE; i++) {
		if (*frames[i].file && file_kind(frames[i].file) >= file_kind(frames[best].file))
			best = i;
	}
	return best;
}

struct source_line source_line__at(struct typeflow *flow, u64 address, const char *function,
				   struct tf_arena *arena)
{
	struct source_frame frames[MOST_SOURCE_FRAMES];
	size_t user = users_frame(frames, source_lines__frames(flow, address, frames, arena));
	struct source_line line = {
		.place = source_frame__place(&frames[user], arena),
		.helper = user ? source_frame__place(&frames[0], arena) : "",
		.path = frames[user].file,
		.function =
			function_title(arena, frames[user].function ?: function ?: "(no symbol)"),
	};

	line.text = *line.helper ? view_text(arena, "%s (%s)", line.place, line.helper) :
		    *line.place ? line.place : line.function;
	return line;
}

struct source_line source_line__of_site(const struct type_site *site, struct tf_arena *arena)
{
	struct source_line line = source_line__at(site->flow, site->answer.instruction,
						  site->sym ? site->sym->name : NULL, arena);
	const struct site_call *call = type_site__call(site);
	struct source_line caller;

	if (!call->flow || file_kind(line.path) != FILE_OF_SYSTEM)
		return line;

	/* A container's own function is a helper too, though it was not inlined. */
	caller = source_line__at(call->flow, call->address, NULL, arena);
	caller.helper = *line.helper ? line.helper : line.text;
	caller.text = view_text(arena, "%s (%s)", caller.place, caller.helper);
	return *caller.place ? caller : line;
}

const char *type_site__code(const struct type_site *site, struct tf_arena *arena)
{
	if (!site->sym)
		return view_text(arena, "%#" PRIx64, site->ip);
	return view_text(arena, "%s+0x%" PRIx64, function_title(arena, site->sym->name),
			 site->ip - site->sym->start);
}

static int by_falling_period(const void *left, const void *right)
{
	const struct source_line *a = left, *b = right;

	return type_count__compare(&a->count, &b->count) ?: strcmp(a->text, b->text) ?:
	       strcmp(a->function, b->function);
}

/* A line that calls several helpers is one line, with the helper of its hottest site. */
static void add_site(struct source_lines *lines, struct tf_table *numbers,
		     const struct type_site *site, struct tf_arena *arena)
{
	struct source_line found = source_line__of_site(site, arena), *line;
	u64 key = tf_hash__mix(tf_hash__string(found.path),
			       tf_hash__string(*found.place ? found.place : found.function));

	if (!tf_table__get(numbers, key)) {
		tf_arena__push(arena, lines->lines, lines->count, found);
		tf_table__set(numbers, key, lines->count);
	}
	line = &lines->lines[tf_table__get(numbers, key) - 1];
	if (!line->site || site->count.period > line->site->count.period) {
		line->site = site;
		line->helper = found.helper;
		line->text = found.text;
	}
	type_count__add(&line->count, &site->count);
}

void source_lines__init(struct source_lines *lines, struct site_span span, struct tf_arena *arena)
{
	struct tf_table numbers = {};
	const struct type_site *site;

	*lines = (struct source_lines){};
	span = site_span__of_measure(span, site_span__measure(span), arena);
	site_span__for_each(span, site)
		add_site(lines, &numbers, site, arena);
	sort_array(lines->lines, lines->count, by_falling_period);
	tf_table__exit(&numbers);
}

const char *source_lines__text(const struct source_lines *lines, size_t most,
			       struct tf_arena *arena)
{
	const char *text = "";

	for (size_t i = 0; i < min(most, lines->count); i++)
		text = view_text(arena, "%s%s%s", text, i ? ", " : "", lines->lines[i].text);
	return lines->count > most ?
	       view_text(arena, "%s and %zu more", text, lines->count - most) :
				     text;
}
