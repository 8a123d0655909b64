// SPDX-License-Identifier: GPL-2.0
/* The member listing of perf annotate --data-type, as text and as a page of the TUI. */
#include "util/color.h"
#include "util/hist.h"
#include "util/symbol_conf.h"
#include "util/type-views/common/view.h"

#define INDENT		4
#define PAGE_COUNT_WIDTH 10
#define ROW_SIZE	(TYPE_LABEL_MAX + TF_MAX_TYPE_DEPTH * INDENT)

struct column {
	struct evsel *evsel;
	struct type_count whole;
};

/* One type's table, of the samples in @dso or, if that is NULL, in all. */
struct listing {
	struct sampled_type *type;
	const struct sampled_dso *dso;
	struct member_node *root;
	struct column *columns;
	int nr_columns;
	struct type_count shown;	/* of the event, or of a group that is shown as one */
	u64 period;			/* of the event alone */
};

static struct listing listing__new(struct sampled_type *type, struct evsel *evsel,
				   const struct sampled_dso *dso, struct tf_arena *arena)
{
	struct site_span sites = site_span__of_type(type, dso, arena);
	struct listing listing = { type, dso, .period = site_span__count(sites, evsel).period };
	struct evsel *pos;

	listing.root = member_node__new(type->type, sites, type_site__path, arena);
	for_each_shown_evsel(pos, evsel) {
		struct column column = { pos, site_span__count(sites, pos) };

		type_count__add(&listing.shown, &column.whole);
		if (!symbol_conf.skip_empty || evsel__hists(pos)->stats.nr_samples)
			tf_arena__push(arena, listing.columns, listing.nr_columns, column);
	}
	return listing;
}

/* Takes the rows that @type has, unfolded, from @rows_left.  False if they are too many. */
static bool rows_fit(const struct tf_type *type, int depth, u32 *rows_left)
{
	if (!tf_type__is_aggregate(type) || depth == TF_MAX_TYPE_DEPTH)
		return true;

	if (tf_type__nr_members(type) > *rows_left)
		return false;
	*rows_left -= tf_type__nr_members(type);

	tf_type__for_each_member(type, member) {
		if (!rows_fit(tf_member__type(member), depth + 1, rows_left))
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

		if (child->sites.nr_sites && member_element(child->member))
			unfold_all(child, arena);
		else if (child->sites.nr_sites || (also_cold && !member_element(child->member)))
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
	struct type_count count = site_span__count(node->sites, listing->columns[column].evsel);
	double percent = percent_of(count.period, listing->columns[column].whole.period);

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
		  node->depth * INDENT, "", type, gap, name, bits,
		  node->unfolded ? " {" : site_span__is_unsure(node->sites) ? "; /* ? */" : ";");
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

static void print_type(struct listing *listing, struct evsel *evsel)
{
	int width = symbol_conf.show_total_period ? 11 : 7;
	struct tf_arena arena = {};

	unfold_all(listing->root, &arena);
	printf("Annotate type: '%s' in %s (%" PRIu64 " samples):\n", listing->type->name,
	       printable(dso__name(listing->dso->dso)), listing->shown.nr_samples);
	for (int i = 0; evsel__is_group_event(evsel) && i < listing->nr_columns; i++)
		printf(" event[%d] = %s\n", i, printable(evsel__name(listing->columns[i].evsel)));

	for (int i = 0; i < 76; i++)
		putchar('=');
	printf("\n%*s %10s %10s  field\n", (width + 1) * listing->nr_columns, count_title(),
	       "offset", "size");
	print_node(listing, listing->root, width);
	putchar('\n');
	tf_arena__exit(&arena);
}

static void browse_all(const struct listing *all, size_t count, struct evsel *evsel,
		       type_browser_t browse)
{
	int key = '<';

	if (!count && type_profile__totals(evsel)->all.nr_samples)
		ui__warning("There is no data type to show for '%s'.\n", evsel__name(evsel));

	for (size_t i = 0; key && i < count; i += key == '>' ? i + 1 < count : -(i > 0)) {
		struct type_page page = { all[i].type, all[i].dso, .evsel = evsel };

		key = browse(&page, /*key=*/0);
	}
}

static int by_falling_period(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	return compare_values(b->period, a->period) ?: type_count__compare(&a->shown, &b->shown) ?:
	       strcmp(a->type->name, b->type->name);
}

void type_report__list(struct type_report *report, struct evsel *evsel, bool by_dso,
		       type_browser_t browse)
{
	double least = report->min_percent * type_profile__totals(evsel)->all.period / 100.0;
	struct tf_arena *arena = &report->arena;
	struct listing *all = NULL;
	size_t count = 0;

	for (size_t i = 0; i < report->nr_types; i++) {
		struct sampled_type *type = report->types[i];

		if (site_span__count(site_span__of_type(type, NULL, arena), evsel).period < least)
			continue;
		for (size_t k = 0; k < (by_dso ? type->nr_parts : 1); k++) {
			struct listing listing =
				listing__new(type, evsel, by_dso ? type->parts[k].dso : NULL, arena);

			if (listing.shown.nr_samples)
				tf_arena__push(arena, all, count, listing);
		}
	}
	sort_array(all, count, by_falling_period);

	if (browse)
		return browse_all(all, count, evsel, browse);
	type_profile__fprintf_coverage(stdout, evsel);
	for (size_t i = 0; i < count; i++)
		print_type(&all[i], evsel);
}

static void add_rows(struct type_page *page, struct member_node *node)
{
	const struct listing *listing = page->state;
	const char *row = node->unfolded ? "- " : node->nr_children ? "+ " : "  ";
	struct tf_arena *arena = &page->texts;
	char text[ROW_SIZE];
	double hottest = 0;

	for (int i = 0; i < listing->nr_columns; i++) {
		double percent =
			scnprintf_count(listing, node, i, PAGE_COUNT_WIDTH, text, sizeof(text));

		hottest = max(hottest, percent);
		row = view_text(arena, "%s%s", row, text);
	}
	scnprintf_member(listing, node, node->member ? " " : "", text, sizeof(text));
	type_page__add(page, view_text(arena, "%s%s", row, text), hottest, node);
	if (!node->unfolded)
		return;

	for (u32 i = 0; i < node->nr_children; i++)
		add_rows(page, &node->children[i]);
	type_page__add(page,
		       view_text(arena, "%*s};", (int)strlen(row) + 24 + node->depth * INDENT, ""),
		       0, NULL);
}

static void open_page(struct type_page *page)
{
	struct listing *listing = page->state = tf_arena__alloc(&page->arena, sizeof(*listing));

	*listing = listing__new(page->type, page->evsel, page->dso, &page->arena);
	listing->root->unfolded = member_node__expand(listing->root, &page->arena);
	page->title = view_text(&page->arena, "Annotate type: '%s' (%" PRIu64 " samples)",
				page->type->title, listing->shown.nr_samples);
	page->heading = view_text(&page->arena, "%*s %10s %10s  Field",
				  2 + (PAGE_COUNT_WIDTH + 1) * listing->nr_columns, count_title(),
				  "Offset", "Size");
	page->help = "e             Unfold or fold this member\n"
		     "E             Unfold or fold this member and all in it\n";
}

static int update_page(struct type_page *page, int key)
{
	struct member_node *node = key ? page->rows[page->cursor].data : NULL;

	if (!key)
		open_page(page);
	else if (node && key == 'e')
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
