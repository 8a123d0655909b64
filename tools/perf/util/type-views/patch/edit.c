// SPDX-License-Identifier: GPL-2.0
/*
 * Makes the advised moves in the text of the source.  Lines move as they
 * are, so whatever debug info does not tell of a member goes with it.
 */
#include "util/dso.h"
#include "definition.h"

/* A group's statements, and its lines with their comments. */
struct extent {
	const struct statement *first;
	const struct statement *last;
	const char *name;
	u32 top;
	u32 bottom;
	bool has_own_statements;
	bool has_own_lines;
};

struct editor {
	const struct definition *definition;
	const struct struct_model *model;
	const struct arrangement *advised;
	struct extent *extents;
	struct source_row *rows;	/* with the edits, which count only if all can be made */
	struct tf_arena *arena;
	bool in_kernel;
};

/* Unlike view_text(), this keeps every byte. */
static void append(struct editor *editor, u32 row, const char *text, size_t length)
{
	const char *old = editor->rows[row].added ?: "";
	char *longer = tf_arena__alloc(editor->arena, strlen(old) + length + 1);

	memcpy(stpcpy(longer, old), text, length);
	editor->rows[row].added = longer;
}

static size_t indent_of(const struct source_row *row)
{
	return strspn(row->text, " \t");
}

static bool is_comment(const struct source_row *row)
{
	return !row->nr_tokens && (row->runs_on || !strchr("\r\n\f", row->text[indent_of(row)]));
}

static struct extent find_extent(const struct editor *editor, const struct member_group *group, u32 above)
{
	const struct definition *definition = editor->definition;
	const struct tf_member **members = editor->model->packing.members + group->first;
	const struct source_row *rows = editor->rows;
	struct extent extent = {
		.first = &definition->statements[definition->statement_of[members[0]->index]],
		.last = &definition->statements[definition->statement_of[members[group->count - 1]->index]],
		.name = struct_model__name(editor->model, group, /*last=*/false),
	};
	u32 line = extent.first->first->line, nr_members = 0;

	for (above = max(above, extent.first->first[-1].line); rows[above].runs_on;)
		above++;
	for (extent.top = line; extent.top > above + 1 && is_comment(&rows[extent.top - 1]);)
		extent.top--;
	/* A comment below a member belongs to it if it starts beside it, or is indented further. */
	for (extent.bottom = extent.last->last->line; rows[extent.bottom].runs_on ||
	     (is_comment(&rows[extent.bottom + 1]) && indent_of(&rows[extent.bottom + 1]) > indent_of(&rows[line]));)
		extent.bottom++;

	for (const struct statement *statement = extent.first; statement <= extent.last; statement++)
		nr_members += statement->nr_members;
	extent.has_own_statements = nr_members == group->count;
	extent.has_own_lines = above < extent.top && extent.last->last[1].line > extent.bottom;
	return extent;
}

/* Whether @later needs a name that @earlier declares: a type, a constant, or in C++ a member. */
static bool depends_on(const struct editor *editor, const struct statement *later,
		       const struct statement *earlier)
{
	const char *outside = editor->model->subject->type->flags & TF_TYPE_CXX ? "; = [ { :" : "{";
	const struct token *name = earlier->first;
	bool is_method = !earlier->nr_members && statement__find(earlier, "(") &&
			 !statement__find(earlier, "define typedef using enum constexpr =");

	if (is_method || (!later->nr_members && token__is(later->last, "}")))
		return false;
	for (int depth = 0; name <= earlier->last && (depth || !token__is(name, "=")); name++) {
		bool is_declared = name->in_directive ? token__is(name - 1, "define") :
				   token__is(name + 1, depth ? ", = }" : outside);

		depth += token__is(name, "{") - token__is(name, "}");
		if (is_declared && token__is_name(name) && !token__is(name, "struct union enum public protected private") &&
		    statement__find(later, view_text(editor->arena, "%.*s", name->length, name->text)))
			return true;
	}
	return false;
}

