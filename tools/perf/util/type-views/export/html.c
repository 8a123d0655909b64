// SPDX-License-Identifier: GPL-2.0
/*
 * --data-type-html: the files in page/, and among them the profile as JSON.  The
 * scripts draw only what is being looked at.  Names never become markup.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>

#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/type-views/common/population.h"
#include "util/type-views/layout/layout.h"
#include "export.h"
#include "recording.h"

#define FINDINGS_PER_TYPE	100

/* The path is from tools/perf, where the compiler runs. */
#define PART(name) ".incbin \"util/type-views/export/page/" name "\"\n"
#define EMBED(symbol, parts) \
	asm(".pushsection .rodata\n" #symbol ":\n" parts ".byte 0\n.popsection")

EMBED(page_head, PART("head.html") PART("style.css") PART("body.html"));
EMBED(page_script, PART("common.js") PART("heat-map.js") PART("type.js") PART("overview.js")
		   PART("list.js") PART("route.js"));

struct page {
	struct json_writer json;
	const struct type_export *export;
	struct tf_arena arena;	/* for one type */
};

static void write_tally(struct json_writer *json, const struct access_tally *tally)
{
	struct type_count total = access_tally__total(tally);

	json__number(json, "loads", tally->loads.nr_samples);
	json__number(json, "stores", tally->stores.nr_samples);
	json__number(json, "period", total.period);
	if (total.weight) {
		json__number(json, "weight", total.weight);
		json__number(json, "weighted", total.nr_weighted);
	}
	if (tally->nr_sourced || tally->nr_hitm) {
		json__number(json, "sourced", tally->nr_sourced);
		json__number(json, "misses", tally->nr_misses);
		json__number(json, "hitm", tally->nr_hitm);
	}
}

static int write_sites(struct page *page, const struct type_layout *layout,
		       const struct layout_row *row)
{
	struct json_writer *json = &page->json;
	struct code_sites code;

	if (code_sites__init(&code, layout, row, /*unsampled=*/false))
		return -ENOMEM;

	json__open(json, "sites", '[');
	for (size_t i = 0; i < code.nr_sites; i++) {
		const struct type_site *site = code.sites[i].site, *inner = site->inner;

		json__open(json, NULL, '{');
		json__string(json, "code", code_site__function(&code.sites[i], &page->arena));
		json__string(json, "source",
			     code_site__source(&code.sites[i], &page->arena));
		if (inner && inner->sym != site->sym)
			json__string(json, "callee", inner->sym ? inner->sym->name : "(no symbol)");
		write_tally(json, &code.sites[i].tally);
		json__close(json, '}');
	}
	json__close(json, ']');
	return 0;
}

/* An opened member has only the samples that none of its own has, so that all add up. */
static struct layout_row own_part(const struct layout_row *row)
{
	struct layout_row own = *row;

	own.tally = (struct access_tally){};
	for (own.sites.nr_sites = 0; own.sites.nr_sites < row->sites.nr_sites; own.sites.nr_sites++) {
		const struct type_site *site = row->sites.sites[own.sites.nr_sites];

		if (row->kind == LAYOUT_OPEN && site->answer.path->depth > row->depth)
			break;
		access_tally__add_site(&own.tally, site);
	}
	return own;
}

static int write_row(struct page *page, const struct type_layout *layout,
		     const struct layout_row *row)
{
	static const char * const kinds[] = {
		[LAYOUT_MEMBER] = "member", [LAYOUT_OPEN] = "open", [LAYOUT_COLD] = "member",
		[LAYOUT_HOLE] = "hole", [LAYOUT_CLOSE] = NULL, [LAYOUT_NOTE] = NULL,
	};
	struct layout_row own = own_part(row);
	struct json_writer *json = &page->json;
	int err = 0;

	if (!kinds[row->kind])
		return 0;

	json__open(json, NULL, '{');
	json__string(json, "kind", kinds[row->kind]);
	json__string(json, "text", row->text);
	json__number(json, "bit", row->first_bit);
	json__number(json, "bits", row->bits);
	if (row->member ? !!row->member->name : row == layout->rows)
		json__string(json, "path", type_layout__path(layout, row));
	else if (own.sites.nr_sites)
		json__string(json, "path",
			     view_text(&page->arena, "(anonymous at %" PRIu64 ")", row->first_bit / 8));
	if (row->period_behind && row->kind != LAYOUT_OPEN)
		json__number(json, "behind", row->period_behind);
	if (own.sites.nr_sites) {
		write_tally(json, &own.tally);
		err = write_sites(page, layout, &own);
	}
	json__close(json, '}');
	return err;
}

static int write_slices(struct page *page, struct sampled_type *type)
{
	struct type_slice slice = { .type = type };
	struct json_writer *json = &page->json;
	struct type_layout layout;
	int err = 0;

	json__open(json, "slices", '[');
	while (!err && type_slice__next(&slice)) {
		if (type_layout__init(&layout, &slice, /*fold=*/false, &page->arena))
			return -ENOMEM;
		json__open(json, NULL, '{');
		json__string(json, "event", evsel__unique_name(slice.evsel, &page->arena));
		json__bool(json, "on_stack", slice.on_stack);
		write_tally(json, &layout.rows->tally);
		json__open(json, "rows", '[');
		for (size_t i = 0; !err && i < layout.nr_rows; i++)
			err = write_row(page, &layout, &layout.rows[i]);
		json__close(json, ']');
		json__owners(json, layout.rows->sites, &page->arena);
		json__close(json, '}');
	}
	json__close(json, ']');
	return err;
}

static void write_sharing(struct page *page, const struct sampled_type *type)
{
	const struct type_sharing *sharing = &page->export->sharing;
	struct json_writer *json = &page->json;
	size_t count = 0;

	json__open(json, "sharing", '[');
	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i];

		if (sharing_finding__concerns(finding, type) && ++count <= FINDINGS_PER_TYPE &&
		    !finding->negligible)
			json__string(json, NULL, sharing_finding__text(finding, &page->arena));
	}
	json__close(json, ']');
	json__number(json, "nr_sharing", count);
}

