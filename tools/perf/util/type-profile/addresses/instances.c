// SPDX-License-Identifier: GPL-2.0
/* The sort key typeobj.  An access's address, less its place in the type, is the object's start. */
#include <linux/perf_event.h>

#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "address.h"

/* An object. */
struct type_instance {
	u64 address;		/* of its start */
	const char *variable;	/* the global that it is, or is an element of; or NULL */
	s64 element;		/* which element, or -1 */
	s32 pid;		/* its process, or -1 for the kernel */
};

/* Where the site's global starts in the sampled process, or 0. */
static u64 global_start(const struct type_site *site, const struct perf_sample *sample)
{
	const struct tf_answer *answer = &site->answer;
	const struct type_site *sampled = type_site__sampled(site);

	if (answer->storage != TF_STORAGE_GLOBAL || !answer->global_size ||
	    site->flow != sampled->flow || type_site__is_in_module(site) ||
	    tf_image__region(typeflow__image(site->flow), answer->global_address) ==
		    TF_REGION_IMPORT)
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

static void find_instance(struct type_sample *sample)
{
	struct type_instance instance, *kept;

	if (!sample->site->type)
		return;
	instance = describe(sample->site, sample->perf, type_sample__address(sample));
	if (!instance.address)
		return;

	kept = type_profile__keep(sample->profile, sizeof(*kept), NULL, instance.address,
				  instance.pid, sample->site->type->identity);
	/* Other code may reach the same global through a pointer. */
	if (!kept->variable)
		*kept = instance;
	type_sample__value(sample, &type_instances) = (uintptr_t)kept;
}

static size_t spell(const struct type_cell *cell, char *buf, size_t size)
{
	const struct type_instance *instance = (void *)(uintptr_t)cell->value;
	const struct type_site *site = cell->site;
	char address[24], end[24] = ")";

	if (!instance)
		return scnprintf_shortened(buf, size, site->type ? "(no address)" : site->name);

	scnprintf(address, sizeof(address), "%#" PRIx64, instance->address);
	if (!instance->variable)
		return scnprintf_shortened(buf, size, address);
	if (instance->element >= 0)
		scnprintf(end, sizeof(end), "[%" PRId64 "])", instance->element);
	return scnprintf_joined(buf, size, address, " (", instance->variable, end);
}

/* Those without an instance are one row for each class, and one for all that are typed. */
static int order(const struct type_cell *left, const struct type_cell *right, bool by_name)
{
	const struct type_instance *a = (void *)(uintptr_t)left->value;
	const struct type_instance *b = (void *)(uintptr_t)right->value;

	if (a && b && a->address != b->address)
		return a->address > b->address ? 1 : -1;
	if (a && b)
		return by_name ? 0 : a->pid - b->pid;
	if (a || b || (left->site->type && right->site->type))
		return !a - !b;
	return type_site__cmp(left->site, right->site, TYPE_LABEL_TYPE, by_name);
}

TYPE_KEY(typeobj, "Data Object", .max_width = 79, .has_value = true, .scnprintf = spell,
	 .cmp = order);

const struct type_analysis type_instances = {
	.needs = { &type_addresses },
	.keys = TYPE_KEYS(&typeobj),
	.refine = find_instance,
};
