// SPDX-License-Identifier: GPL-2.0
/*
 * When perf reads a kernel through kcore, it drops the modules' maps, and all
 * kernel code belongs to one DSO.  A module's DWARF is in a file of its own, so
 * keep those maps aside to tell which module an address is in.
 */
#include <linux/zalloc.h>

#include "util/maps.h"
#include "analysis.h"

/* Those of all machines; guests may have theirs at the same addresses. */
static struct kcore_module {
	u64 start;
	struct map *map;
} *modules;
static size_t nr_modules;

static int save_module(struct map *map, void *context __maybe_unused)
{
	if (!dso__is_kmod(map__dso(map)))
		return 0;

	modules = tf_allocated(realloc(modules, (nr_modules + 1) * sizeof(*modules)));
	modules[nr_modules++] = (struct kcore_module){ map__start(map), map__get(map) };
	return 0;
}

int kcore_modules__save(struct maps *kmaps)
{
	int err = maps__for_each_map(kmaps, save_module, NULL);

	tf_sort_by_address(modules, nr_modules, sizeof(*modules));
	return err;
}

void kcore_modules__exit(void)
{
	while (nr_modules)
		map__put(modules[--nr_modules].map);
	zfree(&modules);
}

struct map *kcore_modules__find(struct map *map, u64 ip)
{
	u64 address;

	if (!nr_modules || !dso__is_kcore(map__dso(map)))
		return NULL;

	address = map__unmap_ip(map, ip);
	for (size_t i = tf_count_below(modules, nr_modules, sizeof(*modules), address + 1); i--;) {
		struct map *module = modules[i].map;

		if (map__kmaps(module) == map__kmaps(map))
			return address < map__end(module) ? module : NULL;
	}
	return NULL;
}