/*
 * What a condition leaves out was not searched, so none is crossed.  But a kernel has them in most
 * structs, and one that holds only members that it was built with hides nothing.
 */
static const struct statement *skip_enabled_option(const struct editor *editor, const struct statement *start,
						   const struct statement *end)
{
	const struct statement *at = start + 1;

	if (!editor->in_kernel || !start->first->in_directive || !token__is(start->first + 1, "if ifdef"))
		return start;
	while (at < end && at->nr_members && !statement__find(at, "{"))
		at++;
	return at < end && at->first->in_directive && token__is(at->first + 1, "endif") ? at : start;
}

/* Why the group at @own cannot go @after or before the one at @anchor, or NULL. */
static const char *why_not_movable(const struct editor *editor, const struct extent *own,
				   const struct extent *anchor, bool after)
{
	const struct statement *place = after ? anchor->last + 1 : anchor->first, *end = max(place, own->last + 1);
	const struct extent *crowded = own->has_own_statements && own->has_own_lines ? anchor : own;

	if (crowded == own || !anchor->has_own_statements || !anchor->has_own_lines)
		return view_text(editor->arena, "%s shares line %u with another member, or with a brace",
				 crowded->name, crowded->first->first->line + 1);

	for (const struct statement *other = min(place, own->first); other < end; other++) {
		const struct token *token = other->first;

		if (skip_enabled_option(editor, other, end) != other) {
			other = skip_enabled_option(editor, other, end);
			continue;
		}
		if (token->in_directive && !token__is(token + 1, "define"))
			return view_text(editor->arena, "%s would cross the #%.*s in line %u", own->name,
					 token[1].length, token[1].text, token->line + 1);
		for (const struct statement *part = own->first; part <= own->last; part++) {
			if ((other < own->first || other > own->last) &&
			    depends_on(editor, max(part, other), min(part, other)))
				return view_text(editor->arena, "line %u needs what line %u declares",
						 max(part, other)->first->line + 1, min(part, other)->first->line + 1);
		}
	}
	return NULL;
}

/* Adds a line that ends as its neighbour does, and is indented as the line @like. */
static void add_line(struct editor *editor, u32 row, u32 like, const char *text)
{
	const struct source_row *neighbour = &editor->rows[row];

	append(editor, row, editor->rows[like].text, indent_of(&editor->rows[like]));
	append(editor, row, text, strlen(text));
	append(editor, row, "\r", neighbour->length > 1 && neighbour->text[neighbour->length - 2] == '\r');
	append(editor, row, "\n", 1);
}

/* Puts the lines of @group after @row, with the alignment that it is to get. */
static void add_group(struct editor *editor, u32 group, u32 row)
{
	const struct extent *extent = &editor->extents[group];
	const struct tf_member *member = struct_model__member(editor->model, group);
	const char *text = editor->rows[extent->top].text, *end = editor->rows[extent->bottom + 1].text;
	bool leads = !member->name || statement__find(extent->first, "= {");
	const char *place = leads ? extent->first->first->text : extent->first->last->text;
	const char *mark = view_text(editor->arena, !leads ? " __attribute__((aligned(%u)))" :
				     member->owner->flags & TF_TYPE_CXX ? "alignas(%u) " : "_Alignas(%u) ",
				     editor->model->line_size);

	mark = editor->in_kernel && !leads ? " ____cacheline_aligned_in_smp" : mark;
	append(editor, row, text, place - text);
	append(editor, row, mark, editor->advised->starts_line[group] ? strlen(mark) : 0);
	append(editor, row, place, end - place);
	for (u32 i = extent->top; i <= extent->bottom; i++)
		editor->rows[i].is_removed = true;
}

static const char *access_of(const struct editor *editor, u32 group)
{
	return tf_type__source(editor->model->subject->type, struct_model__member(editor->model, group)).access;
}

