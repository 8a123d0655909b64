// SPDX-License-Identifier: GPL-2.0
/* Owners in the JSON: those of one type, and for the whole profile what lies behind each. */
#include "util/type-profile/callers/via.h"
#include "export.h"

static int by_owner_and_event(const struct type_site *a, const struct type_site *b)
{
	return type_site__cmp_vias(a, b) ?: a->evsel->core.idx - b->evsel->core.idx;
}

void json__reached_through(struct json_writer *json, struct site_span sites)
{
	struct site_groups owners =
		site_groups__rank(site_span__group(sites, by_owner_and_event, &json->arena));

	json__open(json, "reached_through", '[');
	for (size_t i = 0; i < owners.count; i++) {
		const struct type_site *site = owners.all[i].sites[0];

		json__open(json, NULL, '{');
		json__via(json, site);
		json__string(json, "event", evsel__name(site->evsel));
		json__measure(json, site->evsel);
		json__count(json, site_span__count(owners.all[i], NULL));
		json__close(json, '}');
	}
	json__close(json, ']');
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
	json__via(json, sites.sites[0]);
	if (via->type) {
		json__type(json, via->type);
		json__string(json, "member", via->path->text);
	}
	json__count(json, site_span__count(sites, NULL));
	json__diagnosis(json, sites);
	json__open(json, "types", '[');
	for (size_t i = 0; i < types.count; i++) {
		const struct type_site *site = types.all[i].sites[0];

		json__open(json, NULL, '{');
		if (site->type)
			json__type(json, site->type->type);
		else
			json__string(json, "type", site->name);
		json__count(json, site_span__count(types.all[i], NULL));
		json__close(json, '}');
	}
	json__close(json, ']');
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

void json__owners(struct json_writer *json, struct type_report *report)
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
