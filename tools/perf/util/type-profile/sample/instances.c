// SPDX-License-Identifier: GPL-2.0
/* An access's address, less its place in the type, is the object's start. */
#include <errno.h>
#include <linux/perf_event.h>

#include "util/addr_location.h"
#include "util/sample.h"
#include "util/type-profile/profile.h"
#include "instances.h"
#include "operand.h"

static struct tf_arena arena;
static struct tf_table instances;

/* Where the site's global starts in the sampled process, or 0. */
static u64 global_start(const struct type_site *site, const struct perf_sample *sample)
{
	const struct tf_answer *answer = &site->answer;
	const struct type_site *sampled = type_site__sampled(site);

	if (answer->storage != TF_STORAGE_GLOBAL || !answer->global_size ||
	    site->flow != sampled->flow || type_site__is_in_module(site) ||
	    tf_image__region(typeflow__image(site->flow), answer->global_address) == TF_REGION_IMPORT)
		return 0;
	return answer->global_address + sample__load_bias(sample, sampled);
}

static struct type_instance describe(const struct type_site *site, const struct perf_sample *sample,
				     u64 address)
{
	struct type_instance instance = { .element = -1, .pid = sample->pid };
	const struct tf_answer *answer = &site->answer;
	u64 global = global_start(site, sample), size = answer->type->size;

	if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		instance.pid = -1;
	if (answer->storage != TF_STORAGE_POINTER && answer->storage != TF_STORAGE_STACK)
		instance.variable = answer->variable;

	if (global && size && answer->global_size / 2 >= size) {
		if (address - global < answer->global_size) {
			instance.element = (address - global) / size;
			instance.address = global + instance.element * size;
		}
	} else if (address && answer->distance != TF_UNKNOWN_DISTANCE) {
		instance.address = address - answer->distance;
	} else {
		instance.address = global;
	}
	return instance;
}

int addr_location__find_instance(struct addr_location *al, const struct perf_sample *sample)
{
	struct type_instance instance, *kept;
	u64 key;

	if (!type_profile.wants_instances || !al->type_site->type)
		return 0;
	instance = describe(al->type_site, sample, al->type_address);
	if (!instance.address)
		return 0;

	key = tf_hash__mix(tf_hash__mix(instance.address, instance.pid), al->type_site->type->identity);
	kept = tf_table__pointer(&instances, key);
	if (!kept) {
		kept = tf_arena__dup(&arena, &instance, sizeof(instance));
		if (!kept || !tf_table__set(&instances, key, (uintptr_t)kept))
			return -ENOMEM;
	}
	/* Other code may reach the same global through a pointer. */
	if (instance.variable && !kept->variable)
		*kept = instance;
	al->type_instance = kept;
	return 0;
}

void type_instances__exit(void)
{
	tf_table__exit(&instances);
	tf_arena__exit(&arena);
}
