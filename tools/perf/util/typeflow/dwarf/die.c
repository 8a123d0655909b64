// SPDX-License-Identifier: GPL-2.0
/* Steps from DIE to DIE, and decodes the values of their attributes. */
#include "typeflow/elf/image.h"
#include "die.h"

/* A walk from sibling to sibling is too irregular for the CPU to read ahead by itself. */
#define PREFETCH_BYTES 1024

/* Reads the length of a block.  Return: false if @form is not one. */
static inline bool block_length(u64 form, struct tf_cursor *bytes, u64 *length)
{
	if (form == DW_FORM_exprloc || form == DW_FORM_block)
		*length = tf_cursor__uleb(bytes);
	else if (form == DW_FORM_block1)
		*length = tf_cursor__byte(bytes);
	else if (form == DW_FORM_block2 || form == DW_FORM_block4)
		*length = tf_cursor__unsigned(bytes, form == DW_FORM_block2 ? 2 : 4);
	else
		return false;
	return true;
}

static void skip_varying(const struct tf_unit *unit, u64 form, struct tf_cursor *bytes)
{
	int size = TF_SIZE_VARIES;
	u64 length;

	if (form == DW_FORM_indirect) {
		form = tf_cursor__uleb(bytes);
		size = form == DW_FORM_indirect ? TF_SIZE_UNKNOWN : tf_unit__form_size(unit, form);
	}
	if (size != TF_SIZE_VARIES)
		tf_cursor__skip(bytes, size == TF_SIZE_UNKNOWN ? ~0ULL : (u64)size);
	else if (block_length(form, bytes, &length))
		tf_cursor__skip(bytes, length);
	else if (form == DW_FORM_string)
		tf_cursor__string(bytes);
	else
		tf_cursor__uleb(bytes);
}

/* Steps over the values before number @index whose sizes vary, and over those before them. */
static __always_inline void skip_values(const struct tf_unit *unit, const struct tf_abbrev *abbrev,
					unsigned int index, struct tf_cursor *bytes)
{
	for (unsigned int i = abbrev->nr_fixed; i < index; i = abbrev->attributes[i].next_varying) {
		tf_cursor__skip(bytes, abbrev->attributes[i].offset);
		skip_varying(unit, abbrev->attributes[i].form, bytes);
	}
}

bool tf_die__decode(struct tf_die *die, struct tf_unit *unit, const u8 *at)
{
	struct tf_cursor bytes = { at, unit->bytes.end, false };
	const struct tf_abbrev *abbrev;
	u64 code;

	die->end = NULL;
	if (!at)
		return false;

	/* Some producers leave out the terminators at the end of a unit. */
	code = tf_cursor__uleb(&bytes);
	if (!code) {
		die->end = bytes.at;
		return false;
	}

	abbrev = code < unit->abbrevs->count ? unit->abbrevs->by_code[code] : NULL;
	if (!abbrev)
		abbrev = at == unit->root ? unit->root_abbrev : tf_unit__abbrev(unit, code);
	die->values = bytes.at;
	if (abbrev) {
		skip_values(unit, abbrev, abbrev->nr_attributes, &bytes);
		tf_cursor__skip(&bytes, abbrev->tail_size);
	}
	if (!abbrev || bytes.failed) {
		tf_dwarf__damaged(unit->dwarf, "an entry cannot be decoded");
		return false;
	}
	die->ref = (struct tf_ref){ unit, at };
	die->abbrev = abbrev;
	die->end = bytes.at;
	return true;
}

const u8 *tf_unit__seek(const struct tf_unit *unit, const u8 *at, u64 tags)
{
	const struct tf_stride *strides = unit->abbrevs->strides;
	const u8 *start = unit->bytes.at, *end = unit->bytes.end;

	while (at && end - at > UINT8_MAX + 4 && *at < TF_NR_STRIDES) {
		struct tf_stride stride = strides[*at];
		u64 here = at - start, after = here + stride.length;
		u64 next = stride.jumps ? tf_read_le(start + after, 4) : after;

		__builtin_prefetch(at + PREFETCH_BYTES);
		if (!stride.length || (tags >> stride.tag & 1) || next <= here ||
		    next >= (u64)(end - start))
			break;
		at = start + next;
	}
	return at;
}

