/* SPDX-License-Identifier: GPL-2.0 */
/* Sites by their owner: the member or the variable through which their data was reached. */
#ifndef __PERF_TYPE_VIEWS_COMMON_OWNERS_H
#define __PERF_TYPE_VIEWS_COMMON_OWNERS_H

#include "tree.h"

/* Each span is one owner's, and is not empty. */
struct owner_list {
	struct site_span *owners;
	size_t count;
};

/* Groups @sites, which it reorders. */
void owner_list__init(struct owner_list *list, struct site_span sites, struct tf_arena *arena);

/* The same for all sites of the profile whose owner has a name, with a type or without. */
void owner_list__init_all(struct owner_list *list, struct type_profile *profile,
			  struct tf_arena *arena);

/* The sites whose owners are members of @type. */
struct site_span owner_list__sites_behind(const struct owner_list *list,
					  const struct sampled_type *type, struct tf_arena *arena);

/* The site_path_t for those. */
const struct tf_path *type_site__owner_path(const struct type_site *site);

#endif /* __PERF_TYPE_VIEWS_COMMON_OWNERS_H */
