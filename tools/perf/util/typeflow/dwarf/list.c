// SPDX-License-Identifier: GPL-2.0
/*
 * Reads range lists and location lists, which differ in little.  libdw's
 * dwarf_getlocations() keeps every expression that it has parsed, and gives up
 * on the rest of a list at the first operation that it does not know.
 */
#include "typeflow/elf/image.h"
#include "list.h"

/* gcc's -gvariable-location-views=incompat5; older dwarf.h lacks it. */
#define LLE_GNU_VIEW_PAIR 9

/* Linkers write 0, -1 or -2 for the address of what they discarded. */
static void set_base(struct tf_list *list, u64 base)
{
	list->base = base;
	list->discarded = !base || base >= -2ULL;
}

/* Finds a DWARF 5 list, directly or through the offsets after its unit's header. */
static struct tf_cursor find_tagged(struct tf_unit *unit, enum tf_debug_section section, u64 form,
				    u64 number)
{
	int attribute = section == TF_DEBUG_LOCLISTS ? DW_AT_loclists_base : DW_AT_rnglists_base;
	struct tf_cursor bytes = tf_unit__section(unit, section), offsets;
	u64 header_size = unit->offset_size == 8 ? 20 : 12;
	struct tf_die root;

	/* Before version 11, gcc left a split unit's ranges in the main file. */
	if (unit->skeleton && !tf_cursor__left(&bytes))
		return find_tagged(unit->skeleton, section, form, number);
	if (form != DW_FORM_loclistx && form != DW_FORM_rnglistx)
		return tf_cursor__from(bytes, number);

	if (tf_die__read(&root, unit, unit->root))
		tf_cursor__skip(&bytes, tf_die__number(&root, attribute, header_size));
	offsets = tf_cursor__from(bytes, number * unit->offset_size);
	number = tf_cursor__unsigned(&offsets, unit->offset_size);
	return offsets.failed ? offsets : tf_cursor__from(bytes, number);
}

static struct tf_cursor find_pairs(struct tf_unit *unit, bool locations, u64 offset)
{
	struct tf_die root;

	if (locations)
		return tf_cursor__from(tf_unit__section(unit, TF_DEBUG_LOC), offset);

	if (unit->skeleton && tf_die__read(&root, unit->skeleton, unit->skeleton->root)) {
		offset += tf_die__number(&root, TF_AT_GNU_RANGES_BASE, 0);
		unit = unit->skeleton;
	}
	return tf_cursor__from(unit->file->sections[TF_DEBUG_RANGES], offset);
}

static void open_list(struct tf_list *list, const struct tf_die *die, int attribute, bool locations)
{
	struct tf_unit *unit = die->ref.unit;
	struct tf_encoded value;
	u64 number;

	*list = (struct tf_list){ .unit = unit, .base = unit->base, .has_expressions = locations };
	if (!tf_die__value(die, attribute, &value) || !tf_encoded__number(unit, &value, &number))
		return;

	if (unit->version >= 5) {
		list->format = TF_LIST_TAGGED;
		list->bytes = find_tagged(unit, locations ? TF_DEBUG_LOCLISTS : TF_DEBUG_RNGLISTS,
					  value.form, number);
	} else {
		list->format = locations && unit->skeleton ? TF_LIST_GNU_SPLIT : TF_LIST_PAIRS;
		list->bytes = find_pairs(unit, locations, number);
	}
}

void tf_list__open_locations(struct tf_list *list, const struct tf_die *die, int attribute)
{
	open_list(list, die, attribute, true);
}

void tf_list__open_ranges(struct tf_list *list, const struct tf_die *die)
{
	struct tf_range *range = &list->range;

	open_list(list, die, DW_AT_ranges, false);
	if (list->format != TF_LIST_DONE || !tf_die__address(die, DW_AT_low_pc, &range->start))
		return;

	if (!tf_die__address(die, DW_AT_high_pc, &range->end))
		range->end = range->start + tf_die__number(die, DW_AT_high_pc, 0);
	if (range->start <= range->end)
		list->format = TF_LIST_SINGLE;
}

