// SPDX-License-Identifier: GPL-2.0
/* Leads from a member of a layout to the instructions that access it, and on to their code. */
#include <inttypes.h>

#include "ui/keysyms.h"
#include "util/annotate.h"
#include "util/evlist.h"
#include "util/hist.h"
#include "util/symbol.h"
#include "util/type-profile/callers/via.h"
#include "layout.h"

static int by_instruction(const struct type_site *a, const struct type_site *b)
{
	return compare_values(a->ip, b->ip) ?: compare_values(a->sym, b->sym);
}

static int by_function(const struct type_site *a, const struct type_site *b)
{
	return compare_values(a->sym, b->sym);
}

static bool lies_in(const struct member_node *node, const struct tf_path *path)
{
	for (; node->member; node = node->parent) {
		if (path->depth < node->depth || path->members[node->depth - 1] != node->member)
			return false;
	}
	return true;
}

/* Adds a site without samples for each access to @node in the function of @site. */
static void add_unsampled(struct site_span *code, const struct member_node *node,
			  const struct type_site *site, struct tf_arena *arena)
{
	const struct tf_answer *answers;
	size_t count = 0;

	if (site->sym)
		typeflow__accesses(site->flow, site->answer.instruction, &answers, &count);
	for (size_t i = 0; i < count; i++) {
		struct type_site other = *site;

		other.ip += answers[i].instruction - site->answer.instruction;
		other.answer = answers[i];
		other.count = (struct type_count){};
		other.type = type_profile__import(site->type->profile, &other.answer);
		/* A function's cold part is another symbol. */
		if (other.ip >= site->sym->start && other.ip < site->sym->end && other.type == site->type &&
		    type_site__is_on_stack(&other) == type_site__is_on_stack(site) &&
		    lies_in(node, other.answer.path))
			site_span__add(code, tf_arena__dup(arena, &other, sizeof(other)), arena);
	}
}

/* Those without samples come from every function that has a sample on the type. */
static struct site_groups gather(const struct layout_row *row, struct tf_arena *arena)
{
	const struct member_node *root = row->node;
	struct site_groups functions = {};
	const struct type_site *site;
	struct site_span code = {};

	site_span__for_each(root ? root->sites : row->behind, site)
		site_span__add(&code, site, arena);
	while (root && root->parent)
		root = root->parent;
	if (root)
		functions = site_span__group(root->sites, by_function, arena);
	for (size_t i = 0; i < functions.count; i++)
		add_unsampled(&code, row->node, functions.all[i].sites[0], arena);
	return site_groups__rank(site_span__group(code, by_instruction, arena));
}

static void add_row(struct type_page *page, struct site_span code, u64 whole)
{
	struct access_tally tally = site_span__tally(code);
	double percent = percent_of(tally.all.period, whole);
	struct tf_arena *arena = &page->arena;

	type_page__add(page, view_text(arena, "%7.2f%% %7" PRIu64 " %7" PRIu64 "  %-40s  %s", percent,
				       tally.loads.nr_samples, tally.stores.nr_samples,
				       type_site__line(*code.sites, arena), type_site__code(*code.sites, arena)),
		       percent, (void *)*code.sites);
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
	struct site_groups code;
	const char *name = page->type->title;

	if ((key == K_ENTER || key == K_RIGHT) && page->rows[page->cursor].data)
		open_code(page->rows[page->cursor].data, page->hbt);
	if (key)
		return 0;

	code = gather(row, &page->arena);
	for (size_t i = 0; i < code.count; i++)
		add_row(page, code.all[i], site_span__count(row->node ? row->node->sites : row->behind, NULL).period);
	if (!code.count)
		type_page__add(page, "No function with samples on this type accesses this member.", 0, NULL);

	if (!row->node)
		page->title = view_text(&page->arena, "Code that accesses what lies behind '%s' of '%s'",
					row->behind.sites[0]->answer.via->path->text, name);
	else if (row->node->member)
		page->title = view_text(&page->arena, "Code that accesses '%s' of '%s'",
					member_node__path(row->node, &page->arena), name);
	else
		page->title = view_text(&page->arena, "Code that accesses '%s'", name);
	page->heading = view_text(&page->arena, "%8s %7s %7s  %-40s  %s", "Member", "Loads", "Stores",
				  "Source", "Function");
	page->help = "ENTER         Open the code at this instruction\n";
	return 0;
}
