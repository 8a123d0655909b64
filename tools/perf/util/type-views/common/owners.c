// SPDX-License-Identifier: GPL-2.0
/* Groups sites as the sort key typevia does, with the members of one type side by side. */
#include "util/type-profile/callers/via.h"
#include "owners.h"

static u64 owner_identity(const struct type_site *site)
{
	const struct tf_via *via = site->answer.via;

	return via && via->type ? tf_type__identity(via->type) : 0;
}

static int by_owner(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return compare_values(owner_identity(*a), owner_identity(*b)) ?:
	       type_site__cmp_vias(*a, *b);
}

void owner_list__init(struct owner_list *list, struct site_span sites, struct tf_arena *arena)
{
	struct site_span *owner = NULL;

	*list = (struct owner_list){};
	sort_array(sites.sites, sites.nr_sites, by_owner);
	for (size_t i = 0; i < sites.nr_sites; i++) {
		if (!owner || by_owner(owner->sites, &sites.sites[i]))
			owner = tf_arena__append(arena, list->owners, list->count);
		if (!owner)
			break;
		if (!owner->nr_sites++)
			owner->sites = &sites.sites[i];
	}
}

void owner_list__init_all(struct owner_list *list, struct type_profile *profile,
			  struct tf_arena *arena)
{
	struct site_span owned = {};

	for_each_type_site(profile, site) {
		if (site->answer.via && (site->answer.via->type || site->answer.via->variable))
			site_span__add(&owned, site, arena);
	}
	owner_list__init(list, owned, arena);
}

struct site_span owner_list__sites_behind(const struct owner_list *list,
					  const struct sampled_type *type, struct tf_arena *arena)
{
	size_t low = 0, high = list->count;
	struct site_span behind = {};
	const struct type_site *site;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (owner_identity(list->owners[middle].sites[0]) < type->identity)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < list->count && owner_identity(list->owners[low].sites[0]) == type->identity; low++) {
		site_span__for_each(list->owners[low], site)
			site_span__add(&behind, site, arena);
	}
	return behind;
}

const struct tf_path *type_site__owner_path(const struct type_site *site)
{
	return site->answer.via->path;
}
