// SPDX-License-Identifier: GPL-2.0
/* Keeps the samples for later: whether two belong together shows only once all types are known. */
#include <linux/zalloc.h>
#include <sys/mman.h>

#include "util/machine.h"
#include "util/maps.h"
#include "util/thread.h"
#include "util/type-profile/addresses/address.h"
#include "util/type-profile/callers/via.h"
#include "util/type-views/common/tally.h"
#include "model.h"

/* Samples are kept or dropped in stretches of this many, so that each keeps its neighbours. */
#define STRETCH 16384

enum { SPACE_PROCESS, SPACE_FILE, SPACE_PHYSICAL };

static void activity__add(struct activity *activity, const struct logged_sample *sample)
{
	accessor_set__add(&activity->accessors, sample->accessor);
	activity->first_time = activity->nr_samples++ ? min(activity->first_time, sample->time) :
							sample->time;
	activity->last_time = max(activity->last_time, sample->time);
}

/* Or 0.  The program may hold the copy of a library's variable that is in use. */
static u64 address_of_global(const struct type_sample *sample)
{
	const struct type_site *site = sample->site;
	u64 start = site->answer.global_address;
	const struct tf_symbol *symbol;
	struct tf_image *image;

	if (site->answer.storage != TF_STORAGE_GLOBAL || !site->answer.global_size ||
	    site->flow != sample->sampled->flow || type_site__array_size(site) ||
	    type_site__is_in_module(site))
		return 0;

	image = typeflow__image(site->flow);
	symbol = tf_image__symbol(image, start);
	if (symbol && (symbol->imported || (symbol->exported && tf_image__is_library(image))))
		return 0;
	return sample__load_bias(sample->perf, sample->sampled) + start + site->answer.offset;
}

/* Processes meet in physical memory, and at the same offset of what both have mapped as shared. */
static void find_space(struct logged_sample *entry, const struct type_sample *sample)
{
	const struct perf_sample *perf = sample->perf;
	struct map *map;

	entry->space = tf_hash__mix(SPACE_PROCESS, entry->process);
	if ((entry->site->evsel->core.attr.sample_type & PERF_SAMPLE_PHYS_ADDR) &&
	    perf->phys_addr && perf->addr) {
		entry->address += perf->phys_addr - perf->addr;
		entry->space = tf_hash__mix(SPACE_PHYSICAL, 0);
		return;
	}
	if (entry->process == SHARING_KERNEL || entry->site->answer.storage != TF_STORAGE_POINTER)
		return;

	map = maps__find(thread__maps(sample->al->thread), entry->address);
	if (map && (map__flags(map) & MAP_SHARED)) {
		const struct dso *file = map__dso(map);

		/* The first byte of a file is an address too. */
		entry->address += (1ULL << 63) + map__pgoff(map) - map__start(map);
		entry->space = tf_hash__mix(SPACE_FILE, (uintptr_t)file);
		entry->in_shared_map = true;
	}
	map__put(map);
}

static bool is_kept(const struct sharing_log *log, const struct logged_sample *sample)
{
	return !(sample->stretch & ((1U << log->thinning) - 1));
}

/* The hottest lines have samples in every stretch, and so they stay. */
static void append(struct sharing_log *log, struct logged_sample *entry)
{
	entry->stretch = log->nr_offered++ / STRETCH;
	if (log->count == SHARING_MOST_SAMPLES && log->thinning < 8 * sizeof(entry->stretch)) {
		log->thinning++;
		log->count = 0;
		for (u32 i = 0; i < SHARING_MOST_SAMPLES; i++) {
			if (is_kept(log, &log->samples[i]))
				log->samples[log->count++] = log->samples[i];
		}
	}
	/* Pages that are never written take no memory. */
	log->samples = log->samples ?: tf_allocated(calloc(SHARING_MOST_SAMPLES, sizeof(*entry)));
	if (is_kept(log, entry) && log->count < SHARING_MOST_SAMPLES)
		log->samples[log->count++] = *entry;
}

static void log_sample(struct type_sample *sample)
{
	struct sharing_log *log = type_data(sample->profile, &type_contention);
	const struct perf_sample *perf = sample->perf;
	const struct type_site *site = sample->site;
	struct activity *function = tf_table__pointer(&log->functions, (uintptr_t)site->sym) ?:
				    tf_arena__alloc(&sample->profile->arena, sizeof(*function));
	u64 recorded = site->evsel->core.attr.sample_type;
	bool in_kernel = site->dso->dso && dso__kernel(site->dso->dso);
	struct logged_sample entry = {
		.site = site,
		.time = recorded & PERF_SAMPLE_TIME ? perf->time : 0,
		.address = type_sample__address(sample),
		.process = in_kernel ? SHARING_KERNEL : (s32)perf->pid,
		.accessor = perf->tid & ~ACCESSOR_IS_CPU,
		.cpu = recorded & PERF_SAMPLE_CPU ? (s16)perf->cpu : -1,
		.hitm = (recorded & PERF_SAMPLE_DATA_SRC) && data_src__is_hitm(perf->data_src),
	};

	if (!log->all.nr_samples) {
		struct evsel *evsel;

		evlist__for_each_entry(site->evsel->evlist, evsel)
			log->has_data_maps |= evsel->core.attr.mmap_data;
		/* For find_threads(); perf annotate would forget those that have ended. */
		symbol_conf.keep_exited_threads = true;
	}
	if (entry.cpu >= 0)
		accessor_set__add(&log->cpus, entry.cpu);
	if (entry.cpu >= 0 && in_kernel)
		entry.accessor = entry.cpu | ACCESSOR_IS_CPU;
	activity__add(&log->all, &entry);
	log->nr_switches += log->accessor != entry.accessor;
	log->accessor = entry.accessor;
	log->nr_lost += type_site__lacks_type(site);
	if (!log->timer && evsel__is_clock(site->evsel)) {
		log->timer = site->evsel;
		log->timer_period = perf->period;
	}
	tf_table__set(&log->functions, (uintptr_t)site->sym, (uintptr_t)function);
	activity__add(function, &entry);
	if (!site->type)
		return;

	accessor_set__add(&type_site__sharing(site)->accessors, entry.accessor);
	log->has_addresses[in_kernel] |= entry.address &&
					 site->answer.storage == TF_STORAGE_POINTER;
	entry.address = entry.address ?: address_of_global(sample);
	if (entry.address)
		find_space(&entry, sample);
	if (entry.address || site->answer.storage == TF_STORAGE_POINTER ||
	    site->answer.storage == TF_STORAGE_GLOBAL)
		append(log, &entry);
}

static int note_thread(struct thread *thread, void *threaded)
{
	if (thread__tid(thread) != thread__pid(thread))
		tf_table__set(threaded, thread__pid(thread), true);
	return 0;
}

static void find_threads(struct type_profile *profile)
{
	struct sharing_log *log = type_data(profile, &type_contention);

	machines__for_each_thread(&profile->session->machines, note_thread, &log->threaded);
}

static void free_log(struct type_profile *profile)
{
	struct sharing_log *log = type_data(profile, &type_contention);

	zfree(&log->samples);
	tf_table__exit(&log->functions);
	tf_table__exit(&log->threaded);
}

const struct type_analysis type_contention = {
	.needs = { &type_addresses, &type_vias },
	.data_size = {
		[PER_PROFILE] = sizeof(struct sharing_log),
		[PER_TYPE] = sizeof(struct type_lineage),
		[PER_SITE] = sizeof(struct site_sharing),
	},
	.count = log_sample,
	.finish = find_threads,
	.exit = free_log,
};
