// SPDX-License-Identifier: GPL-2.0
/*
 * Finds landing pads: the code that runs when a call throws, and to which no
 * branch leads.  An FDE points to a table of them, its LSDA, which has the same
 * form for C++, for Rust and for C's cleanup attribute.
 */
#include <dwarf.h>

#include "frames.h"

static void read_lsda(struct tf_mark_list *list, const struct tf_frame *frame)
{
	const struct tf_section *section = tf_image__section_at(list->image, frame->lsda);
	u64 origin = frame->code.start;
	struct tf_cursor cursor, sites;
	const u8 *bytes;
	size_t available;
	u8 encoding;

	bytes = tf_image__bytes(list->image, frame->lsda, &available);
	cursor = tf_cursor(bytes, available);
	encoding = tf_cursor__unsigned(&cursor, 1);
	if (encoding != DW_EH_PE_omit)
		origin = tf_cursor__encoded(&cursor, encoding, section);
	if (tf_cursor__unsigned(&cursor, 1) != DW_EH_PE_omit)
		tf_cursor__uleb(&cursor);	/* the way to the table of types */
	encoding = tf_cursor__unsigned(&cursor, 1);
	sites = tf_cursor__take(&cursor, tf_cursor__uleb(&cursor));

	/* Sites are in order, and cannot outnumber the bytes of code. */
	for (u64 n = 0; tf_cursor__more(&sites) && n < frame->code.size; n++) {
		u64 offset = tf_cursor__encoded(&sites, encoding, section);
		u64 length = tf_cursor__encoded(&sites, encoding, section);
		u64 pad = tf_cursor__encoded(&sites, encoding, section);

		tf_cursor__uleb(&sites);	/* the action */
		if (sites.failed || offset >= frame->code.size)
			break;
		if (pad)
			tf_mark_list__add(list, TF_MARK_LANDING_PAD, frame->code.start + offset,
					  length, origin + pad);
	}
}

void tf_mark_list__add_landing_pads(struct tf_mark_list *list)
{
	struct tf_frame_walk walk = tf_image__walk_frames(list->image, &list->image->eh_frame,
							  list->code.start,
							  list->code.start + list->code.size);
	struct tf_frame frame;

	while (tf_frame_walk__next(&walk, &frame)) {
		if (frame.lsda)
			read_lsda(list, &frame);
	}
}
