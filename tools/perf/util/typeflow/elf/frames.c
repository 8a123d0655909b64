// SPDX-License-Identifier: GPL-2.0
/*
 * Indexes and parses the entries of .eh_frame, which is in the file that ran,
 * and of .debug_frame, which is with the DWARF.  The two formats differ in how
 * an FDE names its CIE, and in that the first has encodings for addresses.
 */
#include <dwarf.h>

#include "typeflow/base/budget.h"
#include "frames.h"

struct tf_fde {
	u64 address;
	u64 end;
	u64 offset;
};

/* The start of a CIE or an FDE. */
struct entry {
	struct tf_cursor body;
	u64 cie;	/* the offset of an FDE's CIE */
	u64 next;	/* the offset of the entry after it */
	bool is_cie;
};

static u64 read_number(struct tf_cursor *cursor, u8 format)
{
	switch (format) {
	case DW_EH_PE_uleb128:
		return tf_cursor__uleb(cursor);
	case DW_EH_PE_sleb128:
		return tf_cursor__sleb(cursor);
	case DW_EH_PE_udata2:
		return tf_cursor__unsigned(cursor, 2);
	case DW_EH_PE_sdata2:
		return tf_cursor__signed(cursor, 2);
	case DW_EH_PE_udata4:
		return tf_cursor__unsigned(cursor, 4);
	case DW_EH_PE_sdata4:
		return tf_cursor__signed(cursor, 4);
	case DW_EH_PE_absptr:
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return tf_cursor__unsigned(cursor, 8);
	default:
		tf_cursor__fail(cursor);
		return 0;
	}
}

u64 tf_cursor__encoded(struct tf_cursor *cursor, u8 encoding, const struct tf_section *section)
{
	const u8 *place = cursor->at;
	u64 value = encoding == DW_EH_PE_omit ? 0 : read_number(cursor, encoding & 0x0f);

	/* Zero means "none" in every encoding. */
	if (value && (encoding & 0x70) == DW_EH_PE_pcrel)
		return value + section->address + (place - section->bytes);
	if (value && (encoding & 0x70))
		tf_cursor__fail(cursor);
	return value;
}

static bool read_entry(const struct tf_frame_index *index, u64 offset, struct entry *entry)
{
	struct tf_cursor cursor = tf_cursor(index->section->bytes, index->section->size);
	size_t id_size = 4;
	u64 length, id;

	tf_cursor__skip(&cursor, offset);
	length = tf_cursor__unsigned(&cursor, 4);
	if (length == 0xffffffff) {
		length = tf_cursor__unsigned(&cursor, 8);
		id_size = index->for_exceptions ? 4 : 8;
	}
	entry->body = tf_cursor__take(&cursor, length);
	if (cursor.failed)
		return false;

	entry->next = cursor.at - index->section->bytes;
	id = tf_cursor__unsigned(&entry->body, id_size);
	entry->is_cie = id == (index->for_exceptions ? 0 : ~0ULL >> (64 - 8 * id_size));
	entry->cie = index->for_exceptions ? entry->next - length - id : id;
	return true;
}

static bool read_augmentation(struct tf_frame *frame, const char *letters, struct tf_cursor data)
{
	for (; *letters; letters++) {
		if (*letters == 'R')
			frame->encoding = tf_cursor__unsigned(&data, 1);
		else if (*letters == 'L')
			frame->lsda_encoding = tf_cursor__unsigned(&data, 1);
		else if (*letters == 'P')
			read_number(&data, tf_cursor__unsigned(&data, 1) & 0x0f);
	}
	return !data.failed;
}

