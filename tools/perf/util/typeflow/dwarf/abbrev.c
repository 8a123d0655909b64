// SPDX-License-Identifier: GPL-2.0
/*
 * Decodes abbreviation tables.  Each unit has a table of its own, but the units
 * of a program repeat the same abbreviations, so equal ones are decoded once.
 */
#include "die.h"

/* Compilers number abbreviations from 1 up; a wild code must not size the table. */
#define MAX_CODE_GAP 256
/* A longer table is likely shared, and then better read once than searched for each unit. */
#define MAX_SCANNED 512

int tf_unit__form_size(const struct tf_unit *unit, u64 form)
{
	switch (form) {
	case DW_FORM_flag_present: case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_data1: case DW_FORM_ref1: case DW_FORM_flag:
	case DW_FORM_strx1: case DW_FORM_addrx1:
		return 1;
	case DW_FORM_data2: case DW_FORM_ref2: case DW_FORM_strx2: case DW_FORM_addrx2:
		return 2;
	case DW_FORM_strx3: case DW_FORM_addrx3:
		return 3;
	case DW_FORM_data4: case DW_FORM_ref4: case DW_FORM_ref_sup4:
	case DW_FORM_strx4: case DW_FORM_addrx4:
		return 4;
	case DW_FORM_data8: case DW_FORM_ref8: case DW_FORM_ref_sup8:
	case DW_FORM_ref_sig8: case DW_FORM_addr:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_ref_addr:
		return unit->version == 2 ? TF_WORD : unit->offset_size;
	case DW_FORM_strp: case DW_FORM_line_strp: case DW_FORM_strp_sup: case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt: case DW_FORM_GNU_strp_alt:
		return unit->offset_size;
	case DW_FORM_block: case DW_FORM_block1: case DW_FORM_block2: case DW_FORM_block4:
	case DW_FORM_exprloc: case DW_FORM_string: case DW_FORM_indirect:
	case DW_FORM_sdata: case DW_FORM_udata: case DW_FORM_ref_udata:
	case DW_FORM_strx: case DW_FORM_addrx: case DW_FORM_loclistx: case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index: case DW_FORM_GNU_str_index:
		return TF_SIZE_VARIES;
	default:
		return TF_SIZE_UNKNOWN;
	}
}

/* The index into tf_abbrev's @position, or 0 for an attribute that nobody asks for. */
static unsigned int standard_name(u64 name)
{
	switch (name) {
	case DW_AT_MIPS_linkage_name:
		return DW_AT_linkage_name;
	case DW_AT_GNU_addr_base:
		return DW_AT_addr_base;
	case DW_AT_GNU_dwo_name:
		return DW_AT_dwo_name;
	case DW_AT_GNU_ranges_base:
		return TF_AT_GNU_RANGES_BASE;
	case DW_AT_GNU_vector:
		return TF_AT_GNU_VECTOR;
	default:
		return name < TF_NR_ATTRIBUTES ? name : 0;
	}
}

/* Return: false at the end of the abbreviation. */
static inline bool read_attribute(struct tf_cursor *bytes, u64 *name, u64 *form, s64 *constant)
{
	*name = tf_cursor__uleb(bytes);
	*form = tf_cursor__uleb(bytes);
	*constant = *form == DW_FORM_implicit_const ? tf_cursor__sleb(bytes) : 0;
	return *name || *form;
}

static struct tf_stride stride_of(const struct tf_abbrev *abbrev)
{
	unsigned int sibling = abbrev->position[DW_AT_sibling] - 1, length = UINT_MAX;

	if (!abbrev->has_children && abbrev->nr_fixed == abbrev->nr_attributes)
		length = 1 + abbrev->fixed_size;
	else if (abbrev->has_children && sibling < abbrev->nr_fixed &&
		 abbrev->attributes[sibling].form == DW_FORM_ref4)
		length = 1 + abbrev->attributes[sibling].offset;

	return (struct tf_stride){
		.length = length <= UINT8_MAX ? length : 0,
		.tag = abbrev->tag < 64 ? abbrev->tag : 0,
		.jumps = abbrev->has_children,
	};
}

static const struct tf_abbrev *decode(struct tf_unit *unit, struct tf_cursor bytes, size_t count)
{
	struct tf_abbrev *abbrev;
	u64 tag, name, form;
	s64 constant;

	abbrev = tf_arena__alloc(&unit->dwarf->arena,
				 sizeof(*abbrev) + count * sizeof(abbrev->attributes[0]));
	tag = tf_cursor__uleb(&bytes);
	abbrev->tag = tag <= DW_TAG_hi_user ? tag : 0;
	abbrev->has_children = tf_cursor__byte(&bytes);
	while (read_attribute(&bytes, &name, &form, &constant)) {
		int size = tf_unit__form_size(unit, form);

		if (size == TF_SIZE_UNKNOWN)
			return NULL;
		abbrev->attributes[abbrev->nr_attributes] = (struct tf_attribute){
			.constant = constant, .form = form, .size = size,
			.offset = abbrev->tail_size,
		};
		abbrev->tail_size = size == TF_SIZE_VARIES ? 0 : abbrev->tail_size + size;
		if (size != TF_SIZE_VARIES && abbrev->nr_fixed == abbrev->nr_attributes) {
			abbrev->nr_fixed++;
			abbrev->fixed_size += size;
		}
		abbrev->position[standard_name(name)] = ++abbrev->nr_attributes;
	}
	for (size_t next = count; count--;) {
		abbrev->attributes[count].next_varying = next;
		if (abbrev->attributes[count].size == TF_SIZE_VARIES)
			next = count;
	}
	abbrev->stride = stride_of(abbrev);
	return abbrev;
}

