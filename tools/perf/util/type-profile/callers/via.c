// SPDX-License-Identifier: GPL-2.0
/* Spells and compares the ways to objects. */
#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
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
	.data_size[PER_SITE] = sizeof(struct site_call),
	.open = typeflow__want_vias,
};