static bool read_cie(const struct tf_frame_index *index, u64 offset, struct tf_frame *frame)
{
	struct tf_cursor *body = &frame->common;
	const char *augmentation;
	struct entry entry;
	u8 version;

	if (!read_entry(index, offset, &entry) || !entry.is_cie ||
	    entry.next - offset > TF_MAX_CIE_BYTES)
		return false;

	*frame = (struct tf_frame){
		.section = index->section,
		.common = entry.body,
		.encoding = DW_EH_PE_absptr,
		.lsda_encoding = DW_EH_PE_omit,
	};
	version = tf_cursor__unsigned(body, 1);
	augmentation = tf_cursor__string(body);
	if (version >= 4)
		tf_cursor__skip(body, 2);	/* the sizes of an address and of a segment */
	frame->code_factor = tf_cursor__uleb(body);
	frame->data_factor = tf_cursor__sleb(body);
	if (version == 1)			/* the return address's register */
		tf_cursor__skip(body, 1);
	else
		tf_cursor__uleb(body);

	frame->augmented = *augmentation == 'z';
	if (frame->augmented)
		return read_augmentation(frame, augmentation,
					 tf_cursor__take(body, tf_cursor__uleb(body)));
	return !body->failed;
}

/* @frame already has what the CIE says. */
static bool read_fde(struct tf_cursor body, struct tf_frame *frame)
{
	frame->code.start = tf_cursor__encoded(&body, frame->encoding, frame->section);
	frame->code.size = read_number(&body, frame->encoding & 0x0f);
	if (frame->augmented) {
		struct tf_cursor data = tf_cursor__take(&body, tf_cursor__uleb(&body));

		frame->lsda = tf_cursor__encoded(&data, frame->lsda_encoding, frame->section);
	}
	frame->own = body;
	return !body.failed && frame->code.start + frame->code.size > frame->code.start;
}

static void index_entries(struct tf_image *image, struct tf_frame_index *index)
{
	struct tf_frame frame;
	struct entry entry;
	u64 cie = ~0ULL;
	bool usable = false;

	for (u64 offset = 0; read_entry(index, offset, &entry); offset = entry.next) {
		struct tf_fde *fde;

		if (entry.is_cie || entry.body.failed)
			continue;
		if (entry.cie != cie)
			usable = read_cie(index, entry.cie, &frame);
		cie = entry.cie;

		/* The linker leaves the FDEs of discarded functions at 0 or at -1. */
		if (!usable || !read_fde(entry.body, &frame) ||
		    tf_image__region(image, frame.code.start) != TF_REGION_CODE)
			continue;

		fde = tf_image__append(image, &image->arena, index->entries, index->count);
		if (!fde)
			return;
		fde->address = frame.code.start;
		fde->end = frame.code.start + frame.code.size;
		fde->offset = offset;
	}
}

void tf_image__load_frames(struct tf_image *image, struct tf_frame_index *index)
{
	bool for_exceptions = index == &image->eh_frame;
	struct tf_file *file = for_exceptions ? image->code : image->debug;
	struct tf_section *section;

	if (index->loaded)
		return;

	index->loaded = true;
	section = for_exceptions ? tf_file__section(file, ".eh_frame") :
				   tf_file__debug_section(file, "frame");
	if (!section || !tf_image__contents(image, file, section))
		return;

	index->section = section;
	index->for_exceptions = for_exceptions;
	index_entries(image, index);
	tf_sort_by_address(index->entries, index->count, sizeof(*index->entries));
}

struct tf_frame_walk tf_image__walk_frames(struct tf_image *image, struct tf_frame_index *index,
					   u64 start, u64 end)
{
	struct tf_frame_walk walk = { .index = index, .end = end };

	tf_image__load_frames(image, index);
	walk.next = tf_count_below(index->entries, index->count, sizeof(*index->entries), start);
	if (walk.next && index->entries[walk.next - 1].end > start)
		walk.next--;
	return walk;
}

bool tf_frame_walk__next(struct tf_frame_walk *walk, struct tf_frame *frame)
{
	const struct tf_frame_index *index = walk->index;
	struct entry entry;

	return walk->next < index->count && index->entries[walk->next].address < walk->end &&
	       read_entry(index, index->entries[walk->next++].offset, &entry) &&
	       read_cie(index, entry.cie, frame) && read_fde(entry.body, frame);
}
