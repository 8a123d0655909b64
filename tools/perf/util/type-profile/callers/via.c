// SPDX-License-Identifier: GPL-2.0
/* Spells and compares the ways to objects, and adds up what lies behind each member. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>

#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "util/type-profile/types.h"
#include "via.h"

/* The type, the variable, or why there is neither. */
static const char *type_site__via_name(const struct type_site *site)
{
	const struct tf_via *via = site->answer.via;

	if (via && via->type)
		return tf_type__name(via->type);
	if (via && (site->type || via->variable))
		return via->variable ?: tf_via_kind__name(via->kind);
	if (site->type)
		return tf_via_kind__name(TF_VIA_UNKNOWN);
	return site->name;
}

static const char *type_site__via_member(const struct type_site *site)
{
	const struct tf_via *via = site->answer.via;

	return via && via->type ? via->path->text : "";
}

size_t type_site__scnprintf_via(const struct type_site *site, char *buf, size_t size)
{
	const struct tf_via *via = site->answer.via;
	char middle[48];

	if (!via || !via->type || !size)
		return scnprintf_shortened(buf, size, type_site__via_name(site));
	scnprintf(middle, sizeof(middle), " +%#" PRIx64 " (", via->offset);
	return scnprintf_joined(buf, size, type_site__via_name(site), middle, via->path->text, ")");
}

int type_site__cmp_vias(const struct type_site *left, const struct type_site *right)
{
	return strcmp(type_site__via_name(left), type_site__via_name(right)) ?:
	       strcmp(type_site__via_member(left), type_site__via_member(right));
}

/* Counts a site for the member that leads to it, if its type has samples. */
static int count_behind(struct type_site *site, void *context)
{
	const struct tf_via *via = site->answer.via;
	struct type_profile *profile = context;
	struct sampled_type *type = type_profile__find_type(profile, via ? via->type : NULL);
	struct type_behind *behind;

	if (!type)
		return 0;

	behind = type->behind;
	while (behind && (behind->evsel != site->evsel || behind->offset != via->offset))
		behind = behind->next;
	if (!behind) {
		behind = tf_arena__alloc(&profile->arena, sizeof(*behind));
		if (!behind)
			return -ENOMEM;
		*behind = (struct type_behind){ type->behind, site->evsel, .offset = via->offset };
		type->behind = behind;
	}
	type_count__add(&behind->count, &site->count);
	return 0;
}

static int finish(struct type_profile *profile)
{
	return type_profile__for_each_site(profile, count_behind, profile);
}

static size_t spell(const struct type_cell *cell, char *buf, size_t size)
{
	return type_site__scnprintf_via(cell->site, buf, size);
}

static int order(const struct type_cell *a, const struct type_cell *b, bool by_name __maybe_unused)
{
	return type_site__cmp_vias(a->site, b->site);
}

TYPE_KEY(typevia, "Data Reached Through", .max_width = 160, .scnprintf = spell, .cmp = order);

const struct type_analysis type_vias = {
	.keys = TYPE_KEYS(&typevia),
	.open = typeflow__want_vias,
	.finish = finish,
};
