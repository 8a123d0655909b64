// SPDX-License-Identifier: GPL-2.0
/*
 * The member listing of perf annotate --data-type.  A sample counts along its
 * member path, not by its offset, so that each arm of a union has its own.  Nodes
 * are made only when they are counted or shown: a type can have more members,
 * all told, than there is memory.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <linux/kernel.h>

#include "util/color.h"
#include "util/dso.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/symbol_conf.h"
#include "util/type-profile/label.h"
#include "util/type-profile/printable.h"
#include "util/type-profile/types.h"
#include "tree.h"

#define INDENT 4

static void member_node__set_type(struct member_node *node, const struct tf_type *type)
{
	node->aggregate = node->depth < TF_MAX_TYPE_DEPTH ? aggregate_in(type) : NULL;
	if (node->aggregate)
		tf_type__members(node->aggregate, &node->nr_children);
}

int member_tree__expand(struct member_tree *tree, struct member_node *node)
{
	const struct tf_member *members;
	u32 count;

	if (node->children || !node->nr_children)
		return 0;

	members = tf_type__members(node->aggregate, &count);
	node->children = tf_arena__array(&tree->arena, count, sizeof(*node->children));
	if (!node->children)
		return -ENOMEM;

	for (u32 i = 0; i < count; i++) {
		struct member_node *child = &node->children[i];

		child->member = &members[i];
		child->offset = node->offset + members[i].offset;
		child->depth = node->depth + 1;
		member_node__set_type(child, tf_member__type(&members[i]));
	}
	return 0;
}

static int member_tree__count(struct member_tree *tree, struct member_node *node, int column,
			      const struct type_count *count)
{
	if (!node->counts)
		node->counts = tf_arena__array(&tree->arena, tree->nr_columns, sizeof(*count));
	if (!node->counts)
		return -ENOMEM;
	type_count__add(&node->counts[column], count);
	return 0;
}

static int member_tree__add_site(struct member_tree *tree, const struct type_site *site, int column)
{
	const struct tf_path *path = site->answer.path;
	struct member_node *node = &tree->root;
	int err = member_tree__count(tree, node, column, &site->count);

	tree->nr_samples += site->count.nr_samples;
	for (u32 i = 0; !err && node->aggregate && i < path->depth; i++) {
		u32 count;
		size_t index = path->members[i] - tf_type__members(node->aggregate, &count);

		if (member_tree__expand(tree, node))
			return -ENOMEM;
		node = &node->children[index];
		err = member_tree__count(tree, node, column, &site->count);
	}
	return err;
}

static int member_tree__add_sites(struct member_tree *tree)
{
	struct type_site *site;

	sampled_type__for_each_site(tree->type, site) {
		if (tree->dso && site->dso != tree->dso)
			continue;
		for (int i = 0; i < tree->nr_columns; i++) {
			if (tree->columns[i] == site->evsel && member_tree__add_site(tree, site, i))
				return -ENOMEM;
		}
	}
	return 0;
}

static int member_tree__set_columns(struct member_tree *tree, struct evsel *evsel)
{
	struct evsel *pos, **column;

	for_each_shown_evsel(pos, evsel) {
		if (symbol_conf.skip_empty && !evsel__hists(pos)->stats.nr_samples)
			continue;
		column = tf_arena__append(&tree->arena, tree->columns, tree->nr_columns);
		if (!column)
			return -ENOMEM;
		*column = pos;
	}
	return 0;
}

int member_tree__init(struct member_tree *tree, struct sampled_type *type, struct evsel *evsel,
		      const struct sampled_dso *dso)
{
	*tree = (struct member_tree){ .type = type, .dso = dso };
	member_node__set_type(&tree->root, type->type);
	return member_tree__set_columns(tree, evsel) ?: member_tree__add_sites(tree);
}

void member_tree__exit(struct member_tree *tree)
{
	tf_arena__exit(&tree->arena);
}

/* Takes the rows that @type has, unfolded, from @rows_left.  False if they are too many. */
static bool rows_fit(const struct tf_type *type, int depth, u32 *rows_left)
{
	const struct tf_member *members;
	u32 count;

	if (!tf_type__is_aggregate(type) || depth == TF_MAX_TYPE_DEPTH)
		return true;

	members = tf_type__members(type, &count);
	if (count > *rows_left)
		return false;
	*rows_left -= count;

	for (u32 i = 0; i < count; i++) {
		if (!rows_fit(tf_member__type(&members[i]), depth + 1, rows_left))
			return false;
	}
	return true;
}

/* The elements of an array are shown only if they were sampled. */
static bool member_node__is_array(const struct member_node *node)
{
	return node->member && tf_member__type(node->member) != node->aggregate;
}

static int member_tree__unfold(struct member_tree *tree, struct member_node *node, bool also_cold)
{
	if (member_tree__expand(tree, node))
		return -ENOMEM;
	node->unfolded = node->nr_children;

	for (u32 i = 0; i < node->nr_children; i++) {
		struct member_node *child = &node->children[i];
		int err = 0;

		if (child->counts && member_node__is_array(child))
			err = member_tree__unfold_all(tree, child);
		else if (child->counts || (also_cold && !member_node__is_array(child)))
			err = member_tree__unfold(tree, child, also_cold);
		if (err)
			return err;
	}
	return 0;
}

