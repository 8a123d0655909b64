// SPDX-License-Identifier: GPL-2.0
/* Counts a site's samples by thread, CPU and data source, for the views. */
#include <errno.h>
#include <linux/kernel.h>

#include "util/evsel.h"
#include "util/hashmap.h"
#include "util/sample.h"
#include "util/type-profile/profile.h"
#include "details.h"

/* A detail and the site that it is of, which together are its key. */
struct site_detail {
	const struct type_site *site;
	struct type_detail detail;
};

static size_t detail_hash(long key, void *context __maybe_unused)
{
	const struct site_detail *entry = (const void *)key;
	const struct type_detail *detail = &entry->detail;
	u64 hash = tf_hash__mix((uintptr_t)entry->site, detail->located);

	return tf_hash__mix(hash ^ detail->data_src, (u64)detail->tid << 32 | (u32)detail->cpu);
}

static bool detail_equal(long left, long right, void *context __maybe_unused)
{
	const struct site_detail *a = (const void *)left, *b = (const void *)right;

	return a->site == b->site && a->detail.located == b->detail.located &&
	       a->detail.data_src == b->detail.data_src && a->detail.pid == b->detail.pid &&
	       a->detail.tid == b->detail.tid && a->detail.cpu == b->detail.cpu;
}

/* Each is its own key. */
static struct hashmap details = { .hash_fn = detail_hash, .equal_fn = detail_equal };
static struct tf_arena arena;

int type_site__add_detail(struct type_site *site, const struct perf_sample *sample,
			  const struct type_count *count, bool located)
{
	u64 recorded = site->evsel->core.attr.sample_type;
	u64 time = recorded & PERF_SAMPLE_TIME ? sample->time : 0;
	struct site_detail *entry, key = {
		.site = site,
		.detail = {
			.next = site->details,
			.located = located,
			.data_src = recorded & PERF_SAMPLE_DATA_SRC ? sample->data_src : 0,
			.first_time = time,
			.pid = sample->pid,
			.tid = sample->tid,
			.cpu = recorded & PERF_SAMPLE_CPU ? (s32)sample->cpu : -1,
		},
	};

	if (!hashmap__find(&details, &key, &entry)) {
		entry = tf_arena__dup(&arena, &key, sizeof(key));
		if (!entry || hashmap__add(&details, entry, entry))
			return -ENOMEM;
		site->details = &entry->detail;
	}
	entry->detail.first_time = min(entry->detail.first_time, time);
	entry->detail.last_time = max(entry->detail.last_time, time);
	type_count__add(&entry->detail.count, count);
	return 0;
}

void type_details__exit(void)
{
	hashmap__clear(&details);
	tf_arena__exit(&arena);
}
