// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the tables in which a kernel lists the code that it patches or resumes,
 * into one sorted array.  Entries have changed size over the versions and with
 * the configuration; the right size is the one at which they all point to code.
 */
#include "internal.h"

#define BUG_IS_WARNING	1
#define TRIAL_ENTRIES	64

struct entry {
	u64 address;
	const u8 *bytes;
	const struct tf_entry_layout *layout;
};

/* One kind of side table. */
struct table {
	const char *section;	/* its name in a module, and often in vmlinux */
	const char *start;	/* the symbols around it, where vmlinux has it in another section */
	const char *end;
	const struct tf_entry_layout *layouts;	/* the likeliest first; NULL: the arch's */
	enum tf_site_kind kind;
	bool absolute;		/* an entry starts with the site's address, and not its distance */
};

/* Most fields hold the distance from themselves to what they mean. */
static u64 relative(const struct entry *entry, int offset)
{
	return entry->address + offset + (s32)tf_read_le(entry->bytes + offset, 4);
}

/* Return: false if the entry is of no interest. */
static bool read_site(const struct table *table, const struct entry *entry,
		      struct tf_patch_site *site)
{
	const u8 *detail = entry->bytes + entry->layout->detail;

	*site = (struct tf_patch_site){
		.address = table->absolute ? tf_read_le(entry->bytes, 8) : relative(entry, 0),
		.target = relative(entry, 4),
		.kind = table->kind,
	};
	if (table->kind == TF_SITE_ALTERNATIVE) {
		site->length = detail[0];
		site->replacement_length = detail[1];
		return site->length;
	}
	return table->kind != TF_SITE_WARNING || (*detail & BUG_IS_WARNING);
}

#define LAYOUTS(...) ((const struct tf_entry_layout []){ __VA_ARGS__, { .size = 0 } })

static const struct table tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table",
	  LAYOUTS({ .size = 16 }), TF_SITE_STATIC_KEY, false },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table",
	  LAYOUTS({ .size = 12 }, { .size = 8 }), TF_SITE_FIXUP, false },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table",
	  LAYOUTS({ 12, 10 }, { 16, 14 }, { 8, 4 }), TF_SITE_WARNING, false },
	{ ".static_call_sites", "__start_static_call_sites", "__stop_static_call_sites",
	  LAYOUTS({ .size = 8 }), TF_SITE_CALL, false },
	{ ".parainstructions", "__parainstructions", "__parainstructions_end",
	  LAYOUTS({ .size = 16 }, { .size = 10 }), TF_SITE_CALL, true },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end",
	  NULL, TF_SITE_ALTERNATIVE, false },
};

static struct tf_area find_table(struct tf_image *image, const struct table *table)
{
	const struct tf_section *section = tf_file__section(image->code, table->section);

	if (section && (section->flags & SHF_ALLOC))
		return (struct tf_area){ section->address, section->size };
	return tf_image__between(image, table->start, table->end);
}

static void step(struct entry *entry)
{
	entry->address += entry->layout->size;
	entry->bytes += entry->layout->size;
}

/* How many in a hundred of the first entries point to code. */
static size_t plausibility(struct tf_image *image, const struct table *table, struct entry entry,
			   size_t size)
{
	size_t count = min_t(size_t, size / entry.layout->size, TRIAL_ENTRIES), good = 0;
	struct tf_patch_site site;

	for (size_t i = 0; i < count; i++, step(&entry)) {
		read_site(table, &entry, &site);
		good += tf_image__region(image, site.address) == TF_REGION_CODE;
	}
	return count ? good * 100 / count : 0;
}

static const struct tf_entry_layout *choose_layout(struct tf_image *image,
						   const struct table *table, struct entry entry,
						   size_t size)
{
	const struct tf_entry_layout *best = NULL;
	size_t best_score = 75;

	entry.layout = table->layouts ?: image->arch->elf->alternatives;
	for (; entry.layout->size; entry.layout++) {
		size_t score = plausibility(image, table, entry, size);

		if (score > best_score) {
			best_score = score;
			best = entry.layout;
		}
	}
	return best;
}

static void read_table(struct tf_image *image, const struct table *table)
{
	struct tf_area span = find_table(image, table);
	struct tf_patch_site_index *index = &image->sites;
	struct entry entry = { .address = span.start };
	size_t size;

	entry.bytes = tf_image__bytes(image, span.start, &size);
	size = min_t(u64, size, span.size);
	entry.layout = choose_layout(image, table, entry, size);
	if (!entry.layout)
		return;

	for (size_t left = size / entry.layout->size; left; left--, step(&entry)) {
		struct tf_patch_site site;

		if (read_site(table, &entry, &site))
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
