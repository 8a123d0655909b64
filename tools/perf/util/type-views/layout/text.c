// SPDX-License-Identifier: GPL-2.0
/* The text form of a layout: columns of samples, and beside them the declaration. */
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
	const struct access_tally *whole = &layout->whole;
	const char *latency = "", *sources = "";

	if (whole->all.weight)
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
	struct type_count total = tally->all;
	struct tf_arena *arena = layout->arena;

	if (!total.nr_samples)
		return;

	columns->of_type =
		view_text(arena, "%.2f%%", percent_of(total.period, layout->whole.all.period));
	columns->of_profile =
		view_text(arena, "%.2f%%", evsel__percent(layout->measure, total.period));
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

/* Why most samples of a row are not sure. */
static const char *with_doubts(const char *text, const struct access_tally *tally,
			       struct tf_arena *arena)
{
	const char *causes = "";

	for (int doubt = 0; doubt < TF_NR_DOUBTS; doubt++) {
		if (tally->doubts[doubt] && 2 * tally->nr_unsure > tally->all.nr_samples)
			causes = view_text(arena, "%s%s%s", causes, *causes ? "; " : "",
					   tf_doubts[doubt].name);
	}
	return *causes ? view_text(arena, "%s /* ? %s */", text, causes) : text;
}

void type_layout__add(struct type_layout *layout, struct layout_row row, u32 depth,
		      const char *text)
{
	struct access_tally tally =
		site_span__tally(row.node ? row.node->sites : (struct site_span){});
	bool bit_field = row.node && row.node->member && row.node->member->bit_size;
	struct columns columns = {};

	fill_samples(layout, &tally, &columns);
	if (row.node || row.bits || row.is_cold) {
		columns.offset = place_text(layout->arena, row.first_bit, bit_field);
		columns.size = place_text(layout->arena, row.bits, bit_field);
	}
	if (text[strlen(text) - 1] == ';')
		text = with_doubts(text, &tally, layout->arena);
	type_page__add(layout->page, join_columns(layout, &columns, depth, text),
		       percent_of(tally.all.period, layout->whole.all.period),
		       tf_arena__dup(layout->arena, &row, sizeof(row)));
}

void type_layout__begin(struct type_layout *layout, struct site_span sites)
{
	static const struct columns heading = {
		"Type", "Profile", "Loads", "Stores",
		"Latency", "L1 miss", "HITM",
		"Offset", "Size",
	};
	const struct sampled_type *type = sites.sites[0]->type;
	u64 nr_samples = layout->whole.all.nr_samples;

	layout->page->title =
		view_text(layout->arena, "Layout of '%s'%s in %s (%" PRIu64 " sample%s of %s)",
			  type->name, type_site__is_on_stack(sites.sites[0]) ? " on the stack" : "",
			  sampled_type__dso_names(type, layout->arena), nr_samples,
			  plural(nr_samples), measure__name(layout->measure, layout->arena));
	layout->page->heading = join_columns(layout, &heading, 0, "Member");
}

#define add_text(layout, ...) \
	type_page__add((layout)->page, view_text((layout)->arena, __VA_ARGS__), 0, NULL)

void type_layout__end(struct type_layout *layout, struct site_span sites)
{
	struct diagnosis diagnosis;
	struct source_lines lines;

	diagnosis__init(&diagnosis, sites, layout->arena);
	add_text(layout, "Diagnosis: %s.", diagnosis__text(&diagnosis, layout->arena));
	add_text(layout, "The lines that %s it:",
		 diagnosis.verdict == STALL_WAITS ? "wait for" : "access");
	source_lines__init(&lines, sites, layout->arena);
	for (size_t i = 0; i < min_t(size_t, lines.count, LINES_SHOWN); i++) {
		const struct source_line *line = &lines.lines[i];
		const char *member = line->site->answer.path->text;

		add_text(layout, "%7.2f%% %7.2f%%  %s%s%s%s%s",
			 percent_of(line->count.period, layout->whole.all.period),
			 evsel__percent(layout->measure, line->count.period), line->text,
			 *line->place ? " in " : "", *line->place ? line->function : "",
			 *member ? ", most on " : "", member);
	}
	if (!is_worth_finding_allocations(diagnosis.percent) && !layout->page->type)
		return;
	site_span__allocating_lines(sites, &lines, layout->arena);
	if (lines.count)
		add_text(layout, "It is allocated at %s.",
			 source_lines__text(&lines, LINES_SHOWN, layout->arena));
}