int member_tree__unfold_all(struct member_tree *tree, struct member_node *node)
{
	u32 rows_left = TF_MAX_LISTED_MEMBERS;

	return member_tree__unfold(tree, node, rows_fit(node->aggregate, 0, &rows_left));
}

const char *member_tree__count_title(void)
{
	if (symbol_conf.show_total_period)
		return "Period";
	return symbol_conf.show_nr_samples ? "Samples" : "Percent";
}

double member_tree__scnprintf_count(const struct member_tree *tree, const struct member_node *node,
				    int column, int width, char *buf, size_t size)
{
	struct type_count count = node->counts ? node->counts[column] : (struct type_count){};
	double percent = count.period ? 100.0 * count.period / tree->root.counts[column].period : 0;

	if (symbol_conf.show_total_period)
		scnprintf(buf, size, " %*" PRIu64, width, count.period);
	else if (symbol_conf.show_nr_samples)
		scnprintf(buf, size, " %*" PRIu64, width, count.nr_samples);
	else
		scnprintf(buf, size, " %*.2f", width, percent);
	return percent;
}

/* As perf has always written it: "char*" and "u8[4]", with the name after all of it. */
static void tf_member__scnprintf_type(const struct tf_member *member, char *buf, size_t size)
{
	const char *before, *after;
	size_t length, stars = 0;

	tf_member__spelling(member, &before, &after);
	length = scnprintf_shortened(buf, size / 2, before);
	for (; length && strchr(" *", buf[length - 1]); length--)
		stars += buf[length - 1] == '*';
	memset(buf + length, '*', stars);
	length += stars;
	scnprintf_shortened(buf + length, size - length, after);
}

void member_tree__scnprintf_member(const struct member_tree *tree, const struct member_node *node,
				   char *buf, size_t size)
{
	const struct tf_member *member = node->member;
	char type[TYPE_LABEL_MAX / 4], name[TYPE_LABEL_MAX / 4] = "", bits[16] = "";
	u64 offset = node->offset, bytes = member ? member->size : tree->type->type->size;

	if (member)
		tf_member__scnprintf_type(member, type, sizeof(type));
	else
		scnprintf_shortened(type, sizeof(type), tree->type->name);

	if (member && member->name && !(member->flags & TF_MEMBER_BASE))
		scnprintf_shortened(name, sizeof(name), member->name);
	if (member && member->bit_size) {
		scnprintf(bits, sizeof(bits), ":%u", member->bit_size);
		offset += member->bit_offset / 8;
		bytes = DIV_ROUND_UP(member->bit_size, 8);
	}

	scnprintf(buf, size, " %#10" PRIx64 " %#10" PRIx64 "  %*s%s\t%s%s", offset, bytes,
		  node->depth * INDENT, "", type, name, bits);
}

static int count_width(void)
{
	return symbol_conf.show_total_period ? 11 : 7;
}

static void member_tree__print_row(const struct member_tree *tree, const struct member_node *node)
{
	char text[TYPE_LABEL_MAX + TF_MAX_TYPE_DEPTH * INDENT];

	for (int i = 0; i < tree->nr_columns; i++) {
		double percent = member_tree__scnprintf_count(tree, node, i, count_width(),
							      text, sizeof(text));

		color_fprintf(stdout, get_percent_color(percent), "%s", text);
	}
	member_tree__scnprintf_member(tree, node, text, sizeof(text));
	printf("%s%s\n", text, node->unfolded ? " {" : ";");
}

static void member_tree__print_node(const struct member_tree *tree, const struct member_node *node)
{
	int margin = (count_width() + 1) * tree->nr_columns + 24;

	member_tree__print_row(tree, node);
	if (!node->unfolded)
		return;

	for (u32 i = 0; i < node->nr_children; i++)
		member_tree__print_node(tree, &node->children[i]);
	printf("%*s};\n", margin + node->depth * INDENT, "");
}

static void member_tree__print(const struct member_tree *tree, bool group)
{
	printf("Annotate type: '%s' in %s (%" PRIu64 " samples):\n", tree->type->name,
	       printable(dso__name(tree->dso->dso)), tree->nr_samples);
	for (int i = 0; group && i < tree->nr_columns; i++)
		printf(" event[%d] = %s\n", i, printable(evsel__name(tree->columns[i])));

	for (int i = 0; i < 76; i++)
		putchar('=');
	printf("\n%*s %10s %10s  field\n", (count_width() + 1) * tree->nr_columns,
	       member_tree__count_title(), "offset", "size");
	member_tree__print_node(tree, &tree->root);
	putchar('\n');
}

int sampled_type__print(struct sampled_type *type, struct evsel *evsel,
			const struct sampled_dso *dso)
{
	struct member_tree tree;
	int err = member_tree__init(&tree, type, evsel, dso) ?:
		  member_tree__unfold_all(&tree, &tree.root);

	if (!err)
		member_tree__print(&tree, evsel__is_group_event(evsel));
	member_tree__exit(&tree);
	return err;
}
