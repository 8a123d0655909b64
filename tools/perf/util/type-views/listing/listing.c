// SPDX-License-Identifier: GPL-2.0
/* The member listing of perf annotate --data-type, as text and as a page of the TUI. */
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
#include "listing.h"

#define INDENT		4
#define PAGE_COUNT_WIDTH 10
#define ROW_SIZE	(TYPE_LABEL_MAX + TF_MAX_TYPE_DEPTH * INDENT)

/* One type's table.  It has a column of counts for each of @columns. */
struct listing {
	struct sampled_type *type;
	struct member_node *root;
	struct evsel **columns;
	u64 *periods;
	int nr_columns;
	u64 nr_samples;
};

static int compare_listed(const void *left, const void *right)
{
	const struct listed_type *a = left, *b = right;

	return compare_values(b->period, a->period) ?:
	       compare_values(b->group_period, a->group_period) ?:
	       strcmp(a->type->name, b->type->name);
}

static void type_list__add(struct type_list *list, struct sampled_type *type, struct evsel *evsel,
			   const struct sampled_dso *dso, struct tf_arena *arena)
{
	struct type_count own = sampled_type__count(type, evsel, dso), group = {};
	struct listed_type *listed;
	struct evsel *member;

	for_each_shown_evsel(member, evsel) {
		struct type_count count = sampled_type__count(type, member, dso);

		type_count__add(&group, &count);
	}
	listed = group.nr_samples ? tf_arena__append(arena, list->types, list->count) : NULL;
	if (listed)
		*listed = (struct listed_type){ type, dso, own.period, group.period };
}

int type_list__init(struct type_list *list, struct type_report *report, struct evsel *evsel,
		    bool by_dso)
{
	double least = report->min_percent * type_profile__totals(evsel)->all.period / 100.0;

	*list = (struct type_list){};
	for (size_t i = 0; i < report->ranking.nr_types; i++) {
		struct sampled_type *type = report->ranking.types[i];

		if (sampled_type__count(type, evsel, NULL).period < least)
			continue;
		for (size_t k = 0; k < (by_dso ? type->nr_parts : 1); k++)
			type_list__add(list, type, evsel, by_dso ? type->parts[k].dso : NULL,
				       &report->arena);
	}
	sort_array(list->types, list->count, compare_listed);
	return report->arena.exhausted ? -ENOMEM : 0;
}