static __always_inline bool find_value(const struct tf_die *die, int attribute,
				       struct tf_encoded *value)
{
	const struct tf_abbrev *abbrev = die->abbrev;
	unsigned int index = abbrev->position[attribute];

	if (!index--)
		return false;

	value->bytes = (struct tf_cursor){ die->values, die->ref.unit->bytes.end, false };
	value->constant = abbrev->attributes[index].constant;
	value->form = abbrev->attributes[index].form;
	skip_values(die->ref.unit, abbrev, index, &value->bytes);
	value->bytes.at += abbrev->attributes[index].offset;
	if (value->form == DW_FORM_indirect)
		value->form = tf_cursor__uleb(&value->bytes);
	return true;
}

bool tf_die__value(const struct tf_die *die, int attribute, struct tf_encoded *value)
{
	return find_value(die, attribute, value);
}

bool tf_encoded__number(const struct tf_unit *unit, struct tf_encoded *value, u64 *number)
{
	switch (value->form) {
	case DW_FORM_data1: case DW_FORM_flag:
		*number = tf_cursor__byte(&value->bytes);
		return true;
	case DW_FORM_data2:
		*number = tf_cursor__unsigned(&value->bytes, 2);
		return true;
	case DW_FORM_data4: case DW_FORM_data8: case DW_FORM_sec_offset:
		*number = tf_cursor__unsigned(&value->bytes, tf_unit__form_size(unit, value->form));
		return true;
	case DW_FORM_udata: case DW_FORM_loclistx: case DW_FORM_rnglistx:
		*number = tf_cursor__uleb(&value->bytes);
		return true;
	case DW_FORM_sdata:
		*number = tf_cursor__sleb(&value->bytes);
		return true;
	case DW_FORM_implicit_const:
		*number = value->constant;
		return true;
	case DW_FORM_flag_present:
		*number = 1;
		return true;
	default:
		return false;
	}
}

u64 tf_die__number(const struct tf_die *die, int attribute, u64 otherwise)
{
	struct tf_encoded value;
	u64 number;

	if (!find_value(die, attribute, &value) ||
	    !tf_encoded__number(die->ref.unit, &value, &number))
		return otherwise;
	return number;
}

bool tf_die__address(const struct tf_die *die, int attribute, u64 *address)
{
	const struct tf_unit *unit = die->ref.unit;
	struct tf_encoded value;
	u64 index;

	if (!find_value(die, attribute, &value))
		return false;

	if (value.form == DW_FORM_addr) {
		*address = tf_cursor__unsigned(&value.bytes, TF_WORD);
		return true;
	}
	if (value.form == DW_FORM_addrx || value.form == DW_FORM_GNU_addr_index)
		index = tf_cursor__uleb(&value.bytes);
	else if (value.form >= DW_FORM_addrx1 && value.form <= DW_FORM_addrx4)
		index = tf_cursor__unsigned(&value.bytes, tf_unit__form_size(unit, value.form));
	else
		return false;
	*address = tf_unit__address(unit, index);
	return true;
}

bool tf_die__expression(const struct tf_die *die, int attribute, struct tf_cursor *expression)
{
	struct tf_encoded value;
	u64 length;

	if (!find_value(die, attribute, &value) || !block_length(value.form, &value.bytes, &length))
		return false;
	*expression = tf_cursor__take(&value.bytes, length);
	return true;
}

static Dwarf_Attribute for_libdw(const struct tf_unit *unit, const struct tf_encoded *value)
{
	return (Dwarf_Attribute){
		.form = value->form,
		.valp = (unsigned char *)value->bytes.at,
		.cu = unit->handle,
	};
}

