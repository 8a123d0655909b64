// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by thread, CPU and data source, for the views. */
#include <errno.h>
#include <linux/kernel.h>

#include "util/evsel.h"
#include "util/sample.h"
#include "util/type-profile/addresses/address.h"
#include "details.h"

static int add_detail(struct type_sample *sample)
{
	struct tf_table *details = type_data(sample->profile, &type_details);
	const struct perf_sample *perf = sample->perf;
	struct type_site *site = sample->site;
	u64 recorded = site->evsel->core.attr.sample_type;
	u64 time = recorded & PERF_SAMPLE_TIME ? perf->time : 0;
	struct type_detail *detail, model = {
		.next = type_site__details(site),
		.located = type_sample__address(sample),
		.data_src = recorded & PERF_SAMPLE_DATA_SRC ? perf->data_src : 0,
		.first_time = time,
		.pid = perf->pid,
		.tid = perf->tid,
		.cpu = recorded & PERF_SAMPLE_CPU ? (s32)perf->cpu : -1,
	};
	const u64 parts[] = {
		(uintptr_t)site, model.located, model.data_src, model.pid, model.tid, model.cpu,
	};
	u64 key = tf_hash__bytes(parts, sizeof(parts));

	if (!site->type)
		return 0;

	detail = tf_table__pointer(details, key);
	if (!detail) {
		detail = tf_arena__dup(&sample->profile->arena, &model, sizeof(model));
		if (!detail || !tf_table__set(details, key, (uintptr_t)detail))
			return -ENOMEM;
		type_site__details(site) = detail;
	}
	detail->first_time = min(detail->first_time, time);
	detail->last_time = max(detail->last_time, time);
	type_count__add(&detail->count, &sample->count);
	return 0;
}

static void free_details(struct type_profile *profile)
{
	tf_table__exit(type_data(profile, &type_details));
}

const struct type_analysis type_details = {
	.needs = { &type_addresses },
	.data_size[PER_PROFILE] = sizeof(struct tf_table),
	.data_size[PER_SITE] = sizeof(struct type_detail *),
	.count = add_detail,
	.exit = free_details,
};
