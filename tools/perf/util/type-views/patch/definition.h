/* SPDX-License-Identifier: GPL-2.0 */
/* A file of C or C++ as lines and tokens, with its edits; and a struct's definition in it. */
#ifndef __PERF_TYPE_VIEWS_PATCH_DEFINITION_H
#define __PERF_TYPE_VIEWS_PATCH_DEFINITION_H

#include <linux/ctype.h>
#include <linux/string.h>

#include "util/type-views/advice/layout/redesign.h"

/* A word, a literal or a punctuator.  Lines count from 0. */
struct token {
	const char *text;
	u32 length;
	u32 line;
	bool in_directive;
	bool starts_directive;
};

/* One line. */
struct source_row {
	const char *text;	/* its bytes, with its line end */
	u32 length;
	u32 nr_tokens;		/* that start in it */
	bool runs_on;		/* a comment, a literal or a backslash joins the next line to it */
	bool is_removed;	/* by the edits */
	const char *added;	/* the lines that the edits put after it, or NULL */
};

/* Two empty tokens stand before @tokens, and two from @end on; an empty row follows the last. */
struct source {
	const char *path;
	struct source_row *rows;
	u32 nr_rows;
	bool is_edited;
	const struct token *tokens;
	const struct token *end;
};

/* The real path of the file that debug info calls @path, or NULL. */
const char *source__find(const char *path, struct tf_arena *arena);

/* Return: NULL if it cannot be read. */
struct source *source__read(const char *path, struct tf_arena *arena);

/* Whether @token is one of the @words, which have a space between them. */
bool token__is(const struct token *token, const char *words);

/* The bracket that closes @token; @token itself if it opens none; or else the end. */
const struct token *token__close(const struct token *token);

static inline bool token__is_name(const struct token *token)
{
	return isalpha(*token->text) || *token->text == '_';
}

/* In diff.c: the edits as git prints them, for the file @name. */
void source__fprintf_diff(const struct source *source, const char *name, FILE *out);

/* A declaration, a label or a directive within the braces, from @first to @last. */
struct statement {
	const struct token *first;
	const struct token *last;
	u32 nr_members;
};

/* The text of one struct. */
struct definition {
	const struct redesign *redesign;	/* what is to become of it */
	struct source *source;		/* its file */
	const struct token *open;	/* its opening brace */
	struct statement *statements;	/* in their order */
	u32 nr_statements;
	u32 *statement_of;		/* the index of each member's, by tf_member::index */
	struct tf_arena *arena;		/* holds all of this */
};

/* The first of the statement's tokens that is one of @words, or NULL. */
const struct token *statement__find(const struct statement *statement, const char *words);

/* These give NULL, or why the struct cannot be patched. */

/* Fills in the rest from @redesign, @source and @arena. */
const char *definition__read(struct definition *definition);

/* In edit.c: gives the source all of the edits, or none. */
const char *definition__edit(const struct definition *definition);

/* In initialisers.c: looks for source code that relies on the order of the members. */
const char *definition__check_initialisers(const struct definition *definition);

#endif /* __PERF_TYPE_VIEWS_PATCH_DEFINITION_H */
