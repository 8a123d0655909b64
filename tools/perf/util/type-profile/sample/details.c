// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by data source, for the views. */
#include "details.h"

bool data_src__is_hitm(u64 data_src)
{
	union perf_mem_data_src source = { .val = data_src };

	return (source.mem_snoop & PERF_MEM_SNOOP_HITM) ||
	       (source.mem_snoopx & (PERF_MEM_SNOOPX_PEER | PERF_MEM_SNOOPX_FWD));
}

static void add_detail(struct type_sample *sample)
{
	struct type_site *site = sample->site;
	u64 source = sample->perf->data_src;
	struct type_detail *detail;
	bool is_new;

	if (!site->type || !(site->evsel->core.attr.sample_type & PERF_SAMPLE_DATA_SRC))
		return;

	detail = type_profile__keep(sample->profile, sizeof(*detail), &is_new, (uintptr_t)site,
				    source);
	if (is_new) {
		*detail = (struct type_detail){ .next = type_site__details(site),
						.data_src = source };
		type_site__details(site) = detail;
	}
	type_count__add(&detail->count, &sample->count);
}

const struct type_analysis type_details = {
	.data_size[PER_SITE] = sizeof(struct type_detail *),
	.count = add_detail,
};