static int listing__init(struct listing *listing, struct sampled_type *type, struct evsel *evsel,
			 const struct sampled_dso *dso, struct tf_arena *arena)
{
	struct site_span sites = site_span__of_type(type, dso, arena);
	size_t most = evsel->core.nr_members ?: 1;
	struct evsel *pos;

	*listing = (struct listing){
		.type = type,
		.root = member_node__new(type->type, sites, type_site__path, arena),
		.columns = tf_arena__array(arena, most, sizeof(*listing->columns)),
		.periods = tf_arena__array(arena, most, sizeof(*listing->periods)),
	};
	if (arena->exhausted)
		return -ENOMEM;

	for_each_shown_evsel(pos, evsel) {
		struct type_count count = site_span__count(sites, pos);

		if ((size_t)listing->nr_columns == most ||
		    (symbol_conf.skip_empty && !evsel__hists(pos)->stats.nr_samples))
			continue;
		listing->periods[listing->nr_columns] = count.period;
		listing->columns[listing->nr_columns++] = pos;
		listing->nr_samples += count.nr_samples;
	}
	return 0;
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

static void unfold_all(struct member_node *node, struct tf_arena *arena);

/* The elements of an array are shown only if they were sampled. */
static void unfold(struct member_node *node, bool also_cold, struct tf_arena *arena)
{
	node->unfolded = member_node__expand(node, arena);
	for (u32 i = 0; i < node->nr_children; i++) {
		struct member_node *child = &node->children[i];

		if (child->sites.nr_sites && member_node__is_array(child))
			unfold_all(child, arena);
		else if (child->sites.nr_sites || (also_cold && !member_node__is_array(child)))
			unfold(child, also_cold, arena);
	}
}

/* Unfolds all below @node; or, if that would be too many rows, only what has samples. */
static void unfold_all(struct member_node *node, struct tf_arena *arena)
{
	u32 rows_left = TF_MAX_LISTED_MEMBERS;

	unfold(node, rows_fit(node->aggregate, 0, &rows_left), arena);
}

static void fold_all(struct member_node *node)
{
	node->unfolded = false;
	for (u32 i = 0; node->children && i < node->nr_children; i++)
		fold_all(&node->children[i]);
}

static const char *count_title(void)
{
	if (symbol_conf.show_total_period)
		return "Period";
	return symbol_conf.show_nr_samples ? "Samples" : "Percent";
}

/* A cell: a percentage, which is also returned, or what the options ask for instead. */
static double scnprintf_count(const struct listing *listing, const struct member_node *node,
			      int column, int width, char *buf, size_t size)
{
	struct type_count count = site_span__count(node->sites, listing->columns[column]);
	double percent = percent_of(count.period, listing->periods[column]);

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

/* The rest of the row: offset, size, type and name. */
static void scnprintf_member(const struct listing *listing, const struct member_node *node,
			     const char *gap, char *buf, size_t size)
{
	const struct tf_member *member = node->member;
	char type[TYPE_LABEL_MAX / 4], name[TYPE_LABEL_MAX / 4] = "", bits[16] = "";
	u64 offset = node->offset, bytes = member ? member->size : listing->type->type->size;

	if (member)
		tf_member__scnprintf_type(member, type, sizeof(type));
	else
		scnprintf_shortened(type, sizeof(type), listing->type->name);

	if (member && member_is_named(member))
		scnprintf_shortened(name, sizeof(name), member->name);
	if (member && member->bit_size) {
		scnprintf(bits, sizeof(bits), ":%u", member->bit_size);
		offset += member->bit_offset / 8;
		bytes = DIV_ROUND_UP(member->bit_size, 8);
	}

	scnprintf(buf, size, " %#10" PRIx64 " %#10" PRIx64 "  %*s%s%s%s%s%s", offset, bytes,
		  node->depth * INDENT, "", type, gap, name, bits, node->unfolded ? " {" : ";");
}

static void print_node(const struct listing *listing, const struct member_node *node, int width)
{
	char text[ROW_SIZE];

	for (int i = 0; i < listing->nr_columns; i++) {
		double percent = scnprintf_count(listing, node, i, width, text, sizeof(text));

		color_fprintf(stdout, get_percent_color(percent), "%s", text);
	}
	scnprintf_member(listing, node, "\t", text, sizeof(text));
	puts(text);
	if (!node->unfolded)
		return;

	for (u32 i = 0; i < node->nr_children; i++)
		print_node(listing, &node->children[i], width);
	printf("%*s};\n", (width + 1) * listing->nr_columns + 24 + node->depth * INDENT, "");
}

static int print_type(const struct listed_type *listed, struct evsel *evsel, struct tf_arena *arena)
{
	int width = symbol_conf.show_total_period ? 11 : 7;
	struct listing listing;

	if (!listing__init(&listing, listed->type, evsel, listed->dso, arena))
		unfold_all(listing.root, arena);
	if (arena->exhausted)
		return -ENOMEM;

	printf("Annotate type: '%s' in %s (%" PRIu64 " samples):\n", listed->type->name,
	       printable(dso__name(listed->dso->dso)), listing.nr_samples);
	for (int i = 0; evsel__is_group_event(evsel) && i < listing.nr_columns; i++)
		printf(" event[%d] = %s\n", i, printable(evsel__name(listing.columns[i])));

	for (int i = 0; i < 76; i++)
		putchar('=');
	printf("\n%*s %10s %10s  field\n", (width + 1) * listing.nr_columns, count_title(),
	       "offset", "size");
	print_node(&listing, listing.root, width);
	putchar('\n');
	return 0;
}

int type_list__print(const struct type_list *list, struct evsel *evsel)
{
	struct tf_arena arena = {};
	int err = 0;

	type_profile__fprintf_coverage(stdout, evsel);
	for (size_t i = 0; !err && i < list->count; i++) {
		tf_arena__reset(&arena);
		err = print_type(&list->types[i], evsel, &arena);
	}
	tf_arena__exit(&arena);
	return err;
}

static void add_rows(struct type_page *page, struct member_node *node)
{
	const struct listing *listing = page->state;
	const char *row = node->unfolded ? "- " : node->nr_children ? "+ " : "  ";
	struct tf_arena *arena = &page->texts;
	char text[ROW_SIZE];
	double hottest = 0;

	for (int i = 0; i < listing->nr_columns; i++) {
		double percent = scnprintf_count(listing, node, i, PAGE_COUNT_WIDTH, text, sizeof(text));

		hottest = max(hottest, percent);
		row = view_text(arena, "%s%s", row, text);
	}
	scnprintf_member(listing, node, node->member ? " " : "", text, sizeof(text));
	type_page__add(page, view_text(arena, "%s%s", row, text), hottest, node);
	if (!node->unfolded)
		return;

	for (u32 i = 0; i < node->nr_children; i++)
		add_rows(page, &node->children[i]);
	type_page__add(page, view_text(arena, "%*s};", (int)strlen(row) + 24 + node->depth * INDENT, ""),
		       0, NULL);
}

static int open_page(struct type_page *page)
{
	struct listing *listing = tf_arena__alloc(&page->arena, sizeof(*listing));

	if (!listing || listing__init(listing, page->type, page->evsel, page->dso, &page->arena))
		return -ENOMEM;
	listing->root->unfolded = member_node__expand(listing->root, &page->arena);
	page->state = listing;
	page->title = view_text(&page->arena, "Annotate type: '%s' (%" PRIu64 " samples)",
				page->type->title, listing->nr_samples);
	page->heading = view_text(&page->arena, "%*s %10s %10s  Field",
				  2 + (PAGE_COUNT_WIDTH + 1) * listing->nr_columns, count_title(),
				  "Offset", "Size");
	page->help = "e             Unfold or fold this member\n"
		     "E             Unfold or fold this member and all in it\n";
	return 0;
}

static int update_page(struct type_page *page, int key)
{
	struct member_node *node = key ? page->rows[page->cursor].data : NULL;

	if (!key && open_page(page))
		return -ENOMEM;
	if (node && key == 'e')
		node->unfolded = !node->unfolded && member_node__expand(node, &page->arena);
	else if (node && key == 'E' && node->unfolded)
		fold_all(node);
	else if (node && key == 'E')
		unfold_all(node, &page->arena);

	type_page__clear(page);
	add_rows(page, ((struct listing *)page->state)->root);
	return 0;
}

const struct type_view listing_view = {
	.keys = (const struct type_view_key[]){
		{ 'M', "Show the type's members", update_page, .stays = true },
		{},
	},
};
