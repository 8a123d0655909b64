/* SPDX-License-Identifier: GPL-2.0 */
/* Call frame information: the entries of .eh_frame and .debug_frame. */
#ifndef __PERF_TYPEFLOW_ELF_FRAMES_H
#define __PERF_TYPEFLOW_ELF_FRAMES_H

#include "typeflow/base/cursor.h"
#include "internal.h"

/**
 * struct tf_frame - an FDE, with what its CIE says
 * @code: what it describes
 * @section: where it is
 * @common: the CIE's instructions
 * @own: the FDE's instructions
 * @code_factor: what advances are multiplied by
 * @data_factor: what signed offsets are multiplied by
 * @lsda: the address of the table of its exception handlers, or 0
 * @encoding: of addresses, a DW_EH_PE_* value
 * @lsda_encoding: of @lsda
 * @augmented: the FDE has augmentation data
 */
struct tf_frame {
	struct tf_span code;
	const struct tf_section *section;
	struct tf_cursor common;
	struct tf_cursor own;
	u64 code_factor;
	s64 data_factor;
	u64 lsda;
	u8 encoding;
	u8 lsda_encoding;
	bool augmented;
};

/* A walk over the FDEs that describe some code, in order. */
struct tf_frame_walk {
	const struct tf_frame_index *index;
	size_t next;
	u64 end;
};

/* Builds @index, one of the two of @image, if that has not been done. */
void tf_image__load_frames(struct tf_image *image, struct tf_frame_index *index);

struct tf_frame_walk tf_image__walk_frames(struct tf_image *image, struct tf_frame_index *index,
					   u64 start, u64 end);
bool tf_frame_walk__next(struct tf_frame_walk *walk, struct tf_frame *frame);

/* Reads an address with a DW_EH_PE_* @encoding from a @cursor that is in @section. */
u64 tf_cursor__encoded(struct tf_cursor *cursor, u8 encoding, const struct tf_section *section);

#endif /* __PERF_TYPEFLOW_ELF_FRAMES_H */
