// SPDX-License-Identifier: GPL-2.0
/* Leads from a member of a layout to the instructions that access it, and on to their code. */
#include "util/annotate.h"
#include "util/hist.h"
#include "layout.h"

static int by_instruction(const struct type_site *a, const struct type_site *b)
{
	return compare_values(a->ip, b->ip) ?: compare_values(a->sym, b->sym);
}

static void add_row(struct type_page *page, struct site_span code, u64 whole)
{
	struct access_tally tally = site_span__tally(code);
	double percent = percent_of(tally.all.period, whole);
	struct tf_arena *arena = &page->arena;
	const char *text = view_text(arena, "%7.2f%% %7" PRIu64 " %7" PRIu64 "  %-40s  %s", percent,
				     tally.loads.nr_samples, tally.stores.nr_samples,
				     type_site__line(*code.sites, arena),
				     type_site__code(*code.sites, arena));

	type_page__add(page, text, percent, (void *)*code.sites);
}

static void open_code(const struct type_site *site, struct hist_browser_timer *hbt)
{
	struct hist_entry entry = {
		.ms = { .thread = site->thread, .map = site->map, .sym = site->sym },
		.thread = site->thread,
		.hists = evsel__hists(site->evsel),
	};
	int nr_events = evlist__last(site->evsel->evlist)->core.idx + 1;
	bool annotate_src = annotate_opts.annotate_src;

	if (!site->sym || !symbol__hists(site->sym, nr_events))
		return;

	/* Source is turned off for data types, but here it is what the user came for. */
	annotate_opts.annotate_src = true;
	hist_entry__tui_annotate(&entry, site->evsel, hbt, site->ip);
	annotate_opts.annotate_src = annotate_src;
}

int layout_row__update_code_page(struct type_page *page, int key)
{
	const struct layout_row *row = page->state;
	struct site_span sites = row->node ? row->node->sites : row->behind;
	u64 whole = site_span__count(sites, NULL).period;
	struct site_groups code;
	const char *member;

	if (layout__key_opens(key) && page->rows[page->cursor].data)
		open_code(page->rows[page->cursor].data, page->hbt);
	if (key)
		return 0;

	code = site_groups__rank(site_span__group(sites, by_instruction, &page->arena));
	for (size_t i = 0; i < code.count; i++)
		add_row(page, code.all[i], whole);
	if (!code.count)
		type_page__add(page, "It has no samples.", 0, NULL);

	member = row->node ? member_node__path(row->node, &page->arena) :
			     sites.sites[0]->answer.via->path->text;
	page->title = view_text(&page->arena, "Code that accesses %s'%s' of '%s'",
				row->node ? "" : "what lies behind ",
				*member ? member : "any member", page->type->title);
	page->heading = view_text(&page->arena, "%8s %7s %7s  %-40s  %s", "Member", "Loads",
				  "Stores", "Source", "Function");
	page->help = "ENTER         Open the code at this instruction\n";
	return 0;
}
