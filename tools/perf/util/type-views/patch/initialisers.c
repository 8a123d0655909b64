// SPDX-License-Identifier: GPL-2.0
/*
 * An initialiser that lists values without names compiles after a move, and gives them to
 * other members.  No binary shows that, so the sources that use the struct are read.
 */
#include "util/dso.h"
#include "definition.h"

struct reader {
	const struct definition *definition;
	const struct struct_model *model;
	const struct source *source;
	const char *tag;
	bool has_constructor;
	bool cxx;
	struct tf_table macros;		/* of this file and the struct's own: the name of each */
	struct tf_arena arena;
};

static void list_macros(struct reader *reader, const struct source *source)
{
	for (const struct token *token = source->tokens; token < source->end; token++) {
		if (token->starts_directive && token__is(token + 1, "define"))
			tf_table__set(&reader->macros, tf_hash__bytes(token[2].text, token[2].length),
				      (uintptr_t)&token[2]);
	}
}

/* Whether the braces at @open, of an array if there are @dimensions, rely on the order. */
static bool lists_values(struct reader *reader, const struct token *open, int dimensions)
{
	const struct token *close, *macro = tf_table__pointer(&reader->macros, tf_hash__bytes(open->text, open->length));

	if (macro && macro[1].length)
		open = token__is(macro + 1, "(") ? token__close(macro + 1) + 1 : macro + 1;
	close = token__is(open, "{") ? token__close(open) : open;
	for (const struct token *token = open + 1; token < close; token = token__close(token) + 1) {
		if (token->in_directive > open->in_directive ||
		    token__is(token, "0 NULL nullptr false ,") ||
		    !(token == open + 1 || token__is(token - 1, dimensions ? ", =" : ",")))
			continue;
		if (dimensions && (token__is(token, "{ [") || token__is_name(token))) {
			if (lists_values(reader, token, dimensions - 1))
				return true;
		} else if (reader->cxx || !token__is(token, ".") || !token__is_name(token + 1)) {
			/* C++ wants designators in order, too. */
			return true;
		}
	}
	return false;
}

/* @token may end the name of the type in "T a[2] = {...}, b = {...}", "(T){...}" or "T{...}". */
static bool starts_list(struct reader *reader, const struct token *token)
{
	const struct token *open = token - 1 - token__is(token - 1, "struct");

	if (token__is(token + 1, ")"))
		return token__is(open, "(") && (!token__is_name(open - 1) || token__is(open - 1, "return") || open->in_directive) &&
		       token__is(token + 2, "{") && lists_values(reader, token + 2, 0);
	if (token__is(token + 1, "{"))
		return !token__is(token - 1, "struct class public protected private : >") &&
		       lists_values(reader, token + 1, 0);
	do {
		int dimensions = 0;

		for (token++; token__is_name(token);)
			token += token__is(token + 1, "(") && *token->text == '_' ?
				 token__close(token + 1) + 1 - token : 1;
		for (; token__is(token, "["); dimensions++)
			token = token__close(token) + 1;
		token += token__is(token, "=");
		if (lists_values(reader, token, dimensions))
			return true;
		token = token__is(token, "{") ? token__close(token) + 1 : token;
	} while (token__is(token, ",") && token__is(token + 2, "= ["));
	return false;
}

/* Where the member that @token names is, before or after the moves; or -1. */
static s64 offset_of(const struct reader *reader, const struct token *token, bool after)
{
	const struct redesign *redesign = reader->definition->redesign;

	for (u32 i = 0; i < reader->model->nr_groups; i++) {
		if (token__is(token, struct_model__member(reader->model, i)->name ?: ""))
			return (after ? &redesign->advised : &redesign->original)->offsets[i];
	}
	return -1;
}

/* Whether the constructor at @token initialises a member from one that would come later. */
static bool uses_later_member(const struct reader *reader, const struct token *token)
{
	token = token__close(token + 1) + 1;
	token += token__is(token, "noexcept");
	for (; token__is(token, ": ,"); token++) {
		const struct token *member = token + 1, *end;

		while (token->length && !token__is(token, "( {"))
			token++;
		for (end = token__close(token); token < end; token++) {
			if (offset_of(reader, token, false) < offset_of(reader, member, false) &&
			    offset_of(reader, token, true) > offset_of(reader, member, true))
				return true;
		}
	}
	return false;
}

/* Typedefs are slow to look up, and only C outside a kernel is given to them. */
static bool names_type(struct reader *reader, const struct token *token)
{
	const struct subject *subject = reader->model->subject;

	if (token__is(token, "}"))
		return reader->source == reader->definition->source && token == token__close(reader->definition->open);
	if (token__is(token, reader->tag) &&
	    (reader->cxx || token__is(token - 1, "struct") || !strchr(tf_type__name(subject->type), ' ')))
		return true;
	return !reader->cxx && !dso__kernel(subject->sampled->parts->dso->dso) && token__is_name(token) &&
	       !token__is(token - 1, "struct union") && !token__is(token, "char short int long unsigned float double const static") &&
	       token__is_name(token + 1) + token__is(token + 1, ")") && starts_list(reader, token) &&
	       tf_type__has_alias(subject->type, view_text(&reader->arena, "%.*s", token->length, token->text));
}

static const char *check_source(struct reader *reader)
{
	const struct source *source = reader->source;

	tf_table__exit(&reader->macros);
	list_macros(reader, reader->definition->source);
	list_macros(reader, source);
	for (const struct token *token = source->tokens; token < source->end; token++) {
		const char *fault = NULL;

		if (reader->has_constructor) {
			if (token__is(token, reader->tag) && token__is(token + 1, "(") &&
			    uses_later_member(reader, token))
				fault = "initialises a member from one that would come later";
		} else if (names_type(reader, token) && starts_list(reader, token)) {
			fault = "initialises its members by their order";
		}
		if (fault)
			return view_text(reader->definition->arena, "%s:%u %s", source->path,
					 token->line + 1, fault);
	}
	return NULL;
}

const char *definition__check_initialisers(const struct definition *definition)
{
	const struct subject *subject = definition->redesign->model->subject;
	struct reader reader = {
		.definition = definition,
		.model = definition->redesign->model,
		.source = definition->source,
		.tag = tf_type__bare_name(subject->type),
		.cxx = subject->type->flags & TF_TYPE_CXX,
	};
	const char *fault;

	for (u32 i = 0; reader.cxx && i < definition->nr_statements; i++) {
		const struct token *name = statement__find(&definition->statements[i], reader.tag);

		reader.has_constructor |= name && token__is(name + 1, "(") && !token__is(name - 1, "~");
	}
	fault = check_source(&reader);
	for (u32 i = 0; !fault && i < subject->nr_reliances; i++) {
		const struct tf_reliance *what = &subject->reliances[i].what;
		const char *path = what->kind == TF_RELIES_SOURCE ? source__find(what->other, &reader.arena) : NULL;

		reader.source = path ? source__read(path, &reader.arena) : NULL;
		fault = reader.source ? check_source(&reader) : NULL;
		tf_arena__reset(&reader.arena);
	}
	tf_table__exit(&reader.macros);
	tf_arena__exit(&reader.arena);
	return fault;
}
