// SPDX-License-Identifier: GPL-2.0
/* Leads from a member of a layout to the instructions and source lines that access it. */
#include <errno.h>
#include <inttypes.h>
#include <stdint.h>
#include <stdlib.h>

#include "util/symbol.h"
#include "util/type-profile/types.h"
#include "util/type-views/common/source-lines.h"
#include "layout.h"

static int by_place(const void *left, const void *right)
{
	const struct code_site *a = left, *b = right;

	return compare_values((uintptr_t)a->site->sym, (uintptr_t)b->site->sym) ?:
	       compare_values(a->ip, b->ip);
}

static int by_falling_period(const void *left, const void *right)
{
	const struct code_site *a = left, *b = right;
	struct type_count a_total = access_tally__total(&a->tally);
	struct type_count b_total = access_tally__total(&b->tally);

	return compare_values(b_total.period, a_total.period) ?: compare_values(a->ip, b->ip);
}

static void append(struct code_sites *code, const struct type_site *site, u64 ip,
		   struct tf_arena *arena)
{
	struct code_site *entry = tf_arena__append(arena, code->sites, code->nr_sites);

	if (entry)
		*entry = (struct code_site){ .site = site, .ip = ip };
}

static bool row_holds(const struct type_layout *layout, const struct layout_row *row,
		      const struct tf_answer *answer)
{
	if (answer->type != layout->slice.type->type || answer->path->depth < row->depth ||
	    (answer->storage == TF_STORAGE_STACK) != layout->slice.on_stack)
		return false;

	for (; row->member; row = &layout->rows[row->parent]) {
		if (answer->path->members[row->depth - 1] != row->member)
			return false;
	}
	return true;
}

static int add_function(struct code_sites *code, const struct type_layout *layout,
			const struct layout_row *row, const struct type_site *site)
{
	const struct tf_answer *answers;
	size_t count;

	if (typeflow__accesses(site->flow, site->answer.instruction, &answers, &count))
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		u64 ip = site->ip + answers[i].instruction - site->answer.instruction;
		struct tf_answer answer = answers[i];
		struct sampled_type *type;

		if (sampled_types__import(&answer, &type))
			return -ENOMEM;
		/* A function's cold part is another symbol. */
		if (ip >= site->sym->start && ip < site->sym->end &&
		    row_holds(layout, row, &answer))
			append(code, site, ip, layout->arena);
	}
	return 0;
}

static int add_unsampled(struct code_sites *code, const struct type_layout *layout,
			 const struct layout_row *row)
{
	struct code_sites functions = {};
	const struct type_site *site;

	sampled_type__for_each_site(layout->slice.type, site) {
		if (site->sym)
			append(&functions, site, 0, layout->arena);
	}
	sort_array(functions.sites, functions.nr_sites, by_place);

	for (size_t i = 0; i < functions.nr_sites; i++) {
		if (i && !by_place(&functions.sites[i - 1], &functions.sites[i]))
			continue;
		if (add_function(code, layout, row, functions.sites[i].site))
			return -ENOMEM;
	}
	return 0;
}

/* Leaves one entry for each instruction, with the samples of those that were @sampled. */
static void merge(struct code_sites *code, struct site_span sampled)
{
	size_t kept = 0;

	sort_array(code->sites, code->nr_sites, by_place);
	for (size_t i = 0; i < code->nr_sites; i++) {
		if (!kept || by_place(&code->sites[kept - 1], &code->sites[i]))
			code->sites[kept++] = code->sites[i];
	}
	code->nr_sites = kept;

	for (size_t i = 0; i < sampled.nr_sites; i++) {
		struct code_site key = { .site = sampled.sites[i], .ip = sampled.sites[i]->ip };
		struct code_site *entry = bsearch(&key, code->sites, kept, sizeof(key), by_place);

		access_tally__add_site(&entry->tally, key.site);
	}
}

int code_sites__init(struct code_sites *code, const struct type_layout *layout,
		     const struct layout_row *row, bool unsampled)
{
	*code = (struct code_sites){};
	for (size_t i = 0; i < row->sites.nr_sites; i++)
		append(code, row->sites.sites[i], row->sites.sites[i]->ip, layout->arena);
	if ((unsampled && add_unsampled(code, layout, row)) || layout->arena->exhausted)
		return -ENOMEM;

	merge(code, row->sites);
	sort_array(code->sites, code->nr_sites, by_falling_period);
	return 0;
}

const char *code_site__function(const struct code_site *code, struct tf_arena *arena)
{
	const struct symbol *sym = code->site->sym;

	if (!sym)
		return view_text(arena, "%#" PRIx64, code->ip);
	return view_text(arena, "%s+0x%" PRIx64, sym->name, code->ip - sym->start);
}

const char *code_site__source(const struct code_site *code, struct tf_arena *arena)
{
	const struct type_site *site = code->site;

	return source_lines__find(site->flow, site->answer.instruction + code->ip - site->ip, arena);
}
