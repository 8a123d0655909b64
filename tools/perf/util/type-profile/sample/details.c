// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by data source, for the views. */
#include <errno.h>
#include <linux/kernel.h>

#include "util/evsel.h"
#include "util/sample.h"
#include "details.h"

bool data_src__is_hitm(u64 data_src)
{
	union perf_mem_data_src source = { .val = data_src };

	return (source.mem_snoop & PERF_MEM_SNOOP_HITM) ||
	       (source.mem_snoopx & (PERF_MEM_SNOOPX_PEER | PERF_MEM_SNOOPX_FWD));
}

static int add_detail(struct type_sample *sample)
{
	struct tf_table *details = type_data(sample->profile, &type_details);
	struct type_site *site = sample->site;
	struct type_detail *detail, model = {
		.next = type_site__details(site),
		.data_src = sample->perf->data_src,
	};
	u64 key = tf_hash__mix((uintptr_t)site, model.data_src);

	if (!site->type || !(site->evsel->core.attr.sample_type & PERF_SAMPLE_DATA_SRC))
		return 0;

	detail = tf_table__pointer(details, key);
	if (!detail) {
		detail = tf_arena__dup(&sample->profile->arena, &model, sizeof(model));
		if (!detail || !tf_table__set(details, key, (uintptr_t)detail))
			return -ENOMEM;
		type_site__details(site) = detail;
	}
	type_count__add(&detail->count, &sample->count);
	return 0;
}

static void free_details(struct type_profile *profile)
{
	tf_table__exit(type_data(profile, &type_details));
}

const struct type_analysis type_details = {
	.data_size[PER_PROFILE] = sizeof(struct tf_table),
	.data_size[PER_SITE] = sizeof(struct type_detail *),
	.count = add_detail,
	.exit = free_details,
};
