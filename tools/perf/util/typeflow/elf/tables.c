// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the tables in which a kernel lists the code that it patches or resumes,
 * into one sorted array.  Entries have changed size over the versions and with
 * the configuration; the right size is the one at which they all point to code.
 */
#include "internal.h"

#define BUG_IS_WARNING	1
#define TRIAL_ENTRIES	64

/* One kind of side table. */
struct table {
	const char *section;	/* its name in a module, and often in vmlinux */
	const char *start;	/* the symbols around it, where vmlinux has it in another section */
	const char *end;
	const struct tf_entry_layout *layouts;	/* the likeliest first; NULL for alternatives */
	enum tf_side_kind kind;
	bool absolute;		/* an entry starts with the site's address, and not its distance */
};

/* Return: false if the entry is of no interest. */
static bool read_site(const struct table *table, const struct tf_entry_layout *layout,
		      const u8 *entry, u64 address, struct tf_patch_site *site)
{
	const u8 *detail = entry + layout->detail;

	/* Most fields hold the distance from themselves to what they mean. */
	*site = (struct tf_patch_site){
		.address = table->absolute ? tf_read_le(entry, 8) :
					     address + (s32)tf_read_le(entry, 4),
		.target = table->kind == TF_SIDE_WARNING ? 0 :
			  address + 4 + (s32)tf_read_le(entry + 4, 4),
		.kind = table->kind,
	};
	if (!table->layouts) {
		site->length = detail[0];
		site->replacement_length = detail[1];
		return site->length;
	}
	return table->kind != TF_SIDE_WARNING || (*detail & BUG_IS_WARNING);
}

#define LAYOUTS(...) ((const struct tf_entry_layout []){ __VA_ARGS__, { .size = 0 } })

static const struct table tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table",
	  LAYOUTS({ .size = 16 }), TF_SIDE_STATIC_KEY, false },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table",
	  LAYOUTS({ .size = 12 }, { .size = 8 }), TF_SIDE_FIXUP, false },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table",
	  LAYOUTS({ 12, 10 }, { 16, 14 }, { 8, 4 }), TF_SIDE_WARNING, false },
	{ ".static_call_sites", "__start_static_call_sites", "__stop_static_call_sites",
	  LAYOUTS({ .size = 8 }), TF_SIDE_PATCHED, false },
	{ ".parainstructions", "__parainstructions", "__parainstructions_end",
	  LAYOUTS({ .size = 16 }, { .size = 10 }), TF_SIDE_PATCHED, true },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end",
	  NULL, TF_SIDE_PATCHED, false },
};

/* The one with which most of the first entries point to code; or NULL. */
static const struct tf_entry_layout *choose_layout(struct tf_image *image,
						   const struct table *table, const u8 *bytes,
						   struct tf_area span)
{
	const struct tf_entry_layout *best = NULL, *layout;
	size_t best_percent = 75;

	for (layout = table->layouts ?: image->arch->elf->alternatives; layout->size; layout++) {
		size_t count = min_t(u64, span.size / layout->size, TRIAL_ENTRIES), good = 0;
		struct tf_patch_site site;

		for (size_t at = 0; at < count * layout->size; at += layout->size) {
			read_site(table, layout, bytes + at, span.start + at, &site);
			good += tf_image__region(image, site.address) == TF_REGION_CODE;
		}
		if (count && good * 100 / count > best_percent) {
			best_percent = good * 100 / count;
			best = layout;
		}
	}
	return best;
}

static void read_table(struct tf_image *image, const struct table *table)
{
	const struct tf_section *section = tf_file__section(image->code, table->section);
	struct tf_area span = section && (section->flags & SHF_ALLOC) ?
			      (struct tf_area){ section->address, section->size } :
			      tf_image__between(image, table->start, table->end);
	struct tf_patch_site_index *index = &image->sites;
	const struct tf_entry_layout *layout;
	struct tf_patch_site site;
	size_t size;
	const u8 *bytes = tf_image__bytes(image, span.start, &size);

	span.size = min_t(u64, size, span.size);
	layout = choose_layout(image, table, bytes, span);
	for (size_t at = 0; layout && at + layout->size <= span.size; at += layout->size) {
		if (read_site(table, layout, bytes + at, span.start + at, &site))
			tf_arena__push(&image->arena, index->entries, index->count, site);
	}
}

const struct tf_patch_site_index *tf_image__sites(struct tf_image *image)
{
	struct tf_patch_site_index *index = &image->sites;

	if (index->loaded)
		return index;

	index->loaded = true;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		read_table(image, &tables[i]);
	tf_sort_by_address(index->entries, index->count, sizeof(*index->entries));
	return index;
}