/* Moves the group at @position of the new order beside the nearest that stays, before or after it. */
static const char *move_group(struct editor *editor, u32 position, int step, u32 *row)
{
	const u32 *order = editor->advised->order;
	u32 group = order[position], anchor;
	const char *fault;

	while (editor->advised->is_moved[order[position]]) {
		position += step;
		if (position - editor->model->first_movable >= editor->model->nr_groups - editor->model->first_movable)
			return "no member that stays in place is beside it";
	}
	anchor = order[position];
	fault = why_not_movable(editor, &editor->extents[group], &editor->extents[anchor], step < 0);
	if (fault)
		return fault;

	*row = step < 0 ? editor->extents[anchor].bottom : editor->extents[anchor].top - 1;
	for (int i = 0; i < 2; i++) {
		if (strcmp(access_of(editor, group), access_of(editor, anchor)))
			add_line(editor, *row, editor->definition->open->line,
				 view_text(editor->arena, "%s:", access_of(editor, i ? anchor : group)));
		if (!i)
			add_group(editor, group, *row);
	}
	return NULL;
}

static const char *edit(struct editor *editor)
{
	const struct arrangement *advised = editor->advised;
	const struct struct_model *model = editor->model;
	bool shifts = false, goes_before = true;

	for (u32 i = model->first_movable; i < model->nr_groups; i++) {
		u32 group = advised->order[i], row = editor->extents[group].bottom;
		const struct extent *extent = &editor->extents[group];
		const char *fault = NULL;

		if ((advised->starts_line[group] || advised->has_gap[group]) &&
		    (!extent->has_own_statements || editor->rows[extent->bottom].is_removed ||
		     (advised->has_gap[group] ? extent->last->last[1].line <= row :
						struct_model__member(model, group)->bit_size)))
			return view_text(editor->arena, "%s shares line %u with another member, or with a brace",
					 extent->name, extent->first->first->line + 1);

		/* Once a group has gone before the next that stays, those that follow it must too. */
		goes_before &= advised->is_moved[group];
		if (advised->is_moved[group] && !goes_before)
			fault = move_group(editor, i, -1, &row);
		goes_before |= !!fault;
		if (goes_before) {
			const char *other = move_group(editor, i, 1, &row);

			if (other)
				return fault ?: other;
		}
		if (!advised->is_moved[group] && advised->starts_line[group])
			add_group(editor, group, row);
		if (advised->has_gap[group])
			add_line(editor, row, extent->first->first->line, struct_model__gap(model, group));
		shifts |= advised->is_moved[group] || (advised->has_gap[group] && i + 1 < model->nr_groups);
	}
	return shifts ? definition__check_initialisers(editor->definition) : NULL;
}

const char *definition__edit(const struct definition *definition)
{
	const struct struct_model *model = definition->redesign->model;
	struct source *source = definition->source;
	struct editor editor = {
		.definition = definition,
		.model = model,
		.advised = &definition->redesign->advised,
		.extents = tf_arena__array(model->arena, model->nr_groups, sizeof(*editor.extents)),
		.rows = tf_arena__dup(model->arena, source->rows, (source->nr_rows + 1) * sizeof(*editor.rows)),
		.arena = model->arena,
		.in_kernel = dso__kernel(model->subject->sampled->parts->dso->dso),
	};
	const char *fault;

	for (u32 i = definition->open->line; i < token__close(definition->open)->line; i++) {
		if (source->rows[i].is_removed || source->rows[i].added)
			return "the patch has another change in the same lines";
	}
	for (u32 i = model->first_movable; i < model->nr_groups; i++)
		editor.extents[i] = find_extent(&editor, &model->groups[i], i ? editor.extents[i - 1].bottom : 0);
	fault = edit(&editor);
	if (!fault)
		source->rows = editor.rows;
	source->is_edited |= !fault;
	return fault;
}
