// SPDX-License-Identifier: GPL-2.0
/* The text form of a layout: columns of samples, and beside them the declaration. */
#include <inttypes.h>
#include <linux/kernel.h>

#include "util/type-views/common/allocating.h"
#include "layout.h"

#define INDENT		4
#define DEEPEST_INDENT	12U
#define LINES_SHOWN	5

struct columns {
	const char *of_type, *of_profile, *loads, *stores;
	const char *latency, *misses, *hitm;
	const char *offset, *size;
};

/* Latencies and data sources get their columns only if some sample has them. */
static const char *join_columns(const struct type_layout *layout, const struct columns *columns,
				u32 depth, const char *text)
{
	const struct access_tally *whole = &layout->rows[0].tally;
	const char *latency = "", *sources = "";

	if (access_tally__total(whole).weight)
		latency = view_text(layout->arena, " %8s", columns->latency ?: "");
	if (whole->nr_sourced || whole->nr_hitm) {
		sources = view_text(layout->arena, " %8s %6s", columns->misses ?: "",
				    columns->hitm ?: "");
	}
	return view_text(layout->arena, "%8s %8s %7s %7s%s%s %8s %6s  %*s%s",
			 columns->of_type ?: "", columns->of_profile ?: "", columns->loads ?: "",
			 columns->stores ?: "", latency, sources, columns->offset ?: "",
			 columns->size ?: "", INDENT * min(depth, DEEPEST_INDENT), "", text);
}

static void fill_samples(const struct type_layout *layout, const struct access_tally *tally,
			 struct columns *columns)
{
	u64 type_period = access_tally__total(&layout->rows[0].tally).period;
	struct type_count total = access_tally__total(tally);
	struct tf_arena *arena = layout->arena;

	if (!total.nr_samples)
		return;

	columns->of_type = view_text(arena, "%.2f%%", percent_of(total.period, type_period));
	columns->of_profile = view_text(arena, "%.2f%%", evsel__percent(layout->slice.evsel, total.period));
	columns->loads = view_text(arena, "%" PRIu64, tally->loads.nr_samples);
	columns->stores = view_text(arena, "%" PRIu64, tally->stores.nr_samples);
	if (total.nr_weighted)
		columns->latency = view_text(arena, "%" PRIu64, total.weight / total.nr_weighted);
	columns->hitm = view_text(arena, "%" PRIu64, tally->nr_hitm);
	if (tally->nr_sourced) {
		columns->misses = view_text(arena, "%.1f%%",
					    percent_of(tally->nr_misses, tally->nr_sourced));
	}
}

/* In bytes, and as "bytes:bits" where that is not whole. */
static const char *place_text(struct tf_arena *arena, u64 bits, bool bit_field)
{
	if (bit_field || bits % 8)
		return view_text(arena, "%" PRIu64 ":%" PRIu64, bits / 8, bits % 8);
	return view_text(arena, "%" PRIu64, bits / 8);
}

static void add_row(const struct type_layout *layout, struct layout_row *row, struct type_page *page)
{
	bool bit_field = row->node && row->node->member && row->node->member->bit_size;
	struct columns columns = {};

	fill_samples(layout, &row->tally, &columns);
	if (row->kind != LAYOUT_NOTE) {
		columns.offset = place_text(layout->arena, row->first_bit, bit_field);
		columns.size = place_text(layout->arena, row->bits, bit_field);
	}
	type_page__add(page, join_columns(layout, &columns, row->depth, row->text),
		       percent_of(access_tally__total(&row->tally).period,
				  access_tally__total(&layout->rows[0].tally).period), row);
}

static void add_source_lines(const struct type_layout *layout, struct type_page *page)
{
	struct tf_arena *arena = layout->arena;
	struct source_lines lines;

	source_lines__init(&lines, layout->rows[0].node->sites, arena);
	type_page__add(page, "The lines that wait for it:", 0, NULL);
	for (size_t i = 0; i < min_t(size_t, lines.count, LINES_SHOWN); i++) {
		const struct source_line *line = &lines.lines[i];
		const char *member = line->site->answer.path->text;
		struct access_tally tally = site_span__tally(line->sites);
		struct columns columns = {};

		fill_samples(layout, &tally, &columns);
		type_page__add(page, view_text(arena, "%8s %8s  %s%s%s%s%s", columns.of_type,
					       columns.of_profile, line->text, *line->place ? " in " : "",
					       *line->place ? line->function : "", *member ? ": " : "",
					       member), 0, NULL);
	}
	site_span__allocating_lines(layout->rows[0].node->sites, &lines, arena);
	if (lines.count)
		type_page__add(page, view_text(arena, "It is allocated at %s.",
					       source_lines__text(&lines, LINES_SHOWN, arena)), 0, NULL);
}

void type_layout__fill(const struct type_layout *layout, struct type_page *page)
{
	static const struct columns heading = {
		"Type", "Profile", "Loads", "Stores",
		"Latency", "L1 miss", "HITM",
		"Offset", "Size",
	};
	const struct type_slice *slice = &layout->slice;
	u64 nr_samples = access_tally__total(&layout->rows[0].tally).nr_samples;

	page->title = view_text(layout->arena, "Layout of '%s'%s in %s (%" PRIu64 " sample%s of %s)",
				slice->type->name, slice->on_stack ? " on the stack" : "",
				sampled_type__dso_names(slice->type, layout->arena), nr_samples,
				plural(nr_samples), measure__name(slice->evsel, layout->arena));
	page->heading = join_columns(layout, &heading, 0, "Member");
	for (size_t i = 0; i < layout->nr_rows; i++)
		add_row(layout, &layout->rows[i], page);
	add_source_lines(layout, page);
}