/* libdw does not check that a string ends within its section. */
static const char *string_elsewhere(const struct tf_unit *unit, const struct tf_encoded *value)
{
	Dwarf_Attribute attribute = for_libdw(unit, value);
	const char *text = dwarf_formstring(&attribute);
	const struct tf_dwarf_file *file = unit->file;

	if (text && (value->form == DW_FORM_GNU_strp_alt || value->form == DW_FORM_strp_sup))
		file = tf_dwarf__file(unit->dwarf, dwarf_getalt(file->handle));
	return text && file && tf_cursor__holds(&file->sections[TF_DEBUG_STR], text) ? text : NULL;
}

static const char *string_of(const struct tf_unit *unit, struct tf_encoded *value)
{
	int section = value->form == DW_FORM_strp ? TF_DEBUG_STR : TF_DEBUG_LINE_STR;
	struct tf_cursor text;

	if (value->form == DW_FORM_string)
		return (const char *)value->bytes.at;
	if (value->form != DW_FORM_strp && value->form != DW_FORM_line_strp)
		return string_elsewhere(unit, value);

	text = tf_cursor__from(unit->file->sections[section],
			       tf_cursor__unsigned(&value->bytes, unit->offset_size));
	return tf_cursor__left(&text) ? (const char *)text.at : NULL;
}

const char *tf_die__string(const struct tf_die *die, int attribute)
{
	const struct tf_cursor *strings = &die->ref.unit->file->sections[TF_DEBUG_STR];
	u64 offset = tf_die__plain_word(die, attribute, DW_FORM_strp);
	const char *text = NULL;
	struct tf_encoded value;

	if (offset < tf_cursor__left(strings))
		text = (const char *)strings->at + offset;
	else if (find_value(die, attribute, &value))
		text = string_of(die->ref.unit, &value);
	return text && *text ? text : NULL;
}

/* libdw takes DWARF 5's references into the dwz file for offsets in the main one. */
static bool follow_with_libdw(const struct tf_unit *unit, struct tf_encoded value, Dwarf_Die *die)
{
	Dwarf_Attribute attribute = for_libdw(unit, &value);

	if (value.form != DW_FORM_ref_sup4 && value.form != DW_FORM_ref_sup8)
		return dwarf_formref_die(&attribute, die);
	return dwarf_offdie(dwarf_getalt(unit->file->handle),
			    tf_cursor__unsigned(&value.bytes, tf_unit__form_size(unit, value.form)), die);
}

static struct tf_ref ref_elsewhere(struct tf_unit *unit, const struct tf_encoded *value)
{
	struct tf_unit *other;
	Dwarf_Die die;

	if (!follow_with_libdw(unit, *value, &die)) {
		if (value->form == DW_FORM_ref_sig8)
			tf_log__warn(unit->dwarf->log, TF_WARN_MISSING_PART,
				     "libdw does not find some of its type units; build it without -fdebug-types-section, or without -gsplit-dwarf");
		return (struct tf_ref){};
	}

	other = tf_dwarf__unit(unit->dwarf, die.cu, unit);
	if (!other || !tf_cursor__holds(&other->bytes, die.addr))
		return (struct tf_ref){};
	return (struct tf_ref){ other, die.addr };
}

struct tf_ref tf_die__resolve(const struct tf_die *die, int attribute)
{
	struct tf_unit *unit = die->ref.unit;
	struct tf_encoded value;
	u64 offset;

	if (!find_value(die, attribute, &value))
		return (struct tf_ref){};

	if (value.form >= DW_FORM_ref1 && value.form <= DW_FORM_ref8)
		offset = tf_cursor__unsigned(&value.bytes, 1 << (value.form - DW_FORM_ref1));
	else if (value.form == DW_FORM_ref_udata)
		offset = tf_cursor__uleb(&value.bytes);
	else
		return ref_elsewhere(unit, &value);

