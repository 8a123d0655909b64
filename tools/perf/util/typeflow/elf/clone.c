// SPDX-License-Identifier: GPL-2.0
/*
 * A second handle on an image, for another thread.  Whatever an image builds on
 * first use is built now, so that the two only read what they share.  libdw's
 * handles change as they are read, and so the clone has its own.
 */
#include <dwarf.h>
#include <stdlib.h>

#include "typeflow/base/log.h"
#include "debugfile.h"
#include "frames.h"

/* Each handle would map the .dwo files for itself, and take their names with it. */
static bool is_split(Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	u8 type;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, &type, NULL, NULL)) {
		if (type == DW_UT_skeleton)
			return true;
	}
	return false;
}

static bool settle_sections(struct tf_image *image)
{
	for (size_t i = 0; i < image->nr_layout; i++) {
		struct tf_section *section = image->layout[i];

		/* It is cut short, which deserves a warning only if it is needed. */
		if (!section->bytes && section->type != SHT_NOBITS)
			return false;
		tf_image__contents(image, image->code, section);
	}
	return true;
}

static bool settle(struct tf_image *image)
{
	if (tf_image__is_module(image) || !tf_image__dwarf(image) || is_split(image->dwarf) ||
	    !settle_sections(image))
		return false;

	tf_image__load_names(image);
	tf_image__load_relocations(image);
	tf_image__load_frames(image, &image->eh_frame);
	tf_image__load_frames(image, &image->debug_frame);
	if (image->kernel)
		tf_image__sites(image);
	return !image->log->out_of_memory;
}

static bool begin_dwarf(struct tf_image *clone)
{
	clone->dwarf = dwarf_begin_elf(clone->debug->elf, DWARF_C_READ, NULL);
	if (!clone->dwarf || !clone->shared)
		return clone->dwarf;

	clone->shared_dwarf = dwarf_begin_elf(clone->shared->elf, DWARF_C_READ, NULL);
	dwarf_setalt(clone->dwarf, clone->shared_dwarf);
	return clone->shared_dwarf;
}

struct tf_image *tf_image__clone(struct tf_image *image, struct tf_log *log)
{
	struct tf_image *clone = settle(image) ? malloc(sizeof(*clone)) : NULL;

	if (!clone)
		return NULL;

	*clone = *image;
	clone->is_clone = true;
	clone->log = log;
	clone->arena = (struct tf_arena){};
	clone->symbols.memos = NULL;
	clone->shared_dwarf = NULL;
	if (begin_dwarf(clone))
		return clone;

	tf_image__delete(clone);
	return NULL;
}
