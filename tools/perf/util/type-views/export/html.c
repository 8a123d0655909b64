// SPDX-License-Identifier: GPL-2.0
/*
 * --data-type-html: page.html, then the profile as JSON, then page.js, which
 * draws only the type that is being looked at.  Names never become markup.
 */
#include <errno.h>
#include <stdlib.h>

#include "util/evsel.h"
#include "util/type-views/advice/advice.h"
#include "util/type-views/layout/layout.h"
#include "util/type-views/sharing/sharing.h"
#include "export.h"

#define SITES_PER_MEMBER	16
#define FINDINGS_PER_TYPE	100

/* The path is from tools/perf, where the compiler runs. */
#define EMBED(symbol, path) \
	asm(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(type_page_html, "util/type-views/export/page.html");
EMBED(type_page_js, "util/type-views/export/page.js");

struct page {
	struct json_writer json;
	struct type_sharing sharing;
	struct use_index uses;
	struct source_lines lines;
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

	json__number(json, "nr_sites", code.nr_sites);
	json__open(json, "sites", '[');
	for (size_t i = 0; i < code.nr_sites && i < SITES_PER_MEMBER; i++) {
		json__open(json, NULL, '{');
		json__string(json, "code", code_site__function(&code.sites[i], &page->arena));
		json__string(json, "source",
			     code_site__source(&code.sites[i], &page->lines, &page->arena));
		write_tally(json, &code.sites[i].tally);
		json__close(json, '}');
	}
	json__close(json, ']');
	return 0;
}

static int write_row(struct page *page, const struct type_layout *layout,
		     const struct layout_row *row)
{
	static const char * const kinds[] = {
		[LAYOUT_MEMBER] = "member", [LAYOUT_OPEN] = "open", [LAYOUT_COLD] = "member",
		[LAYOUT_HOLE] = "hole", [LAYOUT_CLOSE] = NULL, [LAYOUT_NOTE] = NULL,
	};
	struct json_writer *json = &page->json;
	int err = 0;

	if (!kinds[row->kind])
		return 0;

	json__open(json, NULL, '{');
	json__string(json, "kind", kinds[row->kind]);
	json__string(json, "text", row->text);
	json__number(json, "bit", row->first_bit);
	json__number(json, "bits", row->bits);
	if (row->member || row == layout->rows)
		json__string(json, "path", type_layout__path(layout, row));
	if (row->sites.nr_sites) {
		write_tally(json, &row->tally);
		err = write_sites(page, layout, row);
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
		err = type_layout__init(&layout, &slice, /*fold=*/false, &page->arena);
		json__open(json, NULL, '{');
		json__string(json, "event", evsel__name(slice.evsel));
		json__number(json, "event_period", type_profile__totals(slice.evsel)->all.period);
		json__bool(json, "on_stack", slice.on_stack);
		json__open(json, "rows", '[');
		for (size_t i = 0; !err && i < layout.nr_rows; i++)
			err = write_row(page, &layout, &layout.rows[i]);
		json__close(json, ']');
		json__close(json, '}');
	}
	json__close(json, ']');
	return err;
}

static void write_findings(struct page *page, const struct sampled_type *type)
{
	struct json_writer *json = &page->json;
	size_t count = 0;

	json__open(json, "findings", '[');
	for (size_t i = 0; i < page->sharing.nr_findings; i++) {
		const struct sharing_finding *finding = page->sharing.findings[i];

		if (sharing_finding__concerns(finding, type) && ++count <= FINDINGS_PER_TYPE &&
		    !finding->negligible)
			json__string(json, NULL, sharing_finding__text(finding, &page->arena));
	}
	json__close(json, ']');
	json__number(json, "nr_findings", count);
}

static int write_advice(struct page *page, const struct sampled_type *type)
{
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);
	int result;

	if (!out)
		return -ENOMEM;
	result = type_advice__fprintf(&page->uses, type, /*always=*/true, out, &page->arena);
	if (ferror(out) | fclose(out))
		result = -ENOMEM;

	json__bool(&page->json, "advised", result > 0);
	json__lines(&page->json, "advice", result < 0 ? NULL : text);
	free(text);
	return result < 0 ? result : 0;
}

static int write_type(struct page *page, struct sampled_type *type)
{
	struct json_writer *json = &page->json;
	int err;

	tf_arena__reset(&page->arena);
	json__open(json, NULL, '{');
	json__string(json, "name", type->name);
	json__string(json, "dso", sampled_type__dso_names(type, &page->arena));
	json__number(json, "size", type->type->size);
	write_findings(page, type);
	err = write_slices(page, type) ?: write_advice(page, type);
	json__close(json, '}');
	return page->arena.exhausted || json->out_of_memory ? -ENOMEM : err;
}

int type_ranking__write_html(FILE *out, void *context)
{
	struct page page = { .json = { .out = out, .in_html = true } };
	const struct type_ranking *ranking = context;
	struct tf_arena arena = {};
	int err = type_sharing__init(&page.sharing, &arena) ?: use_index__init(&page.uses, &arena);

	fprintf(out, "%s<script id=\"profile\" type=\"application/json\">\n", type_page_html);
	json__open(&page.json, NULL, '{');
	json__recording(&page.json);
	json__open(&page.json, "types", '[');
	for (size_t i = 0; !err && i < ranking->nr_types; i++)
		err = write_type(&page, ranking->types[i]);
	json__close(&page.json, ']');
	json__close(&page.json, '}');
	fprintf(out, "\n</script>\n<script>\n%s</script>\n</body>\n</html>\n", type_page_js);

	tf_arena__exit(&page.lines.arena);
	tf_arena__exit(&page.arena);
	tf_arena__exit(&arena);
	return err;
}
