// SPDX-License-Identifier: GPL-2.0
/* Fuzzes the image: ELF headers, symbols, relocations, call frames and side tables. */
#include "fuzz.h"
#include "util/typeflow/elf/internal.h"
#include "util/typeflow/base/log.h"

#define WORDS_PER_SECTION 64

static void ask_about_word(struct tf_image *image, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(image, address);
	bool is_address;
	u64 value;

	REQUIRE(!symbol || tf_image__symbol_named(image, symbol->name));
	if (tf_image__word(image, address, &value, &is_address))
		tf_image__symbol(image, value);
	tf_image__tls_slot(image, address, &value);
	tf_image__region(image, tf_image__call_target(image, address));
}

static void ask_about_code(struct tf_image *image, u64 start, u64 end)
{
	const struct tf_cfa_rule *rules;
	const struct tf_side_entry *sides;
	struct tf_arena arena = { 0 };
	size_t count = tf_image__cfa_rules(image, start, end, &arena, &rules);

	for (size_t i = 0; i < count; i++) {
		REQUIRE(rules[i].address >= (i ? rules[i - 1].address + 1 : start));
		REQUIRE(rules[i].address < end);
	}
	count = tf_image__side_entries(image, start, end, &arena, &sides);
	for (size_t i = 0; i < count; i++) {
		REQUIRE(sides[i].address >= (i ? sides[i - 1].address : start));
		REQUIRE(sides[i].address < end);
	}
	tf_arena__exit(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tf_log log = { 0 };
	struct tf_image *image = open_input(data, size, &log);

	if (!image)
		return 0;

	tf_image__dwarf(image);
	for (size_t i = 0; i < image->nr_layout; i++) {
		const struct tf_section *section = image->layout[i];
		u64 address;

		tf_image__address_of_offset(image, section->header.sh_offset, &address);
		ask_about_code(image, section->address, section->address + section->size);
		for (u64 n = 0; n < WORDS_PER_SECTION && n * 8 < section->size; n++)
			ask_about_word(image, section->address + n * 8);
	}
	tf_image__delete(image);
	return 0;
}
