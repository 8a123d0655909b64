/* SPDX-License-Identifier: GPL-2.0 */
/* Opens an image's DWARF, however it was shipped. */
#ifndef __PERF_TYPEFLOW_ELF_DEBUGFILE_H
#define __PERF_TYPEFLOW_ELF_DEBUGFILE_H

struct Dwarf;
struct tf_image;

/*
 * The image's DWARF, with its sections uncompressed, its dwz file attached and,
 * in a module, relocated to the image's addresses; or NULL, after a warning
 * unless there is none.  The image owns it.
 */
struct Dwarf *tf_image__dwarf(struct tf_image *image);
void tf_image__warn_no_dwarf(struct tf_image *image);
/* Called once before that, does its slowest part on two threads. */
void tf_image__uncompress_dwarf(struct tf_image *image);

#endif /* __PERF_TYPEFLOW_ELF_DEBUGFILE_H */
