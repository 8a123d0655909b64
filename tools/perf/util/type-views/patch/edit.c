// SPDX-License-Identifier: GPL-2.0
/*
 * Makes the advised moves in the text of the source.  Lines move as they
 * are, so whatever debug info does not tell of a member goes with it.
 */
#include "util/dso.h"
#include "definition.h"

/* @rows are the struct's file with its edits, which count only if all of them can be made. */
struct editor {
	struct definition definition;
	const struct struct_model *model;
	struct source_row *rows;
	struct tf_arena *arena;
};

/* A block's statements, and its lines with their comments. */
struct extent {
	const struct statement *first;
	const struct statement *last;
	u32 top;
	u32 bottom;
};

/* Unlike view_text(), this keeps every byte. */
static void append(struct editor *editor, u32 row, const char *text, size_t length)
{
	const char **added = &editor->rows[row].added;
	size_t old = strlen(*added ?: "");
	char *longer = tf_arena__alloc(editor->arena, old + length + 1);

	memcpy(mempcpy(longer, *added ?: "", old), text, length);
	*added = longer;
}

/* Adds a line that ends as its neighbour does, and is indented as the line @like. */
static void add_line(struct editor *editor, u32 row, const char *like, const char *text)
{
	const struct source_row *neighbour = &editor->rows[row];
	bool has_return = neighbour->length > 1 && neighbour->text[neighbour->length - 2] == '\r';

	append(editor, row, like, strspn(like, " \t"));
	append(editor, row, text, strlen(text));
	append(editor, row, &"\r\n"[!has_return], 1 + has_return);
}

static size_t indent_of(const struct source_row *row)
{
	return strspn(row->text, " \t");
}

static bool is_comment(const struct source_row *row)
{
	return !row->nr_tokens && (row->runs_on || !isspace(row->text[indent_of(row)]));
}

/* A comment below a member belongs to it if it starts beside it, or is indented further. */
static u32 bottom_of(const struct source_row *rows, const struct statement *statement)
{
	u32 row = statement->last->line;

	while (rows[row].runs_on ||
	       (is_comment(&rows[row + 1]) &&
		indent_of(&rows[row + 1]) > indent_of(&rows[statement->first->line])))
		row++;
	return row;
}

static struct extent extent_of(const struct editor *editor, u32 block)
{
	const struct definition *definition = &editor->definition;
	const struct block *own = &editor->model->blocks[block];
	const struct tf_member **members = editor->model->packing.members + own->first;
	struct extent extent = {
		.first = &definition->statements[definition->statement_of[members[0]->index]],
		.last = &definition->statements[definition->statement_of[members[own->count - 1]->index]],
	};
	struct statement brace = { definition->open, definition->open, 0 };
	u32 above = bottom_of(editor->rows, extent.first == definition->statements ? &brace :
					    extent.first - 1);

	if (extent.first == definition->statements || !extent.first[-1].nr_members) {
		for (above = extent.first->first[-1].line; editor->rows[above].runs_on;)
			above++;
	}
	extent.top = extent.first->first->line;
	while (extent.top > above + 1 && is_comment(&editor->rows[extent.top - 1]))
		extent.top--;
	extent.bottom = bottom_of(editor->rows, extent.last);
	return extent;
}

static bool starts_own_line(const struct editor *editor, struct extent extent)
{
	return extent.first->first[-1].line < extent.top && !editor->rows[extent.top - 1].runs_on;
}

static bool ends_own_line(struct extent extent)
{
	return extent.last->last[1].line > extent.bottom;
}

/* Whether its statements declare no other block. */
static bool stands_alone(const struct editor *editor, u32 block)
{
	struct extent extent = extent_of(editor, block);

	return (block == editor->model->first_movable || extent_of(editor, block - 1).last < extent.first) &&
	       (block + 1 == editor->model->nr_blocks || extent_of(editor, block + 1).first > extent.last);
}

