// SPDX-License-Identifier: GPL-2.0
/* Memory grows with the distinct addresses; the more there are, the fewer samples are taken. */
#include <linux/bits.h>
#include <linux/perf_event.h>

#include "util/typeflow/api/addresses.h"
#include "address.h"
#include "footprint.h"

struct sampler {
	u64 nr_places;
	u64 nr_offered;
};

/* p = p->next has overwritten its address, but the next instance stands for this one. */
static u64 address_in_next(const struct tf_answer *answer, u64 next)
{
	const struct tf_member *link = answer->path->depth ?
				       answer->path->members[answer->path->depth - 1] : NULL;
	const struct tf_type *type = link ? tf_member__type(link) : NULL;

	while (type && type->kind == TF_KIND_ARRAY)
		type = tf_type__target(type);
	if (!next || !type || type->kind != TF_KIND_POINTER || !tf_type__target(type))
		return 0;
	type = tf_type__target(type);
	return tf_type__identity(type) == tf_type__identity(answer->type) ? next + answer->offset :
	       tf_type__identity(type) == tf_type__identity(link->owner) ? next + link->offset : 0;
}

static bool read_value(const struct type_sample *sample, const struct tf_operation *load,
		       u64 *value)
{
	const struct type_site *site = sample->sampled;
	struct tf_address_expr expr = { .index = UINT8_MAX, .flags = TF_ADDRESS_VALID };

	if (!load || !load->has_value || site->sampled_ip - site->ip != load->length)
		return false;
	expr.base = load->value;
	return type_sample__evaluate(sample, &expr, value);
}

static void add_sample(struct type_sample *sample)
{
	struct sampler *sampler = type_data(sample->profile, &type_footprints);
	struct footprint *footprint = type_data(sample->site, &type_footprints);
	u64 place = type_sample__address(sample), value, count;

	if (!sample->site->type)
		return;
	footprint->operation = footprint->operation ?: type_site__operation(sample->sampled);
	if (read_value(sample, footprint->operation, &value)) {
		footprint->nr_values++;
		footprint->magnitude |= (s64)value < 0 ? ~value : value;
		place = place ?: address_in_next(&sample->site->answer, value);
	}
	if (!place || sampler->nr_places >= FOOTPRINT_MAX_PLACES ||
	    tf_hash__mix(0, sampler->nr_offered++) % type_profile__thinning(sample->profile))
		return;

	place &= BIT_ULL(PLACE_ADDRESS_BITS) - 1;
	if (sample->perf->cpumode != PERF_RECORD_MISC_KERNEL)
		place |= (u64)sample->perf->pid << PLACE_ADDRESS_BITS;
	footprint->drift += compare_values(place, footprint->last);
	footprint->last = place;
	count = tf_table__get(&footprint->places, place);
	tf_table__set(&footprint->places, place, count + 1);
	sampler->nr_places += !count;
}

u64 type_profile__thinning(const struct type_profile *profile)
{
	const struct sampler *sampler = type_data(profile, &type_footprints);

	return BIT_ULL(sampler->nr_places / FOOTPRINT_PLACES_PER_HALVING);
}

static void free_footprints(struct type_profile *profile)
{
	for_each_type_site(profile, site)
		tf_table__exit(&((struct footprint *)type_data(site, &type_footprints))->places);
}

const struct type_analysis type_footprints = {
	.needs = { &type_addresses },
	.data_size = {
		[PER_PROFILE] = sizeof(struct sampler),
		[PER_SITE] = sizeof(struct footprint),
	},
	.count = add_sample,
	.exit = free_footprints,
};
