/* SPDX-License-Identifier: GPL-2.0 */
/* Opens an image's DWARF, however it was shipped. */
#ifndef __PERF_TYPEFLOW_ELF_DEBUGFILE_H
#define __PERF_TYPEFLOW_ELF_DEBUGFILE_H

#include "image.h"

struct Dwarf;

/**
 * struct tf_finder - knows more places where a dwz file may be
 * @find: gives the @attempt'th path, from 0 on, at which the file called @name
 *	with this build-id may be, for the caller to free; or NULL after the last
 * @context: passed to @find
 */
struct tf_finder {
	char *(*find)(void *context, int attempt, const char *name, const u8 *id, size_t id_size);
	void *context;
};

/*
 * The image's DWARF, with its sections uncompressed, its dwz file attached and,
 * in a module, relocated to the image's addresses; or NULL, after a warning
 * unless there is none.  The image owns it, and only the first call opens it.
 */
struct Dwarf *tf_image__open_dwarf(struct tf_image *image, const struct tf_finder *finder,
				   bool use_thread);

static inline struct Dwarf *tf_image__dwarf(struct tf_image *image)
{
	return tf_image__open_dwarf(image, /*finder=*/NULL, /*use_thread=*/false);
}

/* This comes before libdw is asked for a source file or a line. */
void tf_image__load_lines(struct tf_image *image);

void tf_image__warn_no_dwarf(struct tf_image *image);

#endif /* __PERF_TYPEFLOW_ELF_DEBUGFILE_H */