/* Whether @later needs a name that @earlier declares: a type, a constant, or in C++ a member. */
static bool depends_on(const struct editor *editor, const struct statement *later,
		       const struct statement *earlier)
{
	const char *outside = editor->model->subject->type->flags & TF_TYPE_CXX ? "; = [ { :" : "{";
	const struct token *name = earlier->first;
	int depth = 0;

	if (!name->in_directive &&
	    ((!earlier->nr_members && statement__find(earlier, "(") &&
	      !statement__find(earlier, "typedef using enum constexpr =")) ||
	     (!later->nr_members && token__is(later->last, "}"))))
		return false;
	for (; name <= earlier->last && (depth || !token__is(name, "=")); name++) {
		bool is_declared = name->in_directive ? token__is(name - 1, "define") :
				   token__is(name + 1, depth ? ", = }" : outside);

		depth += token__is(name, "{") - token__is(name, "}");
		if (is_declared && token__is_name(name) && !token__is(name, "struct union enum") &&
		    !token__is(name, "public protected private") &&
		    statement__find(later, view_text(editor->arena, "%.*s", name->length, name->text)))
			return true;
	}
	return false;
}

/*
 * What a condition leaves out was not searched, so none is crossed.  But a kernel has them in most
 * structs, and one that holds only members that it was built with hides nothing.
 */
static const struct statement *end_of_enabled_option(const struct editor *editor, const struct statement *at,
						     const struct statement *end)
{
	if (!dso__kernel(editor->model->subject->sampled->parts->dso->dso) || !at->first->in_directive ||
	    !token__is(at->first + 1, "if ifdef"))
		return NULL;
	while (++at < end && at->nr_members && !statement__find(at, "{"))
		;
	return at < end && at->first->in_directive && token__is(at->first + 1, "endif") ? at : NULL;
}

/* Why @block cannot go to just before the statement @place, or NULL. */
static const char *why_not_movable(const struct editor *editor, u32 block,
				   const struct statement *place)
{
	const char *name = struct_model__name(editor->model, &editor->model->blocks[block], false);
	struct extent extent = extent_of(editor, block);
	const struct statement *other, *end = max(place, extent.last + 1);

	if (!stands_alone(editor, block) || !starts_own_line(editor, extent) || !ends_own_line(extent))
		return view_text(editor->arena, "%s shares line %u with another member, or with a brace",
				 name, extent.first->first->line + 1);

	for (other = min(place, extent.first); other < end; other++) {
		const struct token *token = other->first;
		const struct statement *endif = end_of_enabled_option(editor, other, end);

		if (endif) {
			other = endif;
			continue;
		}
		if (token->in_directive && !token__is(token + 1, "define"))
			return view_text(editor->arena, "%s would cross the #%.*s in line %u", name,
					 token[1].length, token[1].text, token->line + 1);
		if (other >= extent.first && other <= extent.last)
			continue;
		for (const struct statement *own = extent.first; own <= extent.last; own++) {
			if (depends_on(editor, max(own, other), min(own, other)))
				return view_text(editor->arena, "line %u needs what line %u declares",
						 max(own, other)->first->line + 1,
						 min(own, other)->first->line + 1);
		}
	}
	return NULL;
}

/* Why the blocks at [@first, @end) of the new order cannot go after or before @anchor, or NULL. */
static const char *why_not_beside(const struct editor *editor, u32 first, u32 end, u32 anchor,
				  bool after)
{
	const u32 *order = editor->definition.redesign->advised.order;
	struct extent extent = extent_of(editor, anchor);
	const char *fault = NULL;

	if (after ? !ends_own_line(extent) || (anchor + 1 < editor->model->nr_blocks &&
					       extent_of(editor, anchor + 1).first <= extent.last) :
		    !starts_own_line(editor, extent) || !stands_alone(editor, anchor))
		return view_text(editor->arena, "%s shares line %u with another member, or with a brace",
				 struct_model__name(editor->model, &editor->model->blocks[anchor], after),
				 extent.last->last->line + 1);
	for (u32 i = first; !fault && i < end; i++)
		fault = why_not_movable(editor, order[i], after ? extent.last + 1 : extent.first);
	return fault;
}

/* Puts the lines of @block after @row, with the alignment that it is to get. */
static void add_block(struct editor *editor, u32 block, u32 row)
{
	const struct tf_type *type = editor->model->subject->type;
	struct extent extent = extent_of(editor, block);
	const char *text = editor->rows[extent.top].text, *mark = "";
	const char *end = editor->rows[extent.bottom].text + editor->rows[extent.bottom].length;
	const char *place = end;
	u32 size = editor->model->line_size;

	if (!editor->definition.redesign->advised.starts_line[block]) {
		/* Nothing is added. */
	} else if (!struct_model__member(editor->model, block)->name || statement__find(extent.first, "= {")) {
		place = extent.first->first->text;
		mark = view_text(editor->arena, "%s(%u) ", type->flags & TF_TYPE_CXX ? "alignas" : "_Alignas",
				 size);
	} else {
		place = extent.first->last->text;
		mark = dso__kernel(editor->model->subject->sampled->parts->dso->dso) ?
		       " ____cacheline_aligned_in_smp" :
		       view_text(editor->arena, " __attribute__((aligned(%u)))", size);
	}
	append(editor, row, text, place - text);
	append(editor, row, mark, strlen(mark));
	append(editor, row, place, end - place);
	for (u32 i = extent.top; i <= extent.bottom; i++)
		editor->rows[i].is_removed = true;
}

