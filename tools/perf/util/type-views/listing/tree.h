/* SPDX-License-Identifier: GPL-2.0 */
/* A sampled type as a tree of members with their counts, for perf annotate --data-type. */
#ifndef __PERF_TYPE_VIEWS_LISTING_TREE_H
#define __PERF_TYPE_VIEWS_LISTING_TREE_H

#include "util/type-profile/profile.h"

/**
 * struct member_node - the type itself, or a member at some depth
 * @member: NULL at the root
 * @aggregate: the struct or union that it is, or is an array of; or NULL
 * @children: NULL until member_tree__expand()
 * @counts: one for each column, or NULL if it has no samples
 * @offset: from the root, in element 0 of every array
 * @nr_children: also before they are made
 * @depth: 0 at the root
 * @unfolded: for a browser's use
 */
struct member_node {
	const struct tf_member *member;
	const struct tf_type *aggregate;
	struct member_node *children;
	struct type_count *counts;
	u64 offset;
	u32 nr_children;
	u16 depth;
	bool unfolded;
};

/**
 * struct member_tree - the tree
 * @type: what it shows
 * @dso: whose samples it counts; NULL for all
 * @root: its top
 * @columns: the events that it counts
 * @nr_columns: how many
 * @nr_samples: of all columns
 * @arena: holds the rest
 */
struct member_tree {
	struct sampled_type *type;
	const struct sampled_dso *dso;
	struct member_node root;
	struct evsel **columns;
	int nr_columns;
	u64 nr_samples;
	struct tf_arena arena;
};

/**
 * member_tree__init - count a type's samples at its members
 * @tree: the result, with only the sampled members expanded
 * @type: the type
 * @evsel: the event, or the leader of a group that is shown as one
 * @dso: count only the samples in it; or NULL
 *
 * Return: 0, or -ENOMEM.  Either way, call member_tree__exit().
 */
int member_tree__init(struct member_tree *tree, struct sampled_type *type, struct evsel *evsel,
		      const struct sampled_dso *dso);
void member_tree__exit(struct member_tree *tree);

/* Makes the children of @node, if they are not there.  Return: 0 or -ENOMEM. */
int member_tree__expand(struct member_tree *tree, struct member_node *node);

/*
 * Unfolds all below @node; or, if that would be too many rows, only what has
 * samples.  Return: 0 or -ENOMEM.
 */
int member_tree__unfold_all(struct member_tree *tree, struct member_node *node);

/* A cell of the table, @width wide: a percentage, or what the options ask for instead. */
double member_tree__scnprintf_count(const struct member_tree *tree, const struct member_node *node,
				    int column, int width, char *buf, size_t size);
/* The title of those cells. */
const char *member_tree__count_title(void);

/* The rest of the row, up to its ';' or '{': offset, size, type and name. */
void member_tree__scnprintf_member(const struct member_tree *tree, const struct member_node *node,
				   char *buf, size_t size);

/* Prints the table for one DSO on stdout.  Return: 0 or -ENOMEM. */
int sampled_type__print(struct sampled_type *type, struct evsel *evsel,
			const struct sampled_dso *dso);

#endif /* __PERF_TYPE_VIEWS_LISTING_TREE_H */