	if (offset >= tf_cursor__left(&unit->bytes)) {
		tf_dwarf__damaged(unit->dwarf, "a reference leads out of its unit");
		return (struct tf_ref){};
	}
	return (struct tf_ref){ unit, unit->bytes.at + offset };
}

/* A sibling that does not lie ahead in the same unit would make a walk go round. */
static const u8 *sibling_of(const struct tf_die *die)
{
	struct tf_ref sibling;

	if (!tf_die__has(die, DW_AT_sibling))
		return NULL;
	sibling = tf_die__ref(die, DW_AT_sibling);
	return sibling.unit == die->ref.unit && sibling.at >= die->end ? sibling.at : NULL;
}

const u8 *tf_die__skip_children(const struct tf_die *die)
{
	struct tf_unit *unit = die->ref.unit;
	const u8 *next = sibling_of(die);
	struct tf_die inner;
	size_t depth = 1;

	if (next)
		return next;

	for (next = die->end; depth && next && next != unit->bytes.end;) {
		const u8 *sibling = NULL;

		if (!tf_die__read(&inner, unit, tf_unit__seek(unit, next, 0))) {
			depth--;
		} else if (inner.abbrev->has_children) {
			sibling = sibling_of(&inner);
			depth += !sibling;
		}
		next = sibling ?: inner.end;
	}
	return next;
}

bool tf_die__inherit(struct tf_die *holder, const struct tf_die *die, int attribute)
{
	*holder = *die;
	for (int hops = 0; hops < TF_MAX_ORIGIN_HOPS; hops++) {
		if (tf_die__has(holder, attribute))
			return true;
		if (!tf_die__follow(holder, holder, DW_AT_abstract_origin) &&
		    !tf_die__follow(holder, holder, DW_AT_specification) &&
		    !tf_die__follow(holder, holder, DW_AT_signature))
			break;
	}
	return false;
}

const char *tf_die__name(const struct tf_die *die)
{
	struct tf_die holder;

	if (tf_die__has(die, DW_AT_name))
		return tf_die__string(die, DW_AT_name);
	if (!tf_die__inherit(&holder, die, DW_AT_name))
		return NULL;
	return tf_die__string(&holder, DW_AT_name);
}

const char *tf_die__symbol_name(const struct tf_die *die)
{
	struct tf_die holder;

	if (tf_die__inherit(&holder, die, DW_AT_linkage_name))
		return tf_die__string(&holder, DW_AT_linkage_name);
	return tf_die__name(die);
}

struct tf_ref tf_die__type(const struct tf_die *die)
{
	struct tf_die holder;

	if (tf_die__has(die, DW_AT_type))
		return tf_die__ref(die, DW_AT_type);
	if (!tf_die__inherit(&holder, die, DW_AT_type))
		return (struct tf_ref){};
	return tf_die__ref(&holder, DW_AT_type);
}

void tf_die__abstract(struct tf_die *abstract, const struct tf_die *die)
{
	*abstract = *die;
	for (int hops = 0; hops < TF_MAX_ORIGIN_HOPS; hops++) {
		if (!tf_die__follow(abstract, abstract, DW_AT_abstract_origin))
			break;
	}
}

const char *tf_die__file(const struct tf_die *die)
{
	/* A split unit's files are its skeleton's. */
	struct tf_unit *unit = die->ref.unit->skeleton ?: die->ref.unit;
	Dwarf_Die root = tf_ref__for_libdw((struct tf_ref){ unit, unit->root });
	Dwarf_Files *files;

	tf_image__load_lines(unit->dwarf->image);
	if (dwarf_getsrcfiles(&root, &files, NULL))
		return "?";
	return dwarf_filesrc(files, tf_die__number(die, DW_AT_decl_file, -1), NULL, NULL) ?: "?";
}
