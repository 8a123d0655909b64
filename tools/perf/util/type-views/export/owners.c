// SPDX-License-Identifier: GPL-2.0
/* Owners in the JSON: those of one type, and for the whole profile what lies behind each. */
#include <string.h>

#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "util/type-profile/callers/via.h"
#include "util/type-profile/label.h"
#include "util/type-views/common/match.h"
#include "util/type-views/common/owners.h"
#include "export.h"

/* Some sites that have one thing in common, of which @sites[0] tells. */
struct group {
	struct site_span sites;
	struct type_count count;
};

struct groups {
	struct group *all;
	size_t count;
};

static void groups__add(struct groups *groups, struct site_span sites, struct tf_arena *arena)
{
	struct group *group = sites.nr_sites ? tf_arena__append(arena, groups->all, groups->count) : NULL;
	struct access_tally tally = site_span__tally(sites);

	if (group)
		*group = (struct group){ sites, access_tally__total(&tally) };
}

static int by_falling_period(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return type_count__compare(&a->count, &b->count) ?:
	       compare_values(a->sites.sites[0]->evsel->core.idx, b->sites.sites[0]->evsel->core.idx) ?:
	       type_site__cmp_vias(a->sites.sites[0], b->sites.sites[0]);
}

static void write_via(struct json_writer *json, const struct type_site *site)
{
	char label[TYPE_LABEL_MAX];

	type_site__scnprintf_via(site, label, sizeof(label));
	json__string(json, "via", label);
}

void json__reached_through(struct json_writer *json, struct site_span sites)
{
	struct groups groups = {};
	struct owner_list list;
	const struct type_site *site;
	struct evsel *evsel;

	owner_list__init(&list, sites, &json->arena);
	for (size_t i = 0; i < list.count; i++) {
		evlist__for_each_entry(sites.sites[0]->evsel->evlist, evsel) {
			struct site_span part = {};

			site_span__for_each(list.owners[i], site) {
				if (site->evsel == evsel)
					site_span__add(&part, site, &json->arena);
			}
			groups__add(&groups, part, &json->arena);
		}
	}
	sort_array(groups.all, groups.count, by_falling_period);

	json__open(json, "reached_through", '[');
	for (struct group *group = groups.all; group < groups.all + groups.count; group++) {
		site = group->sites.sites[0];
		json__open(json, NULL, '{');
		write_via(json, site);
		json__string(json, "event", evsel__name(site->evsel));
		json__measure(json, site->evsel);
		json__count(json, group->count);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static int by_type(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return type_site__cmp(*a, *b, TYPE_LABEL_TYPE);
}

static void write_types_behind(struct json_writer *json, struct site_span sites)
{
	struct groups groups = {};

	sort_array(sites.sites, sites.nr_sites, by_type);
	for (size_t first = 0, end = 1; first < sites.nr_sites; end++) {
		if (end < sites.nr_sites && !by_type(&sites.sites[first], &sites.sites[end]))
			continue;
		groups__add(&groups, (struct site_span){ &sites.sites[first], end - first }, &json->arena);
		first = end;
	}
	sort_array(groups.all, groups.count, by_falling_period);

	json__open(json, "types", '[');
	for (struct group *group = groups.all; group < groups.all + groups.count; group++) {
		const struct type_site *site = group->sites.sites[0];

		json__open(json, NULL, '{');
		if (site->type)
			json__type(json, site->type->type);
		else
			json__string(json, "type", site->name);
		json__count(json, group->count);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void write_owner(struct json_writer *json, const struct group *owner)
{
	const struct type_site *site = owner->sites.sites[0];
	const struct tf_via *via = site->answer.via;

	json__open(json, NULL, '{');
	write_via(json, site);
	if (via->type) {
		json__type(json, via->type);
		json__string(json, "member", via->path->text);
	}
	json__measure(json, site->evsel);
	json__count(json, owner->count);
	write_types_behind(json, owner->sites);
	json__source_lines(json, "lines", owner->sites);
	json__close(json, '}');
	json__forget(json);
}

/* Where types are named, it must be one of them, or lead to one. */
static bool is_chosen(const struct group *owner, const struct type_report *report)
{
	const struct type_site *site = owner->sites.sites[0];
	const struct tf_type *type = site->answer.via->type;

	if (evsel__percent(site->evsel, owner->count.period) < report->min_percent)
		return false;
	if (!report->name || (type && tf_type__matches(type, report->name)))
		return true;
	site_span__for_each(owner->sites, site) {
		if (site->type && sampled_type__matches(site->type, report->name))
			return true;
	}
	return false;
}

void json__owners(struct json_writer *json, struct type_report *report)
{
	struct tf_arena *arena = &report->arena;
	struct owner_list list;
	struct evsel *evsel;

	owner_list__init_all(&list, report->profile, arena);
	json__open(json, "owners", '[');
	evlist__for_each_entry(report->profile->session->evlist, evsel) {
		struct groups groups = {};

		for (size_t i = 0; i < list.count; i++)
			groups__add(&groups, site_span__of_measure(list.owners[i], evsel, arena), arena);
		sort_array(groups.all, groups.count, by_falling_period);
		for (size_t i = 0; i < groups.count; i++) {
			if (is_chosen(&groups.all[i], report))
				write_owner(json, &groups.all[i]);
		}
	}
	json__close(json, ']');
	json->out_of_memory |= arena->exhausted;
}
