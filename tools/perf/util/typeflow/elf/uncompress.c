// SPDX-License-Identifier: GPL-2.0
/*
 * zlib is most of the cost of a distribution's debug file, and a section is one stream.
 * So a second thread uncompresses .debug_info, which is about half of it all, while the
 * caller does the rest.  Threads cannot share libelf's handles, so it has its own.
 */
#include "typeflow/base/thread.h"
#include "debugfile.h"
#include "internal.h"

static void *uncompress_section(void *section)
{
	return tf_section__uncompress(section) ? NULL : section;
}

/* After any failure the section stays as it was, for tf_image__contents() to explain. */
void tf_image__uncompress_dwarf(struct tf_image *image)
{
	struct tf_file *file = image->debug;
	struct tf_section *info = tf_file__debug_section(file, "info"), *same;
	void *done = NULL;
	pthread_t thread;

	if (!info || !(info->flags & SHF_COMPRESSED) || !info->bytes)
		return;

	file->reopened = tf_file__open(file->path);
	same = file->reopened ? tf_file__debug_section(file->reopened, "info") : NULL;
	if (!same || !same->bytes)
		return;

	tf_file__detach(file->reopened);
	if (tf_thread__start(&thread, uncompress_section, same))
		return;

	for (size_t i = 0; i < file->nr_sections; i++) {
		if (&file->sections[i] != info && tf_section__is_dwarf(&file->sections[i]))
			tf_image__contents(image, file, &file->sections[i]);
	}
	pthread_join(thread, &done);
	if (done)
		tf_section__redirect(info, same->bytes, same->size);
	tf_file__drop_pages(file->reopened);
}
