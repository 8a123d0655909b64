// SPDX-License-Identifier: GPL-2.0
/* Prints a sample's cells as perf report spells them. */
#include "util/addr_location.h"
#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "script.h"

void type_fields__use(u64 fields)
{
	type_conf.streaming = true;
	for (unsigned int i = 0; type_keys__get(i); i++) {
		if (fields >> i & 1)
			type_keys__use(type_keys__get(i)->name);
	}
}

static void print_cell(const struct type_key *key, const struct addr_location *al, FILE *out)
{
	struct type_cell cell = type_key__cell(key, al->type_site, al->type_values);
	char text[TYPE_LABEL_MAX];

	if (cell.site)
		key->scnprintf(&cell, text, sizeof(text));
	fprintf(out, " %s", cell.site ? text : key->cmp ? "(unknown)" : "-");
}

/* The fields that are no sort keys are single words, which a script finds best at the end. */
void type_fields__fprintf(u64 fields, const struct addr_location *al, FILE *out)
{
	for (int words = 0; words < 2; words++) {
		for (unsigned int i = 0; fields >> i; i++) {
			const struct type_key *key = fields >> i & 1 ? type_keys__get(i) : NULL;

			if (key && words == !key->cmp)
				print_cell(key, al, out);
		}
	}
}
