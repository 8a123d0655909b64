// SPDX-License-Identifier: GPL-2.0
/*
 * Finds each member's declaration.  gcc leaves no checksum of a source, and a checkout
 * changes its time, so the text itself is compared with the debug info: every member
 * must be on its line, with its type, and there must be no others.
 */
#include <stdlib.h>

#include "definition.h"

#define SIZING_WORDS	"char short long unsigned float double"
/* Source and debug info need not agree on these. */
#define LOOSE_WORDS	"int signed const volatile restrict struct class union enum _Atomic _Bool"

const struct token *statement__find(const struct statement *statement, const char *words)
{
	for (const struct token *token = statement->first; token <= statement->last; token++) {
		if (token__is(token, words))
			return token;
	}
	return NULL;
}

static u32 line_of(const struct tf_member *member)
{
	member = member_first_named(member);
	return tf_type__source(member->owner, member).line - 1;
}

/* Such as PyObject_HEAD, which brings its own semicolon. */
static bool is_lone_macro(const struct tf_type *type, const struct token *token)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	while (token[1].line != token->line && count--) {
		if (line_of(&members[count]) == token->line)
			return true;
	}
	return false;
}

static const struct token *find_last(const struct tf_type *type, const struct token *first,
				     const struct token *close)
{
	const struct token *token = first;
	bool is_function = false;

	while (token->in_directive && token[1].in_directive && !token[1].starts_directive)
		token++;
	if (token->in_directive || is_lone_macro(type, first))
		return token;

	for (; token < close && !token__is(token, ";"); token++) {
		if (token__is(token, ":") && token__is(token - 1, "public protected private"))
			return token;
		is_function |= token__is(token, "(") && (type->flags & TF_TYPE_CXX) &&
			       !token__is(first, "struct class union enum");
		token = token__close(token);
		if (is_function && token__is(token, "}") && !token__is(token + 1, "; , {"))
			return token;
	}
	return min(token, close - 1);
}

/* In which a name need not appear, and a type does not. */
static bool is_macro(const struct statement *statement)
{
	const struct token *first = statement->first;

	return first == statement->last || token__is(first + 1, ";") ||
	       (token__is(first + 1, "(") && !token__is(first + 2, "*"));
}

/* Whether it is the number in @text, if it is a plain number at all. */
static bool may_equal(const struct token *token, const char *text)
{
	return !isdigit(*token->text) || !token__is(token + 1, "] ; ,") ||
	       strtoull(token->text, NULL, 0) == strtoull(text, NULL, 0);
}

/* Whether the words before @name can declare @member.  What a macro may hide is let pass. */
static bool has_type(const struct statement *statement, const struct token *name,
		     const struct tf_member *member, struct tf_arena *arena)
{
	const char *before, *after;
	int balance = 0;

	tf_member__spelling(member, &before, &after);
	if ((*after == '[') != token__is(name + 1, "[") || !member->bit_size == token__is(name + 1, ":") ||
	    (*after == '[' && !may_equal(name + 2, after + 1)) ||
	    (member->bit_size && !may_equal(name + 2, view_text(arena, "%u", member->bit_size))))
		return false;

	for (const struct token *token = statement->first; token < name; token++) {
		if (token__is(token, "( { < ,") ||
		    strspn(token->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == token->length)
			return true;
		balance += token__is(token, SIZING_WORDS " *");
	}
	for (struct token word = { .text = before }; *word.text && *word.text != '<'; word.text += word.length) {
		for (word.length = 1; token__is_name(&word) &&
		     (isalnum(word.text[word.length]) || word.text[word.length] == '_');)
			word.length++;
		balance -= token__is(&word, SIZING_WORDS " *");
		if (token__is_name(&word) && !token__is(&word, LOOSE_WORDS) &&
		    !strchr(word.text, ':') &&
		    !statement__find(statement, view_text(arena, "%.*s", word.length, word.text)))
			return false;
	}
	return !balance;
}

/* Return: whether it was found. */
static bool find_member(struct definition *definition, const struct tf_member *member)
{
	const char *name = member_first_named(member)->name ?: "";
	u32 line = line_of(member);

	for (u32 i = 0; i < definition->nr_statements; i++) {
		struct statement *statement = &definition->statements[i];
		const struct token *found = NULL;

		if (statement->first->line > line || statement->last->line < line)
			continue;
		for (const struct token *token = statement->first; token <= statement->last; token++) {
			if (token->line == line && token__is(token, name) &&
			    (!found || !token__is(found + 1, "; , [ = { : )") ||
			     token__is(found - 1, "struct union enum")))
				found = token;
		}
		if (is_macro(statement) ||
		    (found && (!member->name || has_type(statement, found, member, definition->arena)))) {
			definition->statement_of[member->index] = i;
			statement->nr_members++;
			return true;
		}
	}
	return false;
}

/* How many data members it surely declares. */
static u32 count_declared(const struct statement *statement)
{
	const struct token *bracket = statement__find(statement, "("), *last = statement->last;
	const struct token *colon = statement__find(statement, ":");
	u32 count = 1;

	if (is_macro(statement) || !token__is(last, ";") || token__is(last - 1, "}") ||
	    (bracket && !token__is(bracket + 1, "*")) ||
	    (colon && (colon == statement->first + 1 || token__is(colon - 1, SIZING_WORDS " int ,"))) ||
	    (token__is(statement->first, "struct class union enum") && last == statement->first + 2) ||
	    statement__find(statement, "static typedef using friend template operator"))
		return 0;
	for (const struct token *token = statement->first; token < last && !token__is(token, "<");
	     token = token__close(token) + 1)
		count += token__is(token, ",") && !token__is(token + 1, ":");
	return count;
}

static const char *changed(const struct definition *definition, const char *how)
{
	return view_text(definition->arena, "%s has changed since the build: %s",
			 definition->source->path, how);
}

const char *definition__read(struct definition *definition)
{
	const struct tf_type *type = definition->redesign->model->subject->type;
	u32 count, line = tf_type__source(type, NULL).line - 1;
	const struct tf_member *members = tf_type__members(type, &count);
	const struct token *token = definition->source->tokens, *close;
	struct tf_arena *arena = definition->arena;
	int nr_conditions = 0;

	while (token->length && (token->line < line || !token__is(token, "{")))
		token++;
	if (token->in_directive)
		return "a macro defines it";
	definition->open = token;
	close = token__close(token);
	for (token++; token < close; token++) {
		struct statement *statement = tf_arena__append(arena, definition->statements,
							       definition->nr_statements);

		statement->first = token;
		statement->last = token = find_last(type, token, close);
	}

	definition->statement_of = tf_arena__array(arena, count, sizeof(u32));
	for (const struct tf_member *member = members; member < members + count; member++) {
		if (member->flags & (TF_MEMBER_BASE | TF_MEMBER_VPTR))
			continue;
		if (member->index >= count || line_of(member) == ~0U)
			return "debug info does not say where each member is declared";
		if (!find_member(definition, member))
			return changed(definition, view_text(arena, "line %u does not declare `%s`",
				       line_of(member) + 1, member_declarator(member, arena)));
	}
	for (u32 i = 0; i < definition->nr_statements; i++) {
		const struct statement *statement = &definition->statements[i];

		token = statement->first;
		if (token->in_directive)
			nr_conditions += token__is(token + 1, "if ifdef ifndef") - token__is(token + 1, "endif");
		else if (!nr_conditions && count_declared(statement) > statement->nr_members)
			return changed(definition, view_text(arena, "line %u has a new member", token->line + 1));
	}
	return NULL;
}
