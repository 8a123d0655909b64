// SPDX-License-Identifier: GPL-2.0
/* Leads from a member of a layout to the instructions that access it, and on to their code. */
#include <errno.h>
#include <inttypes.h>
#include <stdint.h>

#include "ui/keysyms.h"
#include "util/annotate.h"
#include "util/evlist.h"
#include "util/hist.h"
#include "util/symbol.h"
#include "util/type-views/common/source-lines.h"
#include "layout.h"

/* An instruction with its samples, which may be none.  @site is one in the same function. */
struct code_site {
	const struct type_site *site;
	u64 ip;
	struct access_tally tally;
};

struct code_sites {
	struct code_site *sites;
	size_t count;
	struct tf_table numbers;
	struct tf_arena *arena;
};

static int by_falling_period(const void *left, const void *right)
{
	const struct code_site *a = left, *b = right;

	return compare_values(access_tally__total(&b->tally).period,
			      access_tally__total(&a->tally).period) ?: compare_values(a->ip, b->ip);
}

static struct code_site *findnew(struct code_sites *code, const struct type_site *site, u64 ip)
{
	u64 key = tf_hash__mix((uintptr_t)site->sym, ip), number = tf_table__get(&code->numbers, key);
	struct code_site *entry;

	if (number)
		return &code->sites[number - 1];
	entry = tf_arena__append(code->arena, code->sites, code->count);
	if (entry)
		*entry = (struct code_site){ .site = site, .ip = ip };
	code->arena->exhausted |= entry && !tf_table__set(&code->numbers, key, code->count);
	return entry;
}

static bool lies_in(const struct member_node *node, const struct tf_path *path)
{
	for (; node->member; node = node->parent) {
		if (path->depth < node->depth || path->members[node->depth - 1] != node->member)
			return false;
	}
	return true;
}

static int add_unsampled(struct code_sites *code, const struct member_node *node,
			 const struct type_site *site)
{
	const struct tf_answer *answers;
	size_t count;

	if (typeflow__accesses(site->flow, site->answer.instruction, &answers, &count))
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		u64 ip = site->ip + answers[i].instruction - site->answer.instruction;
		struct tf_answer answer = answers[i];
		struct sampled_type *type = type_profile__import(site->type->profile, &answer);

		/* A function's cold part is another symbol. */
		if (ip >= site->sym->start && ip < site->sym->end && type == site->type &&
		    (answer.storage == TF_STORAGE_STACK) == type_site__is_on_stack(site) &&
		    lies_in(node, answer.path))
			findnew(code, site, ip);
	}
	return 0;
}

/* Those without samples come from every function that has a sample on the type. */
static int gather(struct code_sites *code, const struct layout_row *row, struct site_span sampled)
{
	const struct member_node *root = row->node;
	struct tf_table searched = {};
	const struct type_site *site;
	int err = 0;

	site_span__for_each(sampled, site) {
		struct code_site *entry = findnew(code, site, site->ip);

		if (entry)
			access_tally__add_site(&entry->tally, site);
	}
	while (root && root->parent)
		root = root->parent;
	site_span__for_each(root ? root->sites : (struct site_span){}, site) {
		if (err || !site->sym || tf_table__get(&searched, (uintptr_t)site->sym))
			continue;
		err = tf_table__set(&searched, (uintptr_t)site->sym, 1) ?
		      add_unsampled(code, row->node, site) : -ENOMEM;
	}
	sort_array(code->sites, code->count, by_falling_period);
	tf_table__exit(&searched);
	tf_table__exit(&code->numbers);
	return err;
}

static void add_row(struct type_page *page, struct code_site *code, u64 whole)
{
	double percent = percent_of(access_tally__total(&code->tally).period, whole);
	const struct type_site *site = code->site;
	struct tf_arena *arena = &page->arena;
	struct source_line line =
		source_line__at(site->flow, site->answer.instruction + code->ip - site->ip, NULL, arena);

	type_page__add(page, view_text(arena, "%7.2f%% %7" PRIu64 " %7" PRIu64 "  %-40s  %s",
				       percent, code->tally.loads.nr_samples,
				       code->tally.stores.nr_samples, *line.place ? line.text : "",
				       type_site__code(site, code->ip, arena)), percent, code);
}

static void open_code(const struct code_site *code, struct hist_browser_timer *hbt)
{
	const struct type_site *site = code->site;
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
	hist_entry__tui_annotate(&entry, site->evsel, hbt, code->ip);
	annotate_opts.annotate_src = annotate_src;
}

int layout_row__update_code_page(struct type_page *page, int key)
{
	const struct layout_row *row = page->state;
	struct site_span sampled = row->node ? row->node->sites : row->behind;
	struct access_tally whole = site_span__tally(sampled);
	struct code_sites code = { .arena = &page->arena };
	const char *name = page->type->title;

	if ((key == K_ENTER || key == K_RIGHT) && page->rows[page->cursor].data)
		open_code(page->rows[page->cursor].data, page->hbt);
	if (key)
		return 0;

	if (gather(&code, row, sampled))
		return -ENOMEM;
	for (size_t i = 0; i < code.count; i++)
		add_row(page, &code.sites[i], access_tally__total(&whole).period);
	if (!code.count)
		type_page__add(page, "No function with samples on this type accesses this member.", 0, NULL);

	if (!row->node)
		page->title = view_text(&page->arena, "Code that accesses what lies behind '%s' of '%s'",
					type_site__owner_path(sampled.sites[0])->text, name);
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