/* What the sizes of forms depend on. */
static u64 format_of(const struct tf_unit *unit)
{
	return unit->offset_size + (unit->version == 2);
}

/* Return: how many attributes it has. */
static inline size_t skip_abbrev(struct tf_cursor *table)
{
	struct tf_cursor bytes = *table;
	size_t count = 0;
	u64 name, form;
	s64 constant;

	tf_cursor__uleb(&bytes);
	tf_cursor__byte(&bytes);
	for (;; count++) {
		const u8 *at = bytes.at;

		/* Most are a name and a form of one byte each. */
		if (tf_cursor__left(&bytes) > 2 && at[0] && (at[0] | at[1]) < 0x80 &&
		    at[1] != DW_FORM_implicit_const)
			bytes.at += 2;
		else if (!read_attribute(&bytes, &name, &form, &constant))
			break;
	}
	*table = bytes;
	return count;
}

static const struct tf_abbrev *read_abbrev(struct tf_unit *unit, struct tf_cursor *table)
{
	struct tf_dwarf *dwarf = unit->dwarf;
	const struct tf_abbrev *abbrev;
	struct tf_cursor bytes = *table;
	size_t count = skip_abbrev(table);
	u64 key;

	if (table->failed || count > TF_MAX_ATTRIBUTES)
		return NULL;

	bytes.end = table->at;
	key = tf_hash__bytes(bytes.at, tf_cursor__left(&bytes)) + format_of(unit);
	abbrev = tf_table__pointer(&dwarf->abbrevs, key);
	if (!abbrev) {
		abbrev = decode(unit, bytes, count);
		if (abbrev)
			tf_table__set(&dwarf->abbrevs, key, (uintptr_t)abbrev);
	}
	return abbrev;
}

static const struct tf_abbrevs *read_table(struct tf_unit *unit, struct tf_cursor bytes)
{
	const struct tf_abbrev **by_code = NULL;
	struct tf_arena scratch = {};
	struct tf_abbrevs *table;
	size_t count = 0;
	u64 code;

	for (u32 seen = 0; seen < TF_MAX_ABBREVS; seen++) {
		code = tf_cursor__uleb(&bytes);
		if (!code || code > seen + MAX_CODE_GAP)
			break;
		while (count <= code)
			tf_arena__append(&scratch, by_code, count);
		by_code[code] = read_abbrev(unit, &bytes);
	}

	table = tf_arena__alloc(&unit->dwarf->arena, sizeof(*table) + count * sizeof(*by_code));
	for (; table->count < count; table->count++) {
		const struct tf_abbrev *abbrev = by_code[table->count];

		table->by_code[table->count] = abbrev;
		if (abbrev && table->count < TF_NR_STRIDES)
			table->strides[table->count] = abbrev->stride;
	}
	tf_arena__exit(&scratch);
	return table;
}

/* Units may share a table.  It is known by its place and by what its sizes depend on. */
static u64 table_key(const struct tf_unit *unit)
{
	return tf_hash__mix((uintptr_t)unit->abbrev_bytes.at, format_of(unit));
}

const struct tf_abbrev *tf_unit__abbrev(struct tf_unit *unit, u64 code)
{
	struct tf_dwarf *dwarf = unit->dwarf;
	const struct tf_abbrevs *table = tf_table__pointer(&dwarf->abbrev_tables, table_key(unit));

	if (!table) {
		table = read_table(unit, unit->abbrev_bytes);
		tf_table__set(&dwarf->abbrev_tables, table_key(unit), (uintptr_t)table);
	}
	unit->abbrevs = table;
	return code < table->count ? table->by_code[code] : NULL;
}

void tf_unit__open_abbrevs(struct tf_unit *unit, u64 offset)
{
	struct tf_cursor bytes = tf_cursor__from(unit->file->sections[TF_DEBUG_ABBREV], offset);
	struct tf_cursor root = { unit->root, unit->bytes.end, false };
	u64 wanted = tf_cursor__uleb(&root), code;
	static const struct tf_abbrevs none;

	unit->abbrevs = &none;
	unit->abbrev_bytes = bytes;
	for (int seen = 0; seen < MAX_SCANNED && (code = tf_cursor__uleb(&bytes)); seen++) {
		if (code == wanted) {
			unit->root_abbrev = read_abbrev(unit, &bytes);
			return;
		}
		skip_abbrev(&bytes);
	}
	unit->root_abbrev = tf_unit__abbrev(unit, wanted);
}
