// SPDX-License-Identifier: GPL-2.0
/* --data-type-json, in the format that the manual describes key by key.  The page has it too. */
#include "util/type-profile/callers/via.h"
#include "export.h"

#define FORMAT_VERSION	1

static void write_event_totals(struct json_writer *json, struct evsel *evsel,
			       const struct type_count *count)
{
	json__string(json, "event", evsel__name(evsel));
	json__number(json, "total_samples", count->nr_samples);
	json__number(json, "total_period", count->raw_period);
}

static void write_untyped(struct json_writer *json, const struct type_totals *totals)
{
	json__open(json, "untyped", '[');
	for (u8 outcome = 0; outcome < TYPE_NR_OUTCOMES; outcome++) {
		if (outcome == TF_CLASS_TYPED || !totals->outcomes[outcome].nr_samples)
			continue;
		json__open(json, NULL, '{');
		json__string(json, "class", type_outcome__name(outcome));
		json__count(json, totals->outcomes[outcome]);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void write_events(struct json_writer *json, struct evlist *evlist)
{
	struct evsel *evsel;

	json__open(json, "events", '[');
	evlist__for_each_entry(evlist, evsel) {
		const struct type_totals *totals = type_profile__totals(evsel);

		if (!totals->all.nr_samples)
			continue;
		json__open(json, NULL, '{');
		write_event_totals(json, evsel, &totals->all);
		json__number(json, "typed_samples", totals->outcomes[TF_CLASS_TYPED].nr_samples);
		json__number(json, "typed_period", totals->outcomes[TF_CLASS_TYPED].raw_period);
		json__measure(json, evsel);
		json__bool(json, "main", evsel__measure(evsel) == evlist__main_measure(evlist));
		write_untyped(json, totals);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void describe_member(struct json_writer *json, const struct member_node *node)
{
	const struct tf_member *member = node->member;
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	json__string(json, "type", view_text(&json->arena, "%s%s", before, after));
	json__string(json, "name", member->name ?: "");
	json__number(json, "offset", node->offset);
	json__number(json, "size", member->size);
	if (member->bit_size) {
		json__number(json, "bit_offset", member->bit_offset);
		json__number(json, "bit_size", member->bit_size);
	}
	if (member->flags & TF_MEMBER_BASE)
		json__bool(json, "base_class", true);
}

/* @nr_listed counts the members of the whole type. */
static void write_members(struct json_writer *json, struct member_node *node, u64 *nr_listed)
{
	*nr_listed += member_node__expand(node, &json->arena);
	json__for_each_object(json, node->member ? "children" : "members", i, node->nr_children) {
		struct member_node *child = &node->children[i];
		bool affordable = child->sites.nr_sites || *nr_listed < TF_MAX_COLD_MEMBERS;

		describe_member(json, child);
		if (child->aggregate && affordable && child->depth < TF_MAX_EXPORTED_DEPTH) {
			write_members(json, child, nr_listed);
		} else {
			if (child->aggregate)
				json__bool(json, "truncated", true);
			json__sites(json, child->sites);
		}
	}
	if (node->aggregate && tf_type__has_virtual_bases(node->aggregate))
		json__bool(json, "virtual_bases", true);
	json__sites(json, member_node__own_sites(node, &json->arena));
}

static int by_event(const struct type_site *a, const struct type_site *b)
{
	return a->evsel->core.idx - b->evsel->core.idx;
}

static int by_offset(const struct type_site *a, const struct type_site *b)
{
	return compare_values(a->answer.offset, b->answer.offset);
}

static void write_histogram(struct json_writer *json, struct site_span sites)
{
	struct site_groups offsets = site_span__group(sites, by_offset, &json->arena);
	struct type_count count = site_span__count(sites, NULL);

	write_event_totals(json, sites.sites[0]->evsel, &count);
	json__for_each_object(json, "samples", i, offsets.count) {
		const struct type_site *site, *hottest = offsets.all[i].sites[0];

		site_span__for_each(offsets.all[i], site)
			hottest = site->count.period > hottest->count.period ? site : hottest;
		json__number(json, "offset", hottest->answer.offset);
		json__string(json, "member", hottest->answer.path->text);
		json__tally(json, offsets.all[i]);
	}
}

static void write_via(struct json_writer *json, const struct type_site *site)
{
	char label[TYPE_LABEL_MAX];

	type_site__scnprintf_via(site, label, sizeof(label));
	json__string(json, "via", label);
}

static int by_owner_and_event(const struct type_site *a, const struct type_site *b)
{
	return type_site__cmp_vias(a, b) ?: a->evsel->core.idx - b->evsel->core.idx;
}

static void write_reached_through(struct json_writer *json, struct site_span sites)
{
	struct site_groups owners =
		site_groups__rank(site_span__group(sites, by_owner_and_event, &json->arena));

	json__for_each_object(json, "reached_through", i, owners.count) {
		const struct type_site *site = owners.all[i].sites[0];

		write_via(json, site);
		json__string(json, "event", evsel__name(site->evsel));
		json__measure(json, site->evsel);
		json__count(json, site_span__count(owners.all[i], NULL));
	}
}

static void write_instances(struct json_writer *json, const struct sampled_type *type)
{
	struct population population = sampled_type__population(type, &json->arena);

	if (!population.nr_lines)
		return;

	json__open(json, "instances", '{');
	json__number(json, "nr_instances", population.nr_instances);
	json__number(json, "nr_lines", population.nr_lines);
	json__bool(json, "at_least", type_profile__thinning(type->profile) > 1);
	json__real(json, "hottest_percent", population.hottest_percent);
	json__number(json, "start", population.start);
	json__real(json, "start_percent", population.start_percent);
	json__close(json, '}');
}

static void write_type(struct json_writer *json, const struct sampled_type *type,
		       const struct sampled_dso *dso)
{
	struct tf_source_place place = tf_type__source(type->type, NULL);
	struct tf_arena *arena = &json->arena;
	struct site_span sites = site_span__of_type(type, dso, arena);
	struct member_node *root = member_node__new(type->type, sites, type_site__path, arena);
	struct site_groups events =
		site_span__group(site_span__of_type(type, dso, arena), by_event, arena);
	u64 nr_listed = 0;

	json__open(json, NULL, '{');
	json__type(json, type->type);
	json__number(json, "size", type->type->size);
	json__string(json, "source", place.line ?
		     view_text(arena, "%s:%u", place.path, place.line) : NULL);
	write_members(json, root, &nr_listed);
	json__for_each_object(json, "histograms", i, events.count)
		write_histogram(json, events.all[i]);
	write_reached_through(json, sites);
	json__diagnosis(json, sites);
	write_instances(json, type);
	json__close(json, '}');
}

static void write_dso(struct json_writer *json, const struct sampled_dso *dso,
		      const struct type_report *report)
{
	bool opened = false;

	for (size_t i = 0; i < report->nr_types; i++) {
		if (!sampled_type__part(report->types[i], dso))
			continue;
		if (!opened) {
			json__open(json, NULL, '{');
			json__string(json, "dso", dso__export_name(dso->dso));
			json__string(json, "build_id", dso__build_id_text(dso->dso, &json->arena));
			json__open(json, "types", '[');
		}
		opened = true;
		write_type(json, report->types[i], dso);
		tf_arena__reset(&json->arena);
	}
	if (opened) {
		json__close(json, ']');
		json__close(json, '}');
	}
}

static int by_type(const struct type_site *a, const struct type_site *b)
{
	return type_site__cmp(a, b, TYPE_LABEL_TYPE, /*by_name=*/false);
}

static void write_owner(struct json_writer *json, struct site_span sites)
{
	struct site_groups types =
		site_groups__rank(site_span__group(sites, by_type, &json->arena));
	const struct tf_via *via = sites.sites[0]->answer.via;

	json__open(json, NULL, '{');
	write_via(json, sites.sites[0]);
	if (via->type) {
		json__type(json, via->type);
		json__string(json, "member", via->path->text);
	}
	json__count(json, site_span__count(sites, NULL));
	json__diagnosis(json, sites);
	json__for_each_object(json, "types", i, types.count) {
		const struct type_site *site = types.all[i].sites[0];

		if (site->type)
			json__type(json, site->type->type);
		else
			json__string(json, "type", site->name);
		json__count(json, site_span__count(types.all[i], NULL));
	}
	json__close(json, '}');
	tf_arena__reset(&json->arena);
}

static bool is_chosen(struct site_span sites, const struct type_report *report)
{
	const struct type_site *site = sites.sites[0];
	const struct tf_type *owner = site->answer.via->type;

	return evsel__percent(site->evsel,
			      site_span__count(sites, NULL).period) >= report->min_percent &&
	       (!report->name || (owner && tf_type__matches(owner, report->name)) ||
		(site->type && sampled_type__matches(site->type, report->name)));
}

static void write_owners(struct json_writer *json, struct type_report *report)
{
	struct site_groups owners =
		site_groups__rank(type_profile__owners(report->profile, &report->arena));

	json__open(json, "owners", '[');
	for (size_t i = 0; i < owners.count; i++) {
		if (is_chosen(owners.all[i], report))
			write_owner(json, owners.all[i]);
	}
	json__close(json, ']');
}

static void write_summary(struct json_writer *json, struct type_report *report)
{
	struct data_structures list = type_report__data_structures(report, EXPORT_LEAST_PERCENT);

	json__for_each_object(json, "data_structures", i, list.count) {
		const struct data_structure *row = &list.all[i];

		json__type(json, row->type->type);
		if (row->owner)
			write_via(json, row->diagnosis.sites.sites[0]);
		json__diagnosis(json, row->diagnosis.sites);
	}
}

static void write_memory(struct json_writer *json, struct type_report *report, struct evsel *evsel)
{
	struct type_memory *rows;
	size_t count = measure__memory(evsel, &rows, &json->arena);

	for (const struct type_memory *row = rows; row != rows + count; row++) {
		const struct tf_allocation *call = &row->most->call;
		struct source_line line =
			source_line__at(row->most->flow, call->call, NULL, &json->arena);

		if (row->percent < report->min_percent ||
		    (report->name && !(call->type && tf_type__matches(call->type, report->name))))
			continue;
		json__open(json, NULL, '{');
		json__measure(json, evsel);
		call->type ? json__type(json, call->type) :
			     json__string(json, "type", row->most->name);
		json__number(json, "bytes", row->bytes);
		json__real(json, "percent", row->percent);
		json__bool(json, "first_touch", row->most->kind == ALLOCATION_TOUCHES);
		json__line(json, &line);
		json__close(json, '}');
	}
}

void type_report__write_json(struct type_report *report, FILE *out, bool in_html)
{
	struct json_writer json = { .out = out, .profile = report->profile, .in_html = in_html };
	const struct sampled_dso *dso;
	struct evsel *evsel;

	json__open(&json, NULL, '{');
	json__number(&json, "version", FORMAT_VERSION);
	json__recording(&json, report->profile);
	write_events(&json, report->profile->session->evlist);
	json__open(&json, "dsos", '[');
	list_for_each_entry(dso, &report->profile->dsos, node)
		write_dso(&json, dso, report);
	json__close(&json, ']');
	write_owners(&json, report);
	write_summary(&json, report);
	json__open(&json, "memory", '[');
	evlist__for_each_entry(report->profile->session->evlist, evsel)
		write_memory(&json, report, evsel);
	json__close(&json, ']');
	json__sharing(&json, report);
	json__advice(&json, report);
	json__close(&json, '}');
	fputc('\n', out);

	tf_arena__exit(&json.arena);
}