static int write_type(struct page *page, struct sampled_type *type)
{
	struct tf_source_place place = tf_type__source(type->type, NULL);
	struct json_writer *json = &page->json;
	struct tf_arena *arena = &page->arena;
	int err;

	tf_arena__reset(arena);
	json__open(json, NULL, '{');
	json__string(json, "name", type->name);
	json__string(json, "identity", view_text(arena, "%016" PRIx64, type->identity));
	json__string(json, "source", place.line ? view_text(arena, "%s:%u", place.path, place.line) : "");
	json__string(json, "dso", sampled_type__dso_names(type, arena));
	json__number(json, "size", type->type->size);
	json__number(json, "start", sampled_type__start(type));
	json__string(json, "instances", sampled_type__population(type, arena));
	write_sharing(page, type);
	err = write_slices(page, type);
	json__close(json, '}');
	return arena->exhausted || json->out_of_memory ? -ENOMEM : err;
}

static void write_recording(struct page *page)
{
	struct json_writer *json = &page->json;
	struct evsel *evsel;

	json__machine(json);
	json__number(json, "workload", recording__workload());
	json__number(json, "duration", recording__duration());
	json__open(json, "events", '[');
	evlist__for_each_entry(type_profile.session->evlist, evsel) {
		const struct type_totals *totals = type_profile__totals(evsel);

		if (!totals->all.nr_samples)
			continue;
		json__open(json, NULL, '{');
		json__string(json, "name", evsel__unique_name(evsel, &page->arena));
		json__number(json, "nr_samples", totals->all.nr_samples);
		json__number(json, "nr_typed", totals->outcomes[TF_CLASS_TYPED].nr_samples);
		json__number(json, "period", totals->all.period);
		json__number(json, "raw_period", totals->all.raw_period);
		json__close(json, '}');
	}
	json__close(json, ']');
}

int type_export__write_html(FILE *out, void *context)
{
	struct page page = { .json = { .out = out, .in_html = true }, .export = context };
	const struct type_ranking *ranking = &page.export->ranking;
	int err = 0;

	fprintf(out, "%s<script id=\"profile\" type=\"application/json\">\n", page_head);
	json__open(&page.json, NULL, '{');
	write_recording(&page);
	json__advice(&page.json, &page.export->advice, &page.arena);
	json__open(&page.json, "types", '[');
	for (size_t i = 0; !err && i < ranking->nr_types; i++)
		err = write_type(&page, ranking->types[i]);
	json__close(&page.json, ']');
	json__close(&page.json, '}');
	fprintf(out, "\n</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);

	tf_arena__exit(&page.arena);
	return page.json.out_of_memory ? -ENOMEM : err;
}