static const char *access_of(const struct editor *editor, u32 block)
{
	return tf_type__source(editor->model->subject->type, struct_model__member(editor->model, block)).access;
}

static void add_gap(struct editor *editor, u32 block, u32 row, const char *like)
{
	if (editor->definition.redesign->advised.has_gap[block])
		add_line(editor, row, like, struct_model__gap(editor->model, block));
}

/* The blocks at [@first, @end) of the new order all move, and those around them do not. */
static const char *move_blocks(struct editor *editor, u32 first, u32 end)
{
	const u32 *order = editor->definition.redesign->advised.order;
	bool after = first > editor->model->first_movable;
	const char *fault = after ? why_not_beside(editor, first, end, order[first - 1], true) : "";
	const char *access, *like = editor->rows[editor->definition.open->line].text;
	u32 anchor = fault ? end : first - 1, row;

	if (fault && end < editor->model->nr_blocks) {
		const char *other = why_not_beside(editor, first, end, order[end], false);

		fault = other && after ? fault : other;
	}
	if (fault)
		return *fault ? fault : "all of its members would move";

	row = anchor == end ? extent_of(editor, order[anchor]).top - 1 :
			      extent_of(editor, order[anchor]).bottom;
	access = access_of(editor, order[anchor]);
	for (u32 i = first; i <= end; i++) {
		const char *own = access_of(editor, order[i < end ? i : anchor]);

		if (strcmp(own, access))
			add_line(editor, row, like, view_text(editor->arena, "%s:", own));
		access = own;
		if (i == end)
			break;
		add_block(editor, order[i], row);
		add_gap(editor, order[i], row, editor->rows[extent_of(editor, order[i]).first->first->line].text);
	}
	return NULL;
}

static const char *edit(struct editor *editor)
{
	const struct arrangement *advised = &editor->definition.redesign->advised;
	const struct struct_model *model = editor->model;
	const char *fault = NULL;
	bool shifts = false;

	for (u32 i = model->first_movable, end; !fault && i < model->nr_blocks; i = end) {
		u32 block = advised->order[i];
		struct extent extent = extent_of(editor, block);

		for (end = i; end < model->nr_blocks && advised->is_moved[advised->order[end]];)
			end++;
		shifts |= end > i || (advised->has_gap[block] && i + 1 < model->nr_blocks);
		if (end > i) {
			fault = move_blocks(editor, i, end);
			continue;
		}
		end++;
		if (advised->starts_line[block] &&
		    (!stands_alone(editor, block) || struct_model__member(editor->model, block)->bit_size ||
		     editor->rows[extent.bottom].is_removed))
			return view_text(editor->arena, "%s cannot be aligned by itself in line %u",
					 struct_model__name(model, &model->blocks[block], false),
					 extent.first->first->line + 1);
		if (advised->starts_line[block])
			add_block(editor, block, extent.bottom);
		if (advised->has_gap[block])
			fault = why_not_beside(editor, 0, 0, block, /*after=*/true);
		add_gap(editor, block, extent.bottom, editor->rows[extent.first->first->line].text);
	}
	return fault ?: shifts ? definition__check_initialisers(&editor->definition) : NULL;
}

const char *definition__edit(const struct definition *definition)
{
	struct source *source = definition->source;
	struct editor editor = {
		.definition = *definition,
		.model = definition->redesign->model,
		.rows = tf_arena__array(definition->arena, source->nr_rows + 1, sizeof(*editor.rows)),
		.arena = definition->arena,
	};
	const char *fault;

	for (u32 i = definition->open->line; i < token__close(definition->open)->line; i++) {
		if (source->rows[i].is_removed || source->rows[i].added)
			return "the patch has another change in the same lines";
	}
	memcpy(editor.rows, source->rows, source->nr_rows * sizeof(*editor.rows));
	editor.rows[source->nr_rows].text = "\n";
	fault = edit(&editor);
	if (!fault)
		source->rows = editor.rows;
	return fault;
}
