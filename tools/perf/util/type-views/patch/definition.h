/* SPDX-License-Identifier: GPL-2.0 */
/* A struct's definition in its source, matched with what debug info says of it. */
#ifndef __PERF_TYPE_VIEWS_PATCH_DEFINITION_H
#define __PERF_TYPE_VIEWS_PATCH_DEFINITION_H

#include "util/type-views/advice/layout/redesign.h"
#include "source.h"

/* A declaration, a label or a directive within the braces, from @first to @last. */
struct statement {
	const struct token *first;
	const struct token *last;
	u32 nr_members;
};

/**
 * struct definition - the text of one struct
 * @redesign: what is to become of it
 * @source: its file
 * @open: its opening brace
 * @statements: in their order
 * @nr_statements: how many
 * @statement_of: the index of each member's, by tf_member::index
 * @arena: holds all of this
 */
struct definition {
	const struct redesign *redesign;
	struct source *source;
	const struct token *open;
	struct statement *statements;
	u32 nr_statements;
	u32 *statement_of;
	struct tf_arena *arena;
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
