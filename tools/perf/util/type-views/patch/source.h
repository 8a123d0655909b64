/* SPDX-License-Identifier: GPL-2.0 */
/* A file of C or C++ as lines and tokens, and the edits that are to be made to it. */
#ifndef __PERF_TYPE_VIEWS_PATCH_SOURCE_H
#define __PERF_TYPE_VIEWS_PATCH_SOURCE_H

#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdio.h>

#include "util/type-views/common/text.h"

/* A word, a literal or a punctuator.  Lines count from 0. */
struct token {
	const char *text;
	u32 length;
	u32 line;
	bool in_directive;
	bool starts_directive;
};

/**
 * struct source_row - one line
 * @text: its bytes, with its line end
 * @length: how many
 * @nr_tokens: that start in it
 * @runs_on: a comment, a literal or a backslash joins the next line to it
 * @is_removed: by the edits
 * @added: the lines that the edits put after it, or NULL
 */
struct source_row {
	const char *text;
	u32 length;
	u32 nr_tokens;
	bool runs_on;
	bool is_removed;
	const char *added;
};

/* Two empty tokens stand before @tokens, and two from @end on. */
struct source {
	const char *path;
	struct source_row *rows;
	u32 nr_rows;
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

#endif /* __PERF_TYPE_VIEWS_PATCH_SOURCE_H */
