// SPDX-License-Identifier: GPL-2.0
/* --data-type-json, in the format that the manual describes key by key. */
#include <errno.h>
#include <linux/kernel.h>
#include <inttypes.h>

#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "export.h"
#include "recording.h"

#define FORMAT_VERSION	1

struct exporter {
	struct json_writer json;
	struct tf_arena arena;	/* for one type */
	u64 nr_members;		/* of this type, so far */
};

static void write_event_totals(struct json_writer *json, struct evsel *evsel,
			       const struct type_count *count)
{
	json__string(json, "event", evsel__name(evsel));
	json__number(json, "total_samples", count->nr_samples);
	json__number(json, "total_period", count->raw_period);
}

static void write_events(struct json_writer *json)
{
	struct evsel *evsel;

	json__open(json, "events", '[');
	evlist__for_each_entry(type_profile.session->evlist, evsel) {
		const struct type_totals *totals = type_profile__totals(evsel);

		if (!totals->all.nr_samples)
			continue;
		json__open(json, NULL, '{');
		write_event_totals(json, evsel, &totals->all);
		json__number(json, "typed_samples", totals->outcomes[TF_CLASS_TYPED].nr_samples);
		json__number(json, "typed_period", totals->outcomes[TF_CLASS_TYPED].raw_period);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void describe_member(struct exporter *exporter, const struct tf_member *member, u64 base)
{
	struct json_writer *json = &exporter->json;
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	json__string(json, "type", view_text(&exporter->arena, "%s%s", before, after));
	json__string(json, "name", member->name ?: "");
	json__number(json, "offset", base + member->offset);
	json__number(json, "size", member->size);
	if (member->bit_size) {
		json__number(json, "bit_offset", member->bit_offset);
		json__number(json, "bit_size", member->bit_size);
	}
	if (member->flags & TF_MEMBER_BASE)
		json__bool(json, "base_class", true);
}

static void write_members(struct exporter *exporter, const struct tf_type *type, u64 base,
			  struct site_span sites, u32 depth)
{
	struct json_writer *json = &exporter->json;
	const struct tf_member **members;
	u32 count;

	members = ordered_members(type, &count, &exporter->arena);
	exporter->nr_members += count;

	json__open(json, depth ? "children" : "members", '[');
	for (u32 i = 0; i < count; i++) {
		struct site_span within = site_span__take(&sites, members[i], depth);
		const struct tf_type *inner = member_aggregate(members[i]);
		bool affordable = within.nr_sites || exporter->nr_members < TF_MAX_COLD_MEMBERS;

		json__open(json, NULL, '{');
		describe_member(exporter, members[i], base);
		if (inner && affordable && depth + 1 < TF_MAX_EXPORTED_DEPTH)
			write_members(exporter, inner, base + members[i]->offset, within,
				      depth + 1);
		else if (inner)
			json__bool(json, "truncated", true);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static int by_event_and_offset(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return compare_values((*a)->evsel->core.idx, (*b)->evsel->core.idx) ?:
	       compare_values((*a)->answer.offset, (*b)->answer.offset);
}

/* Writes the sites at the front of @span that share an offset, and drops them from it. */
static void write_sample(struct json_writer *json, struct site_span *span)
{
	const struct type_site *first = span->sites[0], *hottest = first;
	struct access_tally tally = {};
	struct type_count on_stack = {};

	for (; span->nr_sites && !by_event_and_offset(&first, span->sites); span->nr_sites--) {
		const struct type_site *site = *span->sites++;

		access_tally__add_site(&tally, site);
		if (type_site__is_on_stack(site))
			type_count__add(&on_stack, &site->count);
		if (site->count.period > hottest->count.period)
			hottest = site;
	}

	json__open(json, NULL, '{');
	json__number(json, "offset", first->answer.offset);
	json__number(json, "nr_samples_load", tally.loads.nr_samples);
	json__number(json, "nr_samples_store", tally.stores.nr_samples);
	json__number(json, "period_load", tally.loads.raw_period);
	json__number(json, "period_store", tally.stores.raw_period);
	json__string(json, "member", hottest->answer.path->text);
	if (on_stack.nr_samples) {
		json__number(json, "nr_samples_stack", on_stack.nr_samples);
		json__number(json, "period_stack", on_stack.raw_period);
	}
	if (tally.loads.weight || tally.stores.weight) {
		json__number(json, "weight_load", tally.loads.weight);
		json__number(json, "weight_store", tally.stores.weight);
		json__number(json, "nr_weighted_load", tally.loads.nr_weighted);
		json__number(json, "nr_weighted_store", tally.stores.nr_weighted);
	}
	if (tally.nr_sourced || tally.nr_hitm) {
		json__number(json, "nr_samples_sourced", tally.nr_sourced);
		json__number(json, "nr_samples_l1_miss", tally.nr_misses);
		json__number(json, "nr_samples_hitm", tally.nr_hitm);
	}
	json__close(json, '}');
}

static void write_histograms(struct json_writer *json, const struct sampled_type *type,
			     struct site_span span)
{
	sort_array(span.sites, span.nr_sites, by_event_and_offset);
	json__open(json, "histograms", '[');
	while (span.nr_sites) {
		struct evsel *evsel = span.sites[0]->evsel;
		struct type_count count = sampled_type__count(type, evsel, span.sites[0]->dso);

		json__open(json, NULL, '{');
		write_event_totals(json, evsel, &count);
		json__open(json, "samples", '[');
		while (span.nr_sites && span.sites[0]->evsel == evsel)
			write_sample(json, &span);
		json__close(json, ']');
		json__close(json, '}');
	}
	json__close(json, ']');
}

static int write_type(struct exporter *exporter, const struct sampled_type *type,
		      const struct sampled_dso *dso)
{
	struct json_writer *json = &exporter->json;
	struct site_span sites;

	tf_arena__reset(&exporter->arena);
	exporter->nr_members = 0;
	if (site_span__init(&sites, type, NULL, dso, &exporter->arena))
		return -ENOMEM;

	json__open(json, NULL, '{');
	json__string(json, "type", type->name);
	json__number(json, "size", type->type->size);
	json__string(json, "identity", view_text(&exporter->arena, "%016" PRIx64, type->identity));
	write_members(exporter, type->type, 0, sites, 0);
	write_histograms(json, type, sites);
	json__owners(json, sites, &exporter->arena);
	json__instances(json, type, &exporter->arena);
	json__close(json, '}');
	return exporter->arena.exhausted ? -ENOMEM : 0;
}

static void open_dso(struct exporter *exporter, struct dso *dso)
{
	struct json_writer *json = &exporter->json;

	json__open(json, NULL, '{');
	json__string(json, "dso", dso__long_name(dso));
	json__string(json, "build_id", dso__build_id_text(dso, &exporter->arena));
	json->out_of_memory |= exporter->arena.exhausted;
	json__open(json, "types", '[');
}

static int write_dso(struct exporter *exporter, const struct sampled_dso *dso,
		     const struct type_ranking *ranking)
{
	bool opened = false;

	for (size_t i = 0; i < ranking->nr_types; i++) {
		if (!sampled_type__part(ranking->types[i], dso))
			continue;
		if (!opened)
			open_dso(exporter, dso->dso);
		opened = true;
		if (write_type(exporter, ranking->types[i], dso))
			return -ENOMEM;
	}
	if (opened) {
		json__close(&exporter->json, ']');
		json__close(&exporter->json, '}');
	}
	return 0;
}

int type_export__write_json(FILE *out, void *context)
{
	const struct type_export *export = context;
	struct exporter exporter = { .json.out = out };
	struct json_writer *json = &exporter.json;
	const struct sampled_dso *dso;
	int err = 0;

	json__open(json, NULL, '{');
	json__number(json, "version", FORMAT_VERSION);
	json__machine(json);
	write_events(json);
	json__open(json, "dsos", '[');
	list_for_each_entry(dso, &type_profile.dsos, node)
		err = err ?: write_dso(&exporter, dso, &export->ranking);
	json__close(json, ']');
	json__advice(json, &export->advice, &exporter.arena);
	json__close(json, '}');
	fputc('\n', out);

	tf_arena__exit(&exporter.arena);
	return json->out_of_memory ? -ENOMEM : err;
}