/* The readers of one entry return whether it has a range. */
static bool read_pair(struct tf_list *list)
{
	u64 start = tf_cursor__unsigned(&list->bytes, TF_WORD);
	u64 end = tf_cursor__unsigned(&list->bytes, TF_WORD);

	if (!start && !end) {
		list->format = TF_LIST_DONE;
		return false;
	}
	if (start == ~0ULL) {
		list->base = end;
		list->discarded = end >= -2ULL;
		return false;
	}
	list->range = (struct tf_range){ list->base + start, list->base + end };
	if (list->has_expressions)
		list->expression =
			tf_cursor__take(&list->bytes, tf_cursor__unsigned(&list->bytes, 2));
	return !list->discarded;
}

static u64 read_address(struct tf_list *list, bool indexed)
{
	return indexed ? tf_unit__address(list->unit, tf_cursor__uleb(&list->bytes)) :
			 tf_cursor__unsigned(&list->bytes, TF_WORD);
}

static bool read_tagged(struct tf_list *list)
{
	bool gnu = list->format == TF_LIST_GNU_SPLIT, usable = true;
	struct tf_range *range = &list->range;
	struct tf_cursor *bytes = &list->bytes;
	unsigned int kind = tf_cursor__byte(bytes);

	/* The kinds of ranges are those of locations, less the default location. */
	if (!list->has_expressions && kind >= DW_RLE_base_address)
		kind++;

	switch (kind) {
	case DW_LLE_base_address: case DW_LLE_base_addressx:
		set_base(list, read_address(list, kind == DW_LLE_base_addressx));
		return false;
	case LLE_GNU_VIEW_PAIR:
		tf_cursor__uleb(bytes);
		tf_cursor__uleb(bytes);
		return false;
	case DW_LLE_offset_pair:
		range->start = list->base + tf_cursor__uleb(bytes);
		range->end = list->base + tf_cursor__uleb(bytes);
		usable = !list->discarded;
		break;
	case DW_LLE_start_end: case DW_LLE_startx_endx:
		range->start = read_address(list, kind == DW_LLE_startx_endx);
		range->end = read_address(list, kind == DW_LLE_startx_endx);
		break;
	case DW_LLE_start_length: case DW_LLE_startx_length:
		range->start = read_address(list, kind == DW_LLE_startx_length);
		range->end = range->start +
			     (gnu ? tf_cursor__unsigned(bytes, 4) : tf_cursor__uleb(bytes));
		break;
	case DW_LLE_default_location:
		usable = false;
		break;
	default:
		bytes->failed |= kind != DW_LLE_end_of_list;
		list->format = TF_LIST_DONE;
		return false;
	}
	if (list->has_expressions)
		list->expression = tf_cursor__take(bytes, gnu ? tf_cursor__unsigned(bytes, 2) :
							       tf_cursor__uleb(bytes));
	return usable;
}

bool tf_list__next(struct tf_list *list)
{
	if (list->format == TF_LIST_SINGLE) {
		list->format = TF_LIST_DONE;
		return true;
	}

	while (list->format != TF_LIST_DONE) {
		bool found = list->format == TF_LIST_PAIRS ? read_pair(list) : read_tagged(list);

		if (list->bytes.failed) {
			tf_dwarf__damaged(list->unit->dwarf,
					  "a list of addresses cannot be decoded");
			list->format = TF_LIST_DONE;
		} else if (found && list->range.start <= list->range.end) {
			return true;
		}
	}
	return false;
}

bool tf_list__next_code(struct tf_list *list)
{
	while (tf_list__next(list)) {
		if (list->range.start && list->range.start < list->range.end &&
		    tf_image__region(list->unit->dwarf->image, list->range.start) == TF_REGION_CODE)
			return true;
	}
	return false;
}
